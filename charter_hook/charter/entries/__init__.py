"""One reader a format. A reader finds entries and their fields, and decides nothing else."""
