"""A request from the user: the few rules that it most likely concerns, and the next titles."""

from __future__ import annotations

from collections import Counter

from charter_hook.delivery.message import Offer, compose, paragraphs, room_after, unknown
from charter_hook.delivery.on_tool import FileRules
from charter_hook.delivery.places import folder_of
from charter_hook.delivery.task import REQUEST, Task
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

_HEADING = "From this project's decision log, word for word, for this request:"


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
        for rank, match in enumerate(lookup.find(Query(words=event.prompt))):
            is_named = match.reason == CITED
            offers.append(Offer(lookup, match, _HEADING, CITED if is_named else REQUEST, is_sure=is_named or not rank))
    offers += FileRules(event, git, task, lookup).offers
    rules = compose(unknown(offers, session, has_summary=event.has_summary), session, task, "charter-hook search WORDS")
    return paragraphs(rules, title_page(lookup, event, session, task.request, room_after(rules)))
