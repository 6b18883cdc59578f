"""Choose the clauses of a long rule that a request or a file concerns. `summary/clauses.py` has cut the rule up."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from math import log, sqrt

from charter_hook.summary.clause_numbers import named_beside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from charter_hook.lookup.match import Match

    Clause = Sequence[tuple[int, int]]  # spans of the rule's lines: its own, then the lead-ins and exceptions

RIVAL = 0.2  # the least share of the best clause's score that another needs
STANDS_OUT = 2  # times the next clause's score, for a clause to be chosen by a file's words


def cited(match: Match) -> list[Clause]:
    """Return the clauses that are cited by number, as in "ADR-7 point 2"."""
    numbers = dict.fromkeys(number for place in match.cited_at for number in named_beside(*place))
    return [match.outline["named"][number] for number in numbers if number in match.outline["named"]]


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
