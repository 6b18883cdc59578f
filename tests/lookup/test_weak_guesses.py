from support.repos import entry

NOTICE = (
    "Anyone may use, copy, change and share this software, if this notice stays with it. It comes with no warranty of "
    "any kind, and its authors are not liable for any claim or damage."
)
KINDS = "## D-1 Each kind of claim has a queue\n\n**Decision:** A claim for damage goes to the queue of its kind.\n\n"
LICENCE = "## D-2 The licence is MIT\n\n**Decision:** Every package is released under it.\n\n"


def found(repo, path):
    return [each["id"] for each in repo.ok("for", path, "--json").json["files"][0]["decisions"]]


def test_prose_brings_a_rule_on_its_subject_and_none_that_only_shares_words(repo):
    repo.write("LICENSE", NOTICE)
    repo.write("intake.py", "def route(claim):\n    return queues[claim.kind]\n")
    repo.write("docs/guide.md", "When there is a claim for damage, it goes to the queue of its kind, and so on.")
    repo.start(KINDS + LICENCE + "".join(entry(number) for number in range(3, 20)))
    assert found(repo, "LICENSE") == ["D-2"]
    assert found(repo, "intake.py") == found(repo, "docs/guide.md") == ["D-1"]


def test_code_under_a_long_docstring_is_not_taken_for_prose(repo):
    repo.write(
        "intake.py",
        '"""Sort each letter by its kind, which we read from the top of it, if it has one."""\nfrom a import b\n',
    )
    repo.start(KINDS + "".join(entry(number) for number in range(3, 20)))
    assert repo.ok("for", "intake.py", "--limit", "1", "--json").json["files"][0]["decisions"][0]["id"] == "D-1"


def test_a_reason_is_given_only_for_the_entry_that_has_it(repo):
    repo.write("a.py", "# See D-1.\n")
    repo.start(entry(1) + entry(2, "Amends D-1.") + entry(3, "Amends D-2."))
    out = repo.ok("for", "a.py").out
    assert "[amends D-1 (cited in this file);" in out and "[amends D-2;" in out
