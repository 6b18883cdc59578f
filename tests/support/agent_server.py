"""A loopback server that plays a scripted model for a real coding agent, and records what the agent sends.

Run as a program, it reads a plan on stdin, runs the agent against itself, and prints the requests. That keeps both
inside one network namespace.
"""

import json
import subprocess
import sys
from collections import deque
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))  # it also runs as a script

from support.loopback import LoopbackServer, QuietHandler

SAID = "<summary>Nothing more to do.</summary>"  # Claude Code takes this for a summary of the history too
SNAPSHOT = "<state_snapshot>Nothing more to do.</state_snapshot>"  # the form in which Gemini CLI asks for one


def _claude(calls, number, tokens):
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {"id": f"m{number}", "type": "message", "role": "assistant", "model": "stub", "content": []}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    for index, call in enumerate(calls or [None]):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": SAID}
        if call:
            block = {"type": "tool_use", "id": f"call_{number}_{index}", "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _gemini(calls, number, tokens, said=SAID):
    parts = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in calls] or [{"text": said}]
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1},
    }


def _codex(calls, number, tokens):
    yield {"type": "response.created", "response": {"id": f"r{number}"}}
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": SAID}]}
    if calls:  # its default model calls tools from JavaScript
        code = ", ".join(f"tools.{name}({json.dumps(arguments)})" for name, arguments in calls)
        item = {"type": "custom_tool_call", "name": "exec", "call_id": f"call_{number}"}
        item["input"] = f"text(await Promise.all([{code}]))"
    yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    yield {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}}


def _chat(calls, number, tokens):
    """OpenAI's chat completions, which Copilot CLI and OpenCode speak."""
    functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
    made = [
        {"index": index, "id": f"call_{number}_{index}", "type": "function", "function": function}
        for index, function in enumerate(functions)
    ]
    chunk = {"id": f"c{number}", "object": "chat.completion.chunk", "created": 1, "model": "stub"}
    delta = {"role": "assistant", **({"tool_calls": made} if made else {"content": SAID})}
    yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if made else "stop"}
    yield {**chunk, "choices": [ending], "usage": usage}


class AgentServer(LoopbackServer):
    """Each turn of the script is `{"calls": [[TOOL, ARGUMENTS], ...], "tokens": N}`. With no calls, it just talks."""

    def __init__(self, agent, turns):
        super().__init__(_Handler)
        self.events = {"claude": _claude, "codex": _codex, "gemini": _gemini}.get(agent, _chat)
        self.turns, self.requests = deque(turns), []


class _Handler(QuietHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count" in self.path.lower():
            return self._send("application/json", json.dumps({"input_tokens": 10, "totalTokens": 10}))
        if ":generateContent" in self.path:  # Gemini CLI asking for a summary of its history
            return self._send("application/json", json.dumps(next(_gemini([], 0, 10, SNAPSHOT))))
        server = self.server
        if server.events is _chat and not body.get("tools"):  # asking for a title, or a summary of the history
            return self._send("text/event-stream", "".join(map(_streamed, _chat([], 0, 10))))
        server.requests.append(body)
        turn = server.turns.popleft() if server.turns else {}
        events = server.events(turn.get("calls", []), len(server.requests), turn.get("tokens", 10))
        return self._send("text/event-stream", "".join(map(_streamed, events)))

    def _send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _streamed(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def main():
    plan = json.load(sys.stdin)
    with AgentServer(plan["agent"], plan["turns"]) as server:
        environment = {name: value.replace("{url}", server.url) for name, value in plan["environment"].items()}
        for name, content in plan["settings"].items():
            file = Path(environment["HOME"], name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content.replace("{url}", server.url))
        runs = []
        for command, prompt in plan["runs"]:
            done = subprocess.run(command, input=prompt, env=environment, capture_output=True, text=True, timeout=90)
            runs.append({"code": done.returncode, "output": done.stdout + done.stderr})
    json.dump({"runs": runs, "requests": server.requests}, sys.stdout)


if __name__ == "__main__":
    main()
