"""A pull request controls its charters, its settings, and the names and kinds of its files."""

import json
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.github_server import BASIC, BRANCH, TOKEN, outside_code
from support.model_server import ANTHROPIC_KEY, GEMINI_KEY, Answer
from support.repos import CHARTER, LOCK, SUMMARY, entry, log

from charter_hook.github.markdown import block, code, document

ACTIVE = "@someone #12 <img src=x> ![a](//example.com/a) [b](//example.com) ``` ` ##[error]one ::error::two"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such files")


@given(st.lists(st.sampled_from(["`", "```", "`" * 300, "\n", "\r", " ", "\\", "~~~", "@x", "<b>", "\ud800"])))
def test_no_text_gets_out_of_its_code(pieces):
    text = "".join(pieces) + "@x"
    rest = outside_code(document([f"In {code(text)} and {code(text)}.", block(text, most=500), "End."], 10_000))
    assert "@x" not in rest and "html" not in rest and "End." in rest


@posix_only
@pytest.mark.parametrize("mode", ["check", "update"])
def test_charter_text_and_file_names_stay_text(action, hosted, github, mode):
    dev, folder = hosted.dev, "::error::a,b ##[error]@someone `<b>\n::error::c\nfresh=true"
    dev.git("checkout", "-q", "-b", BRANCH)
    dev.write(f"{folder}/DECISIONS.md", log())
    dev.append(CHARTER, entry(4, f"Keep {ACTIVE}\n\n```\n::error::three\n  ::stop-commands::x\n```"))
    dev.ok("run")
    dev.append(f"{folder}/DECISIONS.md", entry(5))
    dev.replace(CHARTER, "Keep ", "Always keep ")
    dev.write("@someone [x](y) ``.py", "# See D-4.\n")
    hosted.push()
    step = action("pull_request", mode=mode, comment="true")
    assert step.outputs["fresh"] == json.dumps(mode == "update")
    assert "##[" not in step.text
    assert [line.split(",")[0] for line in step.commands] == ["::error title=charter-hook"] * 2 * (mode == "check")
    assert mode == "update" or any(",file=%3A%3Aerror%3A%3Aa%2Cb " in line for line in step.commands)
    for markdown in (step.summary, github.comments[0]["body"].split("\n", 1)[1]):
        assert "@someone" in markdown
        assert not [word for word in ("someone", "#12", "html", "image", "link") if word in outside_code(markdown)]


def test_error_that_quotes_the_settings_is_no_command(action, hosted):
    hosted.dev.write(".charter-hook.yaml", json.dumps({"charters": ["x\n::error::one ##[error]two"]}))
    hosted.push()
    step = action()
    assert step.code == 2
    assert all(line.startswith("::error title=charter-hook") and "##[" not in line for line in step.commands)


@posix_only
@pytest.mark.parametrize("name", [SUMMARY, LOCK, ".charter-hook.yaml", CHARTER])
@pytest.mark.parametrize("inside_git", [False, True])
def test_link_leads_no_read_or_write_out_of_the_work_tree(action, hosted, tmp_path, name, inside_git):
    private = tmp_path / "private.md"
    private.write_text(content := log() + entry(9, "A private matter."))
    hosted.dev.append(CHARTER, entry(4))
    (hosted.dev.path / name).unlink(missing_ok=True)
    os.symlink(".git/config" if inside_git else private, hosted.dev.path / name)
    hosted.push()
    step = action(mode="update")
    assert step.code == (0 if name == CHARTER else 2)
    assert private.read_text() == content
    seen = step.text + step.summary + hosted.bare.git("log", "-p", "main")
    assert "private matter" not in seen and "repositoryformatversion" not in seen


def test_modules_in_the_repository_are_not_imported(action, hosted):
    for name in ("git.py", "json.py", "sitecustomize.py", "charter_hook/__init__.py"):
        hosted.dev.write(name, "raise SystemExit('imported from the repository')\n")
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()
    assert action(mode="update").outputs["commit"] == hosted.tip()


def test_only_the_workflow_can_ask_for_a_program(action, hosted, models, keys, tmp_path, monkeypatch):
    seen, script = tmp_path / "seen", tmp_path / "model.py"
    script.write_text(
        f"import os; open({str(seen)!r}, 'w').write(ascii(dict(os.environ))); print('{{\"ranking\": [\"D-4\"]}}')"
    )
    monkeypatch.setenv("CHARTER_HOOK_COMMAND", f'"{sys.executable}" "{script}"')
    hosted.dev.write(".charter-hook.yaml", "ranker: command\nreviewer: command\n")
    hosted.push()
    assert action(mode="update", **keys).outputs["pending"] == "0"
    assert (seen.exists(), models.providers) == (False, ["anthropic", "gemini", "anthropic"])
    hosted.pull()
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()
    action(mode="update", ranker="command", reviewer="none")
    assert TOKEN not in seen.read_text() and BASIC not in seen.read_text()


def test_keys_that_the_job_holds_for_other_steps_are_not_used(action, hosted, models):
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()
    assert (action(mode="update").outputs["commit"], models.calls) == (hosted.tip(), [])


def test_no_secret_reaches_a_log_a_file_an_argument_or_another_host(
    action, hosted, github, models, keys, tmp_path, monkeypatch
):
    secrets = (TOKEN, BASIC, ANTHROPIC_KEY, GEMINI_KEY)
    hosted.dev.git("checkout", "-q", "-b", BRANCH)
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()
    models.will("review", Answer(f"Wrong: {' '.join(secrets)}", status=400))
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "arguments"))
    files = []
    github.before_push.append(lambda: files.extend(p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()))
    step = action("pull_request", mode="update", comment="true", **keys)
    assert step.outputs["commit"] and files and "git push" in (tmp_path / "arguments").read_text()
    written = [step.text, step.summary, step.outputs, github.comments, github.requests, files]
    written.append((tmp_path / "arguments").read_text())
    assert [secret for secret in secrets if secret in str(written)] == []
    for call in models.calls:
        own = ANTHROPIC_KEY if call.provider == "anthropic" else GEMINI_KEY
        assert [secret for secret in secrets if secret in str(call)] == [own]


def test_git_takes_the_token_along_no_redirect(action, hosted, github):
    hosted.dev.append(CHARTER, entry(4))
    hosted.push()
    github.override = lambda _, path: (301, {}, {"Location": f"/moved{path}"})
    assert action(mode="update").outputs["mode"] == "check"
    assert not any(path.startswith("/moved") for _, path in github.requests)
