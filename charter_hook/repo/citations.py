"""The entries that a source file cites. Unlike a charter's prose, code is full of things that only look like ids."""

from __future__ import annotations

import re
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from charter_hook.lookup.index import Index
    from charter_hook.repo.source import Source

# What is kept with each id, about how the charter writes it.
JOINED, PADDED, LOWER = 1, 2, 4  # D17, D-017, d-17
WRITTEN = 1  # a name that the charter gives as an id, and not one that we derived

ANY_CASE = ("adr", "madr")  # never a variable or a month
SPOKEN = ("decision", "decisión", "decisão", "décision", "decisione", "entscheidung")
_MOST_NUMBERS = 5_000  # a file with more is data
_GAP = "-_ #/:‑–"
# It starts with the digit, which the engine finds ten times as fast as a prefix in any letter case.
_NUMBER = re.compile(
    r"[0-9](?:(?<=[^\W\d_].)|(?<=[^\W\d_][^\w\n].)|(?<=[^\W\d_]_.)|(?<=[^\W\d_]\W[ #].))"
    r"[0-9]{0,13}(?:[.-][0-9]+){0,4}(?:[a-z](?![a-z]))?(?![a-z0-9])"
)
_NEXT_IN_LIST = re.compile(r"(?:/|,? (?:and |y |& )?|,)([0-9]+)\b(?![-.][0-9])")
_NAME_BYTES = bytes(byte if chr(byte).isalnum() or byte > 127 or byte in b"-_" else 32 for byte in range(256))
_POINTERS = ("decisi", "adr", "charter", "carta")


def cited_by_id(source: Source, index: Index) -> Iterator[list[int]]:
    """For each citation, the entries that go by that id."""
    text, prefixes = source.text, index.prefixes
    endings = (*prefixes, *(f"{prefix}s" for prefix in prefixes if len(prefix) > 2))
    seen: set[str] = set()
    for match in islice(_NUMBER.finditer(text), _MOST_NUMBERS):
        before = text[max(match.start() - 70, 0) : match.start()]
        lead = before.rstrip(_GAP)
        if not lead.lower().endswith(endings):
            continue
        for prefix in prefixes:
            size = len(prefix) + (len(prefix) > 2 and lead[-1] == "s" != prefix[-1])
            word, gap, number = lead[-size:], before[len(lead) :], match[0]
            if word.lower()[: len(prefix)] != prefix or not _starts_word(lead[:-size], word):
                continue
            numbers = [number, *islice(_listed_after(text, match.end(), number), 20)]
            if (spelled := f"{word}{gap}{numbers}") not in seen:
                for each in numbers:
                    named = _by_number(index, prefix, each)
                    at = match.start() - len(gap) - size
                    if found := [
                        e for e, form in named.items() if _is_meant(source, at, prefix, word, gap, each, form)
                    ]:
                        seen.add(spelled)
                        yield found
            break


def cited_by_name(source: Source, index: Index) -> Iterator[list[int]]:
    """The same for a record's file name, a heading's anchor, or an id made of words."""
    lowered = source.text.lower()
    tokens = set(lowered.encode("utf-8", "replace").translate(_NAME_BYTES).split())
    for name in sorted(token.decode() for token in tokens if b"-" in token or (index.snake_names and b"_" in token)):
        if not (named := index.names.get(f"name {name}")):
            continue
        unmistakable = name.count("-") > 1 and any(map(str.isdigit, name))
        at = lowered.find(name)
        while at >= 0 and not unmistakable:
            line = source.line_before(at).lower()
            if source.is_comment(at) and (WRITTEN in named.values() or any(word in line for word in _POINTERS)):
                break
            at = lowered.find(name, at + len(name))
        if at >= 0:
            yield list(named)


def _starts_word(before: str, word: str) -> bool:
    last = before[-1:]
    return not (last.isalnum() and last < "\u3040") or (len(word) > 2 and last.islower() and word[0].isupper())


def _listed_after(text: str, at: int, first: str) -> Iterator[str]:
    """The 008 of "ADR-007/008". Only a number of the same width can be told from a count."""
    while (match := _NEXT_IN_LIST.match(text, at)) and len(match[1]) == len(first):
        if not (first.startswith("0") or match[0].startswith("/")):
            return
        yield match[1]
        at = match.end()


def _by_number(index: Index, prefix: str, number: str) -> dict[int, int]:
    """D-3.2 and D-3b are parts of D-3, unless the charter has those very ids."""
    whole = re.sub(r"(?<![0-9])0+(?=[0-9])", "", number) if not number.isdigit() else str(int(number))
    first = whole[: len(whole) - len(whole.lstrip("0123456789"))]
    return index.names.get(f"id {prefix} {whole}") or index.names.get(f"id {prefix} {first}")


def _is_meant(source: Source, at: int, prefix: str, word: str, gap: str, number: str, form: int) -> bool:
    line = source.line_before(at)
    token = line.rpartition(" ")[2]
    if "://" in token and not token.endswith("#"):
        return False  # it may be another project's record; a link to one of ours has its file name
    if prefix in ANY_CASE:
        return True
    if prefix in SPOKEN:
        # "Decision 2" is often a part of a record: after "ADR-7", or where ids are written as 0002.
        as_written = not form & PADDED or number.startswith("0")
        return as_written and (gap == "/" or (source.is_comment(at) and not any(map(str.isdigit, line[-6:]))))
    if gap.strip("-_‑–") and not (len(prefix) > 2 and word.isupper() and gap in (" ", " #")):
        return False
    padded = bool(form & PADDED) and number.startswith("0") and len(number) > 2
    dashed = gap in ("-", "‑", "–")
    if padded and (gap or token.endswith("_") or (word.isupper() and source.is_comment(at))):
        return True  # as in test_d017_refunds
    if token.lower().endswith(".md#"):
        return True
    if not (word.isupper() or form & LOWER) or not (dashed or len(prefix) > 2 or (form & JOINED and not gap)):
        return False
    if len(prefix) > 2 and dashed:
        return True
    # In code, D-1 is a subtraction and D1 a variable. In a comment, so is the end of 0..D-1.
    quoted = dashed and any(line.count(quote) % 2 for quote in "\"'`")
    in_formula = token.endswith(("..", "*", "+", "=", "^", "_")) and token.strip("/*_#") != ""
    return (quoted or source.is_comment(at)) and not in_formula and not (token[-1:] == "-" and token[-2:-1].isalpha())
