"""Keep a shallow clone of the branch, so that the workflow's own checkout, hooks and credentials are never used."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from charter_hook.errors import CharterError
from charter_hook.github.inputs import Secrets, Trigger
from charter_hook.repo.changes import ChangedFile, change_between
from charter_hook.repo.git import Git, literal
from charter_hook.repo.git_index import change

_NAME, _EMAIL = "github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com"
_TRAILER = "Charter-Hook-Updates"
_DEPTHS = (50, 500, 5000)  # commits that are fetched, in turn, until the two branches meet
_HEADER_VARIABLE = "CHARTER_HOOK_GIT_HEADER"
_VARIABLES = {
    **{f"GIT_{role}_NAME": _NAME for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": _EMAIL for role in ("AUTHOR", "COMMITTER")},
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
}
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.longpaths": "true",
    "commit.gpgSign": "false",
    "core.askPass": "",
    "credential.helper": "",
    "maintenance.auto": "false",
    "http.followRedirects": "false",  # git would take the token along
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "120",
}


class Refused(CharterError):
    """The branch can't be updated from here."""


class Clone:
    def __init__(self, folder: str, event: Trigger, secrets: Secrets) -> None:
        """Make a new folder for the clone, inside the one given."""
        self.root, self.tip = os.path.realpath(mkdtemp(dir=folder)), ""
        self._git = Git(self.root, os.path.join(self.root, ".git"))
        self._url, self._ref = f"{event.server}/{event.repository}.git", f"refs/heads/{event.branch}"
        self._authorization = f"Authorization: Basic {secrets.basic}" if secrets.token else ""
        self._run("init", "--quiet", "--template=", f"--object-format={'sha256' if len(event.head) == 64 else 'sha1'}")
        # The branch's .gitattributes could otherwise start a filter, or have LFS call a host of its choice.
        (info := Path(self._git.directory, "info")).mkdir()
        (info / "attributes").write_bytes(b"* -filter -text -ident -working-tree-encoding\n")

    def check_out_tip(self) -> None:
        """Fetch and check out the branch's newest commit, and drop whatever was written here before."""
        self.tip = self._fetch(self._ref)
        self._run("checkout", "--quiet", "--force", "--detach", self.tip)
        self._run("clean", "--quiet", "--force", "-dx")

    def check_out_with_history(self, base: str, commit: str, head: str) -> None:
        """Check out `commit`, and fetch the commits between `base` and `head` too, for their trailers."""
        for depth in _DEPTHS:
            self._fetch(base, commit, head, depth=depth)
            if self._git.maybe("merge-base", base, head):
                break
        else:
            raise CharterError(f"The pull request is over {_DEPTHS[-1]:,} commits away from its base branch.")
        self._run("checkout", "--quiet", "--force", "--detach", commit)

    def is_ours(self, commit: str) -> bool:
        """Tell whether the Action made this commit on this branch.

        A copy that was rebased or merged elsewhere doesn't count.
        """
        try:
            text = self._run("cat-file", "commit", commit if commit == self.tip else self._fetch(commit))
        except Refused:  # it has been rebased away since
            return False
        lines = text.split("\n")
        return f"{_TRAILER}: {self._ref} {lines[1].removeprefix('parent ')}" in lines

    def changed_files(self, old: str, new: str) -> list[ChangedFile]:
        self._fetch(old, new)
        return change_between(self._git, old, new)

    def commit(self, paths: Sequence[str]) -> tuple[str, list[str]]:
        """Commit those of the paths that changed. Return the commit and its files, which are empty if none did."""
        changed = {*self._git.names("ls-files", "--modified", "--others")}
        if not (files := sorted(changed.intersection(paths))):
            return "", []
        for path in files:
            self._run("add", "--force", "--", literal(path))
        trailer = f"{_TRAILER}: {self._ref} {self.tip}"
        self._run("commit", "--quiet", "-m", "Update the decision summaries", "-m", trailer)
        return self._run("rev-parse", "HEAD"), files

    def push(self, commit: str, *flags: str) -> bool:
        """Push a commit to the branch. Return False if somebody else pushed first."""
        # Asking first also keeps a branch that was deleted meanwhile from coming back.
        if self._remote_tip() != self.tip:
            return False
        try:
            self._run("push", "--quiet", *flags, self._url, f"{commit}:{self._ref}", remote=True)
        except Refused as error:
            if (now := self._remote_tip()) != self.tip:
                return now == commit  # if so, only the answer was lost
            remedy = "It needs `permissions: contents: write`, and a token that the branch's protection lets through."
            raise Refused(f"GitHub refused the push ({error.cause})", remedy) from None
        return True

    def _remote_tip(self) -> str:
        for line in self._run("ls-remote", self._url, self._ref, remote=True).split("\n"):
            commit, _, ref = line.partition("\t")
            if ref == self._ref:
                return commit
        raise Refused("the branch has been deleted")

    def _fetch(self, *wanted: str, depth: int = 1) -> str:
        self._run("fetch", "--quiet", f"--depth={depth}", "--no-tags", "--", self._url, *wanted, remote=True)
        return self._run("rev-parse", "FETCH_HEAD")

    def _run(self, *arguments: str, remote: bool = False) -> str:
        # Settings are flags, because Windows may drop a variable that is empty.
        flags = [word for key, value in _SETTINGS.items() for word in ("-c", f"{key}={value}")]
        variables = {**_VARIABLES, "GIT_DIR": self._git.directory, "GIT_WORK_TREE": self.root}
        if remote and self._authorization:
            # The empty value drops the headers that are configured already: GitHub refuses two of this one.
            # The token goes through the environment, where it is in no file and no list of processes.
            key = f"http.{self._url}.extraHeader"
            flags += ["-c", f"{key}=", f"--config-env={key}={_HEADER_VARIABLE}"]
            variables[_HEADER_VARIABLE] = self._authorization
        try:
            return change(self._git.with_variables(**variables), *flags, *arguments)
        except CharterError as error:
            raise Refused(error.cause) from None
