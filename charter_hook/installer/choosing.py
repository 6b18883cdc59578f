"""Which agents to wire: those that are wired already, and those named or found."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence

from charter_hook.agents.hook_entries import HOOK
from charter_hook.agents.marked_block import find_block, without_block
from charter_hook.agents.registry import Agent, all_homes, known_agents
from charter_hook.agents.text import decoded
from charter_hook.agents.view import View
from charter_hook.errors import CharterError, nearest

_FALLBACK = "other"


def named_agents(typed: Sequence[str]) -> set[str]:
    names = {name.strip().lower() for each in typed for name in each.split(",")}
    real = [name for name in known_agents() if name != _FALLBACK]
    if unknown := sorted(names - {*known_agents(), "all", "none"}):
        remedy = f"{nearest(unknown[0], real)}Choose from {', '.join(real)}, all or none."
        raise CharterError(f"--agent: unknown agent '{unknown[0]}'", remedy)
    if "none" in names and len(names) > 1:
        raise CharterError("--agent none goes with no other agent", "Give one or the other.")
    return set(real) if "all" in names else names - {"none"}


def choose_agents(view: View, typed: Sequence[str], *, undo: bool) -> list[Agent]:
    """The agents that are to be wired once `init` is done."""
    known, named = known_agents(), named_agents(typed)
    if undo:
        names = _wired(view) - named if typed and "all" not in typed else set()
    elif typed:
        names = _wired(view) | named
    else:
        names = _wired(view) | {name for name, agent in known.items() if _is_used(view, agent)}
        names = names or {name for name, agent in known.items() if any(map(shutil.which, agent.programs))}
        names = names or {_FALLBACK}
    return [agent for name, agent in known.items() if name in names]


def _wired(view: View) -> set[str]:
    blocks = (find_block(view.read(path), path) for path in all_homes(view))
    names = {name for block in blocks if block for name in block.agents}
    hooked = (agent for agent in known_agents().values() if agent.settings)
    return names | {agent.name for agent in hooked if HOOK in decoded(view.read(agent.settings), agent.settings)}


def _is_used(view: View, agent: Agent) -> bool:
    """A file that holds only our block is no sign: it may have been made for another agent."""
    folders = (os.path.isdir(os.path.join(view.root, sign)) for sign in agent.signs)
    return any(folders) or any(without_block(view.read(sign), sign) is not None for sign in agent.signs)
