"""Choose the charters that `run` and `check` work on: those named, those in the commit, or all."""

from __future__ import annotations

import os

from charter_hook.charter.filenames import SHEETS, is_data, may_hold_copy, suffix
from charter_hook.errors import CharterError
from charter_hook.repo.changed_or_moved import renamed_charters, touched_stems
from charter_hook.repo.discovery import all_charters, named_charters, overriding_logs
from charter_hook.repo.git import Git
from charter_hook.repo.targets import Target, inherited_names
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import one_line, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def add_scope(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a charter, or a folder of records (default: all)")
    parser.add_argument("--all", action="store_true", help="every charter in the repository")
    parser.add_argument(
        "--staged",
        action="store_true",
        help="the git hook's mode: the charters in this commit, as they are staged",
    )


class Scope:
    def __init__(self, arguments: Namespace) -> None:
        self.workspace = workspace = Workspace(staged=arguments.staged)
        self.targets: list[Target] = []
        self.stems: set[str] | None = None  # None stands for every charter, those that are gone too
        self._touches_copy = False
        self.staged: list[str] = []
        if arguments.all and arguments.paths and not arguments.staged:
            raise CharterError("--all takes no paths", "Give one or the other.")
        if arguments.staged and workspace.git and not arguments.all:
            # A hook manager passes the changed files. With `--all-files`, they are all that tells us so.
            passed = (path.replace("\\", "/").removeprefix("./") for path in arguments.paths)
            self.staged = workspace.git.staged()
            changed = [*self.staged, *amended_paths(workspace.git), *passed]
            self.stems = touched_stems(workspace, changed)
            self._touches_copy = any(_holds_copy(workspace, path) for path in changed)
            if self.stems != set():
                self.targets = [target for target in all_charters(workspace) if self.covers(target.stem)]
        else:
            self.targets = named_charters(workspace, [] if arguments.all else arguments.paths)
            self.stems = {target.stem for target in self.targets} if arguments.paths and not arguments.all else None
            if self.stems and arguments.command == "run" and inherited_names(workspace):
                others = (target for target in all_charters(workspace) if not self.covers(target.stem))
                self.targets += [
                    t for t in others if any(self.covers(own.stem) for own in overriding_logs(workspace, t))
                ]
        if self.stems is None or (self.stems and arguments.staged):
            known = {target.stem for target in self.targets if not target.is_late}
            renamed = {target.stem: target for target in renamed_charters(workspace) if target.stem not in known}
            self.targets = [*(target for target in self.targets if target.stem not in renamed), *renamed.values()]
        if self.stems != set():
            self._hold_back_unchosen(arguments)

    def _hold_back_unchosen(self, arguments: Namespace) -> None:
        """Leave out new logs that no person has chosen yet.

        A log that appears after others were summarised, and any spreadsheet, waits until someone runs `run` by hand. A
        new YAML or JSON log must also be named.
        """
        from charter_hook.run.new_logs import losses, newcomers

        if any(target.is_suggested for target in self.targets):
            self._drop_duplicate_logs()
        by_hand = arguments.command == "run" and not (arguments.staged or os.environ.get("GITHUB_ACTIONS"))
        if by_hand:
            held = [t for t in self.targets if t.is_late and is_data(t.path)]
        else:
            held = [t for t in self.targets if t.is_late or (t.may_fail and suffix(t.path) in SHEETS)]
        self.targets = [target for target in self.targets if target not in held]
        late = (target for target in self.targets if target.is_late)
        lost = losses(self.workspace) if self.stems is None else ()
        for line in (*newcomers(self.workspace, held), *newcomers(self.workspace, late, taken_up=True), *lost):
            warn(line)

    def _drop_duplicate_logs(self) -> None:
        from charter_hook.run.duplicate_logs import duplicate_logs

        repeated = duplicate_logs(self.workspace, self.targets if self.stems is None else all_charters(self.workspace))
        dropped = [target for target in self.targets if target.is_suggested and target.path in repeated]
        self.targets = [target for target in self.targets if target not in dropped]
        for target in dropped:
            if not target.is_late:  # it is said once, while no log has a summary
                warn(one_line(f"Passed over {target.path}: {repeated[target.path]}."))

    @property
    def is_empty(self) -> bool:
        return self.stems == set() and not self._touches_copy

    def covers(self, stem: str) -> bool:
        return self.stems is None or stem in self.stems


def _holds_copy(workspace: Workspace, path: str) -> bool:
    staged = workspace.git.committed(":0", path) if workspace.git and may_hold_copy(path) else None
    return any("charter-hook:begin".encode(codec) in (staged or b"") for codec in ("utf-8", "utf-16-le", "utf-16-be"))


def amended_paths(git: Git) -> list[str]:
    """List the files that `git commit --amend` takes over from the old commit. Git doesn't tell a hook it amends."""
    if not _is_amending(git):
        return []
    return git.names("diff-tree", "-r", "-c", "--root", "--no-commit-id", "--name-only", "HEAD", "--")


def _is_amending(git: Git) -> bool:
    if not (date := os.environ.get("GIT_AUTHOR_DATE")):  # `git commit` sets it for its hooks
        return False
    if words := _calling_git():
        return any(word.startswith("--am") and "--amend".startswith(word) for word in words)
    # An amended commit keeps its author's date. So does one made in the same second, at the cost of a needless check.
    kept = git.maybe("log", "-1", "--no-show-signature", "--date=raw", "--format=@%ad")
    return (kept or b"").decode().strip() == date


def _calling_git() -> list[str] | None:
    """Return the command line of the git process that runs this hook, on systems that have /proc."""
    process = os.getppid()
    try:
        while True:
            with open(f"/proc/{process}/cmdline", "rb") as line, open(f"/proc/{process}/stat", "rb") as facts:
                words, process = os.fsdecode(line.read()).split("\0"), int(facts.read().rpartition(b")")[2].split()[1])
            if os.path.basename(words[0]) == "git":
                return words
    except OSError:
        return None
