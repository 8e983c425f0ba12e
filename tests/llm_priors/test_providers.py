"""The real SDKs against a server on loopback."""

import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.workflow.planning import make_provider, plan
from llm_priors import endpoint, errors
from llm_priors.conversation import Message
from llm_priors.providers import SERVICES, ProviderSettings, default_provider, provider_from
from llm_priors.schema import plan_schema
from tests.builders import line, project_of

KEY = "visitor-key-0123456789"
MESSAGES = [Message("user", "Plan.", b"\x89PNG"), Message("assistant", "?"), Message("user", "No.")]
both = pytest.mark.parametrize("name", ["openai", "anthropic"])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.seen.append((self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        status, answer = self.server.first.pop() if self.server.first else self.server.answer
        if status is None:
            self.server.finished.wait()
            return
        content = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header(
            "content-type", "text/html" if isinstance(answer, str) else "application/json"
        )
        self.send_header("content-length", str(len(content)))
        self.send_header("location", "/elsewhere")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for service in SERVICES.values():
        for variable in filter(None, (service.key_variable, service.url_variable)):
            monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(endpoint, "RETRY_SECONDS", (0, 0))


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.first, server.finished = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def answer(name, ending="done"):
    if name == "anthropic":
        reason = {"done": "end_turn", "cut": "max_tokens", "refused": "refusal"}[ending]
        blocks = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "{}"}]
        return 200, {"type": "message", "content": blocks, "stop_reason": reason}
    message = {"content": None, "refusal": "No."} if ending == "refused" else {"content": "{}"}
    reason = "length" if ending == "cut" else "stop"
    return 200, {"choices": [{"message": message, "finish_reason": reason}]}


def ask(server, name, **settings):
    settings = {"api_key": KEY, "base_url": server.url} | settings
    return provider_from(ProviderSettings(name, **settings)).complete(MESSAGES, plan_schema())


def test_openai_gets_the_picture_the_schema_and_the_key(server):
    server.answer = answer("openai")
    assert ask(server, "openai") == "{}"
    [(path, headers, body)] = server.seen
    assert (path, headers["authorization"]) == ("/chat/completions", f"Bearer {KEY}")
    assert body["messages"][0]["content"][0]["image_url"]["url"] == "data:image/png;base64,iVBORw=="
    assert [message["role"] for message in body["messages"]] == ["user", "assistant", "user"]
    assert body["response_format"]["json_schema"]["strict"]
    assert body["response_format"]["json_schema"]["schema"] == plan_schema()


def test_anthropic_gets_the_picture_the_schema_and_the_key(server):
    server.answer = answer("anthropic")
    assert ask(server, "anthropic") == "{}"
    [(path, headers, body)] = server.seen
    assert (path, headers["x-api-key"]) == ("/v1/messages", KEY)
    assert "anthropic-version" in headers
    assert body["messages"][0]["content"][0]["source"]["data"] == "iVBORw=="
    assert body["output_config"]["format"] == {"type": "json_schema", "schema": plan_schema()}


@both
@pytest.mark.parametrize(
    ("status", "error", "words"),
    [
        (401, errors.KeyRejectedError, "rejected the API key"),
        (402, errors.RateLimitedError, "out of credit"),
        (403, errors.KeyRejectedError, "does not let this key"),
        (404, errors.LLMError, "has no model"),
        (429, errors.RateLimitedError, "rate limit"),
        (400, errors.LLMError, 'It said: "Bad [key]."'),
        (307, errors.LLMError, "HTTP 307"),
        (200, errors.LLMError, "did not answer as a chat API"),
    ],
)
def test_each_failure_has_its_own_message_and_shows_no_key(
    server, caplog, name, status, error, words
):
    server.answer = status, {"error": {"message": f"Bad {KEY}."}}
    with caplog.at_level(logging.INFO), pytest.raises(error) as caught:
        ask(server, name)
    assert words in str(caught.value)
    assert KEY not in str(caught.value) + caplog.text
    assert len(server.seen) == 1


@both
@pytest.mark.parametrize(
    ("ending", "error"), [("cut", errors.TruncatedError), ("refused", errors.RefusedError)]
)
def test_stop_reasons_are_read(server, name, ending, error):
    server.answer = answer(name, ending)
    with pytest.raises(error):
        ask(server, name)


@both
def test_a_passing_failure_is_tried_again_and_a_lasting_one_gives_the_servers_reason(server, name):
    server.first, server.answer = [(529, "<html>Busy</html>"), (502, {})], answer(name)
    assert ask(server, name) == "{}"
    server.answer = 500, {"error": "the model needs more memory"}
    with pytest.raises(errors.TransientError, match="needs more memory"):
        ask(server, name)
    assert len(server.seen) == 6
    server.answer = 503, "<html>Down</html>"
    with pytest.raises(errors.TransientError, match="busy or down"):
        ask(server, name)


