"""`audit`: the decisions that a change seems to break."""
