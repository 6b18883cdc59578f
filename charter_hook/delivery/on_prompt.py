"""A request from the user: the few rules that it most likely concerns, and the next titles."""

from __future__ import annotations

from collections import Counter

from charter_hook.delivery.message import SURE_RANKS, Offer, compose, paragraphs, room_after, with_ranks
from charter_hook.delivery.on_tool import FileRules
from charter_hook.delivery.places import folder_of
from charter_hook.delivery.task import GUESS, Task
from charter_hook.delivery.title_pages import title_page
from charter_hook.errors import CharterError
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.match import CITED
from charter_hook.lookup.query import Query
from charter_hook.repo.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.delivery.event import Event
    from charter_hook.delivery.session import Session
    from charter_hook.repo.git import Git

_HEADING = "Project decisions, word for word, for this request:"


def with_prompt(event: Event, git: Git, session: Session) -> str:
    try:
        lookup = Lookup(Workspace(start=git.root), near=[folder_of(event, git.root)])
    except CharterError:  # it was reported at the start
        return ""
    task, offers = Task(session), list[Offer]()
    if lookup.index.is_chore(event.prompt):
        task.begin(task.request)  # "go ahead" is about the request before it
    else:
        task.begin(Counter(lookup.index.similarity.terms(event.prompt)))
        for rank, match in with_ranks(lookup.find(Query(words=event.prompt))):
            kind = CITED if match.reason == CITED else GUESS
            offers.append(Offer(lookup, match, _HEADING, kind, is_sure=rank < SURE_RANKS))
    offers = FileRules(event, git, task, lookup).untold(session, after=offers)
    rules = compose(offers, session, task, "charter-hook search WORDS")
    return paragraphs(rules, title_page(lookup, event, session, task.request, room_after(rules)))
