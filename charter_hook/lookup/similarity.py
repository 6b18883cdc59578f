"""Score how well each entry's words match a text, by BM25."""

from __future__ import annotations

from collections import Counter
from functools import cache
from math import hypot, log

from charter_hook.lookup.postings import ENTRY_AT, LARGEST_ENTRY, LARGEST_VALUE
from charter_hook.lookup.terms import split_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from charter_hook.lookup.postings import Postings
    from charter_hook.lookup.terms import Stems
    from charter_hook.repo.source import Source

SATURATION = 8  # BM25's k1 and k3. Its b is 1: an entry's length counts in full.
TITLE, COMMENT, PATH = 3, 2, 3  # extra occurrences counted for a word in a title, a comment or the path
SURE = 6  # the score of a match that is no chance: two words of a title, say
CHANCE = 1.0  # a long text matches some entry by chance, so a sure score grows with its length by this factor
MOST_TEXT = 40_000  # characters of a text that are compared, so that a huge file does not keep the agent waiting
PASSAGE = 2_500  # characters; a rule often governs one function of a long file
PROSE = 0.3  # about half of running text is stop words, and far less of code
_ROOT = 5  # letters
_FINALISTS = 20  # entries that are also compared with each passage
_MOST_SCORED = 1_000  # entries; those that match less could never be offered
_MOST_ROWS = 10_000  # past this much work, the commoner terms are passed over
_ENTRY_BITS = LARGEST_ENTRY << ENTRY_AT


def entry_terms(stems: Stems, title: str, text: str) -> Counter[int]:
    counts = Counter(stems.terms(text))
    for term in set(stems.terms(title)):
        counts[term] += TITLE
    return counts


def dampings(lengths: Sequence[int]) -> list[float]:
    """Return BM25's length penalty for each entry: a long entry needs more occurrences of a word for the same score."""
    mean = sum(lengths) / (sum(map(bool, lengths)) or 1)
    return [SATURATION * length / (mean or 1) for length in lengths]


