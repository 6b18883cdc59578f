"""What `init` puts in other programs' files: the summaries' copies, the agents' hooks and the git hook."""

_INSTRUCTIONS = ("AGENTS.", "CLAUDE.", "GEMINI.", "copilot-instructions.", "charter-hook.md")


def may_hold_copy(path: str) -> bool:
    """From the name alone, as every commit asks."""
    return path.rpartition("/")[2].startswith(_INSTRUCTIONS)
