"""Whatever a provider raises, and whenever, the user's work goes on."""

import os

import pytest
from support.model_runs import stand_ins
from support.repos import CHARTER, SUMMARY, entry, log
from support.setups import init, script

from charter_hook.models.names import PROVIDERS

PACKAGE = "charter_hook.models"
# Python loads this as it starts. It breaks an import, or a function as soon as its module has loaded.
SABOTAGE = """
import importlib.machinery, os

module, _, function = os.environ["BROKEN"].partition(":")
load = importlib.machinery.SourceFileLoader.exec_module

def fail(*_, **__):
    raise type("Gremlin", (BaseException,), {})("out of cheese")

def exec_module(loader, loaded):
    load(loader, loaded)
    if loaded.__name__ == module:
        owner, _, name = function.rpartition(".")
        setattr(getattr(loaded, owner) if owner else loaded, name, fail) if function else fail()

importlib.machinery.SourceFileLoader.exec_module = exec_module
"""


def stages(provider):
    own = f"{PACKAGE}.providers.{PROVIDERS[provider]}"
    if sdk := {"anthropic": "anthropic:Anthropic", "gemini": "google.genai.client:Client"}.get(provider):
        working = {"connect": f"{PACKAGE}.http:Exchange.client", "sdk": f"{sdk}.__init__", "send": "httpx2:Client.send"}
    else:
        working = {"start": f"{own}:run_program", "collect": f"{PACKAGE}.process:_tail"}
    return {"import": own, "build": f"{own}:Provider.__init__", **working, "read": f"{own}:Reply"}


@pytest.mark.parametrize(("provider", "stage"), [(each, stage) for each in PROVIDERS for stage in stages(each)])
def test_the_commit_goes_through_with_a_fresh_summary_and_the_cause(repo, request, tmp_path, provider, stage):
    repo.write(CHARTER, log())
    init(repo, "codex")
    repo.commit_all()
    request.getfixturevalue("models")
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
    script(repo, tmp_path / "claude", """#!/bin/sh\necho '{"structured_output": {"ranking": ["D-1"]}}'\n""")
    (tmp_path / "claude.cmd").write_text('@echo {"structured_output": {"ranking": ["D-1"]}}')
    broken = {"PYTHONPATH": str(tmp_path), "BROKEN": stages(provider)[stage], "CHARTER_HOOK_RANKER": provider}
    repo.append(CHARTER, entry(4))
    result = repo.call("git", "commit", "-am", "Decide", env={**os.environ, **stand_ins(tmp_path), **broken})
    assert result.code == 0, result.text
    assert "could not rank: Gremlin: out of cheese. " in result.text
    assert "Service 4 answers" in repo.committed(SUMMARY)


@pytest.mark.parametrize("method", ["__init__", "ask"])
@pytest.mark.parametrize(
    "arguments", [("init", "--agent", "codex"), ("eval", CHARTER), ("audit",), ("run", "--force")], ids=lambda a: a[0]
)
def test_every_command_that_asks_a_model_names_the_cause(repo, models, monkeypatch, arguments, method):
    def fail(*_, **__):
        raise SystemExit("out of cheese")

    monkeypatch.setattr(f"{PACKAGE}.providers.anthropic.Provider.{method}", fail)
    repo.write(CHARTER, log())
    repo.write("service.py", "# D-1\n")
    repo.commit_all()
    repo.append("service.py", "queue = None\n")
    result = repo.tool(*arguments)
    assert "SystemExit: out of cheese" in result.text
    assert "Traceback" not in result.text
    assert result.code == 0 or arguments[0] == "eval"


def test_a_context_that_is_no_number_is_named_and_blocks_nothing(repo, monkeypatch):
    monkeypatch.setenv("CHARTER_HOOK_CONTEXT", "32k")
    repo.write(CHARTER, log())
    for flags in (["--dry-run"], []):
        assert "CHARTER_HOOK_CONTEXT: '32k' is not a number" in repo.ok("run", "--ranker", "command", *flags).text
