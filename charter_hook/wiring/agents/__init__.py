"""One module an agent. Its name is the one that `--agent` takes, and its docstring says what is wired."""
