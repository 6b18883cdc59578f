"""What `init` does: the edits to agents' files and to git's hooks, and taking them out again."""
