"""Read and write a person's consent to review. It is in the clone's git config, which no commit can change."""

from __future__ import annotations

import os

from charter_hook.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.models.team import Team
    from charter_hook.repo.git import Git
    from charter_hook.settings import Settings

_SWITCH, _MODEL = "charter-hook.review", "charter-hook.reviewModel"


def is_on(git: Git) -> bool:
    """Say whether review is on. A config that never names it is ruled out without the cost of starting git."""
    config = read_bytes(os.path.join(git.shared_directory(), "config")) or b""
    return b"review" in config.lower().replace(b"=", b" ").split() and git.local("--type=bool", _SWITCH) == "true"


def agreed_model(git: Git) -> str | None:
    """Return the model that the person chose: by their own variable, or else with `init --review`."""
    return os.environ.get("CHARTER_HOOK_RANKER", "").strip() or git.local(_MODEL) or None


def agreed_team(git: Git, settings: Settings) -> Team:
    """Choose the model that gets the code: the agreed one, or else that of the person's API key.

    The repository's settings can only keep a key from choosing, so a pull can't send the code to someone else.
    """
    from charter_hook.models.names import NOBODY
    from charter_hook.models.team import choose_team
    from charter_hook.settings import Settings

    is_off = settings.ranker == NOBODY["ranker"]
    return choose_team(settings if is_off else Settings({}), ranker=agreed_model(git), reviewer="none")


def record(git: Git, *, on: bool, model: str = "") -> None:
    git.set_local(_MODEL, model)
    git.set_local(_SWITCH, "true" if on else "")
