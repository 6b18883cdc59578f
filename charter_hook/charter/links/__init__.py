"""Work out which entries replace or amend which, from phrases such as "Supersedes D-1"."""
