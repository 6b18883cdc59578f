"""The start of a session or a subagent: silent, unless the summary that it loaded is stale."""

from __future__ import annotations

import os
import re
import zlib
from itertools import zip_longest

from charter_hook.cache import BUILD
from charter_hook.charter.filenames import SUMMARY
from charter_hook.delivery.backlog import catch_up, is_backlog, nearest
from charter_hook.delivery.event import START, Event
from charter_hook.delivery.findings import Staleness
from charter_hook.delivery.message import LIMIT, Rule, compose, size
from charter_hook.delivery.session import Session, digest
from charter_hook.errors import CharterError
from charter_hook.repo.discovery import Target, all_charters, charter_files
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import some

_MOST_VOID = 40


def corrections(event: Event, root: str, session: Session) -> str:
    # Headless Gemini CLI puts this text in the prompt, where any `@path` attaches that file, even inside code.
    return re.sub(r"(?<!\\)@", r"\\@", _corrections(event, root, session))


def _corrections(event: Event, root: str, session: Session) -> str:
    if event.kind == START and event.source != "resume":
        session.forget()
    try:
        findings = examine_all(Workspace(start=root), near=os.path.relpath(event.cwd, root).replace(os.sep, "/") + "/")
    except CharterError as error:
        return f"charter-hook can't give this project's decisions until this is mended: {error}"[: LIMIT // 2]
    if event.kind == START:
        loaded = {digest(item) for found in findings for item in found.loaded}
        # Some agents load the summary anew when they resume or compact, and some keep the one they had.
        earlier = session.loaded() if event.source in ("resume", "compact") else None
        session.note_loaded(loaded if earlier is None else loaded & earlier)
    if not (stale := [found for found in findings if found.problem]):
        return ""
    opening = _opening(stale)
    in_turn = zip_longest(*map(_rules, stale))
    rules = [rule for turn in in_turn for rule in turn if rule and session.version_told(rule.key) != rule.version]
    return f"{opening}\n\n{compose(rules, session, 'charter-hook check', LIMIT - size(opening) - 2)}".rstrip()


def _opening(stale: list[Staleness]) -> str:
    lines: list[str] = []
    for found in stale:
        void = f"\nThese in it no longer hold: {some(found.void, _MOST_VOID)}." if found.void else ""
        if size("\n".join([*lines, found.problem + void])) > LIMIT // 2:
            return "\n".join([*lines, "Do not rely on a summary that `charter-hook check` reports as stale."])
        lines.append(found.problem + void)
    return "\n".join(lines)


def _rules(found: Staleness) -> list[Rule]:
    heading = f"Current rules from {found.charter}, word for word:"
    return [Rule(found.charter, id_, title, quote, label + quote, heading) for id_, title, label, quote in found.rules]


def examine_all(workspace: Workspace, near: str | None = None) -> list[Staleness]:
    """Given a folder to start `near`, it leaves a backlog to the background."""
    targets = all_charters(workspace)
    known = {target: _remembered(workspace, target) for target in targets}
    unread = now = [target for target in targets if not known[target][0]]
    if near and is_backlog(workspace, unread):
        now = nearest(workspace, unread, [near])
    findings = [found or _examine(workspace, t, key) for t, (found, key) in known.items() if found or t in now]
    if later := [target.summary for target in unread if target not in now]:
        catch_up(workspace)
        findings.append(
            Staleness("", f"Not yet compared with their logs: {some(later)}. `charter-hook check` does it.")
        )
    owned = {target.summary for target in targets}
    if any(path.endswith(SUMMARY) and path not in owned for path in workspace.tree.paths()):
        from charter_hook.lookup.staleness import orphaned

        findings += orphaned(workspace)
    return findings


def _remembered(workspace: Workspace, target: Target) -> tuple[Staleness | None, object]:
    """What is known without reading the entries, and the key to keep new findings under."""
    try:
        files = charter_files(workspace, target)
        files |= {path: workspace.tree.read(path) or b"" for path in (target.summary, target.lock)}
    except CharterError as error:
        return Staleness(target.path, f"{target.path} could not be read ({error.cause})."), None
    sums = {path: (len(content), zlib.crc32(content)) for path, content in files.items()}
    key = (BUILD, target.options.values, target.certain, sums)
    if not (stored := workspace.cache.get("at-start", target.path, key)):
        return None, key
    vars(found := Staleness(target.path)).update(stored)
    return found, key


def _examine(workspace: Workspace, target: Target, key: object) -> Staleness:
    from charter_hook.lookup.staleness import examine

    found = examine(workspace, target)
    workspace.cache.put("at-start", target.path, vars(found), key)
    return found