class Similarity:
    """Score entries against a text. The best match gets 1, or less if it is so weak that it may be chance."""

    def __init__(self, table: Postings, damping: Sequence[float], stemmers: Sequence[Stems]) -> None:
        """Take the index's tables, and one stemmer for each language that the charters are written in."""
        self._table, self._damping, self._stemmers = table, damping, stemmers
        self.asked: dict[int, float] = {}  # the weight, with its rarity, of each term of the text that was last scored

    def terms(self, text: str) -> list[int]:
        first, *others = (stems.terms(text[:MOST_TEXT]) for stems in self._stemmers)
        for terms in others:
            seen = set(first)
            first += [term for term in terms if term not in seen]
        return first

    def is_prose(self, source: Source) -> bool:
        """Tell running text from code and data: many of its words are such as "the", and stand outside comments."""
        pieces = source.pieces(PASSAGE)  # a document has two: no code, then all its text
        said, least = " ".join(pieces if len(pieces) == 2 else pieces[::2]), PROSE * len(source.text[:PASSAGE].split())
        return any(sum(w.isalpha() and not stems[w] for w in said.split()) > least for stems in self._stemmers)

    def subject_words(self, text: str) -> set[str]:
        """Return the first letters of each word but the stop words, so that "licence" and "licensing" are one."""
        return {word.lower()[:_ROOT] for word in split_words(text) if self._stemmers[0][word]}

    def by_phrases(self, text: str) -> dict[int, float]:
        """Score entries by the pairs of neighbouring words that they share with a text. 1 is a sure match."""
        singles = {term for stems in self._stemmers for term in stems.singles(text[:MOST_TEXT])}
        weights, asked = _weights(Counter(term for term in self.terms(text) if term not in singles)), self.asked
        scores, self.asked = self._scores(weights, self._rows(weights)), asked
        sure = _sure(weights)
        return {entry: score / sure for entry, score in scores.items()}

    def to_terms(self, counts: Mapping[int, int], among: Callable[[int], bool] | None = None) -> dict[int, float]:
        weights = _weights(counts)
        scores = self._scores(weights, self._rows(weights))
        return _scaled({entry: scores[entry] for entry in filter(among, scores)} if among else scores, _sure(weights))

    def to_file(self, source: Source) -> dict[int, float]:
        """Score each entry against a file: the mean of its match with all of it and with its closest passage."""
        named = set(self.terms(source.path.rpartition(".")[0] or source.path))
        passages = [(self.terms(code), self.terms(comments)) for code, comments in _passages(source)]
        whole = _weights(_file_counts(passages, named))
        rows = self._rows(whole)
        scores = self._scores(whole, rows)
        sure = _sure(whole)
        if len(passages) < 2 or not scores:
            return _scaled(scores, sure)
        finalists = sorted(scores, key=scores.__getitem__, reverse=True)[:_FINALISTS]
        worths, best = self._worths(finalists, rows), [0.0] * len(finalists)
        for passage in passages:
            counts, sums = _file_counts([passage], named), [0.0] * len(finalists)
            for term in filter(worths.get, counts):
                weight = _weight(counts[term])
                for place, worth in worths[term]:
                    sums[place] += weight * worth
            best = list(map(max, best, sums))
        scale, closest = max(scores.values()) / max(best), dict(zip(finalists, best, strict=True))
        return _scaled({entry: (score + scale * closest.get(entry, 0)) / 2 for entry, score in scores.items()}, sure)

    def _rows(self, terms: Mapping[int, float]) -> dict[int, tuple[float, Sequence[int]]]:
        """Look up each term's rarity and the entries that have it, rarest first.

        Stop when there are too many to score.
        """
        kept: dict[int, tuple[float, Sequence[int]]] = {}
        found, work = self._table.under(terms), 0
        entries = len(self._damping)
        rarest = log((entries + 1) / 1.5) or 1
        for term in sorted(found, key=lambda term: len(found[term])):
            if (work := work + (having := len(found[term]))) > _MOST_ROWS and kept:
                break
            kept[term] = (SATURATION + 1) * log((entries + 1) / (having + 0.5)) / rarest, found[term]
        return kept

    def _scores(
        self, weights: Mapping[int, float], rows: Mapping[int, tuple[float, Sequence[int]]]
    ) -> dict[int, float]:
        damping, self.asked = list(self._damping), {}
        sums = [0.0] * len(damping)
        for term, (rarity, postings) in rows.items():
            factor = self.asked[term] = weights[term] * rarity
            for posting in postings:
                entry, count = (posting & _ENTRY_BITS) >> ENTRY_AT, posting & LARGEST_VALUE
                sums[entry] += factor * count / (count + damping[entry])
        floor = sorted(sums)[-_MOST_SCORED] if len(sums) > _MOST_SCORED else 0.0
        return {entry: score for entry, score in enumerate(sums) if score and score >= floor}

    def _worths(
        self, entries: Sequence[int], rows: Mapping[int, tuple[float, Sequence[int]]]
    ) -> dict[int, list[tuple[int, float]]]:
        """Return, for each term, the places in `entries` of those that have it, and what it adds to their scores."""
        known = {entry << ENTRY_AT: (place, self._damping[entry]) for place, entry in enumerate(entries)}
        worths: dict[int, list[tuple[int, float]]] = {}
        for term, (rarity, postings) in rows.items():
            worths[term] = own = []
            for posting in postings:
                if (shifted := posting & _ENTRY_BITS) in known:
                    (place, damping), count = known[shifted], posting & LARGEST_VALUE
                    own.append((place, rarity * count / (count + damping)))
        return worths


def _sure(weights: Mapping[int, float]) -> float:
    return max(SURE, CHANCE * hypot(*weights.values()))


def _scaled(scores: Mapping[int, float], sure: float) -> dict[int, float]:
    top = max(sure, max(scores.values(), default=0))
    return {entry: score / top for entry, score in scores.items()}


def _weights(counts: Mapping[int, int]) -> dict[int, float]:
    return dict(zip(counts, map(_weight, counts.values()), strict=True))


@cache
def _weight(count: int) -> float:
    return count * (SATURATION + 1) / (count + SATURATION)


def _file_counts(passages: Sequence[tuple[list[int], list[int]]], named: set[int]) -> Counter[int]:
    counts, commented = Counter([*named] * PATH), set[int]()
    for code, comments in passages:
        counts.update(code + comments)
        commented.update(comments)
    counts.update([*commented] * COMMENT)
    return counts


def _passages(source: Source) -> Iterator[tuple[str, str]]:
    """Cut a file into passages of about `PASSAGE` characters, and yield the code and the comments of each."""
    parts: tuple[list[str], list[str]] = ([], [])
    size = 0
    for position, piece in enumerate(source.pieces(MOST_TEXT)):
        while size + len(piece) > PASSAGE:
            cut = piece.find(" ", PASSAGE - size) + 1 or len(piece)
            parts[position % 2].append(piece[:cut])
            yield " ".join(parts[0]), " ".join(parts[1])
            parts, size, piece = ([], []), 0, piece[cut:]
        parts[position % 2].append(piece)
        size += len(piece)
    yield " ".join(parts[0]), " ".join(parts[1])
