"""Run `charter-hook eval`, which compares ways to summarise a charter. It never writes a summary or a lock."""
