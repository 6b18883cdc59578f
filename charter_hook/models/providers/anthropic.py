"""Claude, through Anthropic's SDK."""

from __future__ import annotations

from charter_hook.models.failures import status_error, timed_out, unfinished, unreachable
from charter_hook.models.http import Exchange, required_key
from charter_hook.models.protocol import ModelError, Reply, Request

DEFAULT_MODEL = "claude-sonnet-5-6"
_MAX_TOKENS = 32_000  # thinking is always on, and counts against this


class Provider:
    def __init__(self, model: str) -> None:
        self._model = model or DEFAULT_MODEL
        self.name = f"anthropic:{self._model}"
        self.context_tokens = (1_000_000 if "sonnet-5" in self._model else 200_000) - _MAX_TOKENS

    def ask(self, request: Request, *, timeout: float) -> Reply:
        variable, key = required_key("anthropic")
        import anthropic

        exchange = Exchange()
        http_client = anthropic.DefaultHttpxClient(event_hooks=exchange.event_hooks, follow_redirects=False)
        client = anthropic.Anthropic(api_key=key, max_retries=0, timeout=timeout, http_client=http_client)

        def call() -> anthropic.types.Message:
            with client:
                return client.messages.create(
                    model=self._model,
                    max_tokens=_MAX_TOKENS,
                    messages=[
                        {
                            "role": "user",
                            "content": [
                                {
                                    "type": "text",
                                    "text": request.prefix,
                                    "cache_control": {"type": "ephemeral"},
                                },
                                {"type": "text", "text": request.task},
                            ],
                        }
                    ],
                    output_config={
                        "effort": "high",
                        "format": {"type": "json_schema", "schema": request.schema},
                    },
                )

        try:
            message = exchange.run(call, timeout)
            if message.stop_reason != "end_turn":
                raise unfinished(message.stop_reason)
            text = "".join(block.text for block in message.content if block.type == "text")
            usage = message.usage
            cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
            return Reply(text, usage.input_tokens + cached, usage.output_tokens)
        except anthropic.APIStatusError as error:
            detail = error.body.get("error") if isinstance(error.body, dict) else None
            said = str(detail.get("message", "")) if isinstance(detail, dict) else ""
            retry_after = error.response.headers.get("retry-after")
            raise status_error(error.status_code, said, sign_in=f"Check {variable}.", retry_after=retry_after) from None
        except anthropic.APITimeoutError:
            raise timed_out(timeout) from None
        except anthropic.APIConnectionError as error:
            raise unreachable(type(error.__cause__ or error).__name__) from None
        except (anthropic.AnthropicError, AttributeError, TypeError, ValueError):
            # A captive portal's HTML page comes back as a plain string.
            raise ModelError("the answer was not a message", "Check the network and ANTHROPIC_BASE_URL.") from None
