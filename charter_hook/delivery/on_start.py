"""The start of a session or a subagent: silent, unless the summary that it loaded is stale."""

from __future__ import annotations

import os
import re
from itertools import zip_longest

from charter_hook.delivery.event import START, Event
from charter_hook.delivery.message import LIMIT, Rule, compose, size
from charter_hook.delivery.session import Session
from charter_hook.errors import CharterError
from charter_hook.lookup.index import Index
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import some

_LABELS = {"rejected": "[rejected option]\n", "proposed": "[proposal, not decided]\n"}
_MOST_VOID = 40


def corrections(event: Event, root: str, session: Session) -> str:
    # Headless Gemini CLI puts this text in the prompt, where any `@path` attaches that file, even inside code.
    return re.sub(r"(?<!\\)@", r"\\@", _corrections(event, root, session))


def _corrections(event: Event, root: str, session: Session) -> str:
    if event.kind == START and event.source != "resume":
        session.forget()
    try:
        index = Index(Workspace(start=root), (), near=[os.path.relpath(event.cwd, root).replace(os.sep, "/") + "/"])
        if index.mistakes:
            raise index.mistakes[0]
    except CharterError as error:
        return f"charter-hook can't give this project's decisions until this is mended: {error}"[: LIMIT // 2]
    if event.kind == START:
        loaded = set(index.loaded.split())
        # Some agents load the summary anew when they resume or compact, and some keep the one they had.
        earlier = session.loaded() if event.source in ("resume", "compact") else None
        session.note_loaded(loaded if earlier is None else loaded & earlier)
    if not (opening := _opening(index)):
        return ""
    in_turn = zip_longest(*(_rules(index, charter) for charter in range(len(index.charters))))
    rules = [rule for turn in in_turn for rule in turn if rule and session.version_told(rule.key) != rule.version]
    return f"{opening}\n\n{compose(rules, session, 'charter-hook check', LIMIT - size(opening) - 2)}".rstrip()


def _opening(index: Index) -> str:
    problems = [f"{path} is out of date: its charter is gone, so do not rely on it." for path in index.orphans]
    for stale in filter(None, index.stale):
        void = f"\nThese in it no longer hold: {some(stale['void'], _MOST_VOID)}." if stale["void"] else ""
        problems.append(stale["problem"] + void)
    if index.unread:
        problems.append(f"Not yet compared with their summaries: {some(index.unread)}. `charter-hook check` does it.")
    lines: list[str] = []
    for problem in problems:
        if size("\n".join([*lines, problem])) > LIMIT // 2:
            return "\n".join([*lines, "Do not rely on a summary that `charter-hook check` reports as stale."])
        lines.append(problem)
    return "\n".join(lines)


def _rules(index: Index, charter: int) -> list[Rule]:
    path, stale = index.charters[charter][0], index.stale[charter]
    heading = f"Current rules from {path}, word for word:"
    rules = [index.rule(index.starts[charter] + position) for position in (stale["supply"] if stale else ())]
    shown = (_LABELS.get(rule["status"], "") + rule["text"] for rule in rules)
    return [Rule(path, r["id"], r["title"], r["text"], text, heading) for r, text in zip(rules, shown, strict=True)]
