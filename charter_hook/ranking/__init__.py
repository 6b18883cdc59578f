"""Order a charter's entries by importance, with or without models, and store that order in the lock file."""
