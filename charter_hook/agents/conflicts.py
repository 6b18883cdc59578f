"""Takes our block out of a merge conflict that caught its markers. Hand-written text stays in conflict."""

from __future__ import annotations

import re

from charter_hook.agents.marked_block import block_on_disk, decoded, encoded, line_ending

_CONFLICT = re.compile(
    r"^(?P<opening>(?:<{7,})(?: .*|\r)?\n)(?P<ours>(?:.*\n)*?)(?:\|{7,}(?: .*|\r)?\n(?:.*\n)*?)?"
    r"(?P<middle>={7,}\r?\n)(?P<theirs>(?:.*\n)*?)(?P<closing>>{7,}(?: .*|\r)?(?:\n|\Z))",
    re.MULTILINE,
)
_MARKER = re.compile(r"^\ufeff?<!-- charter-hook:(?:begin|end)\b.*\n?", re.MULTILINE)


def untangled(content: bytes | None, path: str) -> bytes | None:
    """With one block, for both sides' agents. It has both bodies, so that edits in either are backed up."""
    text = decoded(content, path)
    markers, conflicts = list(_MARKER.finditer(text)), list(_CONFLICT.finditer(text))
    caught = [each for each in conflicts if _MARKER.search(each[0])]
    if not caught:
        return content
    start, end = min(markers[0].start(), caught[0].start()), max(markers[-1].end(), caught[-1].end())
    sides = [_CONFLICT.sub(rf"\g<{name}>", text[start:end]) for name in ("ours", "theirs")]
    ours, theirs = (block_on_disk(encoded(side, None), path) for side in sides)
    if not (ours and theirs):  # only a person knows whether the block should stay
        return content
    block = ours._replace(agents=tuple(dict.fromkeys(ours.agents + theirs.agents)), body=f"{ours.body}\n{theirs.body}")
    pieces = [_MARKER.split(side) for side in sides]
    before, after = (_in_conflict(pieces[0][at], pieces[1][at], caught[0]) for at in (0, -1))
    middle = f"{block.text()}\n".replace("\n", line_ending(text))
    return encoded(text[:start] + before + middle + after + text[end:], content)


def _in_conflict(ours: str, theirs: str, like: re.Match[str]) -> str:
    if ours.strip() == theirs.strip():
        return ours
    closing = like["closing"].removesuffix("\n")
    return f"{like['opening']}{ours}{like['middle']}{theirs}{closing}\n"
