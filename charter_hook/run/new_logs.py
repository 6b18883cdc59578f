"""Tells the user of the logs that come, go or are passed over, and of pins whose entry went."""

from __future__ import annotations

from charter_hook.errors import CharterError, nearest
from charter_hook.repo.discovery import Target, charter_files, dropped_charters
from charter_hook.settings import FILE_NAME
from charter_hook.terminal import command, counted, one_line, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from charter_hook.job import Job
    from charter_hook.repo.workspace import Workspace


def choice(found: Sequence[str], passed_over: Mapping[str, str]) -> Iterator[str]:
    """For `init`: what it takes up without being told to, and what it leaves."""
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
    """A file that only has a charter's name is not worth a word."""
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
    """Each with its remedy."""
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
    """The count is kept, since every `check` asks, and the reader is slow to import."""
    from hashlib import blake2b

    from charter_hook.cache import BUILD

    try:
        files = charter_files(workspace, target)
    except (CharterError, OSError):
        return 0
    key = BUILD, target.options.values, {path: blake2b(content).digest() for path, content in files.items()}
    if (count := workspace.cache.get("newcomer", target.path, key)) is None:
        from charter_hook.job import read_target

        try:
            count = len(read_target(workspace, target).entries)
        except CharterError:
            count = 0
        workspace.cache.put("newcomer", target.path, count, key)
    return int(count)
