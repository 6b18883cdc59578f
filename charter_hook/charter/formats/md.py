"""Markdown, with what Obsidian adds to it respelled: comments, wiki links and `key:: value`."""

from __future__ import annotations

import re
from urllib.parse import quote

from charter_hook.charter.formats._respelling import left_out, link, outside_code

# "100%%", "%%d" and a diagram's indented "%% note" are no comments. Only one that opens a line may span paragraphs.
_COMMENT = (
    r"^ {0,3}%%(?!\w+$)(?:(?!%%)[\s\S])*+%%(?=[ \t]*$)|(?<![\d%])%%(?:(?!%%|\n[ \t]*\n|\n {4,}%%)[\s\S])++%%(?![\w%])"
)
_OBSIDIAN = (
    rf"(?P<comment>{_COMMENT})"
    r"|(?<!!)\[\[(?P<page>[^][|\s\\][^][|\n\\]*+)(?<! )(?:\\?\|(?P<shown>[^][\n]++))?\]\](?!\()"
    r"|^(?P<key>[ \t>]*+(?:[-*] )?\**+\w[\w -]{0,40}+\**+)::(?= )"
    r"|\[(?P<pair>\w[\w -]{0,40}+:: (?:[^][\n]|\[\[[^][\n]*+\]\])++)\](?!\()"
)
_SIGNS = ("%%", "[[", ":: ")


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
