"""Define what every provider offers, and the errors that any of them may raise."""

from __future__ import annotations

import json
import os
import re
import time
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Protocol

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_NO_CREDIT = re.compile("credit balance|billing|usage limit", re.IGNORECASE)
_TOO_LONG = re.compile("too long|token count|context (window|length|limit)", re.IGNORECASE)
_ECHO = 120  # characters from the end of our prompt that show it was repeated, as llama.cpp does
_MOST_OPENINGS = 2000  # this only bounds the time
Json = dict[str, Any]
BYTES_PER_TOKEN = 2.5  # the mean for current Claude models, which split text more finely than most


class Request(NamedTuple):
    prefix: str  # the same for every step on one charter, and so worth caching
    task: str
    schema: Json

    @property
    def text(self) -> str:
        return f"{self.prefix}\n{self.task}"


class Reply(NamedTuple):
    text: str
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class ModelError(Exception):
    """A model gave no usable answer. `retry_after` is set, in seconds, where asking again may help."""

    def __init__(self, cause: str, remedy: str, *, retry_after: float | None = None, lasting: bool = False) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.retry_after = cause, remedy, retry_after
        self.lasting = lasting  # other charters in this run would fail in the same way


class Access(NamedTuple):
    """Where a prompt would go, and with what kind of credential, in words for the user. It holds no secret."""

    route: str
    credential: str
    problem: ModelError | None = None  # why every call would fail
    announced: bool = False  # the provider's name would not make the user expect it

    def __str__(self) -> str:
        return f"through {self.route}, with {self.credential}"


class Model(Protocol):
    name: str  # PROVIDER[:MODEL]
    context_tokens: int
    access: Access

    def ask(self, request: Request, *, timeout: float) -> Reply:
        """Call the model once. Raise `ModelError` if that fails, or takes more than `timeout` seconds."""
        ...


def introduced(model: Model) -> str:
    return f"{model.name} ({model.access})" if model.access.announced else model.name


def object_schema(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def answer_in(reply: str, request: Request) -> Json:
    """Return the model's own, complete answer. Raise if the reply only repeats our prompt, or ends in a cut answer."""
    remedy = "Run again, or choose a more capable model."
    text = reply.rpartition(request.task.strip()[-_ECHO:])[2] if len(request.task) > _ECHO else reply
    if not text.strip():
        raise ModelError("the reply only repeated the prompt" if reply.strip() else "the reply was empty", remedy)
    found, is_last = _last_object(text)
    if found is None or not is_last or text.rfind("<think>") > text.rfind("</think>"):
        raise ModelError("the reply was not JSON, or was cut short", remedy)
    return found


def last_json_object(text: str) -> Json | None:
    """Find the last JSON object in a text. Some programs wrap it in prose or a fence, or think aloud first."""
    return _last_object(text)[0]


def _last_object(text: str) -> tuple[Json | None, bool]:
    """Return the last whole object, and whether it is final: no broken object follows it or holds it."""
    decoder, found, end, broken_until = json.JSONDecoder(strict=False), None, 0, 0
    for opening in islice(re.finditer(r'\{\s*(?:"|\Z)', text), _MOST_OPENINGS):
        if opening.start() >= end:
            try:
                found, end = decoder.raw_decode(text, opening.start())
            except (ValueError, RecursionError) as error:
                broken_until = max(broken_until, getattr(error, "pos", len(text)))
    return found, broken_until < end


def token_count(usage: object, *keys: str) -> int:
    return sum(count for key in keys if isinstance(usage, dict) and isinstance(count := usage.get(key), int))


def estimate_tokens(text: str) -> int:
    return int(len(text.encode("utf-8", "replace")) / BYTES_PER_TOKEN)


def brief(message: object) -> str:
    """Shorten a provider's error message to one line, and hide any API key that it repeats."""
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
    """Turn an HTTP status into an error.

    `sign_in` is the remedy for refused credentials, and `retry` overrules the status.
    """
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
