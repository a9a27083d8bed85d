"""What a comparison tells a porter: tables, hazards, misread values, and a layout declaration."""
