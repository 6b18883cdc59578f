"""The commands that print decisions: `list`, `show`, `search`, `titles` and `for`."""
