"""Rank entries without a model, by their wording and how often they are cited. The lock keeps the result.

Age is no signal: founding rules are often the oldest. Only sums, products and square roots are used, so
every machine computes the same ranks.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice
from math import sqrt

from charter_hook.charter.filenames import FORMATS, LOCK, home
from charter_hook.charter.model import Charter, Entry, Kind
from charter_hook.charter.text.vocabulary import phrases
from charter_hook.charter.text.words import Words, words
from charter_hook.ranking.lock import digest
from charter_hook.repo.citations import Citations, names_of, prefixes_in, rough_pattern
from charter_hook.repo.git import Git
from charter_hook.repo.source import read_source, resolved
from charter_hook.summary.quote import whole_rule

_MIDDLE = 500_000
_LONGEST = 4000  # characters of an entry that are looked at
_MOST_PREFIXES, _MOST_CITING_FILES = 50, 2000  # these only bound the time
_SHORT = 20  # words added to every length, so that one word can't make a tiny entry critical


def offline_ranks(charter: Charter, ids: Iterable[str], citations: Mapping[str, int]) -> dict[str, int]:
    """Rank the given entries without a model; lower is more critical. `citations` counts the files citing each id."""
    # An entry that is named only to be corrected is no more important for that.
    references = Counter(
        id_ for entry in charter.entries for id_ in entry.refers_to if entry.id not in charter.by_id[id_].amended_by
    )
    ranks = {}
    for id_ in ids:
        score = _score(charter.by_id[id_], references[id_], citations.get(id_, 0))
        ranks[id_] = _MIDDLE - round(score * 200) * 100 + int(digest(id_)[:8], 16) % 100
    return ranks


def _score(entry: Entry, references: int, citations: int) -> float:
    """Score how critical an entry looks. Each signal is capped or damped, so that none wins by length alone."""
    quoted = " ".join(whole_rule(entry).excerpts)[:_LONGEST]
    rule, title = words(quoted), words(entry.title[:_LONGEST])
    kinds = {field.kind for field in entry.fields}
    harm = _harm(rule) + _harm(words(entry.text[:_LONGEST])) + _harm(title)
    binds = _density(rule, "prose.binding", "grammar.negation") + _density(title, "prose.binding", "grammar.negation")
    return (
        2.0 * harm
        + 1.5 * binds
        + 1.0 * _density(rule, "prose.breadth")
        + 0.4 * sqrt(min(references, 9))
        + 0.3 * sqrt(min(citations, 16))
        + (0.5 if kinds & {Kind.SCOPE, Kind.FILES} else 0)  # someone took the trouble to say where it holds
        + (0.3 if Kind.EXCEPTION in kinds else 0)
        + (0.3 if "`" in quoted else 0)  # it names something in the code
    )


def _harm(text: Words) -> float:
    """Score a text by its words about money, security, safety, data loss and contracts, less those about style."""
    found = {(text[start][:6], subject) for subject, start, _ in phrases("subject").find(text)}
    return sum(-0.5 if subject == "minor" else 1 for _, subject in found) / sqrt(len(text) + _SHORT)


def _density(text: Words, *lists: str) -> float:
    return min(sum(len(phrases(name).find(text)) for name in lists) / sqrt(len(text) + _SHORT), 0.7)


def count_citations(charter: Charter, git: Git | None) -> Counter[str]:
    return Counter({id_: len(paths) for id_, paths in citing_files(charter, git).items()})


def citing_files(charter: Charter, git: Git | None) -> dict[str, list[str]]:
    """Return, for each entry's id, the source files that cite it, within the folder that the charter governs."""
    if git is None:
        return {}
    names = defaultdict[str, dict[int, int]](dict)
    for position, entry in enumerate(charter.entries):
        for name, form in names_of(entry):
            names[name][position] = form
    prefixes, folder = prefixes_in(names), home(charter.path)
    citations = Citations(lambda name: names.get(name, {}), prefixes, snake_names=False)
    paths = (path for path in _candidates(git, rough_pattern(prefixes[:_MOST_PREFIXES])) if path.startswith(folder))
    citing = defaultdict(list)
    for path in islice(paths, _MOST_CITING_FILES):
        cited = citations.by_id(read_source(git.root, resolved(git.root, path) or ""))
        for id_ in {charter.entries[position].id for namesakes in cited for position in namesakes}:
            citing[id_].append(path)
    return citing


@cache  # the packages of a monorepo write their ids alike
def _candidates(git: Git, pattern: str) -> list[str]:
    prose = [f":(exclude,icase)*{ending}" for ending in (*FORMATS, LOCK, ".svg", ".lock")]
    return git.files_with(pattern, [".", *prose]) if pattern else []
