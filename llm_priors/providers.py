"""Which model to ask, and the rule for keys: each goes to its own provider and nowhere else."""

import os
import re
from dataclasses import dataclass, field
from typing import Literal, get_args

from llm_priors.anthropic_messages import AnthropicMessages
from llm_priors.conversation import Provider
from llm_priors.endpoint import MAX_OUTPUT_TOKENS, Endpoint
from llm_priors.errors import SettingsError
from llm_priors.openai_chat import OpenAIChat

ProviderName = Literal["builtin", "none", "openai", "anthropic", "huggingface", "compatible"]
PROVIDER_NAMES: tuple[ProviderName, ...] = get_args(ProviderName)
HOSTED_SECONDS = 180
# On a laptop's CPU, a model takes minutes just to read the request.
OWN_SERVER_SECONDS = 1800


@dataclass(frozen=True)
class Service:
    title: str
    default_model: str = ""
    url: str = ""
    key_variable: str = ""
    url_variable: str = ""  # the SDK's own way to say which server the environment's key is for


SERVICES: dict[ProviderName, Service] = {
    "openai": Service(
        "OpenAI", "gpt-6.2-sol", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL"
    ),
    "anthropic": Service(
        "Anthropic",
        "claude-sonnet-5-6",
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
    ),
    "huggingface": Service(
        "Hugging Face",
        "Qwen/Qwen3-VL-235B-A22B-Instruct",
        "https://router.huggingface.co/v1",
        "HF_TOKEN",
    ),
    "compatible": Service("The model server"),
}


@dataclass(frozen=True)
class ProviderSettings:
    name: ProviderName = "none"
    model: str = ""  # empty: the provider's default
    api_key: str = field(default="", repr=False)
    base_url: str = ""  # needed for "compatible"; the environment's keys never go there
    use_environment: bool = False  # with no `api_key`, take the provider's from the environment
    timeout: float | None = None  # seconds; the default is longer with a `base_url`


def default_provider() -> ProviderName:
    """The provider whose key is in the environment. HF_TOKEN is mostly there for downloads."""
    paid: tuple[ProviderName, ...] = ("openai", "anthropic")
    return next((name for name in paid if _variable(SERVICES[name].key_variable)), "builtin")


def provider_from(settings: ProviderSettings) -> Provider | None:
    """None stands for a planner that is no language model. Nothing is sent or imported yet."""
    if settings.name in ("builtin", "none"):
        return None
    if settings.name not in SERVICES:
        raise SettingsError(
            f"Unknown provider {settings.name!r}. Choose one of: {', '.join(PROVIDER_NAMES)}."
        )
    endpoint = _endpoint(settings, SERVICES[settings.name])
    if settings.name == "anthropic":
        return AnthropicMessages(endpoint)
    if settings.base_url.strip():
        # vLLM refuses a limit beyond its context, and local servers need none.
        return OpenAIChat(endpoint, {})
    limit = "max_completion_tokens" if settings.name == "openai" else "max_tokens"
    return OpenAIChat(endpoint, {limit: MAX_OUTPUT_TOKENS})


def _endpoint(settings: ProviderSettings, service: Service) -> Endpoint:
    key, own_url = settings.api_key.strip(), settings.base_url.strip()
    url = own_url or service.url
    from_environment = settings.use_environment and not key and not own_url
    if from_environment:
        key, url = _variable(service.key_variable), _variable(service.url_variable) or url
    if not re.fullmatch(r"https?://[^\s/]\S*", url, re.IGNORECASE):
        raise SettingsError("The model server needs a base URL such as http://localhost:11434/v1.")
    if not key and not own_url:
        where = f": set {service.key_variable}" if from_environment else ""
        raise SettingsError(f"{service.title} needs an API key{where}.")
    # HTTP libraries quote a header that they refuse, and so would show the key.
    if not re.fullmatch(r"[!-~]*", key):
        raise SettingsError("The API key holds spaces or unusual characters. Copy it again.")
    if not (model := settings.model.strip() or service.default_model):
        raise SettingsError("Name the model that the server should run. It must read pictures.")
    timeout = settings.timeout or (OWN_SERVER_SECONDS if own_url else HOSTED_SECONDS)
    return Endpoint(service.title, url, model, key, from_environment, timeout)


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip() if name else ""
