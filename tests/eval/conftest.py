import re

import pytest
from support import model_server
from support.repos import CHARTER, log

OTHERS = (
    "## D-91 Cash on delivery\n\n**Status:** Rejected\n\n**Decision:** We take no cash.\n\n"
    "## D-92 Gift cards\n\n**Status:** Proposed\n\n**Decision:** Sell gift cards.\n"
)
MARKERS = {'{"summary":': "rewrite", '{"critical":': "critical", '{"distortions":': "judge"}


class ScriptedStudy:
    """A charter, and the model server taught the study's own steps. A reply may be a function of the prompt."""

    def __init__(self, repo, server):
        self.repo, self.server, self._usual = repo, server, model_server.usual_reply
        self.replies = {
            "rewrite": {"summary": "- D-1: be quick.\n- D-2, D-777: queue.\n- No cash (D-91)."},
            "critical": {"critical": [{"id": id_, "harm": "Orders are lost."} for id_ in ("D-1", "D-2", "D-90")]},
            "judge": self.verdict(),
        }

    @staticmethod
    def verdict(shown=("stated", "named", "absent"), **changes):
        coverage = [{"id": i, "shown": how, "line": 1} for i, how in zip(("D-1", "D-2", "D-90"), shown, strict=False)]
        return {"distortions": [], "coverage": coverage, "comment": "Fair.", "score": 6} | changes

    @staticmethod
    def step_of(prompt):
        marker = re.search("|".join(map(re.escape, MARKERS)), prompt)
        return MARKERS[marker[0]] if marker else model_server.step_of(prompt)

    def reply(self, prompt):
        reply = self.replies.get(self.step_of(prompt), self._usual)
        return reply(prompt) if callable(reply) else reply

    @property
    def steps(self):
        return [self.step_of(call.prompt) for call in self.server.calls]

    def prompts(self, step):
        return [call.prompt for call in self.server.calls if self.step_of(call.prompt) == step]

    def run(self, *flags, only=None, judged=True):
        self.server.calls.clear()
        flags += ("--judge", "gemini:judge") * judged + ("--strategy", only) * bool(only)
        result = self.repo.tool("eval", CHARTER, "--json", *flags)
        self.strategies = {each["name"]: each for each in result.json.get("strategies", [])}
        return result

    def first(self, strategy):
        return self.strategies[strategy]["runs"][0]


@pytest.fixture
def study(repo, models, monkeypatch):
    repo.write(CHARTER, log(90) + OTHERS)
    scripted = ScriptedStudy(repo, models)
    monkeypatch.setattr(model_server, "usual_reply", scripted.reply)
    return scripted
