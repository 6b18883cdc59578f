"""What `git commit --amend` takes over from the commit that it replaces. Git doesn't tell a hook that it amends."""

from __future__ import annotations

import os

from charter_hook.repo.git import Git


def amended_paths(git: Git) -> list[str]:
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
    """The command line of the git that runs this hook, on systems that show it."""
    process = os.getppid()
    try:
        while True:
            with open(f"/proc/{process}/cmdline", "rb") as line, open(f"/proc/{process}/stat", "rb") as facts:
                words, process = os.fsdecode(line.read()).split("\0"), int(facts.read().rpartition(b")")[2].split()[1])
            if os.path.basename(words[0]) == "git":
                return words
    except OSError:
        return None
