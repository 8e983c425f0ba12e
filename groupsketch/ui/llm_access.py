"""Whose key pays for a visitor's plan."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import gradio as gr

from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.ui.deployment import Deployment
from groupsketch.workflow.planning import ProviderSettings, default_provider

_HOUR = 3600
# No visitor gets more than this part of what the owner lends.
_VISITOR_SHARE = 1 / 5


class Allowance:
    """So many uses in any hour. An address can be faked, so the total is what bounds the bill."""

    def __init__(self, per_hour: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_hour = per_hour
        self._clock = clock
        self._uses: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def spend(self, visitor: str) -> None:
        with self._lock:
            now = self._clock()
            while self._uses and now - self._uses[0][0] >= _HOUR:
                self._uses.popleft()
            own = sum(user == visitor for _, user in self._uses)
            share = math.ceil(self._per_hour * _VISITOR_SHARE)
            if len(self._uses) >= self._per_hour or own >= share:
                raise UnavailableError(
                    "The free suggestions are used up for this hour. Use your own key, or copy "
                    "the request into any chat assistant."
                )
            self._uses.append((now, visitor))


class LlmAccess:
    def __init__(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._allowance = Allowance(deployment.lent_plans_per_hour)

    @property
    def ready_provider(self) -> str:
        """The provider that works with no key from the visitor."""
        withheld = self._deployment.public and not self._deployment.lent_plans_per_hour
        return "builtin" if withheld else default_provider()

    def settings(
        self, asked: ProviderSettings, request: gr.Request, token: gr.OAuthToken | None
    ) -> ProviderSettings:
        """What the visitor asked for, with the key that they may use."""
        self._deployment.refuse_if_public(server=asked.base_url or asked.name == "compatible")
        if asked.name in ("builtin", "none") or asked.api_key.strip():
            return asked
        if asked.name == "huggingface" and token is not None:
            return replace(asked, api_key=token.token)
        if not self._deployment.public:
            return replace(asked, use_environment=True)
        if asked.name == "huggingface" and self._deployment.sign_in:
            raise InputError("Sign in with Hugging Face at the top of the page, or paste a token.")
        if asked.name != self.ready_provider:
            return asked
        if asked.model.strip():
            raise InputError("To choose the model, use your own key.")
        self._allowance.spend(self._visitor(request))
        return replace(asked, use_environment=True)

    def _visitor(self, request: gr.Request) -> str:
        forwarded = request.headers.get("x-forwarded-for", "") if self._deployment.space else ""
        return forwarded.split(",")[0].strip() or request.client.host
