"""What both SDKs share: an HTTP client that leaks nothing, and their errors turned into ours."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from llm_priors.errors import (
    KeyRejectedError,
    LLMError,
    RateLimitedError,
    RefusedError,
    TimedOutError,
    TransientError,
    TruncatedError,
    UnreachableError,
)

# Reasoning counts toward this. Anthropic refuses much more without streaming.
MAX_OUTPUT_TOKENS = 16_000
RETRY_SECONDS = (1.0, 4.0)  # the pause before each further attempt
_PLAIN_HEADERS = {
    "accept",
    "accept-encoding",
    "anthropic-version",
    "connection",
    "content-length",
    "content-type",
    "host",
    "user-agent",
}


@dataclass(frozen=True)
class Endpoint:
    title: str
    url: str
    model: str
    key: str = field(repr=False)
    from_environment: bool  # the key is this machine's, so its other settings belong with it
    timeout: float

    @contextmanager
    def client(
        self, sdk: ModuleType, factory: Any, key_header: str, scheme: str = ""
    ) -> Iterator[Any]:
        """The SDK's client, for a block that makes one call and reads its answer."""
        import httpx2

        def keep_only_ours(request: httpx2.Request) -> None:
            # The SDKs add the environment's organisation and custom headers beside any key.
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            if self.key:
                request.headers[key_header] = scheme + self.key

        hooks = [] if self.from_environment else [keep_only_ours]
        try:
            # A redirect would carry the key to another host.
            with httpx2.Client(event_hooks={"request": hooks}, follow_redirects=False) as http:
                # Given no key, an SDK takes the environment's.
                key = self.key or "none"
                yield factory(
                    api_key=key,
                    base_url=self.url,
                    timeout=self.timeout,
                    max_retries=0,
                    http_client=http,
                )
        except sdk.APITimeoutError:
            raise TimedOutError(
                f"{self.title} did not answer within {self.timeout:g} seconds. Try again."
            ) from None
        except (sdk.APIConnectionError, httpx2.InvalidURL):
            raise UnreachableError(
                f"{self.title} cannot be reached. Check the address and the network."
            ) from None
        except sdk.APIStatusError as error:
            raise self._status_error(error.status_code, error.body) from None
        except (sdk.APIError, AttributeError, LookupError, TypeError, ValueError):
            # The SDKs do not validate what comes back: a web page arrives as a string.
            raise LLMError(
                f"{self.title} did not answer as a chat API does. Check the base URL."
            ) from None

    def retrying(self, call: Callable[[], str]) -> str:
        """The SDKs' own retries would also repeat a call that has timed out, or hit a quota."""
        for pause in RETRY_SECONDS:
            try:
                return call()
            except TransientError:
                time.sleep(pause)
        return call()

    def refused(self, reason: str | None = None) -> RefusedError:
        return RefusedError(f"{self.model} declined this request. {self._quoted(reason)}".strip())

    def truncated(self) -> TruncatedError:
        return TruncatedError(
            f"The reply of {self.model} was cut off at its length limit. "
            "Try a simpler request or another model."
        )

    def _status_error(self, status: int, body: object) -> LLMError:
        if status == 401:
            # Their own message quotes part of the key.
            return KeyRejectedError(f"{self.title} rejected the API key. Check it and try again.")
        while isinstance(body, dict):
            body = body.get("error") or body.get("message") or body.get("detail")
        is_web_page = isinstance(body, str) and body.lstrip().startswith("<")
        said = "" if is_web_page else self._quoted(body)
        if status == 403:
            return KeyRejectedError(f"{self.title} does not let this key use {self.model}. {said}")
        if status == 402:
            return RateLimitedError(f"{self.title} says that the account is out of credit. {said}")
        if status == 429:
            return RateLimitedError(
                f"{self.title} says that a rate limit or quota is reached. Wait and retry. {said}"
            )
        if status == 404:
            return LLMError(f"{self.title} has no model {self.model!r} at this address. {said}")
        if status >= 500:
            # A server of one's own says here why it cannot run the model.
            advice = said or "It may be busy or down. Try again."
            return TransientError(f"{self.title} could not answer (HTTP {status}). {advice}")
        return LLMError(f"{self.title} did not accept the request (HTTP {status}). {said}")

    def _quoted(self, words: object) -> str:
        if not isinstance(words, str) or not words:
            return ""
        return f'It said: "{(words.replace(self.key, "[key]") if self.key else words)[:240]}"'
