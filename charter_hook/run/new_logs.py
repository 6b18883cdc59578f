"""Word the warnings about logs that are new, left out or passed over, and about pins that name no entry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from charter_hook.errors import CharterError, nearest
from charter_hook.job import Job, read_target
from charter_hook.repo.discovery import dropped_charters
from charter_hook.repo.targets import Target
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME
from charter_hook.terminal import command, counted, one_line, some


def choice(found: Sequence[str], passed_over: Mapping[str, str]) -> Iterator[str]:
    """Tell the user of `init` which logs it took up without being told to, and which it passed over."""
    if found:
        yield f"Found {some(found)}. To leave a log out, list it under `exclude` in {FILE_NAME}."
    by_reason: dict[str, list[str]] = {}
    for path, why in passed_over.items():
        by_reason.setdefault(why, []).append(path)
    for why, paths in by_reason.items():
        yield f"Passed over {some(paths)}: {one_line(why)}."
    if passed_over:
        yield "To take one up, name it: `charter-hook init PATH`."


def newcomers(workspace: Workspace, targets: Iterable[Target], *, taken_up: bool = False) -> Iterator[str]:
    """Announce each new log. A file that has a charter's name but no entries is not mentioned."""
    for target in targets:
        if count := _entries(workspace, target):
            found = f"{one_line(target.path)}: a new log, with {counted(count, 'entry')}."
            leave = f"To leave it out, list it under `exclude` in {FILE_NAME}."
            if taken_up:
                yield f"{found} Once summarised, it binds agents. {leave}"
            else:
                yield f"{found} It binds no agent yet. {leave} To take it up:\n  {_run(target.path)}"


def losses(workspace: Workspace) -> Iterator[str]:
    return map(" ".join, lost_logs(workspace))


def lost_logs(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Describe each log that has a summary but that the settings now leave out, with the remedy."""
    for target, is_excluded in dropped_charters(workspace):
        path, files = one_line(target.path), f"{one_line(target.summary)} and its lock"
        lost = "so its summary is no longer renewed or given to agents"
        if is_excluded:
            yield f"{path} is under `exclude`, {lost}.", f"Delete {files}."
        else:
            remedy = f"To keep it, put `discover: true` in {FILE_NAME}. Otherwise delete {files}."
            yield f"{path} is not under `charters`, {lost}.", remedy


def lost_pins(job: Job, pins: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Word each pin that names no entry, with its remedy."""
    for pin in pins:
        cause = one_line(f"{job.target.path}: the pinned id '{pin}' names no entry.")
        yield cause, one_line(f"{nearest(pin, job.charter.by_id)}Correct or remove it under `pin` in {FILE_NAME}.")


def _run(path: str) -> str:
    return command(["charter-hook", "run", f"./{path}" if path.startswith("-") else path])


def _entries(workspace: Workspace, target: Target) -> int:
    try:
        return len(read_target(workspace, target).entries)
    except (CharterError, OSError):
        return 0
