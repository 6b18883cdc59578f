"""Ask Claude through Anthropic's SDK."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from charter_hook.models.http import Manner, Service
from charter_hook.models.protocol import ModelError, Reply, Request, lost, status_error, unfinished

if TYPE_CHECKING:
    import httpx2
    from anthropic import APIStatusError

DEFAULT_MODEL = "claude-sonnet-5-6"
_MAX_TOKENS = 32_000  # thinking is always on, and counts against this
_SMALL_CONTEXT = re.compile(r"haiku-4|claude-3|(sonnet|opus)-4(?![-.][6-9])")  # all before 4.6


class Provider(Service):
    def __init__(self, model: str) -> None:
        super().__init__("anthropic", "ANTHROPIC_BASE_URL", "https://api.anthropic.com")
        self._model = model or DEFAULT_MODEL
        self.name = f"anthropic:{self._model}"
        self.context_tokens = (200_000 if _SMALL_CONTEXT.search(self._model) else 1_000_000) - _MAX_TOKENS

    def _call(self, client: httpx2.Client, request: Request, manner: Manner) -> Reply:
        import anthropic

        sdk = anthropic.Anthropic(
            api_key=self._key, base_url=self._url, max_retries=0, timeout=client.timeout, http_client=client
        )
        content = [
            {"type": "text", "text": request.prefix, "cache_control": {"type": "ephemeral"}},
            {"type": "text", "text": request.task},
        ]
        effort = {"effort": "high"} if manner.high_effort else {}
        question: dict[str, Any] = {
            "model": self._model,
            "max_tokens": _MAX_TOKENS,
            "messages": [{"role": "user", "content": content}],
            "output_config": {**effort, "format": {"type": "json_schema", "schema": request.schema}},
        }
        try:
            if manner.streamed:
                with sdk.messages.stream(**question) as stream:
                    message: anthropic.types.Message = stream.get_final_message()
            else:
                message = sdk.messages.create(**question)
        except anthropic.APIStatusError as error:
            raise self._refusal(error) from None
        except anthropic.APIConnectionError as error:  # its wrapper for anything that the client raised
            raise error.__cause__ or error from None
        if message.stop_reason != "end_turn":
            raise unfinished(message.stop_reason) if message.stop_reason else lost("the reply has no end")
        text = "".join(block.text for block in message.content if block.type == "text")
        usage = message.usage
        cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
        return Reply(text, usage.input_tokens + cached, usage.output_tokens)

    def _refusal(self, error: APIStatusError) -> ModelError:
        detail = error.body.get("error") if isinstance(error.body, dict) else None
        said = str(detail.get("message", "")) if isinstance(detail, dict) else ""
        if error.response.is_success:  # an error event in a stream
            return lost(said)
        headers = error.response.headers
        retry = {"true": True, "false": False}.get(headers.get("x-should-retry", ""))
        return status_error(
            error.status_code, said, sign_in=self._sign_in, retry_after=headers.get("retry-after"), retry=retry
        )
