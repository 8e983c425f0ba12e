"""The ways in which asking a model can fail. No message holds a key."""

MAX_PROBLEMS = 16  # told to a model at once


class LLMError(Exception):
    """A model could not be asked, or its reply cannot be used."""


class SettingsError(LLMError):
    """The provider's settings are incomplete or contradict each other."""


class KeyRejectedError(LLMError):
    pass


class RateLimitedError(LLMError):
    pass


class TimedOutError(LLMError):
    pass


class UnreachableError(LLMError):
    pass


class TransientError(LLMError):
    """The same call may well work if it is made again."""


class RefusedError(LLMError):
    """The model declined to answer."""


class TruncatedError(LLMError):
    """The model ran out of output tokens."""


class InvalidReplyError(LLMError):
    """The reply holds no plan of the right form. A model can mend that when told the `problems`."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return " ".join(self.problems)
