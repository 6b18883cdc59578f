"""Splits a shell script into simple commands, well enough to see which files they name. Nothing is run."""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MOST_TOKENS = 5000
_TOKEN = re.compile(
    r"""\\\n|\#[^\n]*|(?P<redirect>[0-9]?(?:<<<|<<-?|>>|>\||[<>]&?))|(?P<end>[;&|()`\n])"""
    r"""|(?P<word>(?:[^\s;&|()<>`'"\\]++|'[^']*+'|"(?:[^"\\]++|\\.)*+"|\\.)++)""",
    re.DOTALL,
)


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []  # as typed, with their quotes
        self.redirected: list[str] = []
        self.end = ""  # the sign that follows it


def commands(script: str) -> Iterator[Command]:
    command, redirect, at = Command(), "", 0
    here_documents: list[str] = []
    for _ in range(_MOST_TOKENS):
        if not (token := _TOKEN.search(script, at)):
            break
        at = token.end()
        if token["word"]:
            if redirect in ("<<", "<<-"):
                here_documents.append(unquoted(token[0]))
            elif redirect in ("<", ">", ">>", ">|"):
                command.redirected.append(token[0])
            elif not redirect:
                command.words.append(token[0])
        elif token["end"]:
            command.end = token[0]
            yield command
            command = Command()
            while token[0] == "\n" and here_documents:
                closing = re.compile(rf"^\t*{re.escape(here_documents.pop(0))}\r?$", re.MULTILINE).search(script, at)
                at = closing.end() if closing else len(script)
        redirect = (token["redirect"] or "").lstrip("0123456789")
    yield command


def unquoted(word: str) -> str:
    if not {"'", '"', "\\"}.intersection(word):
        return word
    escaped = r"[ ()\"']" if os.sep == "\\" else "."  # on Windows, other backslashes part folders

    def plain(part: re.Match[str]) -> str:
        return part[1] or part[3] or re.sub(r'\\(["\\$`])', r"\1", part[2] or "")

    return re.sub(rf"""'([^']*+)'|"((?:[^"\\]++|\\.)*+)"|\\({escaped})""", plain, word, flags=re.DOTALL)
