"""Write Markdown for GitHub.

Text from a repository goes only in code spans, where mentions, links and HTML do nothing.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from charter_hook.summary.escape import fence_for
from charter_hook.terminal import harmless

_CUT_SHORT = "_The rest does not fit._"


def _plain(text: str) -> str:
    # Renderers give up on very long runs of backticks, and would then end the code early.
    return re.sub("`{9,}", "`" * 8, harmless(text.encode(errors="replace").decode()))


def code(text: str, most: int = 200) -> str:
    text = " ".join(_plain(text).split())
    if not text or len(text) > most:
        text = f"{text[:most]}…"
    if "`" not in text:
        return f"`{text}`"
    return f"{fence_for(text)} {text} {fence_for(text)}"


def block(text: str, language: str = "text", most: int = 12_000) -> str:
    text = _plain(text)
    if len(text) > most:
        text = text[:most].rsplit("\n", 1)[0] + "\n…"
    return f"{fence_for(text)}{language}\n{text}\n{fence_for(text)}"


def document(parts: Sequence[str], most_bytes: int) -> str:
    """Join the parts up to the first that does not fit. A cut one could leave text outside its code block."""
    kept, room = [], most_bytes - len(_CUT_SHORT) - 1
    for part in parts:
        if (room := room - len(part.encode()) - 2) < 0:
            kept.append(_CUT_SHORT)
            break
        kept.append(part)
    return "\n\n".join(kept) + "\n"
