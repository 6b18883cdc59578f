"""Choose the clauses of a long rule that a request or a file concerns. `summary/clauses.py` has cut the rule up."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain, pairwise
from math import log, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from charter_hook.lookup.match import Match

    Clause = Sequence[tuple[int, int]]  # spans of the rule's lines: its own, then the lead-ins and exceptions

RIVAL = 0.2  # the least share of the best clause's score that another needs
STANDS_OUT = 2  # times the next clause's score, for a clause to be chosen by a file's words
_NUMBER = r"\d+(?:\.\d+)*[a-z]?\b"
_AFTER_ID = (  # as in "ADR-7 points 2 and 3", "ADR-7's clause 2" and "ADR-7 §2"
    r"(?:\]\([^)\s]*\)|['’]s)?[ ,(]{0,3}(?:§+|#|(?:point|clause|section|decision|rule|item|punto)s?|d) ?"
    rf"({_NUMBER}(?:(?:, ?|,? and |/){_NUMBER})*)"
)
_NEAR = 200  # characters on either side of an id in which a clause may be named


def cited(match: Match) -> list[Clause]:
    """Return the clauses that are cited by number, as in "ADR-7 point 2" or "point 2 of ADR-7"."""
    numbers, named = list[str](), match.outline["named"]
    for before, after in chain.from_iterable(
        pairwise(match.citing.split(id_)) for id_ in dict.fromkeys(match.cited_as)
    ):
        if before[-1:].isalnum() or after[:1].isalnum():  # part of a longer id
            continue
        if listed := re.match(_AFTER_ID, after[:_NEAR].lower()):
            numbers += re.findall(_NUMBER, listed[1])
        elif before.endswith((" of ", " in ")):
            numbers += re.findall(rf"\b(?:point|clause|section) ({_NUMBER}) .. $", before[-_NEAR:].lower())
    return [named[number] for number in dict.fromkeys(numbers) if number in named]


def alike(match: Match, *, for_file: bool) -> list[Clause]:
    """Return the clauses that share the most words with what was asked, best first."""
    clauses, weights = match.outline["clauses"], match.outline["weights"]
    scores = [0.0] * len(clauses)
    for asked in match.asked:
        shared = [asked.keys() & memoryview(terms).cast("Q") for terms in match.outline["terms"]]
        # Being rare in the log counts for less here than being rare in this rule.
        having = Counter(chain.from_iterable(shared))
        worth = {term: sqrt(asked[term]) * log((len(clauses) + 1) / (count + 0.5)) for term, count in having.items()}
        sums = [weight * sum(map(worth.__getitem__, own)) for weight, own in zip(weights, shared, strict=True)]
        best = max(sums) or 1
        scores = [score + each / best for score, each in zip(scores, sums, strict=True)]
    if for_file:  # its many words match much, so only a clause that stands out is taken
        second, best = sorted([0, *scores])[-2:]
        return [clauses[scores.index(best)]] if best > STANDS_OUT * second else []
    # The opening comes anyway, and matches most requests since it sums the rule up.
    opening = lines_of([match.outline["opening"]])
    others = [at for at, clause in enumerate(clauses) if scores[at] and not lines_of([clause[:1]]) <= opening]
    others.sort(key=lambda at: -scores[at])
    return [clauses[at] for at in others if scores[at] >= RIVAL * scores[others[0]]]


def lines_of(clauses: Iterable[Clause]) -> set[int]:
    """Return the numbers of the lines in these clauses, and 0 for the line with the rule's id, title and marks."""
    return {0, *(line for clause in clauses for span in clause for line in range(*span))}
