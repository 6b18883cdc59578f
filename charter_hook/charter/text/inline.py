"""Inline Markdown: what is struck out, linked or bold. Code spans are never touched."""

from __future__ import annotations

import re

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


def standing(text: str) -> list[str]:
    """The runs of text that are left between struck-through passages, comments and line breaks."""
    if "~~" not in text and "<" not in text:
        return [text] if text.strip() else []
    runs, start = [], 0
    for match in _GONE.finditer(text) if _SIGN_OF_GONE.search(text) else ():
        if match["gone"]:
            runs.append(text[start : match.start()])
            start = match.end()
    return [run for run in (*runs, text[start:]) if run.strip(" \n\t*_")]


def unstruck(text: str) -> str:
    return " ".join(standing(text))


def unlinked(text: str) -> str:
    if "](" not in text:
        return text
    return _LINKED.sub(lambda match: match[0] if match["text"] is None else match["text"], text)


def unbold(text: str) -> str:
    return _STARS.sub(lambda match: "" if match["stars"] else match[0], text) if "**" in text else text


def balanced(text: str) -> str:
    """The text, less its bold marks if a cut left one of them without its partner."""
    if "**" not in text:
        return text
    return unbold(text) if sum(bool(match["stars"]) for match in _STARS.finditer(text)) % 2 else text


def as_label(text: str) -> str:
    """Like `plain`, but it may be quoted, so it still shows where words were taken out."""
    return joined(unbold(unlinked(CUT.join(standing(text)))))


def plain(text: str) -> str:
    return joined(unbold(unlinked(unstruck(text))))


def prose(text: str) -> str:
    """The text less its links, code and compound names, whose words are not the writer's."""
    return _NOT_PROSE.sub(" ", text)


def bold_lead(text: str) -> tuple[str, str] | None:
    """The bold words that open the text, and what follows them."""
    match = _BOLD_LEAD.match(text)
    return (match[2], text[match.end() :]) if match else None


def is_struck(text: str) -> bool:
    return text.lstrip("*_ ").lower().startswith(("~~", "<del>", "<s>", "<strike>"))
