import sys

import pytest
from support import model_programs
from support.audits import BEFORE, BREACH, PAY, finding, found, reply
from support.governed import SHOP
from support.model_server import Answer
from support.repos import CHARTER, LOCK, entry, record


def test_a_finding_is_the_decisions_own_words_beside_the_code_and_fails_only_strict(shop, models):
    models.will("audit", reply(finding() | {"reason": "The model's own words."}))
    out = shop.ok("audit").out
    assert f"{PAY}:3: {BREACH.strip()}" in out and "Cash orders are refunded by transfer." in out
    assert "own words" not in out and "`charter-hook show D-1`" in out
    assert shop.tool("audit", "--strict").code == 1
    assert found(shop.ok("audit", "--json")) == [("D-1", PAY, 3)]
    assert len(models.calls) == 1  # the answer was kept


@pytest.mark.parametrize("ranker", ["anthropic", "gemini", "command"])
def test_it_works_with_each_kind_of_provider(shop, models, monkeypatch, ranker):
    monkeypatch.setenv("CHARTER_HOOK_COMMAND", f'"{sys.executable}" "{model_programs.__file__}" command')
    models.will("audit", reply(finding("D-7")))
    assert "[rejected option;" in shop.ok("audit", "--ranker", ranker).out


@pytest.mark.parametrize("id_", ["D-3", "D-8"])  # superseded, and a proposal
def test_an_answer_about_an_entry_that_does_not_bind_is_dropped(shop, models, id_):
    models.will("audit", reply(finding(id_)))
    result = shop.ok("audit", "--strict", "--json")
    assert (found(result), result.json["dropped"]) == ([], 1)


@pytest.mark.parametrize(
    "answer",
    [finding(path=f"./{PAY}"), finding(path=f"b/{PAY}"), finding("D-1 Refunds"), finding(line="2-3"), finding("d-001")],
)
def test_a_plain_enough_answer_is_placed(shop, models, answer):
    models.will("audit", reply(answer))
    assert (found(shop.ok("audit", "--json")), len(models.calls)) == ([("D-1", PAY, 3)], 1)


@pytest.mark.parametrize(
    "answer", [finding("D-99"), finding(line=1), finding(line=40), finding(line=None), finding(path="other.py"), "D-1"]
)
def test_an_answer_that_cannot_be_placed_is_asked_again_and_then_fails_the_audit(shop, models, answer):
    models.will("audit", reply(answer), reply(answer), reply(answer), reply(finding()))
    assert shop.tool("audit", "--strict").code == 2
    assert found(shop.ok("audit", "--json")) == [("D-1", PAY, 3)]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer("Looks fine."), "not JSON"),
        (Answer('First {"findings": [], "read": []} but no: {"findings": [{"id": "D-1"}, {"id": "D'), "cut short"),
        (Answer('<think>Perhaps {"findings": [], "read": []}'), "cut short"),
        ({"ok": True}, "no list of findings"),
        (Answer(hang=True), "no answer within"),
    ],
)
def test_a_failed_model_is_never_a_clean_result(shop, models, answer, cause):
    models.standing["audit"] = answer
    result = shop.ok("audit", "--timeout", "1")
    assert cause in result.err and f"Not audited: {PAY}" in result.out and "0 findings" not in result.out
    strict = shop.tool("audit", "--timeout", "1", "--strict", "--json")
    assert strict.code == 2 and cause in strict.json["errors"][0]["cause"]


def test_a_command_that_repeats_the_prompt_has_not_answered(shop, monkeypatch):
    monkeypatch.setenv("CHARTER_HOOK_COMMAND", f'"{sys.executable}" -c "import sys; print(sys.stdin.read())"')
    result = shop.tool("audit", "--strict", "--ranker", "command")
    assert result.code == 2 and "only repeated the prompt" in result.err


def test_with_no_model_it_prints_the_decisions_to_check_by_hand(shop):
    result = shop.ok("audit")
    assert f"Check by hand: {PAY}" in result.out and "Refunds as store credit" in result.out
    assert "not audited" in result.err and shop.tool("audit", "--strict").code == 2


