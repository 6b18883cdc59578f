"""Chooses the files that get a block, so that each agent loads the summaries once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from charter_hook.agents.marked_block import COPY
from charter_hook.agents.registry import Agent, Home, JsonEntry, Load, known_agents
from charter_hook.agents.view import View


class Layout:
    def __init__(self, view: View, agents: Sequence[Agent], summaries: Sequence[str]) -> None:
        self._view, self._agents, self._summaries = view, agents, summaries
        self._loads = {agent: agent.loads(view) for agent in agents}
        # The agents read each other's files, so no choice can be made alone. There are few enough to try all.
        options = ([*(home for home in agent.homes(view) if view.real(home.path)), None] for agent in agents)
        self.homes = min(map(self._placed, product(*options)), key=self._cost)
        self.routes = {agent: self._routes(self._loads[agent], self.homes) for agent in agents}
        self.warnings = list(self._warnings())
        self.readers = {path: [a.name for a in agents if path in self.paths_to(a)] for path in self.homes}
        self.entries = {agent: list(agent.hooks) for agent in agents}
        for agent in agents:
            for extra in agent.extras(view, self.homes, self.routes[agent]):
                if isinstance(extra, JsonEntry):
                    self.entries[agent].append(extra)
                elif (real := view.real(extra.path)) and real not in self.homes:
                    self.homes[real], self.readers[real] = extra, [agent.name]
            self.warnings += agent.cautions(view, self.homes)

    def opt_outs(self, path: str) -> dict[str, bool]:
        """Each front matter that keeps an agent from this file, and whether that agent has the summaries without it."""
        agents = (agent for agent in known_agents().values() if path in agent.skips)
        return {agent.skips[path]: bool(self._routes(agent.loads(self._view), self.homes)) for agent in agents}

    def paths_to(self, agent: Agent) -> list[str]:
        return list(dict.fromkeys(route.path for route in self.routes[agent]))

    def _placed(self, homes: Sequence[Home | None]) -> dict[str, Home]:
        # Where two choices are one file, a copy serves both.
        chosen = sorted(filter(None, homes), key=lambda home: home.kind == COPY)
        return {self._view.real(home.path) or "": home for home in chosen}

    def _routes(self, loads: Sequence[Load], homes: Mapping[str, Home]) -> list[Load]:
        """Each way in which the summaries reach an agent: through a block, or the user's own import."""
        routes = []
        for load in loads:
            if home := homes.get(load.path):
                if home.kind == COPY:
                    routes.append(load)
                elif load.expanded:
                    routes.append(load._replace(imported=True))
            elif load.path in self._summaries:
                routes.append(load)
        return routes

    def _counts(self, routes: Sequence[Load]) -> list[int]:
        """How many times each summary arrives."""
        blocks = sum(route.path not in self._summaries for route in routes)
        return [blocks + sum(route.path == summary for route in routes) for summary in self._summaries] or [blocks]

    def _cost(self, homes: Mapping[str, Home]) -> tuple[int, int, int]:
        counts = [count for agent in self._agents for count in self._counts(self._routes(self._loads[agent], homes))]
        return counts.count(0), sum(counts), len(homes)

    def _warnings(self) -> Iterator[str]:
        for agent, routes in self.routes.items():
            counts = self._counts(routes)
            if 0 in counts:
                path = agent.homes(self._view)[0].path
                yield (
                    f"{path} leads outside the repository, or into .git, and was left alone: {agent.title} gets no "
                    "summary at start. Make it a file of this repository, then run `charter-hook init` again."
                )
            elif max(counts) > 1:
                twice = next((route.path for route in routes if route.path in self._summaries), None)
                yield (
                    f"{agent.title} gets {twice} twice. Remove your own `@` import of it."
                    if twice
                    else f"{agent.title} reaches {' and '.join(self.paths_to(agent))} by more than one of your "
                    "imports or symlinks, so it may load the summary more than once."
                )
