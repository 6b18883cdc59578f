"""Starts the stand-ins and runs act against them. A script, because a sealed process has a loopback of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.github_server import TOKEN, GitHubServer
from support.model_server import ModelServer


def main():
    job = json.load(sys.stdin)
    with GitHubServer(job["served"]) as github, ModelServer() as models:
        for login, body in job["comments"]:
            github.add_comment(login, body)
        models.will("audit", *job["audits"])
        secrets = {"GITHUB_TOKEN": TOKEN} | {n: v for n, v in models.environment.items() if n.endswith("_KEY")}
        variables = {n: v for n, v in (github.environment | models.environment).items() if n not in secrets}
        command = [
            *job["command"],
            *(f"--env={name}={value}" for name, value in variables.items()),
            *(f"--secret={name}={value}" for name, value in secrets.items()),
        ]
        environment = {**os.environ, "ACT_DISABLE_VERSION_CHECK": "1", "DOCKER_HOST": f"unix://{os.devnull}"}
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=110)
    result = {"code": done.returncode, "log": done.stdout + done.stderr}
    prompts = [call.prompt for call in models.calls if call.step == "audit"]
    json.dump({**result, "comments": github.comments, "steps": models.steps, "prompts": prompts}, sys.stdout)


if __name__ == "__main__":
    main()
