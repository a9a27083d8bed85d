"""What ``check`` reports: `actors` has the faults of one actor or table, `levels` those of a level."""
