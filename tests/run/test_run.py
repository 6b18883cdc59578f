import os
import sys

import pytest
from support.repos import CHARTER, LOCK, PROJECT, SUMMARY, Repo, entry, log, record

from charter_hook import __version__


def test_writes_summary_and_lock_beside_the_charter(repo):
    repo.write("docs/DECISIONS.md", log())
    result = repo.ok("run", "--all")
    assert "Service 2 answers within 3 seconds" in repo.read("docs/DECISIONS.summary.md")
    assert "It was simplest" not in repo.read("docs/DECISIONS.summary.md")
    assert repo.exists("docs/DECISIONS.summary.lock")
    assert repo.read("docs/DECISIONS.md") == log()
    size = len(repo.read("docs/DECISIONS.summary.md"))
    assert result.out == (
        "Wrote docs/DECISIONS.summary.md: 3 entries read, 3 quoted, 0 named, 0 left out; "
        f"{size} of 4,500 characters; ranked offline; no model calls.\n"
    )


def test_without_a_key_it_says_that_no_model_ranked_and_how_to_turn_one_on(repo):
    repo.write(CHARTER, log())
    assert "No model ranked" in (said := repo.ok("run").err)
    assert "ANTHROPIC_API_KEY" in said


def test_second_run_touches_nothing(repo):
    repo.start()
    os.utime(repo.path / SUMMARY, (1, 1))
    result = repo.ok("run")
    assert f"{SUMMARY} is current" in result.out
    assert result.err == ""
    assert (repo.path / SUMMARY).stat().st_mtime == 1


def test_says_which_rules_came_in_and_went_out(repo):
    repo.start()
    repo.append(CHARTER, entry(4, "One shared queue serves everything. Supersedes D-2."))
    assert "In: D-4. Out: D-2." in repo.ok("run").out


def test_dry_run_prints_the_summary_and_writes_nothing(repo, models):
    repo.write(CHARTER, log(60))
    result = repo.ok("run", "--dry-run", "--budget", "1000")
    assert "# Rules from DECISIONS.md" in result.out
    assert "of 1,000 characters" in result.out
    assert "anthropic:claude-sonnet-5-6 would get all of DECISIONS.md" in result.err
    assert "gemini:gemini-3.8-flash would get" in result.err
    assert (models.calls, repo.status()) == ([], f"?? {CHARTER}\n")


def test_budget_flag_alone_is_refused_since_check_could_not_know_it(repo):
    repo.start()
    assert repo.tool("run", "--budget", "900").code == 2


@pytest.mark.parametrize("name", [SUMMARY, LOCK])
def test_never_overwrites_a_file_that_it_did_not_generate(repo, name):
    repo.write(CHARTER, log())
    repo.write(name, "My own notes.\n")
    result = repo.tool("run")
    assert (result.code, repo.read(name)) == (2, "My own notes.\n")
    assert f"{name}:1: this file was not generated" in result.err


def test_keeps_a_copy_of_a_hand_edit_before_replacing_it(repo):
    repo.start()
    repo.append(SUMMARY, "- Never deploy on a Friday.\n")
    result = repo.ok("run")
    assert "Friday" not in repo.read(SUMMARY)
    (copy,) = (repo.path / ".git/charter-hook-backups").iterdir()
    assert "Never deploy on a Friday." in copy.read_text("utf-8")
    assert copy.name in result.err


@pytest.mark.parametrize(
    ("name", "good", "bad", "message"),
    [
        (CHARTER, log(), "# Decisions\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", ":2: merge conflict markers"),
        (CHARTER, log(), b"# Decisions\n\x00\x01\x02 more than a few bytes", ":2: this is not UTF-8"),
        (CHARTER, log(), "# Decisions\n\nNone so far.\n", ":1: no decisions found"),
        (
            "decisions.yaml",
            "- id: A-1\n  decision: Use queues.\n",
            "- id: A-1\n  decision: a: b\n",
            ":2: not valid YAML",
        ),
    ],
)
def test_bad_input_gets_place_cause_and_remedy_and_leaves_the_summary(repo, name, good, bad, message):
    repo.start(good, name)
    repo.write(name, bad)
    result = repo.tool("run")
    problem, remedy = result.err.splitlines()
    assert result.code == 2
    assert problem.startswith(name + message)
    assert remedy.endswith(".")
    assert repo.status() == f" M {name}\n"


