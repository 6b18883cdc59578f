"""Read and strip inline Markdown: struck text, links, bold, badges and HTML. Code spans are left unchanged."""

from __future__ import annotations

import html
import re

# What opens a box in MkDocs, Docusaurus, GitHub or Obsidian, and Hugo or Jekyll. Its title may follow.
BOX = re.compile(r"(?:!!!|\?\?\?\+?) ?[\w-]+|:{3,} ?\{?[\w-]*\}?|\[![\w-]+\][+-]?|\{\{?[<%][^{}]{1,80}[>%]\}\}?")
_IMAGE = re.compile(r"!\[(?P<alt>[^][]*)\]\((?P<address>[^()]*)\)|<img\b(?P<attributes>[^<>]*)>")
_ALT = re.compile(r"""\balt=["']([^"']*)""")
_BADGE = re.compile(r"/badge/([^/?\s\"']+)-\w+")  # label, message and colour, as shields.io spells them
_ESCAPED_SIGN = re.compile(r"%[0-7][\dA-Fa-f]|[-_]+")
_ROW = re.compile(r"(?is)<tr\b.*?(?=<tr\b|</table>|$)")
_CELL = re.compile(r"(?is)<t([hd])\b[^<>]*>(.*?)(?=</?t[hd]\b|$)")
_BREAK = re.compile(r"(?i)</(?:p|div|li|summary|h\d)>|<br ?/?>")
_TAG = re.compile(r"</?[A-Za-z]\w*(?:\s[^<>]*)?/?>")
_SIGN = re.compile(r"[<!&]|::|\?\?|\{[{%]")  # every decoration has one
# A search is fast only if each choice opens with a plain character, so these look behind after they have matched it.
CODE = r"`(?<!``)(?P<ticks>`{0,19})(?!`).{1,2000}?(?<!`)`(?P=ticks)(?!`)"
LINK = r"\[(?<!!\[)(?P<text>[^][]*)\]\((?P<target>[^()\s]*)\)"
CUT = "<!---->"  # left where words were taken out, so that no excerpt joins what the charter kept apart
_LAYOUT = "(?:details|summary|p|div|center)"
_GONE = re.compile(
    rf"\\.|{CODE}|(?P<gone>~~(?=[^\s~]).{{1,5000}}?(?<=\S)~~|<(?P<tag>del|s|strike)>(?:(?!<(?P=tag)>).){{0,5000}}?</(?P=tag)>"
    r"|<!--(?:(?!<!--).){0,2000}?-->|<br ?/?>|<a (?:id|name)=[^<>]*>(?:</a>)?"
    # Layout tags open or close a line. Inside a sentence, as in "no <div> for a button", they are its words.
    rf"|(?:^|(?<=[\n>]))<{_LAYOUT}>|</{_LAYOUT}>(?= *(?:$|[\n<])))",
    re.DOTALL | re.IGNORECASE,
)
_SIGN_OF_GONE = re.compile(rf"~~|<(?i:!--|br|a |/?(?:del|s|strike|{_LAYOUT})>)")  # far quicker to look for
_LINKED = re.compile(rf"\\.|{CODE}|{LINK}", re.DOTALL)
_BOLD_LEAD = re.compile(r"(\*\*|__)(?=\S)((?:`[^`]{0,300}`|[^`]){1,1500}?(?<=\S)\*?)\1", re.DOTALL)
_NOT_PROSE = re.compile(rf"{CODE}|{LINK}|\b\w+(?:[-/.]\w+)+")
_STARS = re.compile(rf"\\.|{CODE}|\*(?<![/*]\*)(?P<stars>\*)(?!/)", re.DOTALL)


def joined(text: str) -> str:
    return " ".join(text.split())


def visible_runs(text: str) -> list[str]:
    """Split a text at struck-through passages, comments and `<br>`, and return the pieces that remain."""
    if "~~" not in text and "<" not in text:
        return [text] if text.strip() else []
    runs, start = [], 0
    for match in _GONE.finditer(text) if _SIGN_OF_GONE.search(text) else ():
        if match["gone"]:
            runs.append(text[start : match.start()])
            start = match.end()
    return [run for run in (*runs, text[start:]) if run.strip(" \n\t*_")]


def unstruck(text: str) -> str:
    return " ".join(visible_runs(text))


def unlinked(text: str) -> str:
    if "](" not in text:
        return text
    return _LINKED.sub(lambda match: match[0] if match["text"] is None else match["text"], text)


def unbold(text: str) -> str:
    return _STARS.sub(lambda match: "" if match["stars"] else match[0], text) if "**" in text else text


def balanced(text: str) -> str:
    """Remove a text's bold marks if one `**` has lost its partner, as happens when a paragraph is split."""
    if "**" not in text:
        return text
    return unbold(text) if sum(bool(match["stars"]) for match in _STARS.finditer(text)) % 2 else text


def as_label(text: str) -> str:
    """Strip links, bold and struck text from a label, leaving a `CUT` marker wherever words were removed."""
    return joined(unbold(unlinked(CUT.join(visible_runs(text)))))


def plain(text: str) -> str:
    return joined(unbold(unlinked(unstruck(text))))


def prose(text: str) -> str:
    """Remove links, code and names such as `read-only`, so that words inside them are not taken for the writer's."""
    return _NOT_PROSE.sub(" ", text)


def bold_lead(text: str) -> tuple[str, str] | None:
    """Split "**Bold words** the rest" into the bold words and the rest. Return None if it does not start in bold."""
    match = _BOLD_LEAD.match(text)
    return (match[2], text[match.end() :]) if match else None


def is_struck(text: str) -> bool:
    return text.lstrip("*_ ").lower().startswith(("~~", "<del>", "<s>", "<strike>"))


def undecorated(text: str) -> str:
    """Turn badges, callout boxes and HTML tables into plain words, to read a status from them. Never quote this."""
    if not _SIGN.search(text):
        return text
    text = _IMAGE.sub(_words_of_image, text)
    if rows := _ROW.findall(text):
        text = "\n\n".join([text[: text.index(rows[0])], *_pairs(rows), text.rpartition(rows[-1])[2]])
    lines = (
        line[box.end() :].strip(' "[]') + "\n" if (box := BOX.match(line)) else line
        for line in map(str.strip, _TAG.sub("", _BREAK.sub("\n\n", text)).split("\n"))
    )
    return html.unescape("\n".join(lines)).replace("::", ":").strip()


def _words_of_image(image: re.Match[str]) -> str:
    if badge := _BADGE.search(image[0]):
        return _ESCAPED_SIGN.sub(" ", badge[1].replace("-", ": ", 1)) + "\n\n"
    alt = _ALT.search(image["attributes"] or "")
    return f"{alt[1] if alt else image['alt'] or ''}\n\n"


def _pairs(rows: list[str]) -> list[str]:
    """Turn HTML table rows into "label: value" lines. The labels are the first column, or a row of headers."""
    cells = [_CELL.findall(row) for row in rows]
    values = [[value.strip() for _, value in row] for row in cells]
    runs_across = len(rows) == 2 and all(kind in "hH" for kind, _ in cells[0])
    return [": ".join(pair) for pair in (zip(*values, strict=False) if runs_across else values)]
