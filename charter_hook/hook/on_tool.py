"""Find the rules for the files that an agent's tool has just read or written."""

from __future__ import annotations

import os

from charter_hook.charter.filenames import is_generated, may_hold_copy
from charter_hook.errors import CharterError
from charter_hook.hook.budget import BEST_GUESS, CEILINGS, GUESS, LONGEST_GUESS, WRITTEN, Task
from charter_hook.hook.ended_rules import add_ended
from charter_hook.hook.loaded_rules import loaded_by, missing_top_rules
from charter_hook.hook.message import Found, Offer, paragraphs, with_ranks
from charter_hook.hook.repositories import folder_of, is_in_other_repository, locate_file
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.match import CITED, DECLARED, MENTIONED, Match, inert
from charter_hook.lookup.query import file_query
from charter_hook.repo.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from charter_hook.hook.event import Event
    from charter_hook.hook.session import Session
    from charter_hook.repo.git import Git

MOST_FILES = 20  # looked up for one event, since the agent waits for each
_MOST_PATHS = 200  # that are tried to find those files: some may repeat, or lie outside the repository
MOST_CITED = 5  # rules that one file's citations bring with their text; the others are named
_STRENGTH = {DECLARED: 0, CITED: 1, MENTIONED: 2}
_NOT_ALL = "Some of this project's decision logs are not read yet: `charter-hook for FILE` may give more."


def after_tool(event: Event, git: Git, session: Session) -> Found:
    files = FileRules(event, git, Task(session))
    found = files.found(session, "charter-hook for FILE")
    unread = [_NOT_ALL] if any(lookup.index.unread for lookup in files.lookups.values()) else []
    found.closing = paragraphs(*files.news_of_logs(session), *unread)
    if session.needs_titles():
        found.titles_from = files.lookup(git, [folder_of(event, git.root)])
    return found


class FileRules:
    """Look up the rules for each file of an event, in that file's own repository.

    Declared rules come first, guesses last.
    """

    def __init__(self, event: Event, git: Git, task: Task, home: Lookup | None = None) -> None:
        self._event, self._git, self._task = event, git, task
        self.lookups = {git.root: home} if home else {}
        places = {
            (p[0].root, p[1]): (p[0], file) for file in event.files[:_MOST_PATHS] if (p := locate_file(git, file))
        }
        trees: dict[str, tuple[Git, dict[str, str]]] = {}  # by root: the repository, and each file's new text
        for (root, path), (own, file) in list(places.items())[:MOST_FILES]:
            if not is_generated(path):
                trees.setdefault(root, (own, {}))[1][path] = event.added.get(file, "")
        ranked = [
            ((_STRENGTH.get(offer.match.reason, len(_STRENGTH)), rank), offer)
            for own, files in trees.values()
            if (lookup := self.lookup(own, list(files)))
            for path, added in files.items()
            for rank, offer in enumerate(self._offers(lookup, path, added))
        ]
        self._found = [offer for _, offer in sorted(ranked, key=lambda each: each[0])]
        self._trees = {root: list(files) for root, (_, files) in trees.items()}
        self._paths = list(trees[git.root][1]) if git.root in trees else []

    def found(self, session: Session, command: str, after: Sequence[Offer] = ()) -> Found:
        """Return the files' rules, then the top rules of each charter above them whose summary the agent lacks."""
        event, offers = self._event, [*after, *self._found]
        home = self.lookups.get(self._git.root)
        if not (home or offers):
            return Found(self._task, command)
        loaded = loaded_by(event, session, home.workspace if home else Workspace(git=self._git))
        if home and event.has_summary:
            offers += missing_top_rules(home, session, loaded, self._paths)
        found = Found(self._task, command, offers, loaded)
        if home:
            add_ended(found, home, session, has_summary=event.has_summary)
        return found

    def news_of_logs(self, session: Session) -> Iterator[str]:
        """Report on each log that the tool may have written to, once for each state of that log."""
        for root, lookup in self.lookups.items() if self._event.may_write else ():
            for charter, state in lookup.index.charters:
                is_touched = any(f"{path}/".startswith(f"{charter}/") for path in self._trees.get(root, ()))
                if is_touched and session.claim(f"log {root}/{charter}", state):
                    from charter_hook.hook.log_edits import news_of_edit

                    yield news_of_edit(lookup.workspace, charter, session)

    def lookup(self, git: Git, near: list[str]) -> Lookup | None:
        if (tree := git.root) not in self.lookups:
            is_elsewhere = tree != self._git.root or is_in_other_repository(self._event, tree)
            try:
                self.lookups[tree] = Lookup(Workspace(git=git), near=near, is_elsewhere=is_elsewhere)
            except (CharterError, OSError):  # a broken charter or setting is reported once, at the start
                return None
        return self.lookups[tree]

    def _offers(self, lookup: Lookup, path: str, added: str) -> Iterator[Offer]:
        try:
            matches = lookup.find(file_query(lookup.workspace.root, path, added=added, request=self._task.request))
        except (CharterError, OSError):  # the event's other files still get their rules
            return
        name = inert(os.fsencode(path).decode("utf-8", "replace"))
        heading = f"Project decisions, word for word, for {name}:"
        for rank, match in with_ranks(matches):
            if match.reason == DECLARED:
                yield Offer(lookup, match, heading, DECLARED, is_sure=True)
            elif _quotes_rules(path, match):
                continue
            elif match.reason == CITED:
                yield Offer(lookup, match, heading, CITED if rank < MOST_CITED else "", is_sure=rank == 0)
            elif len(match.text) > LONGEST_GUESS and not (match.is_best or match.amends):
                yield Offer(lookup, match, heading, "", is_sure=False)
            elif added and (match.is_best or match.reason != MENTIONED):  # a mention is of the file, not the new text
                kind = WRITTEN if len(match.text) <= CEILINGS[WRITTEN] else ""
                yield Offer(lookup, match, heading, kind, is_sure=match.is_best)
            else:
                kind = BEST_GUESS if match.is_best and not match.is_long else GUESS
                yield Offer(lookup, match, heading, kind, is_sure=False)


def _quotes_rules(path: str, match: Match) -> bool:
    """Say whether the file is the rule's own charter or may hold a copy of its summary.

    Such a file would match every rule.
    """
    return f"{path}/".startswith(f"{match.charter}/") or may_hold_copy(path)
