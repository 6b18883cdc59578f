"""Find the binding entries on the same subject as a new one, which it may replace or amend."""

from __future__ import annotations

from collections.abc import Sequence

from charter_hook.charter.model import Charter, Entry, Status
from charter_hook.lookup.charter_index import stop_words_of
from charter_hook.lookup.postings import Postings, joined, packed, postings_of
from charter_hook.lookup.similarity import Similarity, dampings, entry_terms
from charter_hook.lookup.terms import Stems

MOST_NEAR = 3
NEAR = 0.1  # the least share of the score that the new entry gets against itself


def nearest(charter: Charter, new: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Return the neighbours of each new entry, by its id. One that it already amends is not among them."""
    live = (Status.ACCEPTED, Status.REJECTED)
    entries = [*new, *(entry for entry in charter.entries if entry.status in live and entry not in new)]
    stems = Stems(language := charter.language or "en", stop_words_of(language))
    terms = [entry_terms(stems, entry.title, entry.text) for entry in entries]
    table = Postings(joined([packed(postings_of(0, counts)) for counts in terms], range(len(terms))))
    similarity, found = Similarity(table, dampings([counts.total() for counts in terms]), [stems]), {}
    for own, entry in enumerate(new):
        scores = similarity.to_terms(terms[own])
        near = [at for at, score in scores.items() if at >= len(new) and score >= NEAR * scores.get(own, 1)]
        others = (entries[at] for at in sorted(near, key=scores.__getitem__, reverse=True))
        found[entry.id] = [other for other in others if entry.id not in other.amended_by][:MOST_NEAR]
    return found
