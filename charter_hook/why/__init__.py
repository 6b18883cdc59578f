"""`charter-hook why`: explain how an entry was read, and whether agents get it."""
