"""Review: audit what a coding agent wrote in one turn, and send it back to mend a breach before the turn ends."""
