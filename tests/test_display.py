"""What a person sees at a terminal, and what a script gets in its place."""

import os
import sys

import pytest
from support.repos import CHARTER, SUMMARY, entry, log
from support.screens import Screen

LONG_TITLE = "## D-301 Keep [bold]every[/bold] :smile: 注文 " + "and more " * 20 + "\n\n**Status:** rejected\n\nNo.\n\n"


@pytest.mark.parametrize("columns", [50, 120])
def test_a_long_list_takes_one_line_an_entry_at_any_width(repo, columns):
    repo.write(CHARTER, log(300) + LONG_TITLE + entry(302, "Supersedes D-1."))
    screen = Screen(repo, "charter-hook", "list", columns=columns).finished()
    assert screen.lines[1].startswith("ID     STATUS")
    assert [line.split()[0] for line in screen.lines[2:304]] == [f"D-{number}" for number in range(1, 303)]
    assert screen.colour_of("rejected") == "red"
    assert ("[bold]every[/bold] :smile:" if columns == 120 else "Keep") in screen.lines[302]


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_turned_off(repo, variables):
    repo.write(CHARTER, log())
    screen = Screen(repo, "charter-hook", "list", **variables).finished()
    assert b"Rule number 3" in screen.raw and b"\x1b" not in screen.raw


def test_a_pipe_gets_plain_text_even_where_colour_is_forced(repo, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    repo.write(CHARTER, log())
    assert "\x1b" not in "".join(repo.tool(command).text for command in ("check", "run", "list"))


def test_a_stale_summary_shows_its_difference_in_colour(repo):
    repo.start().replace(CHARTER, "within 2 seconds", "within 9 seconds")
    screen = Screen(repo, "charter-hook", "check", columns=200).finished()
    assert (screen.code, screen.colour_of("within 2"), screen.colour_of("within 9")) == (1, "red", "green")


def test_a_slow_command_shows_progress_and_leaves_no_trace_of_it(repo):
    repo.write(CHARTER, log())
    slow = (
        "import sys; from charter_hook import cli; from charter_hook.query import titles; fast = titles.main;"
        "titles.main = lambda arguments: sys.stdin.read() or fast(arguments); cli.main(['titles'])"
    )
    screen = Screen(repo, sys.executable, "-c", slow)
    screen.wait_for(" s: charter-hook titles")
    screen.type("\x04")
    seen = "\n".join(screen.finished().lines)
    assert "Rule number 3" in seen and " s: charter-hook titles" not in seen


def test_quiet_says_only_what_went_wrong(repo, models):
    repo.write(CHARTER, log())
    assert "charter-hook run" in repo.tool("check", "-q").out
    (only,) = repo.ok("run", "--quiet").text.splitlines()
    assert only.startswith(f"Sending {CHARTER} to ")  # nobody should miss where their charter goes
    assert repo.ok("check", "-q").text == repo.ok("check", "-q").text == ""
    assert repo.exists(SUMMARY) and repo.ok("check", "-q", "--json").json["charters"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("chekc", "unknown command 'chekc'. Did you mean 'check'?"),
        ("--verison", "Did you mean '--version'?"),
        ("run --dryrun", "unknown flag '--dryrun'. Did you mean '--dry-run'?"),
        ("list --staus=accepted", "Did you mean '--status'?"),
        ("list --status acepted", "Did you mean 'accepted'?"),
        ("list -log.md", "write './-log.md'"),
    ],
)
def test_a_typing_mistake_gets_the_nearest_word(repo, words, said):
    repo.write("-log.md", log())
    result = repo.tool(*words.split())
    assert (result.code, result.out) == (2, "") and said in result.err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no device that is always full")
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("check >/dev/full", 2),
        ("--help >/dev/full", 2),
        ("show D-9 --json >/dev/full 2>&1", 2),
        ("run 2>/dev/full", 0),
        ("check >&- 2>&-", 1),
    ],
)
def test_exit_codes_hold_when_output_cannot_be_written(repo, line, code):
    repo.write(CHARTER, log())
    assert repo.call("sh", "-c", f"charter-hook {line}").code == code


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_a_path_cannot_forge_a_line_or_drive_the_terminal(repo):
    folder = "a\nFORGED\x1b[2J"
    repo.write(f"{folder}/{CHARTER}", log() + "## D-4 Shard\n\nStatus: simmering\n")
    for words in (["check"], ["run"], ["check"], ["list"], ["show", "D-1"], ["why", "D-1"], ["list", f"{folder}/no"]):
        text = repo.tool(*words).text
        assert "FORGED" in text and "\nFORGED" not in text and "\x1b" not in text, words
