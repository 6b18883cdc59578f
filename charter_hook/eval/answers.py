"""Keep each usable answer of a model in the git directory, so that `eval` resumes where it stopped, and pays once."""

from __future__ import annotations

import hashlib
import json
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from math import inf
from time import monotonic
from typing import TypeVar

from charter_hook.cache import Cache
from charter_hook.models.caller import Caller
from charter_hook.models.progress import step, tell
from charter_hook.models.protocol import Json, Model, ModelError, Reply, Request, Usage, last_json_object

T = TypeVar("T")


@dataclass(frozen=True)
class Answer:
    text: str
    input_tokens: int
    output_tokens: int
    seconds: float


class Answers:
    """All that one invocation asks. A question put twice to one model gets one answer, unless its `run` differs."""

    def __init__(self, cache: Cache, *, kind: str, timeout: float, fresh: bool) -> None:
        self._kind = kind  # names the files in the cache
        self._cache, self._timeout, self._fresh = cache, timeout, fresh
        self._turns: dict[str, threading.Lock] = {}
        self._settled: dict[str, Answer | ModelError] = {}
        self._down: dict[str, ModelError] = {}
        self._announced: set[str] = set()
        self.asked: list[str] = []
        self.reused: list[str] = []

    def ask(
        self, model: Model, request: Request, label: str, read: Callable[[Json], T], *, run: int = 0
    ) -> tuple[T, Answer]:
        """Get the kept answer, or else a new one. Return it as parsed by `read`, and as it came."""
        kept = Kept(model, self, run, [label], read)
        return read(patient_caller().ask(kept, request, label, Usage())), kept.given[-1]

    def get(self, asker: Kept, request: Request) -> Answer:
        key = _key(asker.model, request, asker.run)
        with self._turns.setdefault(key, threading.Lock()):
            if key not in self._settled:
                try:
                    self._settled[key] = self._stored(key, asker) or self._ask(key, asker, request)
                except ModelError as error:
                    if error.retry_after is not None:
                        raise
                    self._settled[key] = error
        if isinstance(outcome := self._settled[key], ModelError):
            raise outcome
        return outcome

    def _stored(self, key: str, asker: Kept) -> Answer | None:
        if self._fresh or not (stored := self._cache.get(self._kind, key)):
            return None
        answer = Answer(**stored)
        if not asker.can_use(answer):
            return None
        self.reused.append(key)
        return answer

    def _ask(self, key: str, asker: Kept, request: Request) -> Answer:
        if asker.name in self._down:
            raise self._down[asker.name]
        if asker.access.announced and asker.name not in self._announced:
            self._announced.add(asker.name)
            tell(f"Asking {asker.name} {asker.access}.")
        self.asked.append(key)
        start = monotonic()
        try:
            with step(f"{asker.labels[len(asker.given)]} with {asker.name}"):
                reply = asker.model.ask(request, timeout=self._timeout)
        except ModelError as error:
            if error.lasting:
                self._down[asker.name] = error
            raise
        answer = Answer(reply.text, reply.input_tokens, reply.output_tokens, round(monotonic() - start, 2))
        if asker.can_use(answer):
            self._cache.put(self._kind, key, asdict(answer))
        return answer


class Kept:
    """A model whose answers are kept. `read` raises `ModelError` for a reply that is not worth keeping."""

    def __init__(
        self, model: Model, answers: Answers, run: int, labels: Sequence[str], read: Callable[[Json], object]
    ) -> None:
        self.name, self.context_tokens, self.access = model.name, model.context_tokens, model.access
        self.model, self.run = model, run
        self.labels = labels  # of its calls in turn, for the progress
        self._answers, self._read = answers, read
        self.given: list[Answer] = []

    def ask(self, request: Request, *, timeout: float) -> Reply:
        answer = self._answers.get(self, request)
        self.given.append(answer)
        return Reply(answer.text, answer.input_tokens, answer.output_tokens)

    def can_use(self, answer: Answer) -> bool:
        if (reply := last_json_object(answer.text)) is None:
            return False
        try:
            self._read(reply)
        except ModelError:
            return False
        return True


def patient_caller() -> Caller:
    """Return a caller that only retries. `Answers` limits each call, and shows those that are really made."""
    return Caller(inf, shows_steps=False)


def _key(model: Model, request: Request, run: int) -> str:
    # Under the one name `command`, another command is another model.
    command = os.environ.get("CHARTER_HOOK_COMMAND", "") if model.name.startswith("command") else ""
    return hashlib.sha256(json.dumps([model.name, command, run, request.text, request.schema]).encode()).hexdigest()
