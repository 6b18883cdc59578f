"""Extract file paths and globs from an entry's text, whether from a field such as "Applies to" or from its prose."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from charter_hook.charter.model import Entry, Field, Form, Kind
from charter_hook.charter.text import inline
from charter_hook.charter.text.sentences import sentences
from charter_hook.charter.text.vocabulary import has
from charter_hook.charter.text.words import words
from charter_hook.repo.globs import is_glob, translate, translate_path
from charter_hook.summary.fields import kept_fields

_URL = re.compile(r"\b[a-z]{2,10}://\S+")
_BRACES = r"\{[\w.,/*-]{1,200}\}"
_ROUTE = r"(?<=/)[(\[]{1,2}[\w.=-]{1,40}[)\]]{1,2}"  # a folder such as (shop), [id] or [[...slug]]
_UNSPACED = rf"(?:[\w.*?@$+/\\-]++|{_BRACES}|{_ROUTE})++"
_TOKEN = re.compile(
    rf"(?<=`)(?<![\w*/]`)!?{_UNSPACED}(?: {_UNSPACED}){{1,9}}(?=`)|!?{_UNSPACED}"
)  # spaces in backticks
_FILE = re.compile(r".*[^\W_]{2}_*\.[A-Za-z]\w{0,9}|\.[a-z][\w.-]+|(?:.*/)?(?:[A-Z][a-z]+file)")
_BOLD = re.compile(r"(\*(?<![^\s(]\*)\*?)([^\s*/.][^*\n]{0,300}?)(?<![\s/])\1(?![\w/*])")
_FOLDER = re.compile(r"\w/")
_STAR_IN_PATH = re.compile(r"/[\w.\\-]{0,100}\*")
_SIGN_OF_PLACE = re.compile(r"[/\\]|\.[A-Za-z]|file")
_ALL_INSIDE = re.compile(r"(?:/\*{1,2})+$")
_LEADING_DOTS = re.compile(r"^(?:\.{0,3}/)+")
_LONGEST = 300
_LIST_SIGNS = " \t\n,;`'\"[]"


def declared_places(entry: Entry) -> tuple[list[str], list[str]]:
    """Return the paths that a field such as "Applies to" includes, and those that it excludes, as after "except"."""
    fields = (field for field in entry.fields if field.kind in (Kind.SCOPE, Kind.FILES) and not field.continues)
    return _in_and_out([(place, denied) for field in fields for place, denied, _ in _stated(field)])


def ruled_globs(entry: Entry) -> tuple[list[str], list[str]]:
    """Return the globs that the entry's rule includes and excludes, as in "Code in `billing/**` must ...".

    A glob that is named in passing does not count.
    """
    if not _STAR_IN_PATH.search(entry.text):
        return [], []
    stated = (each for field in kept_fields(entry) for each in _stated(field, code=False))
    globs = [each for each in stated if "*" in each[0] and _FOLDER.search(each[0])]
    return _in_and_out([(glob, denied) for glob, denied, said in globs if denied or has("prose.binding", words(said))])


@cache  # entries with one scope then share one string, which makes the index quicker to load
def pattern_of(place: str, charter: str) -> str:
    """Turn a path or glob that an entry names into a regular expression for paths from the root.

    In `billing/DECISIONS.md`, `src/*.py` matches from the root or from `billing/`. A bare name matches in any folder.
    """
    if "/" not in place:
        return translate(place) if is_glob(place) else f"(?:.*/)?{translate_path(place)}"
    above = "|".join(re.escape(charter[: at + 1]) for at, sign in enumerate(charter) if sign == "/")
    pattern = translate(place) if is_glob(place) else translate_path(place)
    return f"(?:{above}|)(?:{pattern})"


def _in_and_out(found: list[tuple[str, bool]]) -> tuple[list[str], list[str]]:
    taken, left = ([place for place, denied in found if denied is wanted] for wanted in (False, True))
    return list(dict.fromkeys(taken)), [place for place in left if place not in taken]


def _stated(field: Field, *, code: bool = True) -> Iterator[tuple[str, bool, str]]:
    """Yield each path in a field, whether it follows a word such as "except", and the sentence that it stands in."""
    under_denial = False
    for block in (block for block in field.blocks if code or block.form is not Form.CODE):
        text = _cleaned(block.text or "\n".join(" ".join(row.cells) for row in block.rows))
        listed, denied = bool(block.marker or block.form is Form.CODE), False
        for sentence in sentences(text):
            denied, at = under_denial and listed, 0
            for match, place in _places(sentence):
                denied = denied or _denies(sentence[at : match.start()])
                yield place, denied or match[0].startswith("!"), sentence
                at = match.end()
            denied = denied or (not listed and sentence.rstrip("* ").endswith(":") and _denies(sentence[at:]))
        if not listed:  # "It does not apply to:" holds for the list under it
            under_denial = denied and text.rstrip("* ").endswith(":")


def mentioned_places(text: str) -> set[str]:
    """Return the file and folder paths that a text names. Folders end in a slash."""
    # A mention holds no space, and few words have the signs of a place.
    likely = "\n".join(filter(_SIGN_OF_PLACE.search, set(_cleaned(text).split())))
    found = {place for _, place in _places(likely)} - {"**/*"}
    places = {_ALL_INSIDE.sub("/", place).removeprefix("**/") for place in found}
    return {p if p.endswith("/") or _FILE.fullmatch(p) else f"{p}/" for p in places if not is_glob(p)}


def _cleaned(text: str) -> str:
    text = inline.unstruck(text)
    return _BOLD.sub(r"\2", (_URL.sub(" ", text) if "://" in text else text).replace("\\*", "*").replace("\\_", "_"))


def _places(text: str) -> Iterator[tuple[re.Match[str], str]]:
    for match in _TOKEN.finditer(text):
        token = match[0].lstrip("!").rstrip(".?")
        if " " in token and len(several := [place for _, place in _places(token)]) > 1:
            yield from ((match, place) for place in several)  # `src/api src/web` may be two places, or one
        if (token.isalnum() and not token.endswith("file")) or len(token) > _LONGEST:
            continue
        place = _LEADING_DOTS.sub("", token.replace("\\", "/"))
        whole_tree = place in ("**", "**/*") and text.strip(_LIST_SIGNS) == token
        if whole_tree or _FILE.fullmatch(place) or (("/" in place or "*" in place) and re.search(r"\w", place)):
            yield match, place


def _denies(text: str) -> bool:
    said = words(text)
    return has("grammar.negation", said) or has("prose.exception", said) or any(w.startswith("exclu") for w in said)
