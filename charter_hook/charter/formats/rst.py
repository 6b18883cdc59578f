"""Convert reStructuredText to Markdown, keeping line numbers, so that one parser serves both."""

from __future__ import annotations

import re

_ADORNMENT = re.compile(r"([=\-~^\"'*+#`_.:])\1{2,}\s*")
_DIRECTIVE = re.compile(r"(\s*)\.\.(?: +([\w:-]+):: *(.*)| .*|)")
_FIELD = re.compile(r":([^:`]{1,40}): ")
_TAB_STOP = 8  # as the specification has it
_DEEPEST_HEADING = 6  # Markdown has no more levels
_LITERAL = frozenset({"code", "code-block", "sourcecode", "math", "mermaid", "uml", "graphviz"})
_SILENT = frozenset({"toctree", "contents", "image", "figure", "include", "meta", "index"})


def as_markdown(text: str) -> str:
    lines = text.expandtabs(_TAB_STOP).split("\n")
    out = list(lines)
    styles: list[tuple[str, bool]] = []
    at = 0
    while at < len(lines):
        line, below = lines[at], lines[at + 1] if at + 1 < len(lines) else ""
        if line.strip() and not _ADORNMENT.fullmatch(line) and _ADORNMENT.fullmatch(below):
            overlined = at > 0 and bool(_ADORNMENT.fullmatch(lines[at - 1])) and out[at - 1] != ""
            style = (below[0], overlined)
            styles += [] if style in styles else [style]
            if overlined:
                out[at - 1] = ""
            out[at + 1] = ""
            out[at] = f"{'#' * min(styles.index(style) + 1, _DEEPEST_HEADING)} {line.strip()}"
            at += 2
        elif directive := _DIRECTIVE.fullmatch(line):
            at = _directive(directive, lines, out, at)
        elif line.rstrip().endswith("::"):
            out[at] = line.rstrip()[:-1] if line.strip() != "::" else ""
            end = _block_end(lines, at)
            out[at + 1 : end] = [f"    {part}" if part.strip() else "" for part in lines[at + 1 : end]]
            at = end
        else:
            out[at] = line[1:] if _FIELD.match(line) else re.sub(r"^(\s*)#\. ", r"\g<1>1. ", line)
            at += 1
    return "\n".join(out)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _block_end(lines: list[str], start: int) -> int:
    end, margin = start + 1, len(lines[start]) - len(lines[start].lstrip(" *-"))
    while end < len(lines) and (not lines[end].strip() or _indent(lines[end]) > margin):
        end += 1
    return end


def _directive(match: re.Match[str], lines: list[str], out: list[str], start: int) -> int:
    """Convert one directive and return where it ends. Code stays code, a note becomes text, a comment is dropped."""
    margin, name, end = match[1], match[2], _block_end(lines, start)
    body = ["" if _FIELD.match(line.lstrip() + " ") else line for line in lines[start + 1 : end]]
    depth = min((_indent(line) for line in body if line.strip()), default=0)
    if name is None or name in _SILENT:
        out[start:end] = [""] * (end - start)
    elif name in _LITERAL:
        out[start:end] = ["", *(f"{margin}    {line[depth:]}" if line.strip() else "" for line in body)]
    else:
        out[start:end] = [margin + match[3], *(margin + line[depth:] for line in body)]
    return end
