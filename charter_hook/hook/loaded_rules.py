"""Work out which rules an agent already loaded from files such as AGENTS.md, so that the hook gives only the rest."""

from __future__ import annotations

from itertools import zip_longest

from charter_hook.cache import BUILD, checksum
from charter_hook.hook.message import Offer
from charter_hook.hook.repositories import folder_of
from charter_hook.lookup.match import DECLARED, inert
from charter_hook.lookup.watch import Watch, is_unchanged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from charter_hook.hook.event import Event
    from charter_hook.hook.session import Session
    from charter_hook.lookup.finder import Lookup
    from charter_hook.lookup.index import Index
    from charter_hook.repo.workspace import Workspace

    BlockItem = tuple[str, str, set[str]]  # the block's file, an id, and the checksum of each form of its item
    _Loaded = tuple[set[str] | None, list[BlockItem]]

_ALIKE = ("claude", "codex", "opencode")  # their payloads look the same, so we can't always tell who sent one
_MOST_TOP_RULES = 200  # more could never fit in a reply; the list of titles has the others


def loaded_by(event: Event, session: Session, workspace: Workspace) -> set[str] | None:
    """Return the checksum of each rule that the agent loaded at its start. None means: assume the summaries on disk."""
    if not event.has_summary:
        return set()
    noted = session.loaded()
    return in_start_files(event, workspace) if noted is None else noted


def in_start_files(event: Event, workspace: Workspace) -> set[str] | None:
    """Return the checksum of each rule in the files that this agent reads at its start.

    Return None if `init` never wired an agent: the user then loads the summary in some way of their own.
    """
    items = _start_files(event, workspace)[0]
    return None if items is None else set(items)


def in_blocks(event: Event, workspace: Workspace) -> list[BlockItem]:
    return _start_files(event, workspace)[1]


def _start_files(event: Event, workspace: Workspace) -> _Loaded:
    folder = folder_of(event, workspace.root)
    slot, key = event.agent, (BUILD, folder)
    stored = workspace.cache.get("loads", slot, key)
    if not (stored and is_unchanged(workspace.root, stored[0])):
        watch = Watch(workspace.root)
        items = _read(event.agent, workspace, folder, watch)
        workspace.cache.put("loads", slot, stored := (watch.watched, items), key)
    loaded: _Loaded = stored[1]
    return loaded


def _read(name: str, workspace: Workspace, folder: str, watch: Watch) -> _Loaded:
    from charter_hook.agents.instruction_files import FilesOnDisk
    from charter_hook.agents.known import known_agents
    from charter_hook.agents.marked_block import AT_SIGN, block_on_disk
    from charter_hook.agents.what_loads import loaded_files, wired_agents
    from charter_hook.errors import CharterError
    from charter_hook.files import as_text
    from charter_hook.summary.frame import ids_in, items_in

    def forms(item: str) -> set[str]:
        return {checksum(item.replace(AT_SIGN, sign)) for sign in (AT_SIGN, "\\@", "@")}

    def items_of(agent: str) -> set[str]:
        files.update(own := loaded_files(disk, known_agents()[agent], folder))
        return {form for content in own.values() for item in items_in(as_text(content) or "") for form in forms(item)}

    disk, found, files = FilesOnDisk(workspace, follows_stubs=False), None, dict[str, bytes]()
    try:
        if wired := [agent.name for agent in wired_agents(disk)]:
            # Where the event doesn't say whose it is, only what all of them load is sure.
            names = [name] if name else [each for each in _ALIKE if each in wired] or _ALIKE[:1]
            found = set.intersection(*map(items_of, names))
    except (CharterError, OSError):  # a repeated rule is better than a missed one
        found = set()
    for path in disk.asked_about:
        watch.file(path)
    bodies = {path: block.body for path, content in files.items() if (block := block_on_disk(content, path))}
    items = ((path, item) for path, body in bodies.items() for item in items_in(body))
    return found, [(path, id_, forms(item) | forms(_as_title(item))) for path, item in items for id_ in ids_in(item)]


def _as_title(item: str) -> str:
    """Rewrite a summary line such as `- **D-1** Use UTC` as the list of titles has it: `- D-1: Use UTC`."""
    return item.replace("**", "", 1).replace("**", ":", 1)


def missing_top_rules(lookup: Lookup, session: Session, loaded: set[str] | None, paths: Sequence[str]) -> list[Offer]:
    """Offer the rules that a charter's summary quotes, if the agent loaded nothing of that summary.

    For example, it reads `billing/tax.py`, but its start files had no room for `billing/DECISIONS.md`.
    """
    due = {
        charter
        for charter, _ in (lookup.index.charters if loaded is not None else ())
        if any(lookup.index.depth_above(charter, path) >= 0 for path in paths)
        and not session.version_told(f"owed\0{charter}")
        and session.claim(f"owed\0{charter}", "offered")
    }

    def in_turn(index: Index) -> list[int]:
        lists = []
        for (charter, _), start, titles in zip(index.charters, index.starts, index.titles(), strict=False):
            if charter in due and not any(item in (loaded or ()) for *_, item in titles):
                lists.append([start + position for position, *_, item in titles if item])
        return [entry for turn in zip_longest(*lists) for entry in turn if entry is not None][:_MOST_TOP_RULES]

    return [
        Offer(lookup, match, f"Top rules from {inert(match.charter)}, word for word:", DECLARED, is_sure=True)
        for match in (lookup.listed(in_turn) if due else ())
        if match.in_summary
    ]


def outdated(index: Index, items: Sequence[BlockItem]) -> dict[str, list[str]]:
    """Return, for each file such as AGENTS.md, the ids of the rules that our block there quotes in an old wording.

    A block falls behind after a merge, or a checkout of one file. While any charter is unread we can't tell, and return
    nothing.
    """
    summarised, found = set(index.loaded.split()), dict[str, list[str]]()
    for path, id_, forms in () if index.unread or index.unreadable else items:
        if forms.isdisjoint(summarised):
            cards = map(index.card, _namesakes(index, id_))
            if forms.isdisjoint(checksum(card[part]) for card in cards for part in ("text", "heading")):
                found.setdefault(path, []).append(id_)
    return found


def live_entries(index: Index, ids: Sequence[str]) -> list[int]:
    """Return the live entries for these ids. Two logs can both have a D-1, so one id may give several."""
    return [live for id_ in ids for entry in _namesakes(index, id_) for live in index.live(entry)]


def _namesakes(index: Index, id_: str) -> list[int]:
    return list(index.names.get(f"is {id_.casefold()}") or ())
