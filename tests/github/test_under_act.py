"""The real action.yml, run by act with no network."""

import json
import re
import shutil
import sys
from types import SimpleNamespace

import pytest
import yaml
from support import outside
from support.audits import BEFORE, BREACH, PAY, finding, reply
from support.github_server import BASIC, BOT, BRANCH
from support.repos import CHARTER, LOCK, PROJECT, SUMMARY, entry

from charter_hook.github.comment import marker_for

ACTION = yaml.safe_load((PROJECT / "action.yml").read_bytes())


@pytest.fixture
def act(hosted, tmp_path):
    program = outside.program("act")
    if outside.sealed("act") == ["act"]:
        outside.missing("act dials out as it starts, and this system can't give it a network namespace")
    source, setup = tmp_path / "action", tmp_path / "setup-python"
    shutil.copytree(PROJECT / "charter_hook", source / "charter_hook", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, source)
    setup.mkdir()
    for step, (origin, target) in {"restore": ("$STORE", "$FOLDER"), "save": ("$FOLDER", "$STORE")}.items():
        script = f'[ ! -d "{origin}" ] || {shutil.which("cp")} -R "{origin}" "{target}"'
        copy = {
            "shell": "sh",
            "env": {"STORE": str(tmp_path / "stored"), "FOLDER": "${{ inputs.path }}"},
            "run": script,
        }
        cache = {"inputs": {"path": {}, "key": {}, "restore-keys": {}}, "runs": {"using": "composite", "steps": [copy]}}
        (tmp_path / "cache" / step).mkdir(parents=True)
        (tmp_path / "cache" / step / "action.yml").write_text(yaml.safe_dump(cache))

    def run(event, inputs, *, python="", variables=None, comments=(), audits=()):
        """`python` is what the stand-in for actions/setup-python provides."""
        stand_in = {
            "inputs": {"python-version": {}, "update-environment": {}},
            "outputs": {"python-path": {"value": python}},
            "runs": {"using": "composite", "steps": [{"shell": "sh", "run": "echo Setting up Python"}]},
        }
        (setup / "action.yml").write_text(yaml.safe_dump(stand_in))
        outputs, workflow = tmp_path / "outputs.json", tmp_path / "workflow.yml"
        steps = [
            {"uses": "actions/checkout@v7"},
            {"id": "it", "uses": "tools/charter-hook@v0", "with": inputs},
            {"if": "always()", "env": {"ALL": "${{ toJSON(steps.it.outputs) }}"}, "run": f'printenv ALL >"{outputs}"'},
        ]
        job = {"runs-on": "host", "defaults": {"run": {"shell": "sh"}}, "steps": steps}
        workflow.write_text(yaml.safe_dump({"on": event, "jobs": {"it": job}}))
        checkout, given = hosted.check_out(event)
        command = [
            *(str(program), event, "-W", str(workflow), "-e", given["GITHUB_EVENT_PATH"], "-P", "host=-self-hosted"),
            *("--action-offline-mode", "--no-cache-server", "--container-daemon-socket=-"),
            *("--cache-server-addr=127.0.0.1", "--artifact-server-addr=127.0.0.1"),
            f"--local-repository=tools/charter-hook@v0={source}",
            f"--local-repository={ACTION['runs']['steps'][0]['uses']}={setup}",
            f"--local-repository={ACTION['runs']['steps'][-1]['uses'].replace('/save', '')}={tmp_path / 'cache'}",
            *(f"--env={n}={v}" for n, v in {"GITHUB_REF": given["GITHUB_REF"], **(variables or {})}.items()),
        ]
        job = json.dumps({"command": command, "served": str(hosted.served), "comments": comments, "audits": audits})
        done = checkout.call(*outside.sealed(sys.executable, PROJECT / "tests/support/under_act.py"), stdin=job)
        assert done.code == 0, done.text
        assert outputs.exists(), done.json["log"]
        return SimpleNamespace(**done.json, outputs=json.loads(outputs.read_text()))

    return run


