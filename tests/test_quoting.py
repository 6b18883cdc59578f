"""Printed commands, run in the real shells."""

import json
import re
import sys

import pytest
from support.repos import CHARTER
from support.shells import in_shell

from charter_hook.terminal import command

EVERYWHERE = ["plain/a-b_c.md", "two words", "it's", "$HOME", "a,b", "@all", "*", "~", "-a.md", "--", "0007", "1e3"]
EVERYWHERE += ["a;b&c|d", "(x){y}[z]", "#1", "año ’24", "`id`", "%PATH%", "=ls", "wow!", "--%x"]
AWKWARD = ["it's $5", "back\\\\slash\\", "line\none", "\x1b[2J", "-'$\t%s", "“$x” ’", "a\u202eb"]


def received(repo, shell, words):
    repo.write("my tools/echo", f"#!{sys.executable}\nimport json, sys; print(json.dumps(sys.argv[1:]))")
    (repo.path / "my tools/echo").chmod(0o755)
    line = command(words)
    assert line.isprintable()
    repo.write("pasted.ps1", line)
    # PowerShell 5.1 passes arguments in the way that later ones call legacy.
    legacy = "$PSNativeCommandArgumentPassing = 'Legacy'; ./pasted.ps1; $PSNativeCommandArgumentPassing = 'Standard'"
    script = f"{legacy}; ./pasted.ps1" if shell == "pwsh" else line
    done = in_shell(repo, shell, script)
    assert done.code == 0, done.text
    return [json.loads(each) for each in done.out.splitlines()]


@pytest.mark.skipif(sys.platform == "win32", reason="needs the POSIX shells")
@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish", "pwsh"])
def test_a_pasted_command_gets_each_word_as_it_was(repo, monkeypatch, shell):
    in_any_shell = command(EVERYWHERE)
    if shell == "pwsh":
        monkeypatch.setenv("PSModulePath", "modules")
    assert command(EVERYWHERE) == in_any_shell
    results = received(repo, shell, ["./my tools/echo", *EVERYWHERE, *AWKWARD])
    assert results == [EVERYWHERE + AWKWARD] * (2 if shell == "pwsh" else 1)


def test_on_windows_a_space_gets_the_quotes_that_cmd_knows_too(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command(["git", "add", "my docs/a.md", "$a.md"]) == "git add \"my docs/a.md\" '$a.md'"


@pytest.mark.parametrize(("folder", "here"), [("-my docs", "."), ("docs", "src")])
def test_a_next_step_works_in_the_folder_where_it_was_printed(repo, folder, here):
    repo.write(f"{folder}/{CHARTER}", "## D-1 Shard\n\nStatus: simmering\n")
    repo.write("src/a.py", "")
    said = repo.ok("run", cwd=here).err
    for step in ("list", "why"):
        done = repo.call("sh", "-c", re.search(f"`(charter-hook {step} .*?)`", said)[1], cwd=here)
        assert done.code == 0 and "simmering" in done.out, done.text
        said = done.out
