"""Turn review on or off in this clone, and tell the person what goes to whom."""

from __future__ import annotations

from collections.abc import Sequence

from charter_hook.agents.agent import Agent
from charter_hook.errors import CharterError
from charter_hook.models.names import foreign_host
from charter_hook.models.team import choose_team, named
from charter_hook.repo.workspace import Workspace
from charter_hook.review import consent

TO_SET_A_MODEL = (
    "Set ANTHROPIC_API_KEY or GEMINI_API_KEY where your agent starts, or use a plan that you are signed in to, as in "
    "`charter-hook init --review --ranker claude-cli`."
)


class ReviewSwitch:
    def __init__(self, workspace: Workspace, agents: Sequence[Agent], *, on: bool, ranker: str | None = None) -> None:
        if not workspace.git:
            raise CharterError("review needs a git repository", "Run `git init` first.")
        self._git, self.on, self.model = workspace.git, on, ""
        self.changes = on or consent.is_on(workspace.git)
        self.warnings: list[str] = []
        self._whom = "the model that you set"
        if on:
            self._choose_model(workspace, ranker or consent.agreed_model(workspace.git))
            if without := [agent.title for agent in agents if not agent.stop_hook]:
                self.warnings.append(f"No review for {', '.join(without)}: we have no hook at the end of a turn there.")
            elif not agents:
                self.warnings.append("No agent is wired, so no turn is reviewed. Name yours with --agent.")

    def _choose_model(self, workspace: Workspace, ranker: str | None) -> None:
        team = choose_team(workspace.settings, ranker=ranker, reviewer="none")
        if not (model := team.ranker):
            why = "models are turned off here" if team.chose_offline else "no model is set"
            self.warnings.append(f"No turn can be reviewed yet: {why}. {TO_SET_A_MODEL}")
            return
        spec = named("ranker", ranker, workspace.settings) or model.name.partition(":")[0]
        # A host that only the repository's settings name is not the person's choice.
        self.model = "" if foreign_host(spec) and not ranker else spec
        if problem := model.access.problem:
            self.warnings.append(f"No turn can be reviewed yet: {problem.cause}. {problem.remedy}")
        self._whom = model.name if problem else f"{model.name}, {model.access}"

    def apply(self) -> None:
        consent.record(self._git, on=self.on, model=self.model)

    def message(self, *, dry_run: bool) -> str:
        state = f"Review {'would be' if dry_run else 'is'} {'on' if self.on else 'off'} in this clone."
        if not self.on:
            return state
        return (
            f"{state} When an agent ends a turn, the lines that it changed and those around them go to {self._whom}, "
            "with the log's decisions. Credentials that we recognise are masked. To stop that: "
            "`charter-hook init --undo --review`"
        )
