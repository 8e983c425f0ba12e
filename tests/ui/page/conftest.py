"""Running copies of the app, all on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from groupsketch.ui.deployment import Deployment
from groupsketch.ui.launch import serve
from groupsketch.workflow.exporting import ExportOptions, export
from llm_priors.providers import SERVICES
from tests.builders import ball_and_box
from tests.ui.conftest import lasting_page
from tests.ui.page.visitor import Visitor


@pytest.fixture(scope="session")
def copies():
    """Start a copy with these settings, once, and give its page."""
    running = {}

    def started(**settings):
        deployment = Deployment(**settings)
        if deployment not in running:
            with pytest.MonkeyPatch.context() as patch:
                _forget_keys(patch)
                running[deployment] = serve(deployment, block=False)
        return running[deployment]

    yield started
    for page in running.values():
        page.close(verbose=False)


@pytest.fixture(autouse=True)
def _no_real_keys(monkeypatch):
    _forget_keys(monkeypatch)
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")


def _forget_keys(patch):
    for service in SERVICES.values():
        patch.delenv(service.key_variable, raising=False)


@pytest.fixture(scope="session")
def laptop(copies):
    return copies().local_url


@pytest.fixture(scope="session")
def public(copies):
    return copies(public=True).local_url


@pytest.fixture(scope="module")
def _shared_visitor(browser, laptop):
    """Playing would take the CPU."""
    options = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}
    with lasting_page(browser, laptop, **options) as (page, errors):
        yield Visitor(page), errors


@pytest.fixture
def visitor(_shared_visitor):
    """Each test opens its own drawing."""
    person, errors = _shared_visitor
    errors.clear()
    yield person
    person.run("editor.pause(), document.getElementById('photo-cancel')?.click()")
    assert not errors


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """`ball_and_box`, with the ball going a little further."""
    project = ball_and_box(frames=12)
    ball = project.group("ball")
    further = project.with_group(ball.changed(keys=(ball.keys[0].changed(x=108),)))
    return export(further, tmp_path_factory.mktemp("clip") / "clip.gif", ExportOptions(size=128))


@pytest.fixture(scope="session")
def stand_in():
    """Start a server that replies `answer(path, headers, body) -> (status, JSON text)`."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, text = answer(self.path, self.headers, body)
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(text.encode())

            do_GET = do_POST

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
