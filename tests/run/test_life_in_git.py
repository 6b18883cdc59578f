import os
import re
import sys

import pytest
from support.repos import CHARTER, LOCK, SUMMARY, Repo, entry, log, record

from charter_hook.summary.frame import ids_in

URGENT = "Passwords and payment secrets must never be logged, and every backup must be encrypted."


def test_the_offline_ranker_puts_harm_and_binding_words_first_whatever_their_age(repo):
    looks = entry(41, "The logo uses the rounded font, and buttons share its colour.")
    repo.start(entry(50, URGENT) + log(40) + looks + entry(42, URGENT.replace("logged", "printed")))
    entries = repo.entries()
    assert set(ids_in(repo.read(SUMMARY))[:2]) == {"D-50", "D-42"}
    assert entries["D-41"]["why"].startswith("ranked 43 of 43")


def test_a_new_decision_moves_only_what_it_displaces(repo):
    before = ids_in(repo.start(log(200)).read(SUMMARY))
    repo.append(CHARTER, entry(201, URGENT))
    repo.ok("run")
    after = ids_in(repo.read(SUMMARY))
    assert after[0] == "D-201"
    assert after[1:20] == before[:19]
    assert max(map(int, repo.git("diff", "--numstat", SUMMARY).split()[:2])) <= 5
    assert repo.git("diff", "--numstat", LOCK).split()[:2] == ["1", "0"]


def test_a_model_that_moves_one_decision_changes_one_line_of_the_lock(repo, models):
    order = [f"D-{n}" for n in range(1, 31)]
    repo.start(log(30)).append(CHARTER, entry(31))
    moved = {"ranking": [*order[:4], "D-31", *order[4:]]}
    models.will("rank", moved)
    models.will("rerank", moved)
    repo.ok("run")
    assert ids_in(repo.read(SUMMARY))[:6] == moved["ranking"][:6]
    assert repo.git("diff", "--numstat", LOCK).split()[:2] == ["1", "0"]


def test_a_typo_in_a_rationale_changes_nothing(repo):
    repo.start(log(60)).replace(CHARTER, "It was simplest.", "Security and payments made it simplest.\nReally.")
    repo.ok("run")
    assert repo.status() == f" M {CHARTER}\n"


def test_bytes_do_not_depend_on_locale_hash_seed_or_line_endings(repo, tmp_path):
    repo.start(log(60) + entry(61, "Él dijo: İstanbul y ß. Amends D-3 and D-4."))
    repo.git("clone", "-q", "-c", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert "\r\n" in clone.read(SUMMARY)
    clone.ok("check")
    clone.git("rm", "-q", SUMMARY, LOCK)
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    assert clone.call(sys.executable, "-m", "charter_hook", "run", env=environment).code == 0
    assert (clone.read(SUMMARY), clone.read(LOCK)) == (repo.read(SUMMARY), repo.read(LOCK))


def test_branches_that_each_add_a_minor_record_merge_cleanly(repo):
    for number in range(1, 120):
        repo.write(f"adr/{number:04}-part.md", record(number, decision=f"Part {number} must never lose a payment."))
    repo.ok("run")
    repo.commit_all()
    for branch, number in (("one", 120), ("two", 121)):
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.write(f"adr/{number:04}-look.md", record(number, f"Give the logo of screen {number} a softer colour"))
        repo.ok("run")
        repo.commit_all()
    repo.git("merge", "-q", "--no-edit", "one")
    repo.ok("check")


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_one_keyless_run_repairs_a_conflict_and_keeps_both_sides_rankings(repo, models, style):
    repo.git("config", "merge.conflictStyle", style)
    for number in (1, 2):
        repo.write(f"adr/000{number}-part.md", record(number))
    models.will("rank", {"ranking": ["0002", "0001"]})
    repo.ok("run", "--reviewer", "none")
    repo.commit_all()
    for branch, number, ranking in (("one", 3, ["0003", "0002", "0001"]), ("two", 4, ["0002", "0004", "0001"])):
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.write(f"adr/000{number}-part.md", record(number))
        models.will("rank", {"ranking": ranking})
        repo.ok("run", "--reviewer", "none")
        repo.commit_all()
    assert repo.call("git", "merge", "one").code == 1
    assert "<<<<<<<" in repo.read("adr.summary.lock") + repo.read("adr.summary.md")
    assert repo.tool("check").code == 1
    result = repo.ok("run", "--offline")
    order = ids_in(repo.read("adr.summary.md"))
    assert [id_ for id_ in order if id_ != "0004"] == ["0003", "0002", "0001"]
    assert [id_ for id_ in order if id_ != "0003"] == ["0002", "0004", "0001"]
    assert result.err == ""
    repo.ok("check", "--strict")


def test_after_an_upgrade_that_reads_differently_one_keyless_run_keeps_the_order(repo, models):
    models.will("rerank", {"ranking": ["D-2", "D-3", "D-1"]})
    repo.start().write(LOCK, re.sub(r'"hash": "\w+"', '"hash": "0ld"', repo.read(LOCK)))
    repo.ok("run", "--offline")
    repo.ok("check")
    assert ids_in(repo.read(SUMMARY)) == ["D-2", "D-3", "D-1"]