@pytest.mark.parametrize("first", [reply(read=["D-4"]), reply(finding("D-4"))])
def test_an_entry_that_the_search_missed_is_judged_on_its_text_and_not_its_title(large_shop, models, first):
    shop = large_shop
    models.will("audit", first, reply(finding("D-4")))
    assert found(shop.ok("audit", "--json")) == [("D-4", PAY, 3)]
    asked, again = (call.prompt for call in models.calls)
    assert "D-4: Invoices go by email" in asked and "Nothing is posted." not in asked and "Nothing is posted." in again
    assert "Loyalty" not in asked and "printed" not in asked


def test_an_entry_too_long_to_be_read_leaves_the_audit_incomplete(shop, models):
    shop.append(CHARTER, "\n" + entry(9, "Parcels are weighed. " * 4000))
    models.will("audit", reply(read=["D-9"]))
    result = shop.tool("audit", "--strict")
    assert (result.code, len(models.calls)) == (2, 1) and "asked to read D-9" in result.err


def test_a_removed_line_can_break_a_rule(shop, models):
    shop.write(PAY, "def refund(order):\n    pass\n")
    models.will("audit", reply(finding(line=2, removed=True)))
    assert f"{PAY}:2 (removed): check_payment_method(order)" in shop.ok("audit").out


@pytest.mark.parametrize(
    ("old", "new", "how"),
    [
        ("## D-8", entry(9, "Refunds may be credit. Supersedes D-1.") + "## D-8", "superseded by D-9"),
        ("## D-8", entry(9, "Refunds may be credit. Amends D-1.") + "## D-8", "amended by D-9"),
        ("by transfer.", "by transfer, or as credit.", "reworded"),
    ],
)
def test_a_line_that_breaks_only_the_old_text_is_lifted_and_fails_nothing(shop, models, old, new, how):
    shop.replace(CHARTER, old, new)
    models.will("audit", reply(), reply(finding()))
    result = shop.ok("audit", "--strict", "--json").json
    assert [(each["decision"]["id"], each["line"], each["how"]) for each in result["lifted"]] == [("D-1", 3, how)]
    assert "credit." in models.calls[0].prompt and "may be credit" not in models.calls[1].prompt
    assert f"Lifted: {PAY}:3 breaks only the old text of D-1 ({how})" in shop.ok("audit").out


def test_a_reworded_rule_is_judged_by_its_new_text(shop, models):
    shop.replace(CHARTER, "by transfer.", "always by transfer.")
    models.standing["audit"] = reply(finding())
    result = shop.tool("audit", "--strict", "--json")
    assert (result.code, found(result), result.json["lifted"]) == (1, [("D-1", PAY, 3)], [])


@pytest.mark.parametrize(
    "settings",
    [
        f"charters: [{{path: {CHARTER}, corrections: {{D-1: {{ignore: true}}}}}}]",
        f"charters: [{{path: {CHARTER}, corrections: {{D-1: {{status: proposed}}}}}}]",
        f"exclude: [{CHARTER}]",
        "statuses: {accepted: superseded}",
    ],
)
def test_settings_that_come_with_a_change_take_no_rule_away_from_it(shop, models, settings):
    shop.write(".charter-hook.yaml", settings)
    models.standing["audit"] = reply(finding())
    assert found(shop.tool("audit", "--json")) == [("D-1", PAY, 3)]


def test_a_lock_that_comes_with_a_change_tells_the_model_nothing(shop, models):
    shop.replace(LOCK, '{"id": "D-1", ', '{"id": "D-1", "reversed_by": ["D-4"], ')
    shop.ok("audit")
    assert "reversed by" not in models.calls[0].prompt


def test_a_charter_that_git_ignores_still_binds(repo, models):
    repo.write(".gitignore", "DECISIONS*\n.charter-hook.yaml\n")
    repo.write(".charter-hook.yaml", f"charters: [{CHARTER}]\n")
    repo.write(PAY, BEFORE)
    repo.start(SHOP).append(PAY, f"{BREACH}\n")
    models.will("audit", reply(finding()))
    assert found(repo.ok("audit", "--json")) == [("D-1", PAY, 3)]


