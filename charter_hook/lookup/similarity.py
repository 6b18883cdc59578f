"""How alike a file and each entry are: the cosine of their terms, with rare terms counting most."""

from __future__ import annotations

from collections import Counter
from itertools import repeat
from math import hypot, log, sqrt
from operator import mul, truediv

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from charter_hook.lookup.postings import Postings
    from charter_hook.lookup.terms import Stems
    from charter_hook.repo.source import Source

MOST_TEXT = 40_000  # characters of a file that are compared
PASSAGE = 2_500  # a rule often governs one function of a long file
TITLE, RULE, COMMENT, PATH = 3, 1, 2, 2  # what a term gains by standing there
RARITY = 0.75
PADDING = 25  # added to an entry's squared length, so that one word in common is no perfect match
_SCALE = 16  # an entry's weights are kept as bytes
_FINALISTS = 20
_MOST_SCORED = 1_000  # entries; those less alike could never be offered for it
_MOST_ROWS = 10_000  # past this much work, the commoner terms are passed over


def entry_terms(stems: Stems, title: str, rule: str, text: str) -> dict[str, int]:
    weights = {term: _SCALE * 3 * count // (count + 2) for term, count in Counter(stems.terms(text)).items()}
    for gain, part in ((TITLE, title), (RULE, rule)):
        for term in set(stems.terms(part)):
            weights[term] = weights.get(term, 0) + _SCALE * gain
    return weights


def rarity(having: int, entries: int) -> float:
    """1 for a term of one entry, and near 0 for a term of them all."""
    return float((log((entries + 1) / having) / log(entries + 1)) ** RARITY)


def entry_length(terms: Mapping[str, int], rarities: Mapping[str, float]) -> float:
    return sqrt(sum((weight * rarities[term]) ** 2 for term, weight in terms.items()) + PADDING * _SCALE**2)


class Similarity:
    def __init__(self, table: Postings, lengths: Sequence[float], stems: Stems) -> None:
        self._table, self._lengths, self._stems = table, lengths, stems

    def to_file(self, source: Source) -> dict[int, float]:
        """The mean of each entry's likeness to the whole file, and to the passage most like it."""
        counts, commented, passages = Counter[str](), set[str](), []
        for code, comments in _passages(source):
            said = self._stems.terms(comments)
            terms = said + self._stems.terms(code)
            counts.update(terms)
            commented.update(said)
            passages.append((terms, said))
        named = set(self._stems.terms(source.path.rpartition(".")[0] or source.path))
        whole = _weights(counts, commented, named)
        spans, rarities = self._look_up(whole)
        scores = self._cosines(whole, spans, rarities)
        if len(passages) < 2:
            return scores
        finalists: dict[int, dict[str, float]] = {
            entry: {} for entry in sorted(scores, key=scores.__getitem__, reverse=True)[:_FINALISTS]
        }
        for term, span in spans.items():
            squared = rarities[term] ** 2
            for entry, weight in self._table.rows(span):
                if entry in finalists:
                    finalists[entry][term] = weight * squared
        best = dict.fromkeys(finalists, 0.0)
        for terms, said in passages:
            weights = _weights(Counter(terms), set(said), named)
            length = _length(weights, rarities)
            for entry, own in finalists.items():
                shared = sum([weights[term] * own[term] for term in weights.keys() & own.keys()])
                best[entry] = max(best[entry], shared / length / self._lengths[entry])
        return {entry: (score + best.get(entry, 0)) / 2 for entry, score in scores.items()}

    def to_entry(self, terms: Mapping[str, int]) -> dict[int, float]:
        weights = {term: weight / _SCALE for term, weight in terms.items()}
        return self._cosines(weights, *self._look_up(weights))

    def _look_up(self, terms: Mapping[str, float]) -> tuple[dict[str, slice], dict[str, float]]:
        """The rows of the terms that are worth the work, and the rarity of all that some entry has."""
        found = [(span.stop - span.start, term, span) for term in terms if (span := self._table.span(term))]
        by_count = {having: rarity(having, len(self._lengths)) for having in {each[0] for each in found}}
        spans, rows = {}, 0
        for having, term, span in sorted(found):
            if (rows := rows + having) > _MOST_ROWS:
                break
            spans[term] = span
        return spans, {term: by_count[having] for having, term, _ in found}

    def _cosines(
        self, weights: Mapping[str, float], spans: Mapping[str, slice], rarities: Mapping[str, float]
    ) -> dict[int, float]:
        sums = [0.0] * len(self._lengths)
        for term, span in spans.items():
            factor = weights[term] * rarities[term] ** 2
            for entry, weight in self._table.rows(span):
                sums[entry] += factor * weight
        length = _length(weights, rarities)
        scores = list(map(truediv, sums, self._lengths))
        floor = sorted(scores)[-_MOST_SCORED] if len(scores) > _MOST_SCORED else 0.0
        return {entry: score / length for entry, score in enumerate(scores) if score and score >= floor}


def _weights(counts: Mapping[str, int], commented: set[str], named: set[str]) -> dict[str, float]:
    weights = {term: 1 + log(count) if count > 1 else 1.0 for term, count in counts.items()}
    for term in commented:
        weights[term] += COMMENT
    for term in named:
        weights[term] = weights.get(term, 0) + PATH
    return weights


def _length(weights: Mapping[str, float], rarities: Mapping[str, float]) -> float:
    """A term that no entry has counts as the rarest, or any long file would resemble a short charter."""
    return hypot(*map(mul, weights.values(), map(rarities.get, weights, repeat(1.0)))) or 1.0


def _passages(source: Source) -> Iterator[tuple[str, str]]:
    """The code and the comments of each stretch of the file."""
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
