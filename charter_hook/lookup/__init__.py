"""Find the decisions that apply to a file, a request or a change. `finder.Lookup` is the way in."""
