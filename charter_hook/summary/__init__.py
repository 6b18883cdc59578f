"""Build the text of a summary from a charter and its ranking. Nothing here reads or writes a file."""
