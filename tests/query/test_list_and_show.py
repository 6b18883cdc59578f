from support.repos import CHARTER, entry, log, record


def test_list_json_has_the_documented_shape(repo):
    repo.write(CHARTER, log(1) + entry(2, "Narrows D-1: batch jobs may take a minute."))
    (charter,) = repo.ok("list", "--json").json["charters"]
    assert (charter["path"], charter["summary"]) == (CHARTER, "DECISIONS.summary.md")
    assert (
        charter["entries"][0].items()
        >= {
            "id": "D-1",
            "title": "Rule number 1",
            "status": "accepted",
            "source": CHARTER,
            "line": 3,
            "superseded_by": [],
            "amended_by": ["D-2"],
            "shown": "quoted",
        }.items()
    )
    assert charter["entries"][1]["excerpts"] == ["Rule number 2", "Narrows D-1: batch jobs may take a minute."]


def test_list_says_why_each_decision_is_in_the_summary_or_not(repo):
    long_rule = "Payments must never be lost. " * 60
    repo.write(CHARTER, log(200) + entry(201, long_rule) + entry(202, "Supersedes D-1."))
    repo.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    pin: [D-9]\n")
    entries = repo.entries()
    assert entries["D-9"]["why"] == "pinned"
    assert entries["D-1"]["why"] == "superseded by D-202"
    assert "over a fifth of the budget" in entries["D-201"]["why"]
    left_out = [each for each in entries.values() if each["status"] == "accepted" and not each["shown"]]
    assert left_out
    assert all("the budget ran out" in each["why"] for each in left_out)


def test_list_gives_each_notice_in_full(repo):
    repo.write(CHARTER, "## D-1 Shard\n\nStatus: simmering\n")
    assert f"{CHARTER}:3: unknown status 'simmering'; D-1 is kept in force." in repo.ok("list").out


def test_list_still_shows_the_ids_when_a_pin_is_wrong(repo):
    repo.write(CHARTER, log())
    repo.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    pin: [D-30]\n")
    result = repo.ok("list")
    assert "Did you mean 'D-3'?" in result.err
    assert "Rule number 3" in result.out


def test_show_prints_the_whole_entry_and_what_changed_it(repo):
    repo.write(CHARTER, log(2) + entry(3, "Supersedes D-1.") + entry(4, "Amends D-3."))
    out = repo.ok("show", "d-1").out
    assert f"=== D-1: superseded, replaced by D-3 ({CHARTER}:3)\n{entry(1).strip()}" in out
    assert [each["id"] for each in repo.ok("show", "D-1", "--json").json["entries"]] == ["D-1", "D-3"]


def test_show_finds_a_record_by_any_spelling_of_its_number(repo):
    repo.write("docs/adr/0007-part.md", record(7))
    for spelling in ("0007", "7", "ADR-0007", "adr-7"):
        assert "Release part 7 separately" in repo.ok("show", spelling).out


def test_show_suggests_the_nearest_id(repo):
    repo.write(CHARTER, log())
    result = repo.tool("show", "D-22")
    assert result.code == 2
    assert "Did you mean 'D-2'?" in result.err


def test_list_filters_by_status_and_sorts_by_rank(repo):
    repo.write(CHARTER, log(3) + entry(4, "Supersedes D-1. Never log a password."))
    repo.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    pin: [D-3]\n")
    ranked = repo.entries("--sort", "rank")
    assert [each["rank"] for each in ranked.values()] == [1, 2, 3, None] and next(iter(ranked)) == "D-3"
    assert list(repo.entries("--status", "Superseded")) == ["D-1"]
    assert repo.ok("list", "--status", "rejected").out == f"{CHARTER}: 0 of 4 entries\n"


def test_show_and_titles_lead_through_a_dead_amendment_to_the_live_one(repo):
    repo.write(CHARTER, entry(1) + entry(2, "Amends D-1.") + entry(3, "Supersedes D-2.") + entry(4, "Amends D-3."))
    assert [each["id"] for each in repo.ok("show", "D-1", "--json").json["entries"]] == ["D-1", "D-3"]
    out = repo.ok("show", "D-1").out
    assert "amended by D-2 (superseded: see D-3)" in out and "amended by D-4" in out
    assert "- D-1: Rule number 1 [amended by D-3]" in repo.ok("titles").out
    assert "[amended by D-3]" in (summary := repo.ok("run", "--dry-run").out) and "by D-2]" not in summary
