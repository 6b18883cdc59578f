"""`charter-hook doctor`: check that each part of the set-up works."""
