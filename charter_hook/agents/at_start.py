"""The start of a session or a subagent: silent, unless the summary that it loaded is stale."""

from __future__ import annotations

import re
import zlib
from itertools import zip_longest

from charter_hook.agents.event import START, Event
from charter_hook.agents.findings import Findings
from charter_hook.agents.message import LIMIT, Rule, compose, size
from charter_hook.agents.session import Session, digest
from charter_hook.cache import BUILD
from charter_hook.charter.names import SUMMARY
from charter_hook.discovery import Target, all_charters, charter_files
from charter_hook.errors import CharterError
from charter_hook.terminal import some
from charter_hook.workspace import Workspace

_MOST_VOID = 40


def corrections(event: Event, root: str, session: Session) -> str:
    # Headless Gemini CLI puts this text in the prompt, where any `@path` attaches that file, even inside code.
    return re.sub(r"(?<!\\)@", r"\\@", _corrections(event, root, session))


def _corrections(event: Event, root: str, session: Session) -> str:
    if event.kind == START and event.source != "resume":
        session.forget()
    try:
        findings = _examine_all(Workspace(start=root))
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


def _opening(stale: list[Findings]) -> str:
    lines: list[str] = []
    for found in stale:
        void = f"\nThese in it no longer hold: {some(found.void, _MOST_VOID)}." if found.void else ""
        if size("\n".join([*lines, found.problem + void])) > LIMIT // 2:
            return "\n".join([*lines, "Do not rely on a summary that `charter-hook check` reports as stale."])
        lines.append(found.problem + void)
    return "\n".join(lines)


def _rules(found: Findings) -> list[Rule]:
    heading = f"Current rules from {found.charter}, word for word:"
    return [Rule(found.charter, id_, title, quote, label + quote, heading) for id_, title, label, quote in found.rules]


def _examine_all(workspace: Workspace) -> list[Findings]:
    targets = all_charters(workspace)
    findings = [_examine(workspace, target) for target in targets]
    owned = {target.summary for target in targets}
    if any(path.endswith(SUMMARY) and path not in owned for path in workspace.tree.paths()):
        from charter_hook.agents.stale import orphaned

        findings += orphaned(workspace)
    return findings


def _examine(workspace: Workspace, target: Target) -> Findings:
    try:
        files = charter_files(workspace, target)
        files |= {path: workspace.tree.read(path) or b"" for path in (target.summary, target.lock)}
    except CharterError as error:
        return Findings(target.path, f"{target.path} could not be read ({error.cause}).")
    sums = {path: (len(content), zlib.crc32(content)) for path, content in files.items()}
    key = (BUILD, target.options.values, target.certain, sums)
    found = Findings(target.path)
    if stored := workspace.cache.get("at-start", target.path, key):
        vars(found).update(stored)
        return found

    from charter_hook.agents.stale import examine

    found = examine(workspace, target)
    workspace.cache.put("at-start", target.path, vars(found), key)
    return found
