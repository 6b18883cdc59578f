"""The rules for the files that a tool has just read or written. This runs on every call, so it imports little."""

from __future__ import annotations

import os

from charter_hook.agents.event import Event
from charter_hook.agents.message import Rule, compose
from charter_hook.agents.places import locate
from charter_hook.agents.session import Session
from charter_hook.charter.names import is_generated
from charter_hook.errors import CharterError
from charter_hook.governs.lookup import Lookup
from charter_hook.governs.match import CITED, DECLARED, MENTIONED, Match, render
from charter_hook.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MOST_FILES = 20
_STRENGTH = {DECLARED: 0, CITED: 1, MENTIONED: 2}
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")  # an inlined summary cites every rule in it


def rules_for_files(event: Event, root: str, session: Session) -> str:
    found = sorted(_matches(event, root), key=lambda each: (_STRENGTH.get(each[2].reason, 3), each[0]))
    if not found:
        return ""
    session.follow_transcript()
    loaded = session.loaded() if event.has_summary else set()
    rules: dict[str, Rule] = {}
    for _, path, match in found:
        name = os.fsencode(path).decode("utf-8", "replace")
        heading = f"From this project's decision log, word for word, for {name}:"
        rule = Rule(match.charter, match.id, match.title, match.text, render(match), heading)
        if told := session.version_told(rule.key):
            known = told == rule.version
            rule.shown = f"This has changed since you were given it:\n{rule.shown}"
        else:
            # The summary on disk may have been rewritten since the agent loaded it.
            known = match.in_summary if loaded is None else rule.version in loaded
        if not known:
            rules.setdefault(rule.key, rule)
    return compose(list(rules.values()), session, "charter-hook for FILE")


def _matches(event: Event, root: str) -> Iterator[tuple[int, str, Match]]:
    """Each match, with its rank among those of its file, and that file."""
    places = dict.fromkeys(filter(None, (locate(root, file) for file in event.files[: MOST_FILES * 10])))
    lookups: dict[str, Lookup] = {}
    for tree, path in list(places)[:MOST_FILES]:
        if is_generated(path):
            continue
        try:
            if tree not in lookups:
                lookups[tree] = Lookup(Workspace(start=tree))
            matches = lookups[tree].for_file(path)
        except (CharterError, OSError):  # a broken charter or setting is reported once, at the start
            continue
        for rank, match in enumerate(matches):
            quotes_rules = f"{path}/".startswith(f"{match.charter}/") or path in _INSTRUCTIONS
            if match.reason == DECLARED or not quotes_rules:
                yield rank, path, match
