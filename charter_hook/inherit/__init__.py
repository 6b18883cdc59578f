"""`charter-hook inherit`: keep a pinned copy of a log from another repository."""
