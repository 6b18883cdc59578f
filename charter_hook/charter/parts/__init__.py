"""Read the parts of one entry: its id, date, title, fields and status."""
