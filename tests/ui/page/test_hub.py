"""The app as the Hub hosts it: in a frame of another origin, with sign-in.

Gradio's real OAuth client talks to a stand-in for the Hub on loopback.
"""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from gradio import oauth
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey
from playwright.sync_api import expect

from groupsketch.core.saving.link import project_to_fragment
from tests.builders import ball_and_box
from tests.ui.conftest import PATIENCE_MS

# The Hub hands its fragment to the frame on load, and never takes one back.
SPACE_PAGE = """<iframe width="1300" height="720"
  sandbox="allow-scripts allow-same-origin allow-forms allow-downloads"></iframe>
<script>document.querySelector("iframe").src = %r + location.hash</script>"""


class Hub(BaseHTTPRequestHandler):
    """An OpenID provider that agrees at once, and a Space's page."""

    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        query = dict(parse_qsl(address.query))
        if address.path == "/authorize":
            server.nonce = query["nonce"]
            back = f"{query['redirect_uri']}&{urlencode({'code': 'c', 'state': query['state']})}"
            self.reply(302, "", Location=back)
        elif address.path == "/.well-known/openid-configuration":
            paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token"}
            paths |= {"jwks_uri": "/keys", "issuer": ""}
            self.reply(200, json.dumps({name: server.url + path for name, path in paths.items()}))
        elif address.path == "/keys":
            self.reply(200, json.dumps(KeySet([server.key]).as_dict(private=False)))
        else:
            self.reply(200, SPACE_PAGE % server.app_url, **{"Content-Type": "text/html"})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        server, now = self.server, int(time.time())
        claims = {"iss": server.url, "aud": "client", "iat": now, "exp": now + 600}
        claims |= {
            "nonce": server.nonce,
            "sub": "1",
            "name": "visitor",
            "profile": "",
            "picture": "",
        }
        header = {"alg": "RS256", "kid": server.key.kid}
        identity = jwt.encode(header, claims | {"preferred_username": "visitor"}, server.key)
        token = {"access_token": "token", "token_type": "Bearer", "expires_in": 600}
        self.reply(200, json.dumps(token | {"scope": "inference-api", "id_token": identity}))

    def reply(self, status, text, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(copies, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        # Another origin, but the same site: this Chromium refuses a foreign frame its cookies.
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.key = RSAKey.generate_key(2048, auto_kid=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for name, value in {
            "get_space": lambda: "someone/groupsketch",
            "OAUTH_CLIENT_ID": "client",
            "OAUTH_CLIENT_SECRET": "secret",
            "OAUTH_SCOPES": "openid profile inference-api",
            "OPENID_PROVIDER_URL": server.url,
        }.items():
            monkeypatch.setattr(oauth, name, value)
        server.app_url = copies(public=True, sign_in=True, link_base=f"{server.url}/").local_url
        yield server.url
        server.shutdown()


def test_a_links_drawing_outlasts_signing_in_and_a_remix_outlasts_a_reload(visit, hub):
    link = f"{hub}/#{project_to_fragment(ball_and_box(title='Shared'))}"
    page = visit(link, reduced_motion="reduce")
    app = page.frame_locator("iframe")
    title = app.get_by_label("Title", exact=True)
    expect(title).to_have_value("Shared", timeout=PATIENCE_MS)

    app.get_by_role("button", name="Sign in").click()
    app.get_by_role("button", name="Sign out visitor").wait_for()
    expect(title).to_have_value("Shared", timeout=PATIENCE_MS)

    title.fill("Remix")
    page.frames[1].wait_for_function("!groupsketchEditor.internals.autosave.writing")
    page.reload()
    expect(title).to_have_value("Remix", timeout=PATIENCE_MS)
    app.get_by_role("tab", name="Share").click()
    app.get_by_role("button", name="Get a link").click()
    remix = f"{hub}/#{project_to_fragment(ball_and_box(title='Remix'))}"
    expect(app.get_by_label("Copy the link")).to_have_value(remix, timeout=PATIENCE_MS)
