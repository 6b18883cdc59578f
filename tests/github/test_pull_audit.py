import json
import sys
from pathlib import Path

import pytest
from support.audits import BEFORE, BREACH, PAY, finding, reply
from support.github_server import BRANCH, outside_code
from support.model_server import Answer
from support.repos import CHARTER, entry

RULE = "Refunds go to the original payment method, except for cash orders."


@pytest.fixture
def topic(hosted):
    """The pull request adds line 3 to a file that D-4 governs."""
    dev = hosted.dev
    dev.append(CHARTER, entry(4, RULE))
    dev.write(PAY, BEFORE)
    dev.ok("run", "--offline")
    hosted.push()
    dev.git("checkout", "-q", "-b", BRANCH)
    dev.append(PAY, f"{BREACH}\n")
    hosted.push()
    return dev


@pytest.fixture
def audit(action, keys):
    return lambda **inputs: action("pull_request", **{"audit": "true", "comment": "true", **keys, **inputs})


def test_no_code_is_sent_unless_it_is_turned_on_for_a_pull_request(action, topic, models, keys):
    assert "audit" not in action("pull_request", comment="true", **keys).summary.lower()
    step = action("push", audit="strict", **keys)
    assert (step.code, "did not audit" in step.out, models.calls) == (0, True, [])


@pytest.mark.parametrize(("value", "code", "level"), [("true", 0, "warning"), ("strict", 1, "error")])
def test_finding_is_on_its_line_and_in_the_one_comment(audit, hosted, github, topic, models, value, code, level):
    models.will("audit", reply(finding("D-4")))
    checkout, variables = hosted.check_out("pull_request")
    checkout.append(PAY, "written_by_an_earlier_step()\n")
    step = audit(on=(checkout, variables), audit=value)
    assert (step.code, step.outputs["audited"], step.outputs["findings"]) == (code, "true", "1")
    (annotation,), (comment,) = step.commands, github.comments
    assert annotation.startswith(f"::{level} title=charter-hook,file={PAY},line=3::") and RULE in annotation
    for markdown in (comment["body"], step.summary):
        assert f"`{PAY}:3` adds `{BREACH.strip()}`" in markdown and RULE in markdown
    assert "earlier_step" not in models.calls[0].prompt
    assert checkout.git("rev-list", "--all", "--count") == "1\n"


def test_newer_rule_of_the_base_branch_counts_and_lines_are_those_of_the_head(audit, hosted, topic, models):
    body = "".join(f"step_{number}()\n" for number in range(1, 21))
    topic.git("checkout", "-q", "main")
    topic.write("job.py", body)
    hosted.push()
    topic.git("checkout", "-q", BRANCH)
    topic.git("merge", "-q", "--no-edit", "main")
    topic.write("job.py", body.replace("step_10()\n", "") + "truncate_ledger()\n")
    hosted.push()
    topic.git("checkout", "-q", "main")
    topic.write("job.py", "added_on_main()\n" * 5 + body)
    topic.append(CHARTER, entry(5, "Never truncate the ledger, nor skip a step."))
    topic.ok("run", "--offline")
    hosted.push()
    models.will("audit", reply(finding("D-5", "job.py", 15, removed=True), finding("D-5", "job.py", 25)))
    removal, addition = audit().commands
    assert "file=job.py,line=9::Removing `step_10()` seems to break D-5" in removal
    assert "file=job.py,line=20::This line seems to break D-5" in addition
    assert "+added_on_main" not in models.calls[0].prompt


def test_checkout_of_the_head_is_audited_from_the_merge_base(audit, hosted, topic, models):
    models.will("audit", reply(finding("D-4")))
    assert f"file={PAY},line=3::" in audit(on=hosted.check_out("pull_request_target", at=BRANCH)).commands[0]


def test_amended_decisions_and_left_out_files_are_said(audit, hosted, github, topic, models):
    topic.replace(CHARTER, "the original payment method", "store credit")
    topic.write(".env", "PASSWORD=swordfish\n")
    hosted.push()
    models.will("audit", reply(), reply(finding("D-4")))
    step = audit(mode="update", audit="strict")
    assert (step.code, step.outputs["findings"], step.outputs["commit"]) == (0, "0", hosted.tip(BRANCH))
    assert "`D-4` `Rule number 4` (`reworded`)" in github.comments[0]["body"]
    assert f"Lifted: `{PAY}:3`" in github.comments[0]["body"]
    assert "(may hold secrets): `.env`" in github.comments[0]["body"]
    assert "swordfish" not in str(models.calls)


def test_clean_audit_starts_no_comment_but_withdraws_a_finding(audit, hosted, github, topic, models):
    topic.write(PAY, BEFORE)
    topic.write("zz.txt", "qq\n")
    hosted.push()
    step = audit(audit="strict")
    assert (step.code, step.commands, github.comments, "0 findings" in step.summary) == (0, [], [], True)
    models.will("audit", reply(finding("D-4", "zz.txt", 1)))
    audit()
    assert "seems to" in github.comments[0]["body"]
    audit()
    (comment,) = github.comments
    assert "0 findings" in comment["body"] and "seems to" not in comment["body"]


