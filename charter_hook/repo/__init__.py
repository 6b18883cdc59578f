"""The repository: its charters, its settings, and the work tree and index that hold them."""