def test_a_broken_charter_does_not_hold_up_the_others(repo):
    repo.write("a/decisions.yaml", "- [")
    repo.write("b/DECISIONS.md", log())
    result = repo.tool("run", "--json")
    assert result.code == 2
    assert [charter["path"] for charter in result.json["charters"]] == ["b/DECISIONS.md"]
    assert [error["path"] for error in result.json["errors"]] == ["a/decisions.yaml"]


def test_a_failed_write_leaves_the_old_files_and_no_litter(repo, monkeypatch):
    repo.start()
    repo.append(CHARTER, entry(4))

    def full_disk(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        result = repo.tool("run")
    assert result.code == 2
    assert "No space left on device" in result.err
    assert repo.status() == f" M {CHARTER}\n"
    repo.ok("run")
    repo.ok("check")


def test_generated_files_go_when_their_charter_does(repo):
    repo.start()
    repo.write("notes.summary.md", "Somebody's own summary.\n")
    repo.git("rm", "-q", CHARTER)
    assert f"Removed {SUMMARY}" in repo.ok("run").out
    assert sorted(path.name for path in repo.path.iterdir()) == [".git", "notes.summary.md"]


def test_counts_what_it_could_not_read_in_one_line(repo):
    repo.write(CHARTER, log() + "## D-4 Shard\n\nStatus: simmering\n\n## D-5 Cache\n\nSupersedes D-99.\n")
    assert "1 unknown status, 1 dangling link" in repo.ok("run", "--offline").err


def test_suggests_the_statuses_setting_where_most_entries_are_proposed(repo):
    for number in (1, 2, 3):
        repo.write(f"docs/adr/000{number}-part.md", record(number, status="Proposed"))
    assert "`statuses: {proposed: accepted}`" in repo.ok("run").err
    repo.write(".charter-hook.yaml", "statuses: {proposed: accepted}\n")
    assert "3 quoted" in repo.ok("run").out


def test_works_outside_git(tmp_path):
    folder = Repo(tmp_path)
    folder.write("docs/DECISIONS.md", log())
    folder.ok("run")
    assert "is current" in folder.ok("check").out


def test_control_characters_never_reach_the_terminal(repo):
    repo.write("decisions.json", '[{"id": "D-1", "decision": "Ring \\u001b[2J the \\u0007 bell.", "why": "Fun."}]')
    printed = "".join(repo.ok(*words).text for words in (["run", "--dry-run"], ["list"], ["show", "D-1"]))
    assert printed.count("bell") == 3
    assert not {"\x1b", "\x07"} & set(printed)


def test_prints_in_a_locale_that_is_not_utf8(repo):
    repo.write(CHARTER, log() + entry(4, "Los envíos salen en 24 h — 日本 también."))
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert repo.call(sys.executable, "-m", "charter_hook", "show", "D-4", env=environment).code == 0
    assert repo.call(sys.executable, "-m", "charter_hook", "run", env=environment).code == 0
    assert "日本" in repo.read(SUMMARY)


def test_version_and_help(repo):
    assert repo.ok("--version").out == f"charter-hook {__version__}\n"
    for command in ("run", "check", "list", "show"):
        assert f"examples:\n  charter-hook {command}" in repo.ok(command, "--help").out


def test_the_example_summary_is_fresh():
    assert Repo(PROJECT).ok("check", "examples").out == "examples/DECISIONS.summary.md is current.\n"


def test_outside_git_only_a_hand_edit_is_copied_aside(tmp_path):
    folder = Repo(tmp_path)
    folder.write(CHARTER, log())
    folder.ok("run")
    folder.replace(CHARTER, "D-3", "D-4")
    folder.ok("run")
    assert not list(tmp_path.rglob("*.bak"))
    folder.append(SUMMARY, "A note of my own.\n")
    assert ".bak" in folder.ok("run").err
    folder.ok("run")
    (copy,) = tmp_path.rglob("*.bak")
    assert "A note of my own." in copy.read_text("utf-8")


def test_a_pin_that_names_no_entry_is_told_of_and_stops_nothing(repo):
    repo.write(CHARTER, log())
    repo.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    pin: [D-22]\n")
    repo.git("add", "-A")
    results = [repo.ok("run", "--staged"), repo.ok("run"), repo.ok("check"), repo.ok("check"), repo.tool("doctor")]
    for result in results:
        assert result.text.count("the pinned id 'D-22' names no entry") == 1
        assert "Did you mean 'D-2'?" in result.text
