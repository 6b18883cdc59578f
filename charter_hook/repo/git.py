"""Ask git questions. They run on every commit, so they call git directly: GitPython takes 100 ms to import."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError
from charter_hook.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from subprocess import CompletedProcess


def _run(
    arguments: Sequence[str], cwd: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None
) -> CompletedProcess[bytes]:
    import subprocess

    environment = {**os.environ, "LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", **(variables or {})}
    for name in ("LITERAL", "GLOB", "NOGLOB", "ICASE"):  # editors set these, and they change what a pathspec means
        environment.pop(f"GIT_{name}_PATHSPECS", None)
    return subprocess.run(["git", *arguments], cwd=cwd, input=stdin, capture_output=True, env=environment, check=False)


def failure(arguments: Sequence[str], said: str) -> CharterError:
    """Build the error for a failed git command. It names the subcommand, and skips options such as `-c` before it."""
    while arguments[0].startswith("-") and arguments[1:]:
        arguments = arguments[2 if arguments[0] in ("-c", "-C") else 1 :]
    return CharterError(f"`git {arguments[0]}` failed: {said}")


def literal(path: str) -> str:
    return f":(literal){path}"


def find_git(start: str) -> Git | None:
    """Find the repository around `start`. Return None if there is none, or git is not installed."""
    if found := _plain_repository(os.path.realpath(start)):
        return found
    try:
        done = _run(["rev-parse", "--show-toplevel", "--absolute-git-dir"], start)
    except FileNotFoundError:
        return None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        if "not a git repository" in said:
            return None
        raise CharterError(f"git can't open this repository: {said}", "Run charter-hook inside its work tree.")
    root, directory = os.fsdecode(done.stdout).splitlines()[:2]
    return Git(os.path.realpath(root), directory)


def _plain_repository(folder: str) -> Git | None:
    """Find a repository with the usual `.git` layout without starting a process. Return None for anything unusual."""
    if any(name in os.environ for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_CEILING_DIRECTORIES")):
        return None
    while not os.path.lexists(directory := os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name or name.lower() == ".git":
            return None
    try:
        if os.path.isfile(directory):  # a linked worktree or a submodule
            with open(directory, "rb") as pointer:
                target = os.fsdecode(pointer.read(4096)).removeprefix("gitdir: ").rstrip("\r\n")
            directory = os.path.realpath(os.path.join(folder, target))
        elif b"worktree =" in (read_bytes(os.path.join(directory, "config")) or b"").lower():
            return None
        owner = os.stat(os.path.join(directory, "HEAD")).st_uid
    except (OSError, ValueError):
        return None
    return Git(folder, directory) if not hasattr(os, "geteuid") or owner == os.geteuid() else None


class Git:
    def __init__(self, root: str, directory: str, variables: Mapping[str, str] | None = None) -> None:
        self.root, self.directory = root, directory
        self.variables = dict(variables or {})  # added to the environment of each git command

    def with_variables(self, **variables: str) -> Git:
        """Return this repository with more variables for git, such as GIT_INDEX_FILE to use another index."""
        return Git(self.root, self.directory, self.variables | variables)

    def without_network(self) -> Git:
        """Return this repository such that a partial clone fails to read a missing file, and does not fetch it."""
        return self.with_variables(GIT_ALLOW_PROTOCOL="none", GIT_NO_LAZY_FETCH="1")

    def local(self, *key: str) -> str:
        """Return a value from this clone's own git config, or an empty string."""
        return os.fsdecode(self.maybe("config", "--local", "--get", *key) or b"").rstrip("\n")

    def set_local(self, key: str, value: str) -> None:
        """Store a value in this clone's own git config or, if it is empty, remove the key."""
        if value != self.local(key):
            self.ask("config", "--local", *(("--replace-all", "--", key, value) if value else ("--unset-all", key)))

    def empty_tree(self) -> str:
        return self.ask("hash-object", "-t", "tree", "--stdin").decode().strip()

    def default_branch(self) -> str | None:
        """Return the name of the default branch as last fetched or, where there is no remote, of the local one."""
        names = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
        found = (self.maybe("rev-parse", "--verify", "--quiet", "--abbrev-ref", name) for name in names)
        return next((os.fsdecode(name).strip() for name in found if name), None)

    def shared_directory(self) -> str:
        """Return the main `.git` directory, which all of a repository's worktrees share."""
        pointer = read_bytes(os.path.join(self.directory, "commondir")) or b"."
        return os.path.realpath(os.path.join(self.directory, os.fsdecode(pointer).strip()))

    def ask(self, *arguments: str, stdin: bytes = b"", also_fine: int = 0) -> bytes:
        """Run git and return its output.

        `also_fine` is an exit code that is an answer and no failure, like 1 for `git grep`.
        """
        # In a linked worktree a hook has GIT_DIR set, and git takes any other directory for the root.
        done = _run(arguments, self.root, stdin, self.variables)
        if done.returncode not in (0, also_fine):
            raise failure(arguments, done.stderr.decode(errors="replace").strip())
        return done.stdout

    def maybe(self, *arguments: str) -> bytes | None:
        """Run git and return its output, or None if it fails."""
        done = _run(arguments, self.root, variables=self.variables)
        return None if done.returncode else done.stdout

    def names(self, *arguments: str) -> list[str]:
        return os.fsdecode(self.ask(arguments[0], "-z", *arguments[1:])).split("\0")[:-1]

    def staged(self) -> list[str]:
        """List the staged paths, with deletions and both names of a rename. Hook managers pass on neither of those."""
        return self.names("diff", "--cached", "--name-only", "--no-renames", "--no-relative", "--no-ext-diff")

    def renamed(self) -> list[tuple[str, str]]:
        """List the old and new name of each staged rename."""
        rows = self.names("diff", "--cached", "--name-status", "--find-renames", "--diff-filter=R", "--no-relative")
        return list(zip(rows[1::3], rows[2::3], strict=True))

    def has_unstaged(self, path: str) -> bool:
        return bool(self.names("ls-files", "--modified", "--others", "--exclude-standard", "--", literal(path)))

    def is_ignored(self, path: str) -> bool:
        return self.maybe("check-ignore", "--quiet", "--", f"./{path}") is not None

    def kept_from_the_team(self, paths: Sequence[str]) -> list[str]:
        """Return the files that git ignores, unless this clone's own exclude file says so, as that is on purpose."""
        listed = os.fsencode("".join(f"./{path}\0" for path in paths if os.path.isfile(os.path.join(self.root, path))))
        rows = os.fsdecode(_run(("check-ignore", "-z", "-v", "--stdin"), self.root, listed).stdout).split("\0")
        rules = zip(rows[:-1:4], rows[2::4], rows[3::4], strict=True)
        return [path[2:] for source, rule, path in rules if not (source.endswith("info/exclude") or rule[0] == "!")]

    def ignored(self, paths: Sequence[str]) -> set[str]:
        """Return those of the paths that match an ignore rule, even if they were added by force."""
        listed = os.fsencode("".join(f"./{path}\0" for path in paths))
        found = self.ask("check-ignore", "--no-index", "-z", "--stdin", stdin=listed, also_fine=1)  # 1: none does
        return {path.removeprefix("./") for path in os.fsdecode(found).split("\0")[:-1]}

    def committed(self, revision: str, path: str) -> bytes | None:
        content = self.maybe("cat-file", "blob", name := f"{revision}:{path}")
        return self.ask("cat-file", "--filters", name) if content and self.filtered([path]) else content

    def attribute(self, name: str, paths: Sequence[str]) -> dict[str, str]:
        """Return a git attribute's value for each of the paths that has one."""
        answer = self.ask("check-attr", "-z", "--stdin", name, stdin=os.fsencode("".join(f"{p}\0" for p in paths)))
        rows = os.fsdecode(answer).split("\0")
        return {path: value for path, value in zip(rows[:-1:3], rows[2::3], strict=True) if value != "unspecified"}

    def filtered(self, paths: Sequence[str]) -> list[str]:
        """List the paths whose blobs hold a filter's output in place of their text, as with git-crypt or LFS."""
        return [path for path, value in self.attribute("filter", paths).items() if value != "unset"]

    def smudged(self, blob: str, path: str) -> bytes:
        """Return the text that checking out this blob at this path would give."""
        return self.ask("cat-file", "--filters", f"--path={path}", blob)

    def texts(self, objects: Mapping[str, str]) -> dict[str, bytes]:
        """Read files from their blob ids, as a checkout would write them."""
        stored = dict(zip(objects, self.blobs(list(objects.values())), strict=True))
        return stored | {path: self.smudged(objects[path], path) for path in self.filtered(list(objects))}

    def sizes(self, objects: Sequence[str]) -> list[int]:
        lines = self.ask("cat-file", "--batch-check", stdin="\n".join(objects).encode()).splitlines()
        return [int(line.split()[2]) if not line.endswith(b"missing") else 0 for line in lines]

    def blobs(self, objects: Sequence[str]) -> Iterator[bytes]:
        stream, at = self.ask("cat-file", "--batch", stdin="\n".join(objects).encode()), 0
        for name in objects:
            start = stream.index(b"\n", at) + 1
            header = stream[at:start].split()
            if len(header) != 3:
                raise CharterError(f"git has lost the object {name}", "Run `git fsck`.")
            at = start + int(header[2]) + 1
            yield stream[start : at - 1]

    def files_with(self, pattern: str, pathspecs: Sequence[str]) -> list[str]:
        """List the tracked text files that match a regular expression."""
        pattern = os.fsdecode(pattern.encode())  # as UTF-8, whatever our locale is
        found = self.maybe("grep", "-z", "-I", "-l", "-E", "--no-color", "-e", pattern, "--", *pathspecs)
        return os.fsdecode(found or b"").split("\0")[:-1]
