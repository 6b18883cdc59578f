"""The one way to a provider. Whatever goes wrong in it, from its import on, comes out as a `ModelError` of `ask`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from charter_hook.models.failures import described
from charter_hook.models.protocol import Access, Model, ModelError, Reply, Request
from charter_hook.models.specs import PROVIDERS

_ANY_CONTEXT = 10**9  # so that a provider that could not be built fails for that, and not for the charter's size


@contextmanager
def _contained() -> Iterator[None]:
    try:
        yield
    except (ModelError, KeyboardInterrupt):
        raise
    except ImportError as error:
        remedy = "Reinstall charter-hook or unset the variable named, if any, or use --offline."
        raise ModelError(described(error), remedy, lasting=True) from error
    except BaseException as error:  # a library may even call `sys.exit`
        raise ModelError(described(error), "Run again, choose another provider, or use --offline.") from error


class Guarded:
    def __init__(self, spec: str, refusal: ModelError | None = None) -> None:
        provider, _, model = spec.partition(":")
        self._inner: Model | ModelError
        try:
            if refusal:
                raise refusal
            with _contained():
                inner: Model = import_module(f"charter_hook.models.providers.{PROVIDERS[provider]}").Provider(model)
                self.name, self.context_tokens, self.access = inner.name, inner.context_tokens, inner.access
            self._inner = inner
        except ModelError as error:
            self.name, self.context_tokens, self.access = spec, _ANY_CONTEXT, Access("nowhere", "nothing", error)
            self._inner = error

    def ask(self, request: Request, *, timeout: float) -> Reply:
        if isinstance(self._inner, ModelError):
            raise self._inner
        if self.access.problem:
            raise self.access.problem
        with _contained():
            reply = self._inner.ask(request, timeout=timeout)
            # The SDKs don't check the types of what a server sends.
            return Reply(str(reply.text), int(reply.input_tokens or 0), int(reply.output_tokens or 0))
