"""Merges, rebases and cherry-picks in a clone where `init` ran, with real git."""

import os

import pytest
from support.repos import Repo, record
from support.setups import commit, init, needs_shell, path_without_the_tool, snapshot

from charter_hook.init.merge_driver import merge_problems
from charter_hook.ranking.lock import Lock, LockRow, merged_lock
from charter_hook.repo.git import find_git

pytestmark = needs_shell
GUIDE = "# Guide\n\nRun the tests.\n\nUse tabs.\n\nAsk when in doubt.\n"
SUMMARY, RULES = "docs/adr.summary.md", ("Late work is queued.", "Reads are cached.")


def diverge(repo, *edits, guide=GUIDE):
    """Branches `one` and `two`, each with a new record and its own edit to AGENTS.md."""
    repo.write("docs/adr/0001-first.md", record(1))
    repo.write("AGENTS.md", guide)
    init(repo, "codex", "claude")
    repo.commit_all("Start")
    for number, branch, rule, edit in zip((2, 3), ("one", "two"), RULES, edits or (None, None), strict=True):
        repo.git("switch", "-qc", branch, "main")
        repo.write(f"docs/adr/000{number}-next.md", record(number, decision=rule))
        if edit:
            repo.replace("AGENTS.md", *edit)
        repo.ok("run")
        repo.commit_all(branch)


def conflicts(repo):
    return repo.git("diff", "--name-only", "--diff-filter=U").split()


def skip_if_git_cannot_rehearse(repo):
    if "--write-tree" not in repo.call("git", "merge-tree", "-h").text:
        pytest.skip("needs git 2.38")


@pytest.mark.parametrize("way", ["merge", "rebase", "cherry-pick"])
def test_it_goes_through_with_both_sides_rules_and_notes(repo, way):
    skip_if_git_cannot_rehearse(repo)
    diverge(repo, ("the tests", "the linter"), ("when in doubt", "the maintainer"))
    repo.git(way, "one")
    assert all(words in repo.committed("AGENTS.md") for words in (*RULES, "the linter", "the maintainer"))
    assert repo.status() == ""
    repo.ok("check")


def test_a_cherry_pick_brings_no_rule_of_the_commits_before_it(repo):
    skip_if_git_cannot_rehearse(repo)
    diverge(repo)
    repo.write("docs/adr/0004-last.md", record(4, decision="Logs are kept a year."))
    repo.ok("run")
    repo.commit_all()
    repo.git("switch", "-q", "one")
    repo.git("cherry-pick", "two")
    assert [rule in repo.committed(SUMMARY) for rule in (*RULES, "kept a year")] == [True, False, True]
    repo.ok("check")


def test_a_conflict_in_hand_written_text_is_shown_and_is_the_only_one(repo):
    diverge(repo, ("tabs", "two spaces"), ("tabs", "four spaces"))
    assert repo.call("git", "merge", "one").code == 1
    assert conflicts(repo) == ["AGENTS.md"]
    assert repo.read("AGENTS.md").count("<<<<<<<") == 1
    assert "Use four spaces.\n=======\nUse two spaces.\n" in repo.read("AGENTS.md")


def test_a_persons_file_with_a_summarys_name_conflicts_as_ever(repo):
    diverge(repo)
    for branch in ("one", "two"):
        repo.git("switch", "-q", branch)
        repo.write("meeting.summary.md", f"We chose {branch}.\n")
        repo.commit_all()
    assert repo.call("git", "merge", "one").code == 1
    assert conflicts(repo) == ["meeting.summary.md"]


def test_a_block_that_one_side_took_out_stays_out(repo):
    diverge(repo)
    repo.ok("init", "--undo", "--agent", "codex", "--agent", "claude")
    repo.commit_all()
    repo.git("rebase", "one")
    assert repo.committed("AGENTS.md") == GUIDE


@pytest.mark.parametrize("how", ["filter", "utf-16"])
def test_files_that_git_cannot_read_as_text_merge_too(repo, how):
    if how == "filter":
        repo.git("config", "filter.secret.clean", "base64")
        repo.git("config", "filter.secret.smudge", "base64 -d")
        repo.write(".gitattributes", "*.md filter=secret\n*.lock filter=secret\n")
    diverge(repo, guide=GUIDE.encode("utf-8" if how == "filter" else "utf-16"))
    repo.git("rebase", "one")
    assert how != "filter" or "Use tabs" not in repo.committed("AGENTS.md")
    assert "no commit" not in repo.ok("run").err
    assert all(rule in repo.read(SUMMARY) for rule in RULES)


def test_once_the_tool_is_gone_git_merges_as_it_would_and_one_run_resolves_the_rest(repo, tmp_path):
    diverge(repo, ("the tests", "the linter"), ("when in doubt", "the maintainer"))
    for branch, first in (("one", 4), ("two", 5)):
        repo.git("switch", "-q", branch)
        for number in range(first, 12, 2):
            repo.write(f"docs/adr/{number:04}-more.md", record(number))
        repo.ok("run")
        repo.commit_all()
    driver = repo.git("config", "merge.charter-hook.driver").strip()
    repo.git("config", "merge.charter-hook.driver", driver.replace(f"{os.sep}charter-hook", f"{os.sep}gone"))
    assert repo.call("git", "merge", "one", env=path_without_the_tool(tmp_path / "bin")).code == 1
    assert {SUMMARY, "AGENTS.md"} <= set(conflicts(repo))
    repo.ok("run")
    assert all(words in repo.read("AGENTS.md") for words in (*RULES, "the linter", "the maintainer"))
    assert repo.call("git", "grep", "<<<<<<<").code == 1
    assert commit(repo, "-a").code == 0


