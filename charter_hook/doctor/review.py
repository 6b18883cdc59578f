"""Say, for `doctor`, whether review is on, who gets the code, and when it last ran."""

from __future__ import annotations

from datetime import UTC, datetime

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.what_loads import wired_agents
from charter_hook.doctor.topic import Topic
from charter_hook.init.review import TO_SET_A_MODEL
from charter_hook.repo.workspace import Workspace
from charter_hook.review import consent
from charter_hook.state import last_review
from charter_hook.terminal import to_run


def examine_review(topic: Topic, workspace: Workspace) -> None:
    if not (workspace.git and consent.is_on(workspace.git)):
        topic.facts, topic.is_left_out = {"on": False}, True
        topic.lines.append("To have each turn of an agent audited, which sends its code: `charter-hook init --review`")
        return
    team = consent.agreed_team(workspace.git, workspace.settings)
    model, (when, outcome), disk = team.ranker, last_review(workspace.cache), FilesOnDisk(workspace)
    last_ran = when and datetime.fromtimestamp(when, UTC).isoformat(timespec="seconds")
    topic.facts = {"on": True, "model": model and model.name, "last_ran": last_ran, "outcome": outcome}
    topic.lines += [
        f"On: changed code goes to {model.name}, {model.access}" if model else "On, but there is no model to ask",
        f"Last ran on {datetime.fromtimestamp(when):%Y-%m-%d at %H:%M}: {outcome}" if when else "It has not run yet",
    ]
    if model and (problem := model.access.problem):
        topic.problems.append((f"{model.name} can't review a turn: {problem.cause}", problem.remedy))
    elif not (model or team.chose_offline):
        topic.problems.append(("Review is on, but no model is set.", TO_SET_A_MODEL))
    for agent in wired_agents(disk):
        if agent.stop_hook and not agent.has_stop_hook(disk):
            cause = f"{agent.settings} has no hook at the end of a turn, so {agent.title} is not reviewed."
            topic.problems.append((cause, to_run("charter-hook", "init")))
