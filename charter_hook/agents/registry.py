"""What we need to know of a coding agent. Each module of `known` has a subclass named `Wiring`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import NamedTuple

from charter_hook.agents.hook_entries import JsonEntry
from charter_hook.agents.marked_block import COPY
from charter_hook.agents.view import View
from charter_hook.files import modules_in


class Home(NamedTuple):
    """A file that can hold our block."""

    path: str
    kind: str = COPY
    opening: str = ""  # the front matter of a file that we create
    personal: bool = False  # not for git, unless git has it already


class Load(NamedTuple):
    path: str
    imported: bool  # by an `@path` line in another file
    expanded: bool  # its own `@path` lines are followed


SHARED = Home("AGENTS.md")


class Agent:
    name = ""  # the first word of its module's
    title = ""
    programs: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()  # the files and folders of a repository that uses it
    reads: tuple[str, ...] = ()  # at start
    expands: tuple[str, ...] = ()  # those of `reads` in which it follows `@path`
    choices: tuple[Home, ...] = ()  # the best first
    personal: tuple[Home, ...] = ()
    settings = ""  # the JSON file with its hooks
    allows_comments = False
    hooks: tuple[JsonEntry, ...] = ()
    optional: tuple[JsonEntry, ...] = ()  # those that `extras` may ask for
    limits: Mapping[str, int] = {}  # the bytes after which it cuts a file
    first_use = ""  # what a person must do before the hooks run

    def start_files(self, view: View) -> Mapping[str, bool]:
        """The files that it reads at start, and whether it follows `@path` in each."""
        return {path: path in self.expands for path in self.reads}

    def homes(self, view: View) -> tuple[Home, ...]:
        return self.choices

    def loads(self, view: View) -> list[Load]:
        return list(self._loads(view))

    def _loads(self, view: View) -> Iterator[Load]:
        for path, expanded in self.start_files(view).items():
            if real := view.real(path):
                yield Load(real, False, expanded)
                yield from (Load(found, True, True) for found in (view.imported(real) if expanded else ()))

    def extras(self, view: View, placed: Mapping[str, Home], routes: list[Load]) -> list[Home | JsonEntry]:
        """What it needs besides, given the blocks that are placed and how they reach it."""
        return []


@cache
def known_agents() -> dict[str, Agent]:
    found = {}
    for module in modules_in("agents/known"):
        agent = import_module(f"charter_hook.agents.known.{module}").Wiring()
        agent.name = module.partition("_")[0]
        found[agent.name] = agent
    return found


def all_homes(view: View) -> dict[str, Home]:
    """Every file that may hold a block, by its real path."""
    homes = (home for agent in known_agents().values() for home in (*agent.homes(view), *agent.personal))
    return {real: home for home in homes if (real := view.real(home.path))}
