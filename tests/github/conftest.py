import os
import sys

import pytest
from support.github_server import TOKEN, GitHubServer, Hosted, Step
from support.model_server import ANTHROPIC_KEY, GEMINI_KEY


@pytest.fixture
def hosted(tmp_path):
    """`main` has a charter and its fresh summary."""
    hosted = Hosted(tmp_path)
    hosted.dev.start()
    hosted.push()
    return hosted


@pytest.fixture
def github(hosted):
    with GitHubServer(hosted.served) as server:
        yield server


@pytest.fixture
def keys(models):
    return {"anthropic_api_key": ANTHROPIC_KEY, "gemini_api_key": GEMINI_KEY}


@pytest.fixture
def action(hosted, github):
    """Runs the command that action.yml runs, on a new checkout or on one from `hosted.check_out`."""

    def run(event="push", *, on=None, **inputs):
        checkout, variables = on or hosted.check_out(event)
        folder = checkout.path.parent
        (folder / "temp").mkdir(exist_ok=True)
        for name in ("outputs", "summary"):
            (folder / name).write_text("")
        environment = {
            **os.environ,
            **github.environment,
            **variables,
            **{f"CHARTER_HOOK_{name.upper()}": value for name, value in {"github_token": TOKEN, **inputs}.items()},
            "GITHUB_OUTPUT": str(folder / "outputs"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary"),
            "RUNNER_TEMP": str(folder / "temp"),
        }
        command = (sys.executable, "-I", "-X", "utf8", "-m", "charter_hook", "action")
        return Step(checkout.call(*command, env=environment), folder)

    return run
