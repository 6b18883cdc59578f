"""The ways in which any provider fails, each as a cause and a remedy."""

from __future__ import annotations

import os
import re
import time

from charter_hook.models.protocol import ModelError

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_NO_CREDIT = re.compile("credit balance|billing|usage limit", re.IGNORECASE)
_TOO_LONG = re.compile("too long|token count|context (window|length|limit)", re.IGNORECASE)


def brief(message: object) -> str:
    """A provider's own words on one line. Some repeat the key that they were sent."""
    text = re.sub(r"(?<=://)[^/\s]*@", "***@", str(message))
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name.upper()) and len(value.strip()) >= 8:
            text = text.replace(value.strip(), "***")
    return " ".join(text.split())[:200].rstrip(".")


def described(error: BaseException) -> str:
    return ": ".join(filter(None, (type(error).__name__, brief(error))))


def lost(detail: str) -> ModelError:
    return ModelError(f"the connection was lost ({brief(detail)})", "Run again later.", retry_after=0)


def unreachable(detail: str) -> ModelError:
    return ModelError(f"no connection ({detail})", "Check the network, or use --offline.", lasting=True)


def timed_out(seconds: float) -> ModelError:
    return ModelError(f"no answer within {seconds:.0f} seconds", "Run again later, or raise --timeout.", lasting=True)


def unfinished(reason: object) -> ModelError:
    if str(reason).lower() == "max_tokens":
        return ModelError("the reply was cut short", "Run again, or choose another model.")
    return ModelError(f"the model declined or stopped early ({brief(reason)})", "Run again, or choose another model.")


def status_error(
    status: int, message: object, *, sign_in: str, retry_after: str | None = None, retry: bool | None = None
) -> ModelError:
    """`sign_in` is the remedy for refused credentials. `retry` overrules what the status says about asking again."""
    cause = f"HTTP {status} ({said})" if (said := brief(message)) else f"HTTP {status}"
    if status in (401, 403) or (status == 400 and "API key" in said):
        return ModelError(cause, sign_in, lasting=True)
    if status == 402 or (status == 400 and _NO_CREDIT.search(said)):
        return ModelError(cause, "Check the account's billing.", lasting=True)
    if status == 404:
        return ModelError(cause, "Check the model's name.", lasting=True)
    if retry or status in (408, 409, 429) or status >= 500:
        remedy = "Wait for the rate limit, then run again." if status == 429 else "Run again later."
        return ModelError(cause, remedy, retry_after=None if retry is False else _seconds(retry_after))
    if status == 413 or _TOO_LONG.search(said):
        return ModelError(cause, "Split the charter, or choose a model with a larger context.")
    return ModelError(cause, "Check the model's name, or choose another model.")


def _seconds(retry_after: str | None) -> float:
    from email.utils import parsedate_to_datetime  # slow, and an offline run loads this module too

    if not retry_after:
        return 0.0
    try:
        if retry_after[0].isdigit():
            return float(retry_after)
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0)
    except ValueError:
        return 0.0
