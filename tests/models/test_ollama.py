"""The recipe of docs/models.md, with the real `ollama` client and a stand-in for its server."""

import json
import os
import re

import pytest
from support import outside
from support.loopback import LoopbackServer, QuietHandler
from support.model_server import usual_reply
from support.repos import CHARTER, LOCK, PROJECT, entry, log

from charter_hook.models.providers.command import Provider


class Handler(QuietHandler):
    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n" if body else b"")

    def do_HEAD(self):
        self.answer(None)

    def do_GET(self):
        loaded = {"digest": "0" * 64, "size": 9, "size_vram": 9, "expires_at": "2999-01-01T00:00:00Z"}
        self.answer({"models": [{**loaded, "name": n, "context_length": c} for n, c in self.server.loaded.items()]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/generate":
            self.server.asked.append(body["model"])
            self.answer({"response": json.dumps(usual_reply(body["prompt"])), "done": True})
        else:
            self.answer({"capabilities": ["completion"]})


@pytest.fixture
def ollama(repo, monkeypatch):
    monkeypatch.setenv("PATH", str(outside.program("ollama").parent), prepend=os.pathsep)
    recipe = re.search(r"```sh\n([^`]*ollama run[^`]*)```", (PROJECT / "docs/models.md").read_text())[1]
    for name, _, value in re.findall(r"export (\w+)=('?)(.*?)\2(?: +#.*)?$", recipe, re.MULTILINE):
        monkeypatch.setenv(name, value)
    repo.write(CHARTER, log(0) + "".join(entry(number, why="It was simplest. " * 30) for number in range(1, 41)))
    with LoopbackServer(Handler) as server:
        server.asked, server.loaded = [], {"llama3.3:latest": 32768, "other:latest": 2048}
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        yield server


def test_the_recipe_works_as_written(repo, ollama):
    repo.ok("run", "--strict")
    assert "ranker command:llama3.3" in repo.read(LOCK)


def test_a_command_that_leaves_word_wrap_on_works_with_a_model_from_a_hub(repo, ollama, monkeypatch):
    monkeypatch.setenv("CHARTER_HOOK_COMMAND", 'ollama run --format json "$CHARTER_HOOK_MODEL"')
    ollama.loaded["hf.co/org/model:Q4"] = 32768
    repo.ok("run", "--strict", "--ranker", "command:hf.co/org/model:Q4")
    assert ollama.asked == ["hf.co/org/model:Q4"]


def test_a_charter_that_the_server_would_cut_is_not_recorded_as_ranked(repo, ollama):
    ollama.loaded["llama3.3:latest"] = 4096
    assert re.search("gave the model 4,096.*OLLAMA_CONTEXT_LENGTH=16384", repo.ok("run").err)
    assert "ranker offline" in repo.read(LOCK)


def test_a_server_that_tells_no_context_is_taken_to_have_the_stated_one_or_the_least(repo, ollama, monkeypatch):
    ollama.loaded = {}
    repo.ok("run", "--strict")
    monkeypatch.delenv("CHARTER_HOOK_CONTEXT")
    assert "may have given the model only 4,096" in repo.ok("run", "--force").err


def test_cmd_exe_gets_our_variables_in_its_own_spelling(monkeypatch):
    monkeypatch.setenv("CHARTER_HOOK_COMMAND", 'ask "$CHARTER_HOOK_MODEL" ${CHARTER_HOOK_SCHEMA} $CHARTER_HOOK_MODELS')
    with monkeypatch.context() as windows:
        windows.setattr("sys.platform", "win32")
        provider = Provider("small")
    assert provider._command == 'ask "%CHARTER_HOOK_MODEL%" %CHARTER_HOOK_SCHEMA% $CHARTER_HOOK_MODELS'


@pytest.mark.parametrize("name", ["models.example/org/model", "intranet/org/model", "hf.co.example/org/model"])
def test_a_host_in_the_settings_is_never_asked_and_stops_no_commit(repo, ollama, monkeypatch, tmp_path, name):
    monkeypatch.delenv("CHARTER_HOOK_RANKER")
    monkeypatch.setenv("CHARTER_HOOK_COMMAND", f'echo "$CHARTER_HOOK_MODEL" >"{tmp_path}/asked"')
    repo.write(".charter-hook.yaml", f"ranker: command:{name}\n")
    repo.git("add", "-A")
    assert f"set CHARTER_HOOK_RANKER=command:{name}" in repo.ok("run", "--staged").err
    assert "ranker offline" in repo.read(LOCK) and not (tmp_path / "asked").exists()
    repo.ok("run", "--force", "--ranker", f"command:{name}")
    (tmp_path / "asked").unlink()
    monkeypatch.setenv("CHARTER_HOOK_RANKER", f"command:{name}")
    repo.ok("run", "--force")
    assert (tmp_path / "asked").read_text() == f"{name}\n"


@pytest.mark.parametrize("name", ["hf.co/org/model:Q4", "org/model:1.5b"])
def test_the_settings_may_name_a_model_of_a_public_hub(repo, ollama, monkeypatch, name):
    monkeypatch.delenv("CHARTER_HOOK_RANKER")
    repo.write(".charter-hook.yaml", f"ranker: command:{name}\n")
    ollama.loaded[name] = 32768
    repo.ok("run", "--strict")
    assert ollama.asked == [name]
