"""Any agent that reads AGENTS.md. `init` wires this when it finds no agent: a copy in that file, and no hooks."""

from charter_hook.agents.registry import SHARED, Agent


class Wiring(Agent):
    title = "agents that read AGENTS.md"
    reads = (SHARED.path,)
    choices = (SHARED,)
