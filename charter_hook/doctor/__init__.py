"""`doctor`: whether each part of the set-up works."""
