"""What every provider offers."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Protocol

Json = dict[str, Any]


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
    """Where a prompt would go, and with what kind of credential. It holds no secret, and finding it sends nothing."""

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
        """One attempt, given up after `timeout` seconds. Raises `ModelError`."""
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


def last_json_object(text: str) -> Json | None:
    """Models without structured output wrap their answer in prose or a fence, or think aloud before it."""
    decoder, found, end = json.JSONDecoder(strict=False), None, 0
    for opening in islice(re.finditer(r'\{\s*"', text), 2000):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = decoder.raw_decode(text, opening.start())
    return found


def token_count(usage: object, *keys: str) -> int:
    return sum(count for key in keys if isinstance(usage, dict) and isinstance(count := usage.get(key), int))


def estimate_tokens(text: str) -> int:
    """On the high side for English, and close for other languages."""
    return len(text.encode("utf-8", "replace")) // 3
