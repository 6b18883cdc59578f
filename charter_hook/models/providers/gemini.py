"""Gemini, through Google's SDK."""

from __future__ import annotations

import logging

from charter_hook.models.failures import status_error, timed_out, unfinished, unreachable
from charter_hook.models.http import Exchange, required_key
from charter_hook.models.protocol import ModelError, Reply, Request

DEFAULT_MODEL = "gemini-3.8-flash"


class Provider:
    context_tokens = 1_000_000

    def __init__(self, model: str) -> None:
        self._model = model or DEFAULT_MODEL
        self.name = f"gemini:{self._model}"

    def ask(self, request: Request, *, timeout: float) -> Reply:
        variable, key = required_key("gemini")
        import httpx2
        from google import genai
        from google.genai import errors, types

        logging.getLogger("google_genai").setLevel(logging.ERROR)
        exchange = Exchange()
        options = types.HttpOptions(
            timeout=int(timeout * 1000) + 1000,  # in milliseconds; our own deadline comes first
            client_args={"event_hooks": exchange.event_hooks, "follow_redirects": False},
        )
        config = types.GenerateContentConfig(
            response_mime_type="application/json",
            response_json_schema=request.schema,
            thinking_config=types.ThinkingConfig(thinking_level=types.ThinkingLevel.HIGH),
            automatic_continuation=False,  # each continuation would be billed
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )

        def call() -> types.GenerateContentResponse:
            with genai.Client(api_key=key, vertexai=False, http_options=options) as client:
                return client.models.generate_content(model=self._model, contents=request.text, config=config)

        try:
            response = exchange.run(call, timeout)
        except errors.APIError as error:
            retry_after = getattr(error.response, "headers", {}).get("retry-after")
            raise status_error(
                error.code, str(error.message or ""), sign_in=f"Check {variable}.", retry_after=retry_after
            ) from None
        except httpx2.TimeoutException:
            raise timed_out(timeout) from None
        except httpx2.HTTPError as error:
            raise unreachable(type(error).__name__) from None
        except (AttributeError, TypeError, ValueError):
            raise ModelError("the answer was not a message", "Check the network and GOOGLE_GEMINI_BASE_URL.") from None
        if not response.candidates:
            blocked = response.prompt_feedback and response.prompt_feedback.block_reason
            raise unfinished(blocked.name if blocked else "no answer")
        if (reason := response.candidates[0].finish_reason) != types.FinishReason.STOP:
            raise unfinished(reason.name if reason else "no reason given")
        usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
        produced = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
        return Reply(response.text or "", usage.prompt_token_count or 0, produced)
