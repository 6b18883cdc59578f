"""Find a repository's charters and settings, and read its files and changes through git."""
