"""Compares the ways to write a summary, on the user's own charter. Nothing here writes a summary or a lock."""
