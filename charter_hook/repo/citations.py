"""Find the entries that a source file cites, such as "see ADR-7". Code also holds much that only looks like an id."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice

from charter_hook.charter.filenames import inherited_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from charter_hook.charter.model import Entry
    from charter_hook.repo.source import Source

# What is kept with each id, about how the charter writes it.
JOINED, PADDED, LOWER = 1, 2, 4  # D17, D-017, d-17
INHERITED = 8  # a bare id means such an entry only if the repository has none of its own
WRITTEN = 1  # a name that the charter gives as an id, and not one that we derived

ANY_CASE = ("adr", "madr")  # never a variable or a month
SPOKEN = ("decision", "decisión", "decisão", "décision", "decisione", "entscheidung")
_MOST_NUMBERS = 5_000  # a file with more is data
_MOST_LISTED = 20  # numbers after one prefix
_LONGEST_PREFIX = 70  # characters, with the gap after it
_SHORT = 2  # letters or digits; a prefix or a number this short may be anything
_DIGITS = re.compile("[0-9]+")  # D-3.2 and D-3b are parts of D-3, unless the charter has those very ids
_LEADING_ZEROS = re.compile("(?<![0-9])0+(?=[0-9])")
_GAP = "-_ #/:‑–"
# It starts with the digit, which the engine finds ten times as fast as a prefix in any letter case.
_NUMBER = re.compile(
    r"[0-9](?:(?<=[^\W\d_].)|(?<=[^\W\d_][^\w\n].)|(?<=[^\W\d_]_.)|(?<=[^\W\d_]\W[ #].))"
    r"[0-9]{0,13}(?:[.-][0-9]+){0,4}(?:[a-z](?![a-z]))?(?![a-z0-9])"
)
_NEXT_IN_LIST = re.compile(r"(?:/|,? (?:and |y |& )?|,)([0-9]+)\b(?![-.][0-9])")
_NAME_BYTES = bytes(byte if chr(byte).isalnum() or byte > 127 or byte in b"-_" else 32 for byte in range(256))
_POINTERS = ("decisi", "adr", "charter", "carta")


def names_of(entry: Entry) -> Iterator[tuple[str, int]]:
    """List the names by which code may cite the entry, each with the form in which the charter writes it."""
    from charter_hook.charter.parts.ids import key_of, names_decisions  # slow, and needed only where a charter is read

    written = entry.written_id
    if key := key_of(written):
        digits = re.sub(r"^\D+", "", written)
        traits = {
            JOINED: written.removesuffix(digits)[-1:].isalpha(),
            PADDED: digits.startswith("0"),
            LOWER: not written.isupper(),
        }
        form = sum(trait for trait, holds in traits.items() if holds)
        prefixes = {key.prefix} if key.prefix else {*ANY_CASE}
        if not key.prefix or names_decisions(key.prefix):
            prefixes.update(SPOKEN)
        if log := inherited_name(entry.source):
            form |= INHERITED
            prefixes |= {f"{log}:{prefix}" for prefix in prefixes.difference(SPOKEN)}
        yield from ((f"id {prefix} {key.number}", form) for prefix in sorted(prefixes))
    for name in dict.fromkeys(name.lower() for name in (entry.id, *entry.aliases)):
        if not key_of(name) and ("-" in name or "_" in name):
            yield f"name {name}", WRITTEN if name == written.lower() else 0


def prefixes_in(names: Iterable[str]) -> list[str]:
    """List the prefixes of these ids, such as "adr". The longest come first, since one may end in another."""
    prefixes = {name.split(" ")[1] for name in names if name.startswith("id ")}
    return sorted(prefixes, key=lambda prefix: (-len(prefix), prefix))


class Citations:
    """Find citations in source files.

    `named` looks up a name from `names_of`; a citation is a list of the entries so named.
    """

    def __init__(self, named: Callable[[str], dict[int, int]], prefixes: Sequence[str], *, snake_names: bool) -> None:
        self._named, self.prefixes, self._snake_names = lru_cache(named), prefixes, snake_names
        self._endings = (*prefixes, *(f"{prefix}s" for prefix in prefixes if len(prefix) > _SHORT))

    def by_id(self, source: Source) -> Iterator[list[int]]:
        return iter({tuple(found): found for _, _, found in self.places(source) if found}.values())

    def places(self, source: Source) -> Iterator[tuple[int, str, list[int]]]:
        """Yield each cited id as its offset, its spelling and its entries.

        An id that is written like the charter's, but names no entry, has none.
        """
        text = source.text
        for match in islice(_NUMBER.finditer(text), _MOST_NUMBERS if self.prefixes else 0):
            before = text[max(match.start() - _LONGEST_PREFIX, 0) : match.start()]
            lead = before.rstrip(_GAP)
            if not (lead.lower().endswith(self._endings) and (ending := self._prefix_that_ends(lead))):
                continue
            (prefix, word), gap = ending, before[len(lead) :]
            numbers = [match[0], *islice(_listed_after(text, match.end(), match[0]), _MOST_LISTED)]
            at = match.start() - len(gap) - len(word)
            for number in numbers:
                named = self.numbered(prefix, number) or self.numbered(prefix, _DIGITS.findall(number)[0])
                named = {entry: form for entry, form in named.items() if not form & INHERITED} or named
                if found := [e for e, form in named.items() if _is_meant(source, at, prefix, word, gap, number, form)]:
                    yield at, word + gap + number, found
                elif not named and prefix not in SPOKEN and _is_meant(source, at, prefix, word, gap, number, 0):
                    yield at, word + gap + number, []

    def by_name(self, source: Source) -> Iterator[list[int]]:
        """Find citations by a record's file name, a heading's anchor, or an id made of words."""
        lowered = source.text.lower()
        tokens = set(lowered.encode("utf-8", "replace").translate(_NAME_BYTES).split())
        for name in sorted(t.decode() for t in tokens if b"-" in t or (self._snake_names and b"_" in t)):
            if not (named := self._named(f"name {name}")):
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

    def numbered(self, prefix: str, number: str) -> dict[int, int]:
        return self._named(f"id {prefix} {_LEADING_ZEROS.sub('', number)}")

    def _prefix_that_ends(self, text: str) -> tuple[str, str] | None:
        """Find the id prefix that a text ends with, and the word that spells it, perhaps a plural: "ADRs"."""
        for prefix in self.prefixes:
            is_plural = len(prefix) > _SHORT and text[-1] == "s" != prefix[-1]
            size = len(prefix) + 1 if is_plural else len(prefix)
            if text[-size:].lower().startswith(prefix) and _starts_word(text[:-size], text[-size:]):
                return prefix, text[-size:]
        return None


def _starts_word(before: str, word: str) -> bool:
    last = before[-1:]
    return not (last.isalnum() and last < "\u3040") or (len(word) > _SHORT and last.islower() and word[0].isupper())


def _listed_after(text: str, at: int, first: str) -> Iterator[str]:
    """Find the further ids of a list, such as the 008 of "ADR-007/008".

    A number of another width is taken for a count.
    """
    while (match := _NEXT_IN_LIST.match(text, at)) and len(match[1]) == len(first):
        if not (first.startswith("0") or match[0].startswith("/")):
            return
        yield match[1]
        at = match.end()


def _is_meant(source: Source, at: int, prefix: str, word: str, gap: str, number: str, form: int) -> bool:
    line = source.line_before(at)
    token = line.rpartition(" ")[2]
    if "://" in token and not token.endswith("#"):
        return False  # it may be another project's record; a link to one of ours has its file name
    if prefix in ANY_CASE or ":" in prefix:
        return True
    if prefix in SPOKEN:
        # "Decision 2" is often a part of a record: after "ADR-7", or where ids are written as 0002.
        as_written = not form & PADDED or number.startswith("0")
        return as_written and (gap == "/" or (source.is_comment(at) and not any(map(str.isdigit, line[-6:]))))
    if gap.strip("-_‑–") and not (len(prefix) > _SHORT and word.isupper() and gap in (" ", " #")):
        return False
    padded = bool(form & PADDED) and number.startswith("0") and len(number) > _SHORT
    dashed = gap in ("-", "‑", "–")
    if padded and (gap or token.endswith("_") or (word.isupper() and source.is_comment(at))):
        return True  # as in test_d017_refunds
    if token.lower().endswith(".md#"):
        return True
    if not (word.isupper() or form & LOWER) or not (dashed or len(prefix) > _SHORT or (form & JOINED and not gap)):
        return False
    if len(prefix) > _SHORT and dashed:
        return True
    # In code, D-1 is a subtraction and D1 a variable. In a comment, so is the end of 0..D-1.
    quoted = dashed and any(line.count(quote) % 2 for quote in "\"'`")
    in_formula = token.endswith(("..", "*", "+", "=", "^", "_")) and token.strip("/*_#") != ""
    return (quoted or source.is_comment(at)) and not in_formula and not (token[-1:] == "-" and token[-2:-1].isalpha())


def rough_pattern(prefixes: Iterable[str]) -> str:
    """Build a pattern for `git grep -E` that matches any file which might cite an id with one of these prefixes."""
    ways = []
    for prefix in (prefix for prefix in prefixes if re.fullmatch("[a-z_-]+", prefix)):
        spelled = "".join(f"[{letter}{letter.upper()}]" for letter in prefix)
        if len(prefix) > _SHORT:
            ways.append(f"{spelled}s?[^[:alnum:]]{{0,3}}[0-9]")
        else:  # `d1` is a variable, or part of a hash
            ways.append(f"(^|[^[:alnum:]])({spelled}(-|_|‑|–)|{prefix.upper()})[0-9]")
    return "|".join(ways)
