"""The sizes at which agents cut their files: where a block is safe, and what no longer fits."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from charter_hook.agents.agent import SHARED, Agent
from charter_hook.agents.instruction_files import View
from charter_hook.agents.known import known_agents
from charter_hook.agents.marked_block import MarkedBlock
from charter_hook.terminal import one_line


def first_cut(view: View, path: str) -> float:
    """The bytes of a file that every agent reads, wired or not."""
    limits = (each for agent in known_agents().values() for each in agent.limits.items())
    return min((limit for limited, limit in limits if view.real(limited) == path), default=float("inf"))


def size_warnings(view: View, path: str, block: MarkedBlock, size: int) -> Iterator[str]:
    for name, agent in known_agents().items():
        if {name, "other"} & set(block.agents):
            for cause, remedy in overflow(view, agent, path, size):
                yield f"{cause} {remedy}"


def overflow(view: View, agent: Agent, path: str, size: int) -> Iterator[tuple[str, str]]:
    """What the agent would cut of a root file of this size, or of the guides that it reads after it, and the remedy."""
    for limit in {limit for limited, limit in agent.limits.items() if view.real(limited) == path}:
        guides = _longest_chain(view, agent) if size <= limit else {}
        if (total := size + sum(guides.values())) > limit:
            files = f"{path} and {one_line(', '.join(guides))} have" if guides else f"{path} has"
            yield (
                f"{files} {total:,} bytes, and {agent.title} reads only the first {limit:,}.",
                "Shorten your own text, or lower `block_budget` in .charter-hook.yaml.",
            )


def _longest_chain(view: View, agent: Agent) -> dict[str, int]:
    """The size of each guide on the way to the folder in which they add up to most."""
    paths = view.workspace.work_tree.paths() if agent.sums_guides else ()
    folders = (posixpath.dirname(path) for path in paths if path.endswith(f"/{SHARED.path}"))
    chains = ({path: len(view.read(path) or b"") for path in agent.guides(view, folder)} for folder in folders)
    return max(chains, key=lambda chain: sum(chain.values()), default={})
