"""A file whose change and rules are as they were keeps its verdict, and is not paid for again."""

from support.audits import BREACH, PAY, finding, found, reply
from support.model_server import Answer
from support.repos import CHARTER, entry

from charter_hook.audit import verdicts


def test_another_files_change_neither_moves_a_verdict_nor_sends_the_file_again(shop, models):
    models.will("audit", reply(finding()))
    shop.ok("audit")
    shop.write("src/beside.py", "# See D-4.\n")
    assert found(shop.ok("audit", "--json")) == [("D-1", PAY, 3)]
    assert len(models.calls) == 2 and BREACH not in models.calls[1].prompt


def test_a_new_rule_is_asked_about_alone_and_the_old_finding_stays(shop, models):
    models.will("audit", reply(finding()), reply(finding("D-9")))
    shop.ok("audit")
    shop.append(CHARTER, "\n" + entry(9, "Store credit is never issued."))
    assert sorted(found(shop.ok("audit", "--json"))) == [("D-1", PAY, 3), ("D-9", PAY, 3)]
    assert "never issued" in models.calls[1].prompt and "by transfer" not in models.calls[1].prompt


def test_a_verdict_follows_its_line_when_the_base_moves(shop, models):
    lines = "".join(f"step_{number}()\n" for number in range(9))
    for top in ("", "import os\n"):
        shop.write(PAY, top + lines)
        shop.commit_all()
        shop.append(PAY, f"{BREACH}\n")
        models.will("audit", reply(finding(line=10)))
        assert found(shop.ok("audit", "--json")) == [("D-1", PAY, 10 + bool(top))]
    assert len(models.calls) == 1


def test_a_failed_audit_leaves_no_verdict_and_a_damaged_file_holds_none(shop, models):
    models.will("audit", Answer("No."), reply(finding()), reply())
    assert [shop.tool("audit", "--strict").code for _ in range(2)] == [2, 1]
    shop.write(f".git/{verdicts.FILE}".replace("\\", "/"), '{"rules": [], "files": {"a": [3, []]}}')
    assert shop.tool("audit", "--strict").code == 0


def test_the_verdicts_used_longest_ago_are_pruned(shop, models, monkeypatch):
    monkeypatch.setattr(verdicts, "MOST_KEPT", 2)
    for number in (1, 2, 3, 2, 1):
        shop.write(PAY, f"x = {number}\n")
        shop.ok("audit")
    assert len(models.calls) == 4
