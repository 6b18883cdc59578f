"""Real git repositories, and small charters to put in them."""

import contextlib
import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from charter_hook.cli import main

PROJECT = Path(__file__).parents[2]
CHARTER, SUMMARY, LOCK = "DECISIONS.md", "DECISIONS.summary.md", "DECISIONS.summary.lock"
# What a file's name can't hold: on macOS, bytes that are not UTF-8.
_FORBIDDEN = {"win32": r'[\0-\x1f<>:"|?*\\\ud800-\udfff]|[^/.][. ](?:/|$)', "darwin": r"[\ud800-\udfff]"}


def entry(number, rule=None, why="It was simplest."):
    rule = rule or f"Service {number} answers within {number + 1} seconds and keeps a queue of its own for late work."
    return f"## D-{number} Rule number {number}\n\n**Decision:** {rule}\n\n**Why:** {why}\n\n"


def log(count=3):
    return "# Decisions\n\n" + "".join(entry(number) for number in range(1, count + 1))


def record(number, title=None, status="Accepted", decision=None):
    decision = decision or f"Part {number} is built and released apart from the others, on a schedule of its own."
    return (
        f"# {number}. {title or f'Release part {number} separately'}\n\n## Status\n\n{status}\n\n"
        f"## Context\n\nIt came up.\n\n## Decision\n\n{decision}\n"
    )


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err

    @property
    def json(self):
        return json.loads(self.out)


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *options):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", *options)
        return repo

    def write(self, name, content):
        if isinstance(name, str) and re.search(_FORBIDDEN.get(sys.platform, r"\0"), name):
            pytest.skip("this system allows no such name")
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def exists(self, name):
        return (self.path / name).exists()

    def call(self, *command, cwd=".", stdin="", **options):
        """Any program, as a process of its own."""
        if command[0] in ("sh", "bash"):  # by its bare name, Windows would start WSL's bash before Git's
            command = (shutil.which(command[0]) or pytest.skip("needs a POSIX shell"), *command[1:])
        done = subprocess.run(
            command, cwd=self.path / cwd, input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options
        )
        return Result(done.returncode, done.stdout, done.stderr)

    def git(self, *arguments):
        result = self.call("git", *arguments)
        assert result.code == 0, result.text
        return result.out

    def commit_all(self, message="Change"):
        """Commit everything, past any hook."""
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "-m", message)

    def committed(self, name):
        return self.git("show", f"HEAD:{name}")

    def status(self):
        return self.git("status", "--porcelain")

    def tool(self, *arguments, cwd="."):
        """charter-hook, in this process."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.path / cwd), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                code = main(list(arguments))
            except SystemExit as stop:
                code = stop.code
        return Result(code, out.getvalue(), err.getvalue())

    def ok(self, *arguments, cwd="."):
        result = self.tool(*arguments, cwd=cwd)
        assert result.code == 0, result.text
        return result

    def start(self, content=None, name=CHARTER):
        """Commit a charter with its fresh summary."""
        self.write(name, content or log())
        self.ok("run")
        self.commit_all("Start")
        return self

    def entries(self, *paths):
        return {each["id"]: each for each in self.ok("list", *paths, "--json").json["charters"][0]["entries"]}
