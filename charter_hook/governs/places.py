"""The paths and globs that an entry writes: declared in a scope or files field, or mentioned anywhere else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from charter_hook.charter import inline
from charter_hook.charter.model import Entry, Form, Kind
from charter_hook.charter.sentences import sentences
from charter_hook.charter.vocabulary import has, words
from charter_hook.globs import is_glob

_URL = re.compile(r"\b[a-z]{2,10}://\S+")
_BRACES = r"\{[\w.,/*-]{1,200}\}"
_TOKEN = re.compile(rf"!?(?:[\w.*?@$+/\\-]|{_BRACES}|(?<=/)[(\[][\w.-]{{1,40}}[)\]])+")
_FILE = re.compile(r".*[^\W_]{2}_*\.[A-Za-z]\w{0,9}|\.[a-z][\w.-]+|(?:.*/)?(?:[A-Z][a-z]+file)")
_BOLD = re.compile(r"(?<![^\s(])(\*{1,2})([^\s*/.][^*\n]{0,300}?)(?<![\s/])\1(?![\w/*])")
_LONGEST = 300
_LIST_SIGNS = " \t\n,;`'\"[]"


def declared_places(entry: Entry) -> tuple[list[str], list[str]]:
    """What its scope and files fields take in, and what they leave out."""
    taken, left = list[str](), list[str]()
    for field in entry.fields:
        if field.kind not in (Kind.SCOPE, Kind.FILES) or field.continues:
            continue
        under_denial = False
        for block in field.blocks:
            text = _cleaned(block.text + "\n".join(" ".join(row.cells) for row in block.rows))
            listed = bool(block.marker or block.form is Form.CODE)
            denied = under_denial and listed
            for sentence in sentences(text):
                denied, at = under_denial and listed, 0
                for match, place in _places(sentence):
                    denied = denied or _denies(sentence[at : match.start()])
                    (left if denied or match[0].startswith("!") else taken).append(place)
                    at = match.end()
                denied = denied or _denies(sentence[at:])
            if not listed:  # "It does not apply to:" holds for the list under it
                under_denial = denied and (text.rstrip("* ").endswith(":") or block.form is Form.HEADING)
            if field.kind is Kind.FILES and re.fullmatch(r"[\w-]+", bare := text.strip(_LIST_SIGNS)):
                taken.append(f"{bare}/")  # a lone word there is a folder
    return taken, left


def mentioned_places(text: str) -> set[str]:
    """Files and globs as they are, and folders with a slash at the end."""
    found = set()
    for _, place in _places(_cleaned(text)):
        folder = re.sub(r"(?:/\*{1,2})+$", "/", place).removeprefix("**/")
        if not is_glob(folder):
            found.add(folder if folder.endswith("/") or _FILE.fullmatch(folder) else f"{folder}/")
        elif "/" in place and re.search(r"\w\w", place):
            found.add(place)
    return found


def _cleaned(text: str) -> str:
    return _BOLD.sub(r"\2", _URL.sub(" ", inline.unstruck(text)).replace("\\*", "*").replace("\\_", "_"))


def _places(text: str) -> Iterator[tuple[re.Match[str], str]]:
    for match in _TOKEN.finditer(text):
        token = match[0].lstrip("!").rstrip(".?")
        if token.isalpha() or len(token) > _LONGEST:
            if not token.endswith("file"):
                continue
        place = re.sub(r"^(?:\.{0,3}/)+", "", token.replace("\\", "/"))
        whole_tree = place in ("**", "**/*") and text.strip(_LIST_SIGNS) == token
        if whole_tree or _FILE.fullmatch(place) or (("/" in place or "*." in place) and re.search(r"\w", place)):
            yield match, place


def _denies(text: str) -> bool:
    said = words(text)
    return has("grammar.negation", said) or has("prose.exception", said) or any(w.startswith("exclu") for w in said)
