"""Find the few rules that a user's prompt most likely concerns."""

from __future__ import annotations

from collections import Counter

from charter_hook.errors import CharterError
from charter_hook.hook.budget import GUESS, Task
from charter_hook.hook.message import Found, Offer, with_ranks
from charter_hook.hook.on_tool import FileRules
from charter_hook.hook.repositories import folder_of, is_in_other_repository
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.match import CITED
from charter_hook.lookup.query import Query
from charter_hook.repo.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.hook.event import Event
    from charter_hook.hook.session import Session
    from charter_hook.lookup.match import Match
    from charter_hook.repo.git import Git

FEW_WORDS = 2  # a prompt with no more subject words than this may match an entry by routine words alone
_HEADING = "Project decisions, word for word, for this request:"


def with_prompt(event: Event, git: Git, session: Session) -> Found | None:
    try:
        near, is_elsewhere = [folder_of(event, git.root)], is_in_other_repository(event, git.root)
        lookup = Lookup(Workspace(git=git), near=near, is_elsewhere=is_elsewhere)
    except CharterError:  # it was reported at the start
        return None
    task, offers = Task(session), list[Offer]()
    if not (subject := lookup.index.subject_of(event.prompt)):
        task.begin(task.request)  # "go ahead" is about the request before it
    else:
        task.begin(Counter(lookup.index.similarity.terms(event.prompt)))
        for rank, match in with_ranks(_matches(lookup, event.prompt, subject)):
            kind = CITED if match.reason == CITED else GUESS
            offers.append(Offer(lookup, match, _HEADING, kind, is_sure=rank == 0))
    found = FileRules(event, git, task, lookup).found(session, "charter-hook search WORDS", after=offers)
    found.titles_from = lookup
    return found


def _matches(lookup: Lookup, prompt: str, subject: list[str]) -> list[Match]:
    """Search the decisions for a prompt. If the prompt is short, ignore matches on routine words alone.

    For example, "run the full test suite" should not bring the rule on how to write tests.
    """
    matches = lookup.find(Query(words=prompt))
    if matches and len(subject) <= FEW_WORDS:
        own = {(match.charter, match.id) for match in lookup.find(Query(words=" ".join(subject)))}
        return [match for match in matches if match.reason == CITED or (match.charter, match.id) in own]
    return matches
