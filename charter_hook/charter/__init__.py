"""Parse a decision log (a "charter") into entries, with their statuses and the links between them."""
