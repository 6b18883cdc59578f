"""What `run` does: settle each lock, paste the summaries, and get them to disk or into the commit."""
