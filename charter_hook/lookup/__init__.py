"""Which decisions govern a file."""
