"""Choose the clauses of a long rule that a request or a file concerns. `summary/clauses.py` has cut the rule up."""

from __future__ import annotations

import re
from collections import Counter
from math import log, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from charter_hook.lookup.similarity import Similarity

    Clause = Sequence[tuple[int, int]]  # spans of the rule's lines: its own, then the lead-ins and exceptions

MOST_RIVALS = 3  # clauses for a request's best match. Any other rule gets its one best clause.
RIVAL = 1 / 3  # the least share of the best clause's score that another needs
STANDS_OUT = 2  # times the next clause's score, for a clause to be chosen by a file's words
_MOST_CLAUSES = 200  # compared for one rule, so that a huge one does not keep the agent waiting
_NUMBER = r"\d+(?:\.\d+)*[a-z]?\b"
_AFTER_ID = (  # as in "ADR-7 points 2 and 3", "ADR-7's clause 2" and "ADR-7 §2"
    r"(?:\]\([^)\s]*\)|['’]s)?[ ,(]{0,3}(?:§+|#|(?:point|clause|section|decision|rule|item|punto)s?|d) ?"
    rf"({_NUMBER}(?:(?:, ?|,? and |/){_NUMBER})*)"
)


class Need:
    """A long rule's card, with what was asked: texts that may cite a clause, and the weighted search terms of each."""

    def __init__(
        self, card: dict[str, Any], similarity: Similarity, texts: Sequence[str], weights: Sequence[dict[int, float]]
    ) -> None:
        self._card, self._outline = card, card["outline"]
        self._similarity, self._texts, self._weights = similarity, texts, weights

    def cited(self) -> list[Clause]:
        """Return the clauses that are cited by number, as in "ADR-7 point 2" or "point 2 of ADR-7"."""
        if not (id_ := re.search(r"([^\W\d_]{0,20})\W?0*(\d{1,14})$", self._card["id"])):
            return []
        spelled = rf"{id_[1] or 'adr'}[-_ ]?0*{id_[2]}\b"
        texts = [text for text in self._texts if id_[2] in text]
        pattern = rf"(?i)\b(?:{spelled}{_AFTER_ID}|(?:point|clause|section) ({_NUMBER}) (?:of|in) {spelled})"
        lists = ("".join(found) for text in texts for found in re.findall(pattern, text))
        numbers = dict.fromkeys(number for each in lists for number in re.findall(_NUMBER, each))
        return [self._outline["named"][number] for number in numbers if number in self._outline["named"]]

    def alike(self, *, for_file: bool, is_best: bool) -> list[Clause]:
        """Return the clauses that share the most words with the need, best first. Words in few clauses count most."""
        lines, clauses = self._card["text"].split("\n"), self._outline["clauses"][:_MOST_CLAUSES]
        counts = [Counter(self._similarity.terms(" ".join(lines[slice(*clause[0])]))) for clause in clauses]
        mean, scores = sum(own.total() for own in counts) / len(counts) or 1, [0.0] * len(counts)
        title = set(self._similarity.terms(self._card["title"]))  # these words chose the record, and fit all of it
        for weights in self._weights:
            shared = [(own.keys() & weights.keys()) - title for own in counts]
            having = Counter(term for terms in shared for term in terms)
            # Being rare in the log counts for less here than being rare in this rule.
            worth = {term: sqrt(weights[term]) * log((len(counts) + 1) / (n + 0.5)) for term, n in having.items()}
            sums = [
                sum(worth[term] * own[term] / (own[term] + 0.5 + own.total() / mean) for term in terms)
                for own, terms in zip(counts, shared, strict=True)
            ]
            best = max(sums) or 1
            scores = [score + each / best for score, each in zip(scores, sums, strict=True)]
        if for_file:  # its many words match much, so only a clause that stands out is taken
            second, best = sorted([0, *scores])[-2:]
            return [clauses[scores.index(best)]] if best > STANDS_OUT * second else []
        # The opening comes anyway, and matches most requests since it sums the rule up.
        opening = lines_of([self._outline["opening"]])
        others = [at for at, clause in enumerate(clauses) if scores[at] and not lines_of([clause[:1]]) <= opening]
        others.sort(key=lambda at: -scores[at])
        rivals = [clauses[at] for at in others if scores[at] >= RIVAL * scores[others[0]]]
        return rivals[: MOST_RIVALS if is_best else 1]


def lines_of(clauses: Iterable[Clause]) -> set[int]:
    """Return the numbers of the lines in these clauses, and 0 for the line with the rule's id, title and marks."""
    return {0, *(line for clause in clauses for span in clause for line in range(*span))}
