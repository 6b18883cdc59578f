"""`charter-hook init`: set up the agents' files, the git hook and the merge driver, or take them out again."""
