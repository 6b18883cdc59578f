"""Who replaces or amends whom."""