def test_a_stashed_edit_inside_the_block_is_backed_up(repo):
    diverge(repo)
    repo.replace("AGENTS.md", RULES[1], "A rule of my own.")
    repo.git("stash")
    repo.git("switch", "-q", "one")
    repo.git("stash", "pop")
    (copy,) = (repo.path / ".git/charter-hook-backups").iterdir()
    assert "A rule of my own." in copy.read_text("utf-8")


def test_a_staged_edit_inside_the_block_is_backed_up_after_a_stash_pop(repo):
    diverge(repo)
    repo.replace("AGENTS.md", RULES[1], "Another rule.")
    repo.git("stash")
    repo.replace("AGENTS.md", RULES[1], "A rule of my own.")
    repo.git("add", "AGENTS.md")
    repo.git("stash", "pop")
    repo.ok("run")
    copies = (repo.path / ".git/charter-hook-backups").iterdir()
    assert any("A rule of my own." in copy.read_text("utf-8") for copy in copies)


def test_a_merge_into_a_moved_charter_claims_no_edits(repo):
    diverge(repo)
    repo.git("mv", "docs", "papers")
    assert commit(repo).code == 0
    merge = repo.call("git", "-c", "merge.directoryRenames=true", "merge", "one")
    assert ("no commit" in merge.err, conflicts(repo)) == (False, [])


def test_a_linked_worktree_merges_quietly_too(repo, tmp_path):
    diverge(repo)
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"), "one")
    linked = Repo(tmp_path / "linked")
    linked.git("rebase", "two")
    assert linked.status() == repo.status() == ""


def test_the_teams_own_driver_stays_and_undo_gives_git_its_files_back(repo):
    repo.write("AGENTS.md", GUIDE)
    repo.write(".gitattributes", "AGENTS.md merge=union\n")
    repo.write(".git/info/attributes", "*.png -diff")
    repo.start()
    before = snapshot(repo.path)
    init(repo, "codex")
    assert repo.git("check-attr", "merge", "AGENTS.md", SUMMARY).split()[2::3] == ["union", "charter-hook"]
    assert merge_problems(find_git(repo.path)) == []
    repo.ok("init", "--undo")
    assert snapshot(repo.path) == before
    assert merge_problems(find_git(repo.path))


def test_a_merged_lock_has_each_sides_changes():
    base = Lock({"moved": LockRow("a", 1), "both": LockRow("b", 2), "gone": LockRow("c", 3)})
    ours = Lock({**base.rows, "moved": LockRow("a", 9), "both": LockRow("b", 0)})
    theirs = Lock({"moved": LockRow("a", 1), "both": LockRow("B", 5), "new": LockRow("d", 4)}, "model")
    rows = {"moved": LockRow("a", 9), "both": LockRow("B", 5), "new": LockRow("d", 4)}
    assert merged_lock(base, ours, theirs) == merged_lock(base, theirs, ours) == Lock(rows, "model")


def merge_without_the_driver(repo, agents, edits=("", ""), style="merge", guide=GUIDE):
    """Each branch wires another agent, so that the block's opening comment conflicts."""
    repo.write("docs/adr/0001-first.md", record(1))
    repo.write("AGENTS.md", guide)
    init(repo, *agents)
    repo.commit_all("Start")
    for number, branch, agent, rule, edit in zip(
        (2, 3), ("one", "two"), ("opencode", "cursor"), RULES, edits, strict=True
    ):
        repo.git("switch", "-qc", branch, "main")
        repo.write(f"docs/adr/000{number}-next.md", record(number, decision=rule))
        repo.replace("AGENTS.md", "Ask when in doubt.", f"Ask when in doubt.{edit}")
        init(repo, agent)
        repo.commit_all(branch)
    repo.write(".git/info/attributes", "")
    assert repo.call("git", "-c", f"merge.conflictStyle={style}", "merge", "one").code == 1
    assert repo.read("AGENTS.md").count("charter-hook:begin") > 1


@pytest.mark.parametrize(
    ("agents", "style", "ending"), [(["codex"], "merge", "\n"), (["codex"], "diff3", "\r\n"), (["none"], "diff3", "\n")]
)
def test_one_run_resolves_a_conflict_that_doubles_the_opening_comment(repo, agents, style, ending):
    merge_without_the_driver(repo, agents, style=style, guide=(guide := GUIDE.replace("\n", ending)))
    assert "backups" not in repo.ok("run").text
    text = repo.read("AGENTS.md")
    assert text.startswith(guide) and text.count("charter-hook:begin") == 1 and text.count("\n") == text.count(ending)
    assert all(words in text for words in (*RULES, "opencode", "cursor")) and "<<<<<<<" not in text
    repo.ok("check")


def test_hand_written_text_in_the_same_conflict_stays_in_conflict(repo):
    merge_without_the_driver(repo, ["codex"], edits=(" Ask Ops.", " Ask QA."))
    repo.ok("run")
    theirs, _, block = repo.read("AGENTS.md").partition("<!-- charter-hook:begin")
    assert theirs.index("<<<<<<<") < theirs.index("QA") < theirs.index("=======") < theirs.index("Ops")
    assert ">>>>>>>" in theirs and "=======" not in block and all(rule in block for rule in RULES)


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("merge --no-edit -X theirs", "two"),
        ("merge --no-edit -Xours", "four"),
        ("rebase --strategy-option=ours", "two"),
        ("cherry-pick -X theirs", "two"),
    ],
)
def test_a_strategy_option_still_settles_hand_written_text(repo, words, kept):
    diverge(repo, ("tabs", "two spaces"), ("tabs", "four spaces"))
    repo.git(*words.split(), "one")
    assert all(text in repo.committed("AGENTS.md") for text in (f"Use {kept} spaces.", *RULES))
