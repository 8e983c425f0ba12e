"""The seam between the planner and a model: messages and a schema in, text out."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    text: str
    picture: bytes | None = field(default=None, repr=False)  # a PNG

    @property
    def picture_base64(self) -> str:
        return base64.b64encode(self.picture or b"").decode()


class Provider(Protocol):
    @property
    def label(self) -> str:
        """What progress messages call it."""

    def complete(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        """The model's next message. Raises only LLMError."""
