"""What the reader did not understand is told once by a commit, always by `check`, and can fail CI."""

from support.repos import CHARTER, SUMMARY, entry, log, record

ODD = "## D-{0} Keys\n\n**Status:** frobbed\n\n**Decision:** Key {0} is rotated monthly.\n\n"
NOTICE = "frobbed"
SETTINGS = ".charter-hook.yaml"


def told_by_a_commit(repo, command="run"):
    repo.git("add", "-A")
    return [line for line in repo.tool(command, "--staged").text.splitlines() if NOTICE in line]


def test_check_prints_notices_and_passes_on_a_repeat_too(repo):
    repo.start(log() + ODD.format(4))
    first, again = repo.ok("check"), repo.ok("check")
    assert f"{CHARTER}:23:" in first.out
    assert again.out == first.out
    assert [notice["line"] for notice in repo.ok("check", "--json").json["charters"][0]["notices"]] == [23]


def test_flag_fails_on_a_notice_even_after_a_plain_pass(repo):
    repo.start(log() + ODD.format(4)).ok("check")
    failed = repo.tool("check", "--fail-on-notices")
    assert failed.code == 1
    assert "1 notice to settle" in failed.out
    assert "charter-hook run" not in failed.out


def test_clean_log_passes_with_the_flag_and_says_no_more(repo):
    assert repo.start().ok("check", "--fail-on-notices").text == "DECISIONS.summary.md is current.\n"


def test_commit_shows_only_the_notices_that_it_adds(repo):
    repo.start(log() + ODD.format(4))
    repo.replace(CHARTER, "## D-1 ", entry(9) + "## D-1 ")
    assert told_by_a_commit(repo) == []
    repo.append(CHARTER, ODD.format(5).replace(NOTICE, f"un{NOTICE}"))
    for command in ("run", "check"):
        assert [line.split(": ")[0] for line in told_by_a_commit(repo, command)] == [f"{CHARTER}:35"]


def test_notice_about_several_entries_comes_again_when_it_gains_one_and_not_when_it_loses_one(repo):
    repo.start(log(9) + ODD.format(11) + ODD.format(12))
    repo.replace(CHARTER, ODD.format(11), "")
    assert told_by_a_commit(repo) == []
    repo.append(CHARTER, ODD.format(13))
    assert len(told_by_a_commit(repo)) == 1


def test_first_commit_shows_a_screenful_and_counts_the_rest(repo):
    repo.write(CHARTER, log(30) + "".join(ODD.replace(NOTICE, NOTICE + "x" * n).format(n + 40) for n in range(12)))
    assert len(told_by_a_commit(repo)) == 10
    assert "2 more notices" in repo.tool("check", "--staged").text


def test_renamed_record_brings_no_new_notice(repo):
    for number, status in enumerate(("Accepted", "Accepted", NOTICE), 1):
        repo.write(f"docs/adr/000{number}-part.md", record(number, status=status))
    assert told_by_a_commit(repo)
    repo.commit_all()
    repo.git("mv", "docs/adr/0003-part.md", "docs/adr/0003-third-part.md")
    assert told_by_a_commit(repo) == []


def test_no_command_states_a_doubtful_status_as_certain_until_it_is_corrected(repo):
    pending = "## D-4 Dark mode\n\n**Status:** pending\n\n**Decision:** Screens may be dark.\n\n"
    misfiled = "## D-5 Keys\n\n**Decision:** Keys are rotated monthly.\n\n**Decided by:** the team\n"
    repo.write("keys.py", "# See D-5.\n")
    repo.start(f"{log()}# Pending\n\n{pending}{misfiled}")
    questions = (["titles"], ["show", "D-5"], ["search", "keys"], ["for", "keys.py"], ["list"], ["why", "D-5"])

    def marks():
        answers = [repo.read(SUMMARY), *(repo.ok(*words).out for words in questions)]
        return {answer.count("status in doubt") for answer in answers}

    assert marks() == {1}
    assert repo.ok("show", "D-5", "--json").json["entries"][0]["doubtful"]
    repo.write(SETTINGS, repo.ok("why", "D-5").out.rpartition("\n\n")[2])
    repo.ok("run")
    assert repo.entries()["D-5"]["status"] == "accepted"
    assert marks() == {0}
    repo.ok("check", "--fail-on-notices")


def test_a_dismissal_does_not_make_an_old_notice_look_new(repo):
    repo.write(SETTINGS, f"charters:\n  - path: {CHARTER}\n    dismiss: [Rituals]\n")
    repo.start(log() + f"## Rituals\n\nWe meet.\n\n## Desks {NOTICE}\n\nWe share.\n\n" + entry(4))
    assert NOTICE in repo.ok("check").out
    repo.append(CHARTER, entry(5))
    assert told_by_a_commit(repo) == []
