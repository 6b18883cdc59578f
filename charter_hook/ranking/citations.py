"""How many of the repository's files cite each decision, as a signal for the offline ranker."""

from __future__ import annotations

import re
from collections import Counter

from charter_hook.charter.filenames import FORMATS, LOCK
from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Charter
from charter_hook.repo.git import Git


def count_citations(charter: Charter, git: Git | None) -> Counter[str]:
    directory = Directory(charter.entries)
    prefixes = sorted(prefix or "adr" for prefix in directory.prefixes if re.fullmatch("[a-z_-]*", prefix))
    if git is None or not prefixes:
        return Counter()
    pattern = f"({'|'.join(prefixes[:50])})[- ]?[0-9]+[a-z]?"
    prose = [f":(exclude,icase)*{ending}" for ending in (*FORMATS, LOCK, ".svg", ".lock")]
    cited = set()
    for path, name in git.grep(pattern, [".", *prose]):
        if not name.islower() or len(name) > 4:  # `d1` is a variable
            cited |= {(path, entry.id) for entry in directory.lookup(name)}
    return Counter(id_ for _, id_ in cited)
