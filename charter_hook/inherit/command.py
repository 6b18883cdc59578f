"""`charter-hook inherit`: copy a log from another repository, or update the copies, and summarise them."""

from __future__ import annotations

import os
import posixpath
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from charter_hook.arguments import add_models
from charter_hook.charter.filenames import INHERITED
from charter_hook.charter.links.references import is_log_name
from charter_hook.charter.model import Status
from charter_hook.errors import CharterError, Exit
from charter_hook.inherit.copy import Changes, renew_copy
from charter_hook.inherit.fetch import is_local, without_credentials
from charter_hook.job import Errors
from charter_hook.repo.pins import Pin, pin_path, read_pin
from charter_hook.repo.targets import inherited_names
from charter_hook.repo.workspace import Workspace
from charter_hook.run.lock_policy import policy_for
from charter_hook.run.refresh import Refresh
from charter_hook.run.report import advice, notices_in_brief
from charter_hook.run.save import Saver
from charter_hook.terminal import note, one_line, say_json, some, ticker, warn

_EXAMPLE = "For example: charter-hook inherit ../architecture docs/adr --name org"


def add_arguments(parser: ArgumentParser) -> None:
    """Keep a pinned copy of another repository's log, which then binds this one.

    examples:
      charter-hook inherit ../architecture docs/adr --name org
      charter-hook inherit ../architecture docs/adr --name org --only tags=server --only folder=security
      charter-hook inherit --update
    """
    parser.add_argument("url", nargs="?", metavar="URL", help="the repository, as for `git clone`")
    parser.add_argument("path", nargs="?", metavar="PATH", help="its log: a file, or a folder of records")
    parser.add_argument("--name", help="what stands before its ids here, as `org` does in org:ADR-0012")
    parser.add_argument(
        "--only", action="append", default=[], metavar="KEY=VALUE", help="take the records that match any of these"
    )
    parser.add_argument("--update", action="store_true", help="fetch every inherited log again, or the one of --name")
    add_models(parser)


def main(arguments: Namespace) -> Exit:
    workspace, errors = Workspace(), Errors()
    if not (git := workspace.git):
        raise CharterError("`inherit` needs a git repository", "Run it inside one.")
    policy = policy_for(workspace, arguments)
    added = None if arguments.update else _new_pin(workspace, arguments)
    targets, results = [], []
    for name in [arguments.name] if added else _names_to_update(workspace, arguments):
        try:
            is_first = not workspace.tree.has(pin_path(name))
            with ticker:  # git may ask for a password
                pin, job, changes = renew_copy(git, name, added or read_pin(workspace, name))
        except CharterError as error:
            errors.add(error)
            continue
        targets.append(job.target)
        ids = {kind: [entry.id for entry in entries] for kind, entries in changes.items()}
        results.append({"name": name, "path": job.target.path, "url": pin.url, "commit": pin.commit, **ids})
        for line in () if arguments.json else _lines(name, pin, {} if is_first else changes):
            note(one_line(line))
        for line in notices_in_brief(job.charter) if is_first else advice(job.charter):
            warn(line)
    if targets:
        workspace = Workspace()
        refresh = Refresh(workspace, targets, Saver(workspace), lambda _: False)
        lines = [line for report in refresh.write(policy) for line in report.lines()]
        errors.raised += refresh.errors.raised
        if not arguments.json:
            if refresh.copied or git.ask("status", "--porcelain", "--untracked-files=all", "--", INHERITED):
                lines.append(f"Commit {some([INHERITED, *refresh.copied])}.")
            note("\n".join(lines))
    if arguments.json:
        say_json({"inherited": results, "errors": errors.as_json()})
    return Exit.ERROR if errors.raised else Exit.OK


def _new_pin(workspace: Workspace, arguments: Namespace) -> Pin:
    url, name = arguments.url, arguments.name
    if not (url and arguments.path and name):
        raise CharterError("give a URL, a PATH and --name, or else --update", _EXAMPLE)
    if not is_log_name(name):
        remedy = "Use lower-case letters, digits and hyphens, as in `org`, and no word that labels a link or a field."
        raise CharterError(f"'{name}' can't be the name of a log", remedy)
    for condition in arguments.only:
        if not all(part.strip() for part in condition.partition("=")):
            raise CharterError(f"--only takes KEY=VALUE, not '{condition}'", "For example: --only tags=server")
    path = posixpath.normpath(arguments.path.replace("\\", "/")).strip("/") or "."
    if path.partition("/")[0] == "..":
        raise CharterError(f"'{path}' leads outside the source", _EXAMPLE)
    if is_local(url) and not os.path.isabs(url) and not url.startswith(("-", "~")):
        url = os.path.relpath(url, workspace.root).replace(os.sep, "/")  # an update may be run in any folder
    if name in inherited_names(workspace) and (old := read_pin(workspace, name))[:2] != (
        without_credentials(url),
        path,
    ):
        remedy = f"Choose another name. If the log has moved, edit {pin_path(name)} and run `inherit --update`."
        raise CharterError(f"'{name}' is already the name of {old.path} in {old.url}", remedy)
    return Pin(url, path, arguments.only, "", {})


def _names_to_update(workspace: Workspace, arguments: Namespace) -> list[str]:
    if arguments.url or arguments.only:
        raise CharterError("--update takes no URL, PATH or --only", "To change those, leave --update out.")
    if not (names := [name for name in inherited_names(workspace) if arguments.name in (None, name)]):
        raise CharterError(f"no log is inherited{f' as {arguments.name}' if arguments.name else ''}", _EXAMPLE)
    return names


def _lines(name: str, pin: Pin, changes: Changes) -> Iterator[str]:
    outcome = " No decision changed." if changes and not any(changes.values()) else ""
    yield f"{name}: {pin.path} of {pin.url}, at {pin.commit[:12]}.{outcome}"
    for kind, entries in changes.items():
        for entry in entries:
            status = "" if entry.status is Status.ACCEPTED else f", {entry.status}"
            heirs = f" by {some(entry.superseded_by)}" if entry.superseded_by else ""
            yield f"  {kind.capitalize()}: {entry.id} ({entry.title}){status}{heirs}"
