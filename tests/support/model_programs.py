"""Stand-ins for a user's `command` and for `agy`, which can't be installed here. Both ask the model server.

The second does what the documentation of agy 1.1.15 and later says, exit 0 on failure included.
"""

import json
import os
import sys
import urllib.error
import urllib.request


def ask(prompt):
    body = json.dumps({"messages": [{"content": prompt}]}).encode()
    with urllib.request.urlopen(os.environ["ANTHROPIC_BASE_URL"] + "/messages", body) as response:
        message = json.load(response)
    return message["content"][0]["text"], message["stop_reason"]


def command():
    try:
        text, stop = ask(sys.stdin.buffer.read().decode())
    except OSError as error:
        sys.exit(f"Error: {error}")
    print("I can't help with that." if stop == "refusal" else text)


def agy():
    if "--help" in sys.argv:
        print("  --settings  Settings for this session")
        return
    flags = dict(zip(sys.argv[2::2], sys.argv[3::2], strict=True))
    assert flags["--input-format"] == flags["--output-format"] == "stream-json"
    assert "command(*)" in json.loads(flags["--settings"])["permissions"]["deny"]
    assert json.loads(flags["--json-schema"])["type"] == "object"
    (event,) = map(json.loads, sys.stdin)  # it hangs until stdin is closed
    try:
        text, stop = ask(event["message"]["content"])
    except OSError as error:
        details = {"code": error.code} if isinstance(error, urllib.error.HTTPError) else {}
        print(f"AGY_ERROR: {json.dumps({**details, 'message': 'model request failed'})}", file=sys.stderr)
        sys.exit(3)
    result = {"status": "SUCCESS" if stop == "end_turn" else "ERROR", "response": text, "usage": {"input_tokens": 9}}
    if stop == "end_turn" and text.endswith("}"):
        result["structured_output"] = json.loads(text)
    print(json.dumps({"event": "init"}), json.dumps({"event": "result", "result": result}), sep="\n")


if __name__ == "__main__":
    {"command": command, "agy": agy}[sys.argv[1]]()
