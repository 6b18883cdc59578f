"""One module an agent. The first word of its name is what `--agent` takes, and its docstring says what is wired."""
