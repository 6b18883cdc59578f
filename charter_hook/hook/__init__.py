"""`charter-hook hook`: give a coding agent the decisions that it needs, when it starts, is prompted or uses a tool."""
