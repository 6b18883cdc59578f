"""Give an agent the titles of the decisions that its summary left out, spread over as many replies as they need."""

from __future__ import annotations

from charter_hook.cache import checksum
from charter_hook.hook.event import PROMPT, START, Event
from charter_hook.hook.loaded_rules import loaded_by
from charter_hook.hook.message import naming_key, rule_key, size
from charter_hook.hook.repositories import folder_of
from charter_hook.hook.session import TITLES
from charter_hook.lookup.index import binding
from charter_hook.lookup.match import inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from charter_hook.hook.session import Session
    from charter_hook.lookup.finder import Lookup
    from charter_hook.lookup.index import Title

BY_RANK = 0.5  # if not all titles fit the `titles` setting, this share goes by rank, and the rest by the request
_OPENING = "More decisions that bind, by title. Before you write, read each that bears on your task: `{show}`"
_GOING_ON = "More titles, for `{show}`"
_FROM = "From {charter}: `{show}`"
_BEYOND = "Not all are listed: see `charter-hook titles`, or `charter-hook search WORDS`."


def title_page(lookup: Lookup, event: Event, session: Session, request: Mapping[int, int], room: int) -> str:
    """Return the next titles that the agent has not seen, in at most `room` bytes, and record them as given."""
    index, bound = lookup.index, lookup.workspace.settings.titles
    done = index.state + TITLES
    if session.version_told(TITLES) == done or not (pages := _Pages(session)).is_settled:
        return ""
    loaded = loaded_by(event, session, lookup.workspace)
    titles = binding(index, folder_of(event, lookup.workspace.root)) if bound else []
    if request:
        scores = index.similarity.to_terms(request)
        titles.sort(key=lambda title: -scores.get(title[0], 0))
    left, characters, allowance = {}, 0, bound - pages.characters
    for title in titles:
        entry, id_, _, heading, item = title
        charter = index.charters[index.charter_of(entry)][0]
        is_in_summary = item and (loaded is None or item in loaded)
        if not (is_in_summary or session.version_told(rule := rule_key(charter, id_))):
            if (key := checksum(charter, heading)) not in pages.given and not session.version_told(naming_key(rule)):
                left[key] = title
                if (characters := characters + len(heading) + 1) > allowance:
                    break  # no more could be given, and a log may have thousands
    is_over = characters > allowance
    if is_over and not request and event.kind in (START, PROMPT):
        allowance = int(bound * BY_RANK) - pages.characters
    page = _Page(lookup, is_first=not pages.count, closing=_BEYOND if is_over else "")
    given = [key for key, title in left.items() if page.add(title, room, allowance)]
    if given and not pages.claim(given, page.characters):
        return ""
    is_spent = is_over and not page.is_full and allowance == bound - pages.characters
    if (len(given) == len(left) or is_spent) and not index.unread:
        session.claim(TITLES, done)
    return page.text() if given else ""


class _Pages:
    """The pages of titles that this agent was given so far.

    The session stores each page's size and titles by its number.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.given: set[str] = set()
        self.count = self.characters = 0
        while note := session.note_of(f"page {self.count}"):
            characters, *keys = note.split() or [""]
            self.given.update(keys)
            self.characters += int(characters) if characters.isdecimal() else 0
            self.count += 1
        self.is_settled = note is None  # or else a parallel event is giving the next

    def claim(self, keys: list[str], characters: int) -> bool:
        return self._session.claim(f"page {self.count}", TITLES, " ".join([str(characters), *keys]))


class _Page:
    def __init__(self, lookup: Lookup, *, is_first: bool, closing: str) -> None:
        self._lookup, self._closing = lookup, closing
        self._is_alone = len(lookup.index.charters) == 1
        show = lookup.show_command(lookup.index.charters[0][0], ["ID"]) if self._is_alone else "charter-hook show ID"
        self._opening = (_OPENING if is_first else _GOING_ON).format(show=show)
        self._lists: dict[int, list[str]] = {}
        self._bytes, self.characters = size(f"{self._opening}\n{closing}"), 0
        self.is_full = self._is_closed = False

    def add(self, title: Title, room: int, allowance: int) -> bool:
        """Add a title to the page, and say whether it fitted.

        After one fails no other is added, so that the order holds.
        """
        if self._is_closed:
            return False
        lines, charter = [title[3]], self._lookup.index.charter_of(title[0])
        if charter not in self._lists and not self._is_alone:
            path = self._lookup.index.charters[charter][0]
            lines.insert(0, _FROM.format(charter=inert(path), show=self._lookup.show_command(path, ["ID"])))
        text = "".join(f"\n{line}" for line in lines)
        self.is_full = self._bytes + size(text) > room
        if self.is_full or self.characters + len(text) > allowance:
            self._is_closed = True
            return False
        self._lists.setdefault(charter, []).extend(lines)
        self._bytes, self.characters = self._bytes + size(text), self.characters + len(text)
        return True

    def text(self) -> str:
        lines = (line for own in self._lists.values() for line in own)
        return "\n".join(filter(None, (self._opening, *lines, self._closing)))