@pytest.mark.parametrize(
    ("trouble", "value", "code", "cause"),
    [
        ("fork", "true", 0, "no model"),
        ("fork", "strict", 2, "no model"),
        ("model", "true", 0, "failed"),
        ("base", "true", 2, "does not hold the pull request"),
        ("fetch", "true", 0, "`git fetch` failed"),
        ("charter", "true", 0, "No charter"),
        ("settings", "true", 2, "failed before"),
    ],
)
def test_audit_that_did_not_happen_never_reads_as_clean(
    audit, hosted, github, topic, models, trouble, value, code, cause
):
    models.standing["audit"] = Answer("No.", status=401)
    github.override = lambda _, path: (500, {}) if trouble == "fetch" and ".git/" in path else None
    if trouble == "charter":
        topic.git("rm", "-q", "DECISIONS*")
    if trouble == "settings":
        topic.write(".charter-hook.yaml", "budget: lots\n")
    hosted.push()
    no_keys = {"anthropic_api_key": "", "gemini_api_key": ""} if trouble == "fork" else {}
    checkout = hosted.check_out("pull_request_target" if trouble == "base" else "pull_request")
    step = audit(on=checkout, audit=value, **no_keys)
    assert (step.code, step.outputs["audited"], step.outputs["findings"]) == (code, "false", "")
    assert bool(models.calls) == (trouble == "model")
    for said in ("\n".join(step.commands), step.summary, *(comment["body"] for comment in github.comments)):
        assert "did not audit" in said and cause in said and "0 findings" not in said


def test_settings_of_the_pull_request_start_no_program(audit, hosted, topic, models, tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTER_HOOK_COMMAND", f'echo >"{tmp_path / "ran"}"')
    topic.write(".charter-hook.yaml", "ranker: command\nreviewer: command\n")
    hosted.push()
    assert audit(paths=CHARTER).outputs["audited"] == "true"
    assert ((tmp_path / "ran").exists(), models.providers) == (False, ["anthropic"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such files")
def test_code_paths_and_rules_stay_text(audit, hosted, github, topic, models):
    active = "@someone <img src=x> [b](c) ``` ` ##[error]one ::error::two"
    topic.append(CHARTER, entry(5, f"Keep {active}\n\n```\n::error::three\n```\n\n" + "It holds. " * 400))
    topic.write(path := f"a,b {active}.py", f"{active} D-5\n")
    topic.write(f"{active}\n::error::four.pem", "key\n")
    topic.ok("run", "--offline")
    hosted.push()
    models.will("audit", reply(finding("D-5", path, 1)))
    step = audit()
    assert [line.split()[0] for line in step.commands] == ["::warning", "::notice"] and "##[" not in step.text
    assert "file=a%2Cb " in step.commands[0] and "the rest binds too" in step.commands[0]
    for markdown in (step.summary, github.comments[0]["body"].split("\n", 1)[1]):
        assert not [word for word in ("someone", "html", "link") if word in outside_code(markdown)]


def test_a_trailer_of_the_pull_request_waives_and_one_of_the_base_branch_does_not(audit, hosted, github, topic, models):
    models.standing["audit"] = reply(finding("D-4"))
    topic.git("checkout", "-q", "main")
    topic.git("commit", "-q", "--allow-empty", "-m", "Earlier", "-m", "Charter-Exception: D-4 for another change")
    hosted.push()
    assert audit(audit="strict").code == 1
    topic.git("checkout", "-q", BRANCH)
    topic.git("commit", "-q", "--allow-empty", "-m", "Waive", "-m", "Charter-Exception: D-4 the kiosk has no reader")
    topic.write("later.py", "x = 1\n")
    hosted.push()
    step = audit(audit="strict")
    assert step.code == 0 and "the kiosk has no reader" in github.comments[0]["body"]
    (result,) = json.loads(Path(step.outputs["sarif"]).read_bytes())["runs"][0]["results"]
    assert result["suppressions"][0]["kind"] == "external"


def test_a_verdict_that_we_did_not_sign_is_not_believed(audit, hosted, topic, models):
    checkout = hosted.check_out("pull_request")
    models.standing["audit"] = reply(finding("D-4"))
    assert [audit(on=checkout).outputs["findings"], audit(on=checkout).outputs["findings"]] == ["1", "1"]
    assert len(models.calls) == 1
    cached = checkout[0].path.parent / "temp/charter-hook-verdicts/signed"
    signature, content = cached.read_text().split("\n")
    planted = json.loads(content)
    planted["files"] = {key: [covers, []] for key, (covers, _) in planted["files"].items()}
    cached.write_text(f"{signature}\n{json.dumps(planted)}")
    assert (audit(on=checkout).outputs["findings"], len(models.calls)) == ("1", 2)


def test_findings_come_before_the_notices_which_are_folded_into_ten_warnings(audit, hosted, topic, models):
    topic.append(
        CHARTER, "".join(entry(n).replace("**Why", f"**Status:** Zork{'a' * n}\n\n**Why") for n in range(5, 20))
    )
    topic.ok("run", "--offline")
    hosted.push()
    models.will("audit", reply(finding("D-4")))
    warnings = [line for line in audit().commands if line.startswith("::warning")]
    assert len(warnings) == 10 and f"file={PAY}" in warnings[0] and "zork" + "a" * 19 in warnings[-1].lower()
