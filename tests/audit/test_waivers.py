import json

import pytest
from support.audits import BEFORE, BREACH, PAY, finding, reply

ALLOW = "charter-hook: allow D-1 the kiosk has no reader"


def audited(shop, models, path, text, line):
    shop.write(PAY, BEFORE)
    shop.write(path, text)
    models.will("audit", reply(finding(path=path, line=line)))
    return shop.tool("audit", "--strict", "--json")


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.py", f"pay()  # {ALLOW}\n", 1),
        ("a.py", f"# {ALLOW}\n# charter-hook: allow D-2 so too\npay()\n", 3),
        ("a.c", f"/* {ALLOW} */\npay();\n", 2),
        ("a.py", f"# {ALLOW}\n# at all.\npay()\n", 3),
        ("A.java", f"/*\n * {ALLOW}\n */\npay();\n", 4),
        ("a.sql", f"DROP TABLE cards; -- {ALLOW}\n", 1),
        ("a.html", f"<!-- {ALLOW} -->\n<p>Credit</p>\n", 2),
        ("a.unknown", f"pay // {ALLOW}\n", 1),
    ],
)
def test_a_comment_on_the_line_or_just_above_it_waives(shop, models, path, text, line):
    result = audited(shop, models, path, text, line)
    assert (result.code, [each["reason"] for each in result.json["waived"]]) == (0, ["the kiosk has no reader"])


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.py", f'pay("# {ALLOW}")\n', 1),
        ("a.py", f'text = """\n# {ALLOW}\n"""; pay()\n', 3),
        ("a.unknown", f'pay "a # {ALLOW}"\n', 1),
        ("a.py", f"other()  # {ALLOW}\npay()\n", 2),
        ("a.py", f"# {ALLOW}\n\npay()\n", 3),
        ("a.c", f"/* {ALLOW} */\n*next = 1;\npay();\n", 3),
        ("a.py", "pay()  # charter-hook: allow D-1 REASON\n", 1),
        ("a.py", "pay()  # charter-hook: allow D-1 D-2\n", 1),
        ("a.py", "pay()  # charter-hook: allow D-2 another decision\n", 1),
    ],
)
def test_words_in_a_string_or_about_something_else_waive_nothing(shop, models, path, text, line):
    assert audited(shop, models, path, text, line).code == 1


@pytest.mark.parametrize(
    ("words", "why"), [("D-1", "it gives no reason"), ("D-99 fine", "no decision has the id 'D-99'")]
)
def test_a_waiver_with_no_reason_or_an_unknown_id_is_reported(shop, models, words, why):
    result = audited(shop, models, "a.c", f"pay(); /* charter-hook: allow {words} */\n", 1)
    assert (result.code, result.json["bad_waivers"]) == (1, [{"place": "a.c:1", "why": why}])


def test_a_removed_line_is_waived_where_it_was(shop, models):
    shop.write(PAY, f"def refund(order):\n    # {ALLOW}\n")
    models.will("audit", reply(finding(line=2, removed=True)))
    assert "Waived by a comment" in shop.ok("audit", "--strict").out


def test_a_trailer_waives_its_own_decision_alone(shop, models):
    shop.git("checkout", "-qb", "work")
    shop.git("commit", "-qam", "Pay", "-m", "Charter-Exception: D-1 the kiosk has no reader")
    models.will("audit", reply(finding(), finding("D-7")))
    result = shop.tool("audit", "--base", "main", "--json").json
    assert [[each["decision"]["id"] for each in result[key]] for key in ("findings", "waived")] == [["D-7"], ["D-1"]]


def test_a_finding_shows_its_three_ways_out(shop, models):
    models.will("audit", reply(finding()))
    out = shop.ok("audit").out
    assert all(way in out for way in ("Change the code", "`charter-hook: allow D-1 REASON`", "change the decision"))


def test_sarif_has_waivers_as_suppressions_and_fingerprints_that_outlive_a_shift(shop, models):
    def results(text, *answers):
        shop.write(PAY, text)
        models.will("audit", reply(*answers))
        shop.ok("audit", "--sarif", str(file := shop.path.parent / "out.sarif"))
        return json.loads(file.read_bytes())["runs"][0]["results"]

    (first,) = results(f"{BEFORE}{BREACH}\n", finding())
    (second,) = results(f"{BEFORE}    # {ALLOW}\n{BREACH}\n", finding(line=4))
    assert first["partialFingerprints"] == second["partialFingerprints"] and first["ruleId"].endswith("D-1")
    assert [each["locations"][0]["physicalLocation"]["region"]["startLine"] for each in (first, second)] == [3, 4]
    assert (first["suppressions"], second["suppressions"][0]["justification"]) == ([], "the kiosk has no reader")
