"""Anthropic's Messages API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from llm_priors.conversation import Message
from llm_priors.endpoint import MAX_OUTPUT_TOKENS, Endpoint
from llm_priors.errors import TransientError


@dataclass(frozen=True)
class AnthropicMessages:
    endpoint: Endpoint

    @property
    def label(self) -> str:
        return self.endpoint.model

    def complete(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        return self.endpoint.retrying(lambda: self._attempt(messages, schema))

    def _attempt(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        import anthropic

        with self.endpoint.client(anthropic, anthropic.Anthropic, "x-api-key") as client:
            reply = client.messages.create(
                model=self.endpoint.model,
                max_tokens=MAX_OUTPUT_TOKENS,
                messages=[{"role": each.role, "content": _content(each)} for each in messages],
                output_config={"format": {"type": "json_schema", "schema": schema}},
            )
            if reply.stop_reason == "refusal":
                raise self.endpoint.refused()
            if reply.stop_reason == "schema_enforcement_failed":
                # Anthropic says to discard such a reply, however good it looks.
                raise TransientError(
                    f"{self.label} did not reply in the form of a plan. Try again."
                )
            if reply.stop_reason in ("max_tokens", "model_context_window_exceeded"):
                raise self.endpoint.truncated()
            return "".join(block.text for block in reply.content if block.type == "text").strip()


def _content(message: Message) -> list[dict[str, Any]]:
    text = {"type": "text", "text": message.text}
    if message.picture is None:
        return [text]
    source = {"type": "base64", "media_type": "image/png", "data": message.picture_base64}
    return [{"type": "image", "source": source}, text]
