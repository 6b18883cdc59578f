"""Find, insert and remove our block between `charter-hook:begin` and `charter-hook:end` in a file such as AGENTS.md.

Removing the block gives back the file as it was, byte for byte.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import NamedTuple

from charter_hook.charter.text.inline import CODE
from charter_hook.errors import CharterError

_CONFLICT = re.compile(
    r"^(?P<opening>(?:<{7,})(?: .*|\r)?\n)(?P<ours>(?:.*\n)*?)(?:\|{7,}(?: .*|\r)?\n(?:.*\n)*?)?"
    r"(?P<middle>={7,}\r?\n)(?P<theirs>(?:.*\n)*?)(?P<closing>>{7,}(?: .*|\r)?(?:\n|\Z))",
    re.MULTILINE,
)
_MARKER_LINE = re.compile(r"^\ufeff?<!-- charter-hook:(?:begin|end)\b.*\n?", re.MULTILINE)
AT_SIGN = "&#64;"
_ESCAPED = re.compile(rf"(?P<at>\\@)|\\.|{CODE}", re.DOTALL)
_BARE = re.compile(rf"{CODE}|(?P<at>(?<![^\W_])@(?=\S))")
BOM = "\ufeff"
# These codecs give back every byte that they read, the mark and any legacy code page included. A guess would not.
_NARROW = ("utf-8", "surrogateescape")
_WIDE = {BOM_UTF16_LE: ("utf-16-le", "surrogatepass"), BOM_UTF16_BE: ("utf-16-be", "surrogatepass")}
COPY, IMPORTS = "copy", "imports"
PACKAGE = ("package",)  # in place of the agents, for the block in a package's own AGENTS.md
_END = "<!-- charter-hook:end -->"
_MARKER = r"<!-- charter-hook:(?P<edge>begin|end)\b(?P<label>[^\r\n]*)-->[ \t]*(?=\r?$)"
_LINE_START = rf"(?:^|(?<=\A{BOM}))"
_MARKERS = re.compile(_LINE_START + _MARKER, re.MULTILINE)
# A file may show our markers in a code block, as an example.
_OUTSIDE_CODE = re.compile(
    rf"^(?P<fence>`{{3,}}|~{{3,}})[^`\n]*\n(?s:.*?)^(?P=fence)[`~]*[ \t]*\r?$|{_LINE_START}{_MARKER}", re.MULTILINE
)
_TOP = re.compile(rf"\A{BOM}?(?:---\r?\n(?:.*\n)*?---\r?\n(?:\r?\n)?)?")  # what must stay first in a file
_LABEL = re.compile(r" (?P<kind>\w+) for (?P<agents>[\w, ]+)")


def is_wide(content: bytes | None) -> bool:
    return (content or b"")[:2] in _WIDE


def decoded(content: bytes | None, path: str) -> str:
    try:
        return content.decode(*_WIDE.get(content[:2], _NARROW)) if content else ""
    except UnicodeDecodeError:
        raise CharterError("this UTF-16 file is damaged", "Save it as UTF-8.", path=path) from None


def encoded(text: str, like: bytes | None) -> bytes:
    return text.encode(*_WIDE.get((like or b"")[:2], _NARROW))


def line_ending(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


class MarkedBlock(NamedTuple):
    kind: str  # COPY holds the summaries, and IMPORTS an `@path` line for each
    agents: tuple[str, ...]  # those it was put here for
    body: str

    def text(self) -> str:
        label = f"{self.kind} for {', '.join(self.agents)}. Generated: edit the charter, then `charter-hook run`."
        body = _MARKERS.sub(r" \g<0>", self.body)
        return "\n\n".join(filter(None, (f"<!-- charter-hook:begin {label} -->", body, _END)))


def _locate(text: str, path: str) -> tuple[re.Match[str], re.Match[str]] | None:
    def markers(start: int) -> re.Match[str] | None:
        return next((match for match in _OUTSIDE_CODE.finditer(text, start) if match["edge"]), None)

    if "<!-- charter-hook:" not in text or not (begin := markers(0)):
        return None
    end = _MARKERS.search(text, begin.end())
    if begin["edge"] != "begin":
        stray, cause = begin, "charter-hook's block ends here, but never began"
    elif not end or end["edge"] != "end":
        stray, cause = begin, "charter-hook's block begins here, but never ends"
    elif second := markers(end.end()):
        stray, cause = second, "this is a second charter-hook block, or a stray marker"
    else:
        return begin, end
    remedy = (
        "Delete the block with its `charter-hook:begin` and `charter-hook:end` lines, then run `charter-hook init`."
    )
    raise CharterError(cause, remedy, path=path, line=text.count("\n", 0, stray.start()) + 1)


def find_block(content: bytes | None, path: str) -> MarkedBlock | None:
    text = decoded(content, path)
    if not (found := _locate(text, path)):
        return None
    begin, end = found
    body = text[begin.end() : end.start()].replace("\r\n", "\n").strip("\n")
    label = _LABEL.match(begin["label"])
    return (
        MarkedBlock(label["kind"], tuple(label["agents"].split(", ")), body)
        if label
        else MarkedBlock(COPY, ("other",), body)
    )


def block_on_disk(content: bytes | None, path: str) -> MarkedBlock | None:
    """Return our block in a file, or None if it has none or its markers are broken.

    Unlike `find_block`, never raise.
    """
    try:
        return find_block(content, path)
    except CharterError:
        return None


def block_end(content: bytes | None, path: str) -> int:
    """Return the byte offset at which our block ends, or 0 if the file has none."""
    text = decoded(content, path)
    return len(encoded(text[: found[1].end()], content)) if (found := _locate(text, path)) else 0


def with_block(
    content: bytes | None, path: str, block: MarkedBlock, opening: str = "", *, at_top: bool = False
) -> bytes:
    """Return the file with our block added or replaced.

    A new block goes last, unless `at_top`; a new file starts with `opening`.
    """
    text = decoded(content, path)
    ending = line_ending(text)
    ours = block.text().replace("\n", ending)
    if content is None:
        text = f"{opening}{ours}\n"
    elif found := _locate(text, path):
        start, stop = found[0].start(), found[1].end()
        if text[start:stop].replace("\r\n", "\n") != block.text():
            text = text[:start] + ours + text[stop:]
    elif at_top and (rest := _TOP.sub("", text, count=1)).strip():
        text = text.removesuffix(rest) + ours + ending * 2 + rest
    elif text.endswith("\n") or not text:
        text += ending + ours + ending
    else:  # our last line lacks its end as theirs did, which tells `without_block` what to give back
        text += ending * 2 + ours
    return encoded(text, content)


def with_front_matter(content: bytes | None, path: str, matter: str, *, wanted: bool) -> bytes | None:
    """Add or remove this front matter, but only if our block is the first thing in the file.

    Other text is the user's.
    """
    text = decoded(content, path)
    matter = matter.replace("\n", line_ending(text))
    rest = text.removeprefix(matter.rstrip()).lstrip("\r\n") if text.startswith(matter.rstrip()) else text
    if not rest.startswith("<!-- charter-hook:begin"):
        return content
    return encoded(matter + rest if wanted else rest, content)


def without_block(content: bytes | None, path: str, opening: str = "") -> bytes | None:
    """Return the file without our block, or None if nothing else is in it."""
    text = decoded(content, path)
    if not (found := _locate(text, path)):
        return content
    before, after = text[: found[0].start()], text[found[1].end() :]
    # The first release left no blank line after front matter.
    if before.replace("\r\n", "\n") in (opening, opening.removesuffix("\n")) and not after.strip():
        return None
    gap = line_ending(text[found[0].start() : found[1].end()]) * 2
    if not after:
        before = before.removesuffix(gap)
    elif _TOP.fullmatch(before) and after.startswith(gap):
        after = after.removeprefix(gap)
    else:
        after = re.sub(r"\A\r?\n", "", after)
        if not after or after[0] in "\r\n":
            before = re.sub(r"(?:\A|(?<=\n))\r?\n\Z", "", before)
    return encoded(before + after, content)


def untangled(content: bytes | None, path: str) -> bytes | None:
    """Resolve a merge conflict that caught our block's markers, and leave the user's own text in conflict.

    The one block that is left holds the text of both sides, so that hand edits in either are backed up.
    """
    text = decoded(content, path)
    markers, conflicts = list(_MARKER_LINE.finditer(text)), list(_CONFLICT.finditer(text))
    caught = [each for each in conflicts if _MARKER_LINE.search(each[0])]
    if not caught:
        return content
    start, end = min(markers[0].start(), caught[0].start()), max(markers[-1].end(), caught[-1].end())
    sides = [_CONFLICT.sub(rf"\g<{name}>", text[start:end]) for name in ("ours", "theirs")]
    ours, theirs = (block_on_disk(encoded(side, None), path) for side in sides)
    if not (ours and theirs):  # only a person knows whether the block should stay
        return content
    block = ours._replace(agents=tuple(dict.fromkeys(ours.agents + theirs.agents)), body=f"{ours.body}\n{theirs.body}")
    pieces = [_MARKER_LINE.split(side) for side in sides]
    before, after = (_in_conflict(pieces[0][at], pieces[1][at], caught[0]) for at in (0, -1))
    middle = f"{block.text()}\n".replace("\n", line_ending(text))
    return encoded(text[:start] + before + middle + after + text[end:], content)


def _in_conflict(ours: str, theirs: str, like: re.Match[str]) -> str:
    if ours.strip() == theirs.strip():
        return ours
    closing = like["closing"].removesuffix("\n")
    return f"{like['opening']}{ours}{like['middle']}{theirs}{closing}\n"


def without_mentions(body: str) -> str:
    """Write each @ outside code as `&#64;`. Copilot CLI attaches the file after an @, even behind a backslash."""
    lines, is_fenced = _ESCAPED.sub(_as_entity, body).split("\n"), False
    for number, line in enumerate(lines):
        # It takes every fence for a start or an end, even one that is shown inside a longer one.
        if line.lstrip().startswith(("```", "~~~")):
            is_fenced = not is_fenced
        elif not (is_fenced or line.startswith("@./")):  # the latter is an import of ours
            lines[number] = _BARE.sub(_as_entity, line)
    return "\n".join(lines)


def _as_entity(found: re.Match[str]) -> str:
    return AT_SIGN if found["at"] else found[0]
