"""Open the workflow's own checkout, and tell which commit it holds."""

from __future__ import annotations

import os
import re
from pathlib import Path

from charter_hook.errors import CharterError
from charter_hook.github.inputs import Trigger
from charter_hook.repo.workspace import Workspace

_ON_THE_BASE = "pull_request_target"  # its `sha`, and its plain checkout, lack the pull request
_ELSEWHERE = "The checkout is not known to hold this pull request, so the pull request was not checked"
_REMEDY = "Run on `pull_request`, or give actions/checkout the pull request's head as `ref`."


def open_checkout(scratch: str) -> Workspace:
    _trust(Path(scratch, "gitconfig"))
    workspace = Workspace()
    if not (workspace.git or os.listdir(workspace.root)):
        raise CharterError("The working directory is empty", "Put actions/checkout before this step.")
    return workspace


def _trust(settings: Path) -> None:
    """Mark the checkout as a safe directory for git. In a `container:` job another user owns it.

    Before 2.38, git takes `safe.directory` from no flag and no variable, so we write a config file that includes the
    user's.
    """
    here = Path.cwd().resolve()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), None)
    if not root or root in Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve().parents:
        return  # a repository around the workspace is not the job's
    usual = [f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/git/config", "~/.gitconfig"]
    own = [os.environ["GIT_CONFIG_GLOBAL"]] if os.environ.get("GIT_CONFIG_GLOBAL") else usual
    lines = [f"[include] path = {_value(os.path.abspath(os.path.expanduser(path)))}\n" for path in own]
    settings.write_bytes(os.fsencode("".join([*lines, f"[safe] directory = {_value(root.as_posix())}\n"])))
    os.environ["GIT_CONFIG_GLOBAL"] = str(settings)


def _value(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n") + '"'


def head_of(workspace: Workspace) -> str:
    return _asked(workspace, "rev-parse", "HEAD").strip()


def merged_into(workspace: Workspace, event: Trigger) -> str:
    """Return the base commit if HEAD is GitHub's trial merge of this pull request, and else an empty string."""
    header = _asked(workspace, "cat-file", "commit", "HEAD").partition("\n\n")[0]  # a shallow clone hides the parents
    parents = re.findall(r"^parent (\w+)$", header, re.MULTILINE)
    return str(parents[0]) if parents[1:] == [event.head] else ""


def holds_pull_request(workspace: Workspace, event: Trigger) -> bool:
    """Tell whether the checkout has the pull request: its head, its trial merge, or a commit on top of either."""
    if not (git := workspace.git):  # unpacked from an archive, so we can only go by the event
        return event.name != _ON_THE_BASE
    commits = [event.head] if event.name == _ON_THE_BASE else [event.sha, event.head]
    found = (git.maybe("merge-base", "--is-ancestor", commit, "HEAD") is not None for commit in commits)
    return any(found) or bool(merged_into(workspace, event))


def refuse_or_excuse(workspace: Workspace, event: Trigger) -> str:
    """Handle a checkout that lacks the pull request.

    Return a warning if the workflow may have meant that, and else raise.
    """
    if event.name == _ON_THE_BASE and workspace.git and not event.closed:
        raise CharterError(_ELSEWHERE, f"`{_ON_THE_BASE}` checks out the default branch. {_REMEDY}")
    return f"{_ELSEWHERE}, and gets no comment. {_REMEDY}"


def _asked(workspace: Workspace, *arguments: str) -> str:
    return ((workspace.git.maybe(*arguments) if workspace.git else None) or b"").decode(errors="replace")
