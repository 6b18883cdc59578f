"""`run` and `check`: rank each charter, paste its summary, and write it to disk or into the commit."""
