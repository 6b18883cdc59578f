"""What `why` tells: how an entry or a line was read, and what became of it."""
