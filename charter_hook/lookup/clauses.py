"""Choose the clauses of a long rule that a request or a file concerns. `summary/clauses.py` has cut the rule up."""

from __future__ import annotations

import re
from collections import Counter
from math import log, sqrt

from charter_hook.lookup.postings import ENTRY_AT, LARGEST_ENTRY, LARGEST_VALUE, Postings, packed, postings_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from charter_hook.lookup.terms import Stems

    Clause = Sequence[tuple[int, int]]  # spans of the rule's lines: its own, then the lead-ins and exceptions

MOST_CLAUSES = 3  # of one rule, for a request; the right one is among the best three for about 85% of requests
RIVAL = 1 / 3  # the least share of the best clause's score that another needs
ASIDE = 0.5  # the weight of a consequence or a note, beside a clause of the decision itself
STANDS_OUT = 2  # times the next clause's score, for a clause to be chosen by a file's words
_NUMBER = r"\d+(?:\.\d+)*[a-z]?\b"
_AFTER_ID = (  # as in "ADR-7 points 2 and 3", "ADR-7's clause 2" and "ADR-7 §2"
    r"(?:\]\([^)\s]*\)|['’]s)?[ ,(]{0,3}(?:§+|#|(?:point|clause|section|decision|rule|item|punto)s?|d) ?"
    rf"({_NUMBER}(?:(?:, ?|,? and |/){_NUMBER})*)"
)
_NEAR = 200  # characters before an id in which a clause may be named


def clause_terms(card: dict[str, Any], stems: Stems) -> tuple[bytes, list[float]]:
    """Index a rule's clauses. Return which clauses have each search term, and each one's length against the mean."""
    lines = card["text"].split("\n")
    counts = [Counter(stems.terms(" ".join(lines[slice(*clause[0])]))) for clause in card["outline"]["clauses"]]
    mean = sum(own.total() for own in counts) / len(counts) or 1
    lengths = [own.total() / mean for own in counts]
    for term in stems.terms(card["title"]):  # these words choose the record, and fit all of it
        for own in counts:
            own.pop(term, None)
    return packed(posting for at, own in enumerate(counts) for posting in postings_of(at, own)), lengths


class Need:
    """A long rule's card, with what was asked: texts that may cite a clause, and the weighted search terms of each."""

    def __init__(self, card: dict[str, Any], texts: Sequence[str], weights: Sequence[dict[int, float]]) -> None:
        self._card, self._outline, self._texts, self._weights = card, card["outline"], texts, weights

    def cited(self) -> list[Clause]:
        """Return the clauses that are cited by number, as in "ADR-7 point 2" or "point 2 of ADR-7"."""
        if not (id_ := re.search(r"([^\W\d_]{0,20})\W?0*(\d{1,14})$", self._card["id"])):
            return []
        spelled, numbers = rf"{id_[1].lower() or 'adr'}[-_ ]?0*{id_[2]}\b", dict[str, None]()
        # The long patterns are slow to compile, so they wait until the id is found.
        for text in (text.lower() for text in self._texts if id_[2] in text):
            for found in re.finditer(spelled, text):
                before = text[max(found.start() - _NEAR, 0) : found.start()]
                if before.endswith((" of ", " in ")):
                    numbers |= dict.fromkeys(re.findall(rf"\b(?:point|clause|section) ({_NUMBER}) .. $", before))
                if not before[-1:].isalnum() and (listed := re.compile(_AFTER_ID).match(text, found.end())):
                    numbers |= dict.fromkeys(re.findall(_NUMBER, listed[1]))
        return [self._outline["named"][number] for number in numbers if number in self._outline["named"]]

    def alike(self, *, for_file: bool) -> list[Clause]:
        """Return the clauses that share the most words with the need, best first. Words in few clauses count most."""
        clauses, (table, lengths) = self._outline["clauses"], self._card["clause_terms"]
        scores, postings = [0.0] * len(clauses), Postings(table)
        for weights in self._weights:
            sums = [0.0] * len(clauses)
            for term, rows in postings.under(weights).items():
                # Being rare in the log counts for less here than being rare in this rule.
                worth = sqrt(weights[term]) * log((len(clauses) + 1) / (len(rows) + 0.5))
                for row in rows:
                    at, count = row >> ENTRY_AT & LARGEST_ENTRY, row & LARGEST_VALUE
                    sums[at] += worth * count / (count + 0.5 + lengths[at])
            best = max(sums) or 1
            scores = [score + each / best for score, each in zip(scores, sums, strict=True)]
        scores = [each * (ASIDE if is_one else 1) for each, is_one in zip(scores, self._outline["asides"], strict=True)]
        if for_file:  # its many words match much, so only a clause that stands out is taken
            second, best = sorted([0, *scores])[-2:]
            return [clauses[scores.index(best)]] if best > STANDS_OUT * second else []
        # The opening comes anyway, and matches most requests since it sums the rule up.
        opening = lines_of([self._outline["opening"]])
        others = [at for at, clause in enumerate(clauses) if scores[at] and not lines_of([clause[:1]]) <= opening]
        others.sort(key=lambda at: -scores[at])
        rivals = [clauses[at] for at in others if scores[at] >= RIVAL * scores[others[0]]]
        return rivals[:MOST_CLAUSES]


def lines_of(clauses: Iterable[Clause]) -> set[int]:
    """Return the numbers of the lines in these clauses, and 0 for the line with the rule's id, title and marks."""
    return {0, *(line for clause in clauses for span in clause for line in range(*span))}
