"""Where this copy runs, and so what its visitors may do."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from groupsketch.core.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]")


@dataclass(frozen=True)
class Deployment:
    """The defaults describe a laptop, where the only visitor is the owner."""

    host: str = "127.0.0.1"
    public: bool = False  # strangers can reach it
    space: str | None = None  # owner/name on Hugging Face
    zero_gpu: bool = False
    sign_in: bool = False
    lent_plans_per_hour: int = 0  # for each visitor, paid for by the owner's key
    model: str | None = None  # the video model's hub id or folder; None is the published one
    remote: str | None = None  # the copy to which refinement is sent
    link_base: str | None = None  # None: the address in the visitor's browser

    @classmethod
    def from_environment(
        cls, host: str | None = None, environment: Mapping[str, str] = os.environ
    ) -> Self:
        space = environment.get("SPACE_ID") or None
        host = host or environment.get("GRADIO_SERVER_NAME") or ("0.0.0.0" if space else cls.host)
        # The Space's own page, not its frame's address: it signs visitors in, gives them their
        # GPU quota, and hands the fragment on to the app.
        space_page = space and f"https://huggingface.co/spaces/{space}"
        return cls(
            host=host,
            public=bool(space) or host not in LOOPBACK or _is_on(environment, "GROUPSKETCH_PUBLIC"),
            space=space,
            zero_gpu=_is_on(environment, "SPACES_ZERO_GPU"),
            sign_in=bool(space and environment.get("OAUTH_CLIENT_ID")),
            lent_plans_per_hour=_count(environment, "GROUPSKETCH_LEND_KEY"),
            model=environment.get("GROUPSKETCH_VIDEO_MODEL") or None,
            remote=environment.get("GROUPSKETCH_REMOTE") or None,
            link_base=environment.get("GROUPSKETCH_LINK_BASE") or space_page,
        )

    def refuse_if_public(self, **named: object) -> None:
        """Hiding a field is not enough, since anyone can call the page's functions over HTTP."""
        for what, value in named.items():
            if self.public and value:
                raise InputError(f"On a public copy, visitors cannot name a {what}.")


def _is_on(environment: Mapping[str, str], name: str) -> bool:
    return environment.get(name, "").strip().lower() not in ("", "0", "false", "no", "off")


def _count(environment: Mapping[str, str], name: str) -> int:
    text = environment.get(name, "").strip() or "0"
    if not text.isdecimal():
        raise InputError(f"{name} must be a whole number, not {text!r}.")
    return int(text)
