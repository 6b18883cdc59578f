"""`charter-hook init`: set up the summaries, the git hook and the agents, or with `--undo` remove the last two."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from charter_hook.agents.agent import Agent
from charter_hook.agents.block_contents import Copies
from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.arguments import add_models
from charter_hook.charter.filenames import is_data
from charter_hook.errors import CharterError, Exit
from charter_hook.init import suggestions
from charter_hook.init.agents import AgentEdits, choose_agents
from charter_hook.init.edits import Edit, ignore_warnings, staging_command, unstaged_files
from charter_hook.init.git_hook import GitHook
from charter_hook.init.hook_health import hook_health
from charter_hook.init.mcp import McpWiring
from charter_hook.init.merge_driver import MergeSetup
from charter_hook.init.review import ReviewSwitch
from charter_hook.repo.discovery import Discovery, named_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.run.duplicate_logs import duplicate_logs
from charter_hook.run.lock_policy import policy_for
from charter_hook.run.new_logs import choice, losses
from charter_hook.run.refresh import Refresh
from charter_hook.run.report import Report, advise_on_ranking, notices_in_brief
from charter_hook.run.save import Saver
from charter_hook.settings import FILE_NAME
from charter_hook.state import AGENTS, GIT_HOOK, note_omission
from charter_hook.terminal import note, one_line, say, say_json, warn


def add_arguments(parser: ArgumentParser) -> None:
    """Set up the summaries, the git hook and the agents. Safe to run again.

    examples:
      charter-hook init --dry-run
      charter-hook init --agent claude --agent codex
      charter-hook init --undo
    """
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a charter that its name doesn't give away")
    parser.add_argument(
        "--agent",
        action="append",
        default=[],
        metavar="NAME",
        help="claude, codex, gemini, cursor, copilot, opencode, antigravity, all or none (default: those found)",
    )
    parser.add_argument("--mcp", action="store_true", help="also wire the MCP server; with --undo, remove only it")
    parser.add_argument(
        "--review", action="store_true", help="send each agent turn's code to a model for audit; with --undo, stop that"
    )
    hook = parser.add_mutually_exclusive_group()
    hook.add_argument("--git-hook", action="store_true", help="with --undo, remove only this clone's git hook")
    hook.add_argument("--no-git-hook", action="store_true", help="leave git's hooks alone")
    parser.add_argument("--yes", "-y", action="store_true", help="accept the starter charter or setting on offer")
    parser.add_argument("--dry-run", action="store_true", help="say what would change; change nothing")
    parser.add_argument("--undo", action="store_true", help="remove the git hook and the agents' wiring")
    add_models(parser)


def main(arguments: Namespace) -> Exit:
    if arguments.undo and arguments.paths:
        raise CharterError("--undo takes no paths", "It leaves every charter and summary alone.")
    if arguments.undo and arguments.git_hook:
        if arguments.agent or arguments.mcp:
            raise CharterError("--undo --git-hook removes only the git hook", "Undo --agent or --mcp on its own.")
        return _Setup(arguments).undo_in_this_clone()
    if arguments.undo and arguments.review and not (arguments.agent or arguments.mcp):
        return _Setup(arguments).undo_in_this_clone()
    return _Setup(arguments).run()


class _Setup:
    def __init__(self, arguments: Namespace) -> None:
        self.arguments, self.workspace = arguments, Workspace()
        self.consent = suggestions.Consent(yes=arguments.yes, may_ask=not (arguments.json or arguments.dry_run))
        self.accepted: list[Edit] = []
        self.reports: list[Report] = []
        self.refresh: Refresh | None = None
        self.review: ReviewSwitch | None = None
        self.passed_over: dict[str, str] = {}  # each path, and why

    def run(self) -> Exit:
        arguments, git = self.arguments, self.workspace.git
        unstaged = unstaged_files(git) if git else set()
        agents = choose_agents(FilesOnDisk(self.workspace), arguments.agent, undo=arguments.undo)
        # Broken markers and invalid JSON show here, before a file is written or a model is paid.
        (plan, server), hook = self._plan(Copies(self.workspace, {}), agents), self._git_hook()
        review = self._review(agents)
        if not arguments.undo and (refresh := self._summarise()):
            if refresh.errors.raised and not self.reports:
                return self._tell([], None, self.accepted, [], None)
            plan, server = self._plan(refresh.copies(self.reports), agents)
        merges, self.review = self._merge_setup(), review
        wiring = [*plan.edits, *(hook.edits if hook else []), *(merges.edits if merges else [])]
        line = None
        if not arguments.dry_run:
            plan.apply(Saver(self.workspace).keep_hand_edits)
            if server:
                server.note_originals()
            for part in (hook, merges, review):
                if part:
                    part.apply()
            self._note_omissions(agents, hook)
            if self.refresh:
                self.refresh.warm(expects_agents=True)
            line = git and staging_command(git, self._generated(), [*self.accepted, *wiring], unstaged)
        warnings = [warning for part in (plan, server, hook, review) if part for warning in part.warnings]
        warnings += ignore_warnings(git, [*self.accepted, *wiring]) if git else []
        return self._tell(agents, plan, [*self.accepted, *wiring], warnings, line or None)

    def undo_in_this_clone(self) -> Exit:
        """Do `--undo` with `--git-hook` or `--review`: remove that from this clone, and nothing shared."""
        hook, self.review = self._git_hook() if self.arguments.git_hook else None, self._review([])
        if self.review and not self.arguments.dry_run:
            self.review.apply()
        if hook and not self.arguments.dry_run:
            hook.apply()
            note_omission(self.workspace, GIT_HOOK, "--undo --git-hook")
        return self._tell([], None, hook.edits if hook else [], hook.warnings if hook else [], None)

    def _review(self, agents: list[Agent]) -> ReviewSwitch | None:
        """Plan the change of consent that --review asks for. An --undo of everything withdraws it too."""
        arguments = self.arguments
        undoes_all = arguments.undo and not (arguments.agent or arguments.mcp or arguments.git_hook)
        if not (arguments.review or (undoes_all and self.workspace.git)):
            return None
        switch = ReviewSwitch(self.workspace, agents, on=not arguments.undo, ranker=arguments.ranker)
        return switch if switch.changes else None

    def _note_omissions(self, agents: list[Agent], hook: GitHook | None) -> None:
        arguments, workspace, git = self.arguments, self.workspace, self.workspace.git
        note_omission(workspace, AGENTS, "" if agents or arguments.undo else "--agent none")
        if hook:
            note_omission(workspace, GIT_HOOK, "")
        elif (
            git and arguments.no_git_hook and not (arguments.undo or hook_health(FilesOnDisk(workspace), git).runs_from)
        ):
            note_omission(workspace, GIT_HOOK, "--no-git-hook")

    def _plan(self, copies: Copies, agents: list[Agent]) -> tuple[AgentEdits, McpWiring | None]:
        """Work out the edits to the agents' files. Their MCP settings are touched only with --mcp or --undo."""
        plan, mcp, undo = AgentEdits(copies, agents), self.arguments.mcp, self.arguments.undo
        if not (mcp or undo):
            return plan, None
        if mcp and undo:
            plan.edits, plan.warnings = [], []
        server = McpWiring(copies.disk, agents, plan.edits, undo=undo)
        plan.edits = server.edits
        return plan, server

    def _git_hook(self) -> GitHook | None:
        arguments, git = self.arguments, self.workspace.git
        if arguments.no_git_hook or (arguments.undo and (arguments.agent or arguments.mcp)):
            return None
        if not git:
            warn("This is no git repository, so it has no git hook. Run `git init`, then `charter-hook init`.")
            return None
        hook = GitHook(FilesOnDisk(self.workspace), git)
        if arguments.undo:
            hook.remove(for_the_team=not arguments.git_hook)
        else:
            hook.install(self.consent)
        return hook

    def _merge_setup(self) -> MergeSetup | None:
        arguments, git = self.arguments, self.workspace.git
        if not git or (arguments.undo and (arguments.agent or arguments.mcp)):
            return None
        return MergeSetup(FilesOnDisk(self.workspace), git, wanted=not arguments.undo)

    def _open(self) -> Refresh:
        self.workspace = workspace = Workspace()
        named = named_charters(workspace, self.arguments.paths) if self.arguments.paths else []
        targets = {target.path: target for target in named}
        covered, discovery = tuple(f"{path}/" for path in targets), Discovery(workspace)
        unwanted = discovery.passed_over | discovery.proposals() | duplicate_logs(workspace, discovery.targets)
        passed = {path: why for path, why in unwanted.items() if not f"{path}/".startswith(covered)}
        for target in (target for target in discovery.targets if target.path not in passed):
            if named and target.is_suggested:
                if not f"{target.path}/".startswith(covered):
                    passed[target.path] = "it was not named"
            elif target.is_late and is_data(target.path) and target.path not in targets:
                passed[target.path] = "it is data that came after the other logs"
            else:
                target.may_fail |= not target.is_chosen and len(discovery.targets) + len(named) > 1
                targets.setdefault(target.path, target)
        refresh = Refresh(workspace, list(targets.values()), Saver(workspace), keeps_copies=False)
        self.passed_over = dict(sorted((passed | refresh.errors.skipped).items()))
        return refresh

    def _summarise(self) -> Refresh | None:
        policy, refresh = policy_for(self.workspace, self.arguments), self._open()
        found = [job.target.path for job in refresh.jobs if not job.target.is_chosen]
        untold = {path: why for path, why in self.passed_over.items() if path not in refresh.errors.skipped}
        for line in (*choice(found, untold), *losses(self.workspace)):
            warn(line)
        if refresh.jobs or refresh.errors.raised:
            offer = suggestions.statuses(self.workspace, refresh.jobs, self.consent)
        else:
            offer = suggestions.starter(self.workspace, self.consent)
        if offer:
            self.accepted.append(offer)
            if not self.arguments.dry_run:
                offer.apply()
                refresh = self._open()
        self.refresh = refresh
        self.reports = refresh.preview(policy) if self.arguments.dry_run else refresh.write(policy)
        for report in self.reports:
            for line in notices_in_brief(report.job.charter):
                warn(line)
        advise_on_ranking(self.reports, policy.team, dry_run=self.arguments.dry_run)
        return refresh

    def _generated(self) -> list[str]:
        """List the summaries and locks to stage, with any untracked charter: a summary is not committed alone."""
        git, paths = self.workspace.git, list(self.refresh.removed if self.refresh else [])
        for target in (report.job.target for report in self.reports):
            if git and not git.is_ignored(target.path):
                if not git.names("ls-files", "--", f":(literal){target.path}"):
                    paths.append(target.path)
                paths += [target.summary, target.lock]
        # New settings shaped these summaries, so a commit without them would be stale.
        if git and self.reports and all(edit.path != FILE_NAME for edit in self.accepted):
            paths += git.names("ls-files", "--others", "--exclude-standard", "--", FILE_NAME)
        return paths

    def _tell(
        self, agents: list[Agent], plan: AgentEdits | None, edits: list[Edit], warnings: list[str], line: str | None
    ) -> Exit:
        dry_run, refresh, changes = self.arguments.dry_run, self.refresh, [edit for edit in edits if edit.action]
        loads = {agent: plan.layout.paths_to(agent) for agent in agents if plan}
        errors, removed = (refresh.errors.as_json(), refresh.removed) if refresh else ([], [])
        for warning in warnings:
            warn(warning)
        if self.arguments.json:
            say_json(
                {
                    "charters": [report.as_json() for report in self.reports],
                    "passed_over": [{"path": path, "why": why} for path, why in self.passed_over.items()],
                    "removed": removed,
                    "agents": [{"name": agent.name, "loads": paths} for agent, paths in loads.items()],
                    "changes": [{"path": edit.path, "action": edit.action, "what": edit.what} for edit in changes],
                    **({"review": self.review.message(dry_run=dry_run)} if self.review else {}),
                    "warnings": warnings,
                    "stage": line,
                    "errors": errors,
                }
            )
            return Exit.ERROR if errors else Exit.OK
        for report in self.reports:
            note("\n".join(report.lines(dry_run=dry_run)))
        done = [(edit.action, edit.path, edit.what) for edit in changes]
        for action, path, what in [*(("remove", path, "its charter is gone") for path in removed), *done]:
            note(f"{f'Would {action}' if dry_run else f'{action}d'.capitalize()} {one_line(path)}: {what}.")
        if not (changes or errors or self.review or (self.arguments.git_hook and warnings)):
            note("Nothing to undo." if self.arguments.undo else "The setup is current.")
        for agent, paths in loads.items():
            if paths and not self.arguments.undo:
                note(f"At start, {agent.title}: {one_line(', '.join(paths))}")
        if self.review:
            say(self.review.message(dry_run=dry_run))
        if not (dry_run or errors or self.arguments.undo):
            note("To see whether it all works: `charter-hook doctor`")
        if line:
            say(f"Stage it, then commit:\n  {line}")
        return Exit.ERROR if errors else Exit.OK
