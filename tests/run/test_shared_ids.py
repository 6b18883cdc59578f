"""When two entries come to share an id, the one that had it keeps it, and whatever could mean either is reported."""

import pytest
from support.repos import CHARTER, Repo, entry, log, record
from support.setups import init

SETTINGS = "charters:\n  - path: docs/adr\n    governs:\n      '0002': [billing/**]\n"
CARDS, GREEN = "Never log a card number.", "Paint each button green."


@pytest.mark.parametrize(
    ("here", "words"), [("main", "merge side --no-edit"), ("side", "merge main --no-edit"), ("side", "rebase main")]
)
def test_the_default_branchs_record_keeps_its_id_and_globs_in_every_clone(repo, tmp_path, here, words):
    repo.write("docs/adr/0001-first.md", record(1))
    init(repo, "codex")
    repo.commit_all()
    for branch, title, rule in (("side", "Buttons", GREEN), ("main", "Cards", CARDS)):
        repo.git("switch", "-C", branch, "main")
        repo.write(f"docs/adr/0002-{title.lower()}.md", record(2, title, decision=rule))
        if branch == "main":
            repo.write(".charter-hook.yaml", SETTINGS)
        repo.git("add", "-A")
        repo.git("commit", "-m", title)
    repo.git("switch", here)
    repo.git(*words.split())
    repo.git("clone", "-q", "--single-branch", ".", str(tmp_path / "clone"))
    for clone in (repo, Repo(tmp_path / "clone")):
        assert CARDS in (rules := clone.ok("for", "billing/pay.py").out) and GREEN not in rules
        assert ".charter-hook.yaml:4: '0002' could mean" in clone.ok("check").out


def test_an_entry_put_above_takes_no_id_even_past_the_hook(repo):
    repo.start().replace(CHARTER, "## D-1", f"## D-2 Buttons\n\n{GREEN}\n\n## D-1")
    repo.commit_all()
    assert repo.entries()["D-2"]["title"] == "Rule number 2"


def test_a_link_to_a_shared_id_gets_a_notice_at_its_line_and_ends_neither(repo):
    repo.start(log(2) + f"## D-2 Buttons\n\n{GREEN}\n\n" + entry(3, "Supersedes D-2."))
    line = repo.read(CHARTER).split("\n").index("**Decision:** Supersedes D-2.") + 1
    assert f"{CHARTER}:{line}: a link in D-3 names the id of both" in repo.ok("check").out
    assert {each["status"] for each in repo.entries().values()} == {"accepted"}
