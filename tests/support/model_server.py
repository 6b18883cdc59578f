"""A loopback server that speaks enough of both model APIs for the real SDKs, and records each request."""

import json
import re
import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field

from support.loopback import LoopbackServer, QuietHandler

ANTHROPIC_KEY, GEMINI_KEY = "anthropic-test-key", "gemini-test-key"
NOTHING_FOUND = {"swaps": [], "stale": [], "restore": []}


@dataclass
class Answer:
    """A reply other than good JSON."""

    text: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    stop: str = "done"  # or "refused", "truncated"
    raw: str | None = None  # the whole body, in place of a message
    hang: bool = False
    drop: bool = False  # close the connection without a word


@dataclass
class Call:
    provider: str
    step: str
    path: str
    headers: dict
    body: dict
    prompt: str


def step_of(prompt):
    if "<change>" in prompt:
        return "audit"
    return "review" if "<draft>" in prompt else "rerank" if "<review>" in prompt else "rank"


def usual_reply(prompt):
    """The decisions in the charter's order, or a review with one swap."""
    ids = re.findall(r'<entry id="([^"]+)" status="accepted"', prompt)
    if step_of(prompt) == "audit":
        return {"findings": [], "read": []}
    if step_of(prompt) == "review":
        return {**NOTHING_FOUND, "swaps": [{"promote": ids[-1], "demote": ids[0], "reason": "It guards money."}]}
    return {"ranking": ids}


class ModelServer(LoopbackServer):
    def __init__(self):
        super().__init__(_Handler)
        self.calls = []
        self.scripts = defaultdict(deque)
        self.standing = {}  # a step's reply once its script has run out
        self.closing = threading.Event()
        self.environment = {
            "ANTHROPIC_API_KEY": ANTHROPIC_KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "GEMINI_API_KEY": GEMINI_KEY,
            "GOOGLE_GEMINI_BASE_URL": self.url,
        }

    def __exit__(self, *_):
        self.closing.set()
        super().__exit__()

    def will(self, step, *replies):
        """Script the next replies to a step. Each is JSON or an `Answer`."""
        self.scripts[step].extend(replies)

    @property
    def providers(self):
        return [call.provider for call in self.calls]

    @property
    def steps(self):
        return [call.step for call in self.calls]


class _Handler(QuietHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        provider = "anthropic" if "/messages" in self.path else "gemini"
        parts = body["messages"][0]["content"] if provider == "anthropic" else body["contents"][0]["parts"]
        prompt = parts if isinstance(parts, str) else "\n".join(part.get("text", "") for part in parts)
        step = step_of(prompt)
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.calls.append(Call(provider, step, self.path, headers, body, prompt))
        script = self.server.scripts[step]
        reply = script.popleft() if script else self.server.standing.get(step) or usual_reply(prompt)
        answer = reply if isinstance(reply, Answer) else Answer(json.dumps(reply))
        if answer.hang or answer.drop:
            self.server.closing.wait(60 * answer.hang)
            return
        if body.get("stream") and answer.status == 200 and answer.raw is None:
            answer = Answer(raw=_events(answer, "tools" in body), headers={"Content-Type": "text/event-stream"})
        if ":stream" in self.path and answer.status == 200 and answer.raw is None:
            answer = Answer(raw=_pieces(answer), headers={"Content-Type": "text/event-stream"})
        content = (answer.raw if answer.raw is not None else json.dumps(_message(provider, answer))).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Type": "application/json", **answer.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


def _pieces(answer):
    """Gemini's stream: a thought, and then the answer in two halves."""
    half = len(answer.text) // 2
    parts = [{"text": 'Perhaps {"ranking": []}', "thought": True}, {"text": answer.text[:half]}]
    pieces = [{"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in parts]
    pieces.append(_message("gemini", Answer(answer.text[half:], stop=answer.stop)))
    return "".join(f"data: {json.dumps(piece)}\n\n" for piece in pieces)


def _events(answer, as_tool):
    """Anthropic's stream. Claude Code takes structured output as a call to a tool."""
    message = _message("anthropic", answer)
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer.text}
    stop = message["stop_reason"]
    if as_tool and stop == "end_turn" and answer.text.endswith("}"):
        block, stop = {"type": "tool_use", "id": "call", "name": "StructuredOutput", "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": answer.text}
    events = {
        "message_start": {"message": {**message, "content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": stop}, "usage": {"output_tokens": 100}},
        "message_stop": {},
    }
    return "".join(f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events.items())


def _message(provider, answer):
    if answer.status != 200:
        return {"type": "error", "error": {"code": answer.status, "type": "api_error", "message": answer.text}}
    if provider == "anthropic":
        return {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-5-6",
            "content": [{"type": "text", "text": answer.text}],
            "stop_reason": {"done": "end_turn", "refused": "refusal", "truncated": "max_tokens"}[answer.stop],
            "usage": {"input_tokens": 1000, "output_tokens": 100},
        }
    reason = {"done": "STOP", "refused": "SAFETY", "truncated": "MAX_TOKENS"}[answer.stop]
    return {
        "candidates": [{"content": {"role": "model", "parts": [{"text": answer.text}]}, "finishReason": reason}],
        "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 60, "thoughtsTokenCount": 40},
    }
