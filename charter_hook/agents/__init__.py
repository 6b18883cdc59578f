"""What `init` puts in other programs' files: the summaries' copies, the agents' hooks and the git hook."""
