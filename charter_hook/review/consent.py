"""Read and write a person's consent to review. It is in the clone's git config, which no commit can change."""

from __future__ import annotations

import os

from charter_hook.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.repo.git import Git

_SWITCH, _MODEL = "charter-hook.review", "charter-hook.reviewModel"


def is_on(git: Git) -> bool:
    """Say whether review is on. A config that never names it is ruled out without the cost of starting git."""
    config = read_bytes(os.path.join(git.shared_directory(), "config")) or b""
    return b"review" in config.lower().replace(b"=", b" ").split() and git.local("--type=bool", _SWITCH) == "true"


def agreed_model(git: Git) -> str | None:
    """Return the model that gets the code: the person's own variable, or else the one that `init --review` named.

    Neither is in the repository's settings, so a pull can't send the code to someone else.
    """
    return os.environ.get("CHARTER_HOOK_RANKER", "").strip() or git.local(_MODEL) or None


def record(git: Git, *, on: bool, model: str = "") -> None:
    git.set_local(_MODEL, model)
    git.set_local(_SWITCH, "true" if on else "")
