"""The rules for the files that a tool has just read or written. This runs on every call, so it imports little."""

from __future__ import annotations

import os

from charter_hook.charter.filenames import is_generated
from charter_hook.delivery.event import Event
from charter_hook.delivery.message import LIMIT, Rule, compose
from charter_hook.delivery.places import locate
from charter_hook.delivery.session import Session
from charter_hook.errors import CharterError
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.match import CITED, DECLARED, MENTIONED, Match, render
from charter_hook.lookup.query import file_query
from charter_hook.repo.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MOST_FILES = 20
_STRENGTH = {DECLARED: 0, CITED: 1, MENTIONED: 2}
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")  # an inlined summary cites every rule in it
_NOT_ALL = "Some of this project's decision logs are not read yet: `charter-hook for FILE` may give more."


def rules_for_files(event: Event, root: str, session: Session) -> str:
    trees: dict[str, list[str]] = {}
    places = dict.fromkeys(filter(None, (locate(root, file) for file in event.files[: MOST_FILES * 10])))
    for tree, path in list(places)[:MOST_FILES]:
        if not is_generated(path):
            trees.setdefault(tree, []).append(path)
    found, warning = [], ""
    for tree, paths in trees.items():
        try:
            lookup = Lookup(Workspace(start=tree), near=paths)
        except (CharterError, OSError):  # a broken charter or setting is reported once, at the start
            continue
        found += [each for path in paths for each in _matches(lookup, tree, path)]
        if lookup.index.unread:
            warning = _NOT_ALL
    found.sort(key=lambda each: (_STRENGTH.get(each[2].reason, 3), each[0]))
    return "\n\n".join(filter(None, (_told(found, event, session, LIMIT - len(warning) - 2), warning)))


def _told(found: list[tuple[int, str, Match]], event: Event, session: Session, room: int) -> str:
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
    return compose(list(rules.values()), session, "charter-hook for FILE", room)


def _matches(lookup: Lookup, root: str, path: str) -> Iterator[tuple[int, str, Match]]:
    """Each match, with its rank among those of its file, and that file."""
    try:
        matches = lookup.find(file_query(root, path))
    except (CharterError, OSError):  # the event's other files still get their rules
        return
    for rank, match in enumerate(matches):
        quotes_rules = f"{path}/".startswith(f"{match.charter}/") or path in _INSTRUCTIONS
        if match.reason == DECLARED or not quotes_rules:
            yield rank, path, match