def test_an_edit_to_the_charter_that_is_not_staged_excuses_no_staged_change(shop, models):
    shop.git("add", PAY)
    shop.append(CHARTER, "\n" + entry(9, "Refunds may be credit. Supersedes D-1."))
    models.will("audit", reply(finding()))
    assert found(shop.ok("audit", "--staged", "--json")) == [("D-1", PAY, 3)]


def test_each_mode_takes_its_own_change(shop, models):
    shop.git("checkout", "-qb", "side")
    shop.commit_all()
    shop.write("staged.py", "staged = 1\n")
    shop.git("add", "staged.py")
    shop.write("new.py", "untracked = 1\n")
    before = shop.status(), shop.git("count-objects")
    seen = [shop.ok("audit", "--json", *mode).json["audited"] for mode in ([], ["--staged"], ["--base", "main"])]
    assert seen == [["new.py", "staged.py"], ["staged.py"], [PAY, "staged.py"]]
    assert (shop.status(), shop.git("count-objects")) == before


def test_where_logs_share_an_id_only_the_full_name_counts(repo, models):
    for name in ("pay", "mail"):
        repo.write(f"{name}/adr/0001-refunds.md", record(1, "Refunds", decision=f"Refund an order by {name}."))
    repo.commit_all()
    repo.write(PAY, BEFORE)
    models.will("audit", reply(finding("0001", line=1)), reply(finding("mail/adr#0001", line=2)))
    (only,) = repo.ok("audit", "--json").json["findings"]
    assert (only["decision"]["charter"], only["line"]) == ("mail/adr", 2)


def test_an_audit_with_no_charter_is_not_clean(shop, models):
    shop.git("rm", CHARTER)
    assert shop.ok("audit", "--json").json["errors"] and shop.tool("audit", "--strict").code == 2


def test_an_unreadable_charter_makes_the_audit_incomplete_and_hides_no_amendment(shop, models):
    shop.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n  - path: web/DECISIONS.md\n")
    shop.write("web/DECISIONS.md", b"\0\1")
    shop.write(CHARTER, SHOP.replace("by transfer", "as store credit"))
    out = shop.tool("audit").out
    assert "The audit is incomplete" in out and "(reworded)" in out


def test_a_charter_that_is_moved_as_it_is_amended_still_excuses_the_change(shop, models):
    (shop.path / "docs").mkdir()
    shop.git("mv", CHARTER, "docs")
    shop.write(f"docs/{CHARTER}", SHOP.replace("by transfer", "as store credit"))
    models.will("audit", reply(), reply(finding()))
    assert "old text of D-1 (reworded)" in shop.ok("audit", "--strict").out


def test_an_amendment_in_a_sheet_is_no_breach(repo, models):
    sheet = "id,title,status,decision\nD-1,Refunds,accepted,Never as store credit\nD-2,Logs,accepted,JSON only\n"
    repo.write("decisions.csv", sheet)
    repo.write(PAY, BEFORE)
    repo.commit_all()
    repo.write("decisions.csv", sheet.replace("Never", "Also"))
    repo.append(PAY, f"{BREACH}\n")
    models.will("audit", reply(), reply(finding()))
    assert "old text of D-1 (reworded)" in repo.ok("audit", "--strict").out


def test_an_entry_that_the_model_asks_for_comes_with_its_amendment(large_shop, models):
    shop = large_shop
    shop.commit_all()
    shop.write("x.py", "x = 1\n")
    models.will("audit", reply(read=["D-5"]), reply())
    shop.ok("audit")
    assert "The ferry's fare is passed on." in models.calls[1].prompt


def test_a_shared_id_means_the_entry_closest_above_the_file(shop, models):
    shop.write("web/DECISIONS.md", "# Decisions\n\n## D-1 Buttons are blue\n\nAlways.\n\n## D-2 Icons\n\nFlat.\n")
    models.will("audit", reply(finding()))
    assert [each["decision"]["charter"] for each in shop.ok("audit", "--json").json["findings"]] == [CHARTER]


def test_an_open_conflict_is_named_as_the_reason_that_what_is_staged_cannot_be_audited(shop, models):
    shop.git("stash")
    shop.append(PAY, "    other(order)\n")
    shop.commit_all()
    shop.call("sh", "-c", "git stash pop || true")
    assert f"conflict is still open in {PAY}" in shop.tool("audit", "--staged").err
