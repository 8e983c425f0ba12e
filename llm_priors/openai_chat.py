"""Chat Completions: OpenAI, Hugging Face's router, Ollama, llama.cpp and vLLM."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from llm_priors.conversation import Message
from llm_priors.endpoint import Endpoint


@dataclass(frozen=True)
class OpenAIChat:
    endpoint: Endpoint
    token_limit: dict[str, int]  # servers differ in what they call it

    @property
    def label(self) -> str:
        return self.endpoint.model

    def complete(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        return self.endpoint.retrying(lambda: self._attempt(messages, schema))

    def _attempt(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        import openai

        with self.endpoint.client(openai, openai.OpenAI, "authorization", "Bearer ") as client:
            choice = client.chat.completions.create(
                model=self.endpoint.model,
                messages=[{"role": each.role, "content": _content(each)} for each in messages],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "plan", "strict": True, "schema": schema},
                },
                **self.token_limit,
            ).choices[0]
            if choice.message.refusal or choice.finish_reason == "content_filter":
                raise self.endpoint.refused(choice.message.refusal)
            if choice.finish_reason == "length":
                raise self.endpoint.truncated()
            return (choice.message.content or "").strip()


def _content(message: Message) -> str | list[dict[str, Any]]:
    if message.picture is None:
        return message.text
    url = f"data:image/png;base64,{message.picture_base64}"
    return [
        {"type": "image_url", "image_url": {"url": url, "detail": "high"}},
        {"type": "text", "text": message.text},
    ]
