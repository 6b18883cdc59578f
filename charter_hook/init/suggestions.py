"""Offer the changes that `init` makes only with consent: a starter charter, and a `statuses` setting."""

from __future__ import annotations

import json
import re
import sys
from functools import partial

from charter_hook.agents.marked_block import decoded, encoded, line_ending
from charter_hook.charter.parts.own_status import usual_proposal_word
from charter_hook.errors import CharterError
from charter_hook.files import inside
from charter_hook.init.edits import Edit
from charter_hook.job import Job
from charter_hook.repo.settings_file import parse_settings
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME
from charter_hook.terminal import ask, one_line

STARTER = "DECISIONS.md"
_STARTER_TEXT = b"""\
# Decisions

## D-1 Record each decision in this file

**Status:** accepted

**Decision:** A choice that binds later work gets an entry like this one, under the next free id, with its conditions
and exceptions. An option that was turned down gets one too, with the status "rejected". To change a decision, add an
entry that names the one it replaces.

**Why:** People and coding agents keep only to the rules that they can find.
"""


class Consent:
    def __init__(self, *, yes: bool, may_ask: bool) -> None:
        self._yes, self._may_ask = yes, may_ask and bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()

    def __call__(self, question: str) -> bool:
        if self._yes or not self._may_ask:
            return self._yes
        return ask(f"{question} [y/N]").lower() in ("y", "yes")


def starter(workspace: Workspace, consent: Consent) -> Edit:
    edit = Edit(workspace, inside(workspace.root, STARTER), lambda old: old or _STARTER_TEXT, "a starter charter")
    remedy = "Name yours, as in `charter-hook init docs/LOG.md`"
    if edit.before is not None or edit.path != STARTER or not workspace.settings.discovers:
        raise CharterError(
            "No charter found.", f"{remedy}, or list it under `charters` in {FILE_NAME}, with `discover: true`."
        )
    if not consent(f"No charter found. Start one in {STARTER}?"):
        raise CharterError("No charter found.", f"{remedy}, or start {STARTER} with `charter-hook init --yes`.")
    return edit


def statuses(workspace: Workspace, jobs: list[Job], consent: Consent) -> Edit | None:
    """Offer to count a status such as "proposed" as accepted, if most entries have it. Return the edit to the settings.

    If the answer is no, or the settings are laid out unusually, the run's own advice says what to write.
    """
    words: list[str] = []
    for job in jobs:
        word = usual_proposal_word(job.charter.entries)
        if word and word not in (*words, *job.target.options.statuses):
            question = f"Most entries of {one_line(job.target.path)} are '{word}'. Count that status as accepted?"
            if consent(question):
                words.append(word)
    path, what = inside(workspace.root, FILE_NAME), f"{', '.join(map(repr, words))} counts as accepted"
    return Edit(workspace, path, partial(_with_statuses, words), what) if words else None


def _with_statuses(words: list[str], content: bytes | None) -> bytes | None:
    text = decoded(content, FILE_NAME)
    ending = line_ending(text)
    text = text or f"discover: true{ending}"  # so that a first `charters` list drops no other log
    pairs = [f"{word if word.isalpha() else json.dumps(word, ensure_ascii=False)}: accepted" for word in words]
    if flow := re.search(r"(?m)^statuses:[ \t]*\{", text):
        at, added = flow.end(), "".join(f"{pair}, " for pair in pairs)
    elif block := re.search(r"(?m)^statuses:.*\n(?=([ \t]*))", text):
        at, added = block.end(), "".join(f"{block[1] or '  '}{pair}{ending}" for pair in pairs)
    else:
        gap = "" if text[-1:] in ("", "\n") else ending
        at, added = len(text), f"{gap}statuses: {{{', '.join(pairs)}}}{ending}"
    changed = encoded(text[:at] + added + text[at:], content)
    try:
        parse_settings(changed)
    except CharterError:
        return content
    return changed
