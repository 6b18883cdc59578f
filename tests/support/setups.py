"""Steps that the tests of `init` and of the git hook share."""

import os
import shutil
from pathlib import Path

import pytest

needs_shell = pytest.mark.skipif(os.name == "nt" or not shutil.which("sh"), reason="needs a POSIX shell and links")


def init(repo, *agents, options=()):
    named = [word for agent in agents for word in ("--agent", agent)]
    return repo.ok("init", "--offline", *named, *options)


def follow(repo, result, cwd="."):
    """Run the commands that were printed, as a user would paste them."""
    line = "\n".join(line for line in result.text.splitlines() if line.startswith(("  git ", "  charter-hook ")))
    assert line and "&&" not in line, result.text
    done = repo.call("sh", "-ec", line, cwd=cwd)
    assert done.code == 0, done.text
    return line.strip()


def commit(repo, *arguments, **options):
    return repo.call("git", "commit", "-m", "Change", *arguments, **options)


def snapshot(folder):
    """Each file's bytes and mode, or its link, with git's hooks and settings but not its other files."""
    found = {}
    for path in Path(folder).rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not name.startswith(".git/") or name.startswith((".git/hooks/", ".git/config", ".git/info/")):
            if path.is_symlink():
                found[name] = os.readlink(path)
            else:
                found[name] = (path.read_bytes(), path.stat().st_mode) if path.is_file() else "folder"
    return found


def script(repo, name, text):
    repo.write(name, text)
    (repo.path / name).chmod(0o755)


def path_without_the_tool(folder):
    folder.mkdir()
    for program in ("git", "sh", "cat", "dirname", "basename"):
        (folder / program).symlink_to(shutil.which(program))
    return {**os.environ, "PATH": str(folder)}
