"""One `run` through the real Claude Code, with a gateway on the loopback. Run it sealed, as a script.

Its arguments are the environment and the user's settings, as JSON in which GATEWAY stands for that address.
"""

import json
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.model_server import ModelServer
from support.repos import Repo

if __name__ == "__main__":
    with ModelServer() as server:
        variables, settings = (
            text.replace("GATEWAY", server.environment["ANTHROPIC_BASE_URL"]) for text in sys.argv[1:]
        )
        os.environ.update(json.loads(variables))
        (Path.home() / ".claude").mkdir(exist_ok=True)
        (Path.home() / ".claude/settings.json").write_text(settings)
        result = Repo(".").tool("run", "--ranker", "claude-cli", "--reviewer", "none", "--strict")
    print(json.dumps({**vars(result), "headers": [call.headers for call in server.calls]}))
