"""A map as a `plan` of plain data, and that plan as `svg`."""