def test_a_reply_that_failed_anthropics_schema_is_never_used(server):
    status, good = answer("anthropic")
    text = [{"type": "text", "text": "stale"}]
    failed = status, good | {"stop_reason": "schema_enforcement_failed", "content": text}
    server.first, server.answer = [failed], (status, good)
    assert ask(server, "anthropic") == "{}"
    server.answer = failed
    with pytest.raises(errors.TransientError, match="form of a plan"):
        ask(server, "anthropic")


@pytest.mark.parametrize("name", [*SERVICES])
@pytest.mark.parametrize(
    ("status", "error", "words"),
    [
        (401, InputError, "rejected the API key"),
        (402, UnavailableError, "out of credit"),
        (404, UnavailableError, "has no model"),
        (429, UnavailableError, "rate limit"),
        (500, UnavailableError, r"Bad \[key\]"),
    ],
)
def test_a_whole_plan_ends_with_each_providers_error(server, name, status, error, words):
    server.answer = status, {"error": {"message": f"Bad {KEY}."}}
    provider = make_provider(ProviderSettings(name, "some-model", KEY, server.url))
    with pytest.raises(error, match=f"{SERVICES[name].title}.*{words}"):
        list(plan(project_of(line("a", (0, 0), (9, 9))), "It spins.", provider))


@both
def test_silence_a_web_page_and_a_dropped_connection(server, name):
    server.answer = 200, "<html>Welcome</html>"
    with pytest.raises(errors.LLMError, match="base URL"):
        ask(server, name)
    server.answer = None, None
    with pytest.raises(errors.TimedOutError):
        ask(server, name, timeout=0.05)
    server.finished.set()
    with pytest.raises(errors.UnreachableError):
        ask(server, name)


def test_a_server_of_ones_own_is_waited_for_longer():
    hosted = provider_from(ProviderSettings("openai", api_key=KEY))
    own = provider_from(ProviderSettings("compatible", "a-model", base_url="http://127.0.0.1/v1"))
    assert (hosted.endpoint.timeout, own.endpoint.timeout) == (180, 1800)


@pytest.mark.parametrize("name", ["openai", "anthropic", "huggingface", "compatible"])
@pytest.mark.parametrize("key", ["", KEY])
def test_nothing_from_the_environment_goes_to_another_server(server, monkeypatch, name, key):
    for suffix in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
        for maker in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{maker}_{suffix}", "owners-secret")
            monkeypatch.setenv(
                f"{maker}_CUSTOM_HEADERS", "X-A: owners-secret\nAuthorization: owners-secret"
            )
    monkeypatch.setenv("HF_TOKEN", "owners-secret")
    server.answer = answer(name)
    ask(server, name, api_key=key, model="some-model", use_environment=True)
    assert "owners-secret" not in str(server.seen)
    assert (KEY in str(server.seen)) == bool(key)


@both
def test_the_environment_is_used_only_when_asked_for(server, monkeypatch, name):
    assert default_provider() == "builtin"
    monkeypatch.setenv(SERVICES[name].key_variable, "owners-secret")
    monkeypatch.setenv(SERVICES[name].url_variable, server.url)
    assert default_provider() == name
    with pytest.raises(errors.SettingsError, match="needs an API key"):
        provider_from(ProviderSettings(name))
    visitors = provider_from(ProviderSettings(name, api_key=KEY, use_environment=True))
    assert visitors.endpoint.url == SERVICES[name].url
    server.answer = answer(name)
    ask(server, name, api_key="", base_url="", use_environment=True)
    [(_, headers, body)] = server.seen
    assert "owners-secret" in str(headers)
    assert ("max_completion_tokens" in body) == (name == "openai")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"name": "bard"}, "Unknown provider"),
        ({"name": "compatible", "model": "m"}, "base URL"),
        ({"name": "compatible", "model": "m", "base_url": "localhost:1"}, "base URL"),
        ({"name": "compatible", "base_url": "http://127.0.0.1"}, "Name the model"),
        ({"name": "huggingface", "use_environment": True}, "set HF_TOKEN"),
        ({"name": "openai", "api_key": "two\nlines"}, "unusual characters"),
    ],
)
def test_incomplete_settings_are_refused(settings, words):
    with pytest.raises(errors.SettingsError, match=words):
        provider_from(ProviderSettings(**settings))


def test_keys_stay_out_of_reprs():
    settings = ProviderSettings("huggingface", api_key=KEY)
    assert KEY not in repr(settings) + repr(provider_from(settings))
