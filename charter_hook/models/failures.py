"""The ways in which any provider fails, each as a cause and a remedy."""

from __future__ import annotations

import os
import re
import time
from email.utils import parsedate_to_datetime

from charter_hook.models.protocol import ModelError

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")


def brief(message: object) -> str:
    """A provider's own words on one line. Some repeat the key that they were sent."""
    text = str(message)
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name.upper()) and len(value.strip()) >= 8:
            text = text.replace(value.strip(), "***")
    return " ".join(text.split())[:200].rstrip(".")


def unreachable(detail: str) -> ModelError:
    return ModelError(f"no connection ({detail})", "Check the network, or use --offline.", lasting=True)


def timed_out(seconds: float) -> ModelError:
    return ModelError(f"no answer within {seconds:.0f} seconds", "Run again later, or raise --timeout.", lasting=True)


def unfinished(reason: object) -> ModelError:
    if str(reason).lower() == "max_tokens":
        return ModelError("the reply was cut short", "Run again, or choose another model.")
    return ModelError(f"the model declined or stopped early ({brief(reason)})", "Run again, or choose another model.")


def status_error(
    status: int, message: object, *, sign_in: str, retry_after: str | None = None, retry: bool = True
) -> ModelError:
    """`sign_in` is the remedy for refused credentials. A program that does its own retries gets no more."""
    cause = f"HTTP {status} ({said})" if (said := brief(message)) else f"HTTP {status}"
    if status in (401, 403) or (status == 400 and "API key" in said):
        return ModelError(cause, sign_in, lasting=True)
    if status == 402:
        return ModelError(cause, "Check the account's billing.", lasting=True)
    if status == 404:
        return ModelError(cause, "Check the model's name.", lasting=True)
    if status in (408, 409, 429) or status >= 500:
        remedy = "Wait for the rate limit, then run again." if status == 429 else "Run again later."
        return ModelError(cause, remedy, retry_after=_seconds(retry_after) if retry else None)
    return ModelError(cause, "Check the model's name, or choose another model.")


def _seconds(retry_after: str | None) -> float:
    if not retry_after:
        return 0.0
    try:
        if retry_after[0].isdigit():
            return float(retry_after)
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0)
    except ValueError:
        return 0.0
