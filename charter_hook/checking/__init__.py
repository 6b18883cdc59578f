"""What `check` does: tell whether the generated files are what charter, lock and settings give."""
