"""Ask Gemini through Google's SDK."""

from __future__ import annotations

import json
import logging
import re
from typing import TYPE_CHECKING

from charter_hook.models.http import Manner, Service
from charter_hook.models.protocol import ModelError, Reply, Request, lost, status_error, unfinished

if TYPE_CHECKING:
    import httpx2
    from google.genai.errors import APIError

DEFAULT_MODEL = "gemini-3.8-flash"


class Provider(Service):
    context_tokens = 1_000_000

    def __init__(self, model: str) -> None:
        super().__init__("gemini", "GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com/")
        self._model = model or DEFAULT_MODEL
        self.name = f"gemini:{self._model}"

    def _call(self, client: httpx2.Client, request: Request, manner: Manner) -> Reply:
        from google import genai
        from google.genai import errors, types

        logging.getLogger("google_genai").setLevel(logging.ERROR)
        milliseconds = int((client.timeout.read or 0) * 1000)
        options = types.HttpOptions(base_url=self._url, timeout=milliseconds, httpx_client=client)
        # Without its thoughts, a stream is silent until the answer begins.
        thinking = types.ThinkingConfig(
            thinking_level=types.ThinkingLevel.HIGH, include_thoughts=manner.streamed or None
        )
        config = types.GenerateContentConfig(
            response_mime_type="application/json",
            response_json_schema=request.schema,
            thinking_config=thinking if manner.high_effort else None,
            automatic_continuation=False,  # each continuation would be billed
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        try:
            with genai.Client(api_key=self._key, vertexai=False, http_options=options) as sdk:
                model, text = self._model, request.text
                if manner.streamed:
                    pieces = list(sdk.models.generate_content_stream(model=model, contents=text, config=config))
                else:
                    pieces = [sdk.models.generate_content(model=model, contents=text, config=config)]
        except errors.APIError as error:
            raise self._refusal(error) from None
        if not (candidates := [piece.candidates[0] for piece in pieces if piece.candidates]):
            blocked = pieces[0].prompt_feedback and pieces[0].prompt_feedback.block_reason
            raise unfinished(blocked.name if blocked else "no answer")
        if (reason := candidates[-1].finish_reason) != types.FinishReason.STOP:
            raise unfinished(reason.name) if reason else lost("the reply has no end")
        usage = pieces[-1].usage_metadata or types.GenerateContentResponseUsageMetadata()
        produced = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
        return Reply("".join(piece.text or "" for piece in pieces), usage.prompt_token_count or 0, produced)

    def _refusal(self, error: APIError) -> ModelError:
        in_body = re.search(r'"retryDelay": "([\d.]+)s"', json.dumps(error.details))  # of a google.rpc.RetryInfo
        wait = in_body[1] if in_body else getattr(error.response, "headers", {}).get("retry-after")
        return status_error(error.code, str(error.message or ""), sign_in=self._sign_in, retry_after=wait)
