"""Find where each entry starts and ends, in Markdown, tables, YAML, JSON or a folder. Statuses are decided later."""