def test_check_installs_itself_and_runs_nothing_of_the_repository(act, hosted, tmp_path):
    wheels = outside.TOOLS / "wheels"
    if not (wheels / "installed").exists() or sys.version.split()[0] not in (wheels / "installed").read_text():
        outside.missing(".tools/wheels has nothing for this Python; run .ci/install-action-tools")
    for name in ("pip.py", "venv.py", "runpy.py", "sitecustomize.py", "charter_hook/__init__.py"):
        hosted.dev.write(name, "raise SystemExit('imported from the repository')\n")
    hosted.dev.write("pip.conf", "[install]\ndry-run = true\n")
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()
    assert hosted.dev.call(sys.executable, "-I", "-m", "venv", "--without-pip", tmp_path / "bare").code == 0
    variables = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels, "PIP_CONFIG_FILE": "pip.conf"}
    run = act("push", {}, python=str(tmp_path / "bare/bin/python"), variables=variables)
    assert run.code == 1
    assert f"::error title=charter-hook,file={CHARTER}" in run.log, run.log
    assert "charter-hook: stale" in run.log
    assert (run.outputs["fresh"], json.loads(run.outputs["stale"])) == ("false", [CHARTER])


def test_update_commits_to_the_pull_request_and_keeps_its_comment(act, hosted):
    hosted.dev.git("checkout", "-q", "-b", BRANCH)
    hosted.dev.append(CHARTER, entry(4, "Refunds go to the card."))
    head = hosted.push()
    comments = [("reader", marker_for([]))] * 150 + [(BOT, f"{marker_for([])}\nOld.")]
    keys = {f"{name}-api-key": f"${{{{ secrets.{name.upper()}_API_KEY }}}}" for name in ("anthropic", "gemini")}
    inputs = {"mode": "update", "comment": "true", "strict": "true", **keys}
    run = act("pull_request", inputs, python=sys.executable, comments=comments)
    assert run.code == 0, run.log
    assert (run.steps, hosted.tip(f"{BRANCH}^")) == (["rank", "review", "rerank"], head)
    assert run.outputs == {
        "fresh": "true",
        "stale": "[]",
        "pending": "0",
        "mode": "update",
        "commit": hosted.tip(BRANCH),
        "files": json.dumps([LOCK, SUMMARY]),
        "comment-url": run.comments[-1]["html_url"],
        "audited": "",
        "findings": "",
        "sarif": "",
    }
    assert len(run.comments) == 151
    assert "Refunds go to the card." in run.comments[-1]["body"]
    assert BASIC not in run.log


def test_update_commits_to_the_pushed_branch_and_inputs_are_not_shell(act, hosted):
    name = '$(false) `false` "it\'s"/DECISIONS.md'
    hosted.dev.write(name, hosted.dev.read(CHARTER))
    hosted.push()
    run = act("push", {"mode": "update", "python": sys.executable, "paths": name})
    assert run.code == 0, run.log
    assert "Setting up Python" not in run.log
    assert run.outputs["commit"] == hosted.tip()
    assert json.loads(run.outputs["files"]) == [name.replace(CHARTER, each) for each in (LOCK, SUMMARY)]


def test_audit_marks_the_line_with_no_bash_and_keeps_its_verdict_for_the_next_push(act, hosted, tmp_path):
    hosted.dev.git("checkout", "-q", "-b", BRANCH)
    hosted.dev.write(PAY, f"{BEFORE}{BREACH}  # D-1\n")
    hosted.push()
    (programs := tmp_path / "alpine").mkdir()
    for name in ("sh", "git", "printenv"):
        (programs / name).symlink_to(shutil.which(name))
    inputs = {"audit": "strict", "comment": "true", "anthropic-api-key": "${{ secrets.ANTHROPIC_API_KEY }}"}
    run = act("pull_request", inputs, python=sys.executable, variables={"PATH": programs}, audits=[reply(finding())])
    assert f"::error title=charter-hook,file={PAY},line=3::" in run.log, run.log
    assert (run.code, run.outputs["fresh"], run.outputs["audited"], run.outputs["findings"]) == (1, "true", "true", "1")
    assert BREACH.strip() in run.comments[0]["body"]

    hosted.dev.write("other.py", "second_push = 1\n")
    hosted.push()
    run = act("pull_request", inputs, python=sys.executable)
    assert (run.code, run.outputs["findings"]) == (1, "1"), run.log
    (prompt,) = run.prompts
    assert "second_push" in prompt and BREACH not in prompt


def test_nested_actions_meet_a_policy_of_pinned_actions():
    used = [step["uses"] for step in ACTION["runs"]["steps"] if "uses" in step]
    assert used and all(re.fullmatch(r".+@[0-9a-f]{40}", name) for name in used)


def test_no_expression_is_pasted_into_a_script():
    assert [step["id"] for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


def test_every_input_and_output_is_in_the_docs():
    page = (PROJECT / "docs/ci.md").read_text("utf-8")
    assert [name for name in (*ACTION["inputs"], *ACTION["outputs"]) if f"\n| `{name}` |" not in page] == []
