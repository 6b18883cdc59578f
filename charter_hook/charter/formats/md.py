"""Convert Obsidian's comments, wiki links and `key:: value` to plain Markdown. Other converters share the helpers."""

from __future__ import annotations

import re
from collections.abc import Callable
from urllib.parse import quote

from charter_hook.charter.text.inline import CODE, CUT

_FENCED = r"^[ \t>]*+(?:[-*] )?(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?:.*+\n)+?(?:[ \t>]*+(?P=fence)|.*+\Z)"
_OPENS_LINE = re.compile(r"(?:\A|\n)[ \t>]*(?:[-*] |\d+\. )?\Z")
_MARGIN = 40  # characters before a match in which its line may start; it only bounds time
# "100%%", "%%d" and a diagram's indented "%% note" are no comments. Only one that opens a line may span paragraphs.
_COMMENT = (
    r"^ {0,3}%%(?!\w+$)(?:(?!%%)[\s\S])*+%%(?=[ \t]*$)|(?<![\d%])%%(?:(?!%%|\n[ \t]*\n|\n {4,}%%)[\s\S])++%%(?![\w%])"
)
_EMPTY_COMPONENT = r"^<[A-Z]\w*+ \w++=\{\w++\}></\w++>$"  # Docusaurus takes JSX in a .md file too
_OBSIDIAN = (
    rf"(?P<comment>{_COMMENT}|{_EMPTY_COMPONENT})"
    r"|(?<!!)\[\[(?P<page>[^][|\s\\][^][|\n\\]*+)(?<! )(?:\\?\|(?P<shown>[^][\n]++))?\]\](?!\()"
    r"|^(?P<key>[ \t>]*+(?:[-*] )?\**+\w[\w -]{0,40}+\**+)::(?= )"
    r"|\[(?P<pair>\w[\w -]{0,40}+:: (?:[^][\n]|\[\[[^][\n]*+\]\])++)\](?!\()"
)
_SIGNS = ("%%", "[[", ":: ", "}></")


def as_markdown(text: str) -> str:
    return outside_code(_OBSIDIAN, _respelled, text) if any(sign in text for sign in _SIGNS) else text


def _respelled(match: re.Match[str]) -> str:
    if match["comment"]:
        return left_out(match)
    if match["key"]:
        return f"{match['key']}:"
    if match["pair"]:
        key, _, value = match["pair"].partition(":: ")
        return f"**{key}:** {as_markdown(value)}"
    page, _, heading = match["page"].partition("#")
    if not (match["shown"] or heading or " " in page) or "," in page:
        return match[0]  # one word names its entry as it stands, and may as well be TOML; a comma makes an array
    target = (f"{quote(page)}.md" if page else "") + (f"#{quote(heading.lower().replace(' ', '-'))}" if heading else "")
    return link(match, match["shown"], target) if match["shown"] else f"[{match['page'].lstrip('#')}]({target})"


def outside_code(pattern: str, replace: Callable[[re.Match[str]], str], text: str) -> str:
    """Substitute like `re.sub`, but leave code fences, code spans and backslash escapes unchanged."""
    either = re.compile(rf"(?P<code>{_FENCED}|{CODE}|\\[^\n])|{pattern}", re.MULTILINE)
    return either.sub(lambda match: match["code"] or replace(match), text)


def _cut(match: re.Match[str]) -> str:
    """Return the marker for removed text, or "" at the start of a line, where it would open an HTML block."""
    return "" if _OPENS_LINE.search(match.string[max(match.start() - _MARGIN, 0) : match.start()]) else CUT


def left_out(match: re.Match[str]) -> str:
    """Return the replacement for removed text: a marker, and its newlines, so that later lines keep their numbers."""
    return _cut(match) + "\n" * match[0].count("\n")


def link(match: re.Match[str], text: str, target: str) -> str:
    """Write a Markdown link for syntax that puts the target before the text, such as `[[page|text]]`."""
    return f"{_cut(match)}[{text}]({target})"
