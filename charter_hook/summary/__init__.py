"""From a charter and a ranking to the text of its summary. Everything here is a pure function."""
