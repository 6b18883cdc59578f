"""Fetch the files of one log from another repository. No other module reaches an inherited log's source."""

from __future__ import annotations

import os
import re
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from charter_hook.charter import filenames
from charter_hook.errors import CharterError
from charter_hook.repo.git import Git, literal
from charter_hook.repo.log_paths import TOOL_FILES
from charter_hook.repo.trees import PLAIN_MODES, too_large

_REMOTE = "charter-hook-source"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--filter=blob:none")
_INSTRUCTIONS = re.compile(
    r"(?i)(?:agents?|claude|gemini|qwen|skill|copilot-instructions|charter-hook|opencode)(?:\.\w+)*\.\w+"
    r"|.*\.(?:instructions|prompt|agent)\.md"
)
# A hidden file or folder such as `.claude`, or a name that is another path on some system.
_UNSAFE = re.compile(r"(?i)(?:^|/)(?:[./]|git~1)|[\\:\x00-\x1f\ud800-\udfff]")


def is_local(url: str) -> bool:
    return bool(os.path.splitdrive(url)[0]) or ":" not in url.partition("/")[0]


def without_credentials(text: str) -> str:
    return re.sub(r"(?i)(https?://)[^/\s]*@", r"\1", text)


def fetch_log(git: Git, url: str, path: str, copy: str) -> tuple[str, dict[str, bytes]]:
    """Return the newest commit of the source's default branch, and the log's files under their paths in `copy`."""
    _refuse_unsafe(git, url)
    # Inside the git directory, the user's `includeIf "gitdir:..."` settings still apply.
    with TemporaryDirectory(prefix="charter-hook-", dir=git.directory, ignore_cleanup_errors=True) as folder:
        # As for a submodule's URL, git then runs a remote helper only if the user's own settings allow it.
        scratch = git.with_variables(GIT_DIR=folder, GIT_PROTOCOL_FROM_USER="0")
        scratch.ask("init", "--quiet", "--bare", "--template=")
        own_settings = os.path.join(git.root, os.fsdecode(git.ask("rev-parse", "--git-path", "config")).rstrip("\n"))
        for setting in (
            ("protocol.file.allow", "always"),
            ("include.path", own_settings),
            (f"remote.{_REMOTE}.url", url),
        ):
            scratch.ask("config", "--", *setting)
        try:
            scratch.ask(*_FETCH, "--depth=1", _REMOTE, "HEAD")
            commit = scratch.ask("rev-parse", "FETCH_HEAD").decode().strip()
            blobs = _blobs_of_log(scratch, commit, path, copy)
            if wanted := _missing(scratch, commit) & set(blobs.values()):
                listed = "\n".join(wanted).encode()
                scratch.ask("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--stdin", _REMOTE, stdin=listed)
        except CharterError as error:
            cause = without_credentials(f"{url}: {' '.join(error.cause.split())}")
            raise CharterError(cause, error.remedy or "Check that `git ls-remote` can reach it.") from None
        if (size := sum(scratch.sizes(list(blobs.values())))) > filenames.MAX_BYTES:
            raise CharterError(too_large(path, size).cause, "Name a smaller folder of the source.", path=path)
        return commit, dict(zip(blobs, scratch.blobs(list(blobs.values())), strict=True))


def _refuse_unsafe(git: Git, url: str) -> None:
    """Refuse a URL that could run a command, since a pull request can write any URL into a pin."""
    if re.match(r"(?i)\s*(?:-|ext:|fd:|$)", url):
        raise CharterError(f"'{url}' is no repository's address", "Give a URL or a path, as for `git clone`.")
    if is_local(url) or url.startswith("file://"):
        full = os.path.realpath(os.path.join(git.root, url if is_local(url) else unquote(url.removeprefix("file://"))))
        is_inside = full.startswith(git.root + os.sep) and ".git" not in full[len(git.root) :].split(os.sep)
        if is_inside and not os.path.exists(os.path.join(full, ".git")):  # a committed bare repository has settings
            raise CharterError(f"'{url}' is no clone of a repository", "Give a URL or a path, as for `git clone`.")


def _blobs_of_log(scratch: Git, commit: str, path: str, copy: str) -> dict[str, str]:
    """List the log's plain files that can be records. Links, submodules and agents' instructions stay behind."""
    blobs = {}
    for row in scratch.names("ls-tree", "-r", "--full-tree", commit, "--", *([literal(path)] if path != "." else [])):
        facts, _, source = row.partition("\t")
        name, inner = source.rpartition("/")[2], source.removeprefix(f"{path}/")
        if facts.startswith(PLAIN_MODES) and not _INSTRUCTIONS.fullmatch(name) and name not in TOOL_FILES:
            if source == path and filenames.suffix(source) in filenames.FORMATS:
                blobs[copy + filenames.suffix(source)] = facts.split()[2]
            elif source != path and filenames.is_record(source) and not _UNSAFE.search(inner):
                blobs[f"{copy}/{inner}"] = facts.split()[2]
    if not blobs:
        raise CharterError(
            f"there is no log at '{path}'", "Name a file, or a folder of records, from that repository's root."
        )
    if len(blobs) > filenames.MAX_ENTRIES:
        raise CharterError(
            f"{len(blobs):,} files, and the limit is {filenames.MAX_ENTRIES:,}", "Name a smaller folder."
        )
    return blobs


def _missing(scratch: Git, commit: str) -> set[str]:
    """List the blobs that the first fetch left out. A server that can't filter has sent them all."""
    rows = scratch.ask("rev-list", "--objects", "--no-object-names", "--missing=print", commit).decode().split()
    return {row[1:] for row in rows if row.startswith("?")}
