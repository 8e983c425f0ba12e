"""The main job in Firefox and WebKit, wherever their WebDriver servers are installed."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx2
import pytest
from PIL import Image, ImageDraw

from tests.ui.conftest import PATIENCE_MS

CAPABILITIES = {
    "geckodriver": {"moz:firefoxOptions": {"args": ["-headless"]}},
    "WebKitWebDriver": {},
}
SCOPE = """
    const { editor, autosave } = window.groupsketchEditor?.internals ?? {};
    const roots = [document, ...[...document.querySelectorAll("#editor *")].map(n => n.shadowRoot)];
    const all = (css) => roots.flatMap((root) => [...(root?.querySelectorAll(css) ?? [])]);
    const shown = (selector) => all(selector).filter((node) => node.offsetWidth > 0);
    const nameOf = (node) => (node.ariaLabel ?? node.textContent).trim();
    const named = (name) => shown("button").find((node) => nameOf(node) === name);
"""


class Browser:
    """As much of the W3C WebDriver protocol as the job needs."""

    def __init__(self, client):
        self.client = client

    def send(self, command, **body):
        reply = self.client.post(command, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def until(self, expression):
        deadline = time.monotonic() + 2 * PATIENCE_MS / 1000
        script = f"{SCOPE} return {expression}"
        while not (value := self.send("execute/sync", script=script, args=[])):
            assert time.monotonic() < deadline, expression
            time.sleep(0.5)
        return value

    def drag(self, *places):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self.send("actions", actions=[mouse])

    def place_of(self, element):
        return self.until(f"""[{element}].filter(Boolean).map((node) => {{
            node.scrollIntoView({{ block: "nearest" }});
            const box = node.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})[0]""")

    def press(self, name):
        self.drag(self.place_of(f"named({name!r})"))

    def type_into(self, selector, text):
        [element] = self.until(f"all({selector!r})[0]").values()
        self.send(f"element/{element}/value", text=text)


@contextmanager
def driven(server):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([server, f"--port={port}"]) as process:
        transport = httpx2.HTTPTransport(retries=8)
        client = httpx2.Client(
            base_url=f"http://127.0.0.1:{port}", transport=transport, timeout=180
        )
        browser = Browser(client)
        try:
            session = browser.send("session", capabilities={"alwaysMatch": CAPABILITIES[server]})
            address = client.base_url.join(f"session/{session['sessionId']}")
            client.base_url = address
            try:
                yield browser
            finally:
                client.delete(address)
        finally:
            process.terminate()


@pytest.mark.parametrize("server", CAPABILITIES)
def test_a_photo_is_traced_moved_kept_and_exported(server, laptop, tmp_path):
    if not shutil.which(server) or (server == "WebKitWebDriver" and "DISPLAY" not in os.environ):
        pytest.skip(f"It needs {server} on PATH, and for WebKit a display such as xvfb-run's.")
    photo = Image.new("RGB", (640, 480), "#f4f1ea")
    ImageDraw.Draw(photo).ellipse((240, 160, 400, 320), "#e5484d", "#222222", 8)
    photo.save(tmp_path / "photo.jpg")
    with driven(server) as browser:
        do_the_job(browser, laptop, tmp_path)


def do_the_job(browser, url, folder):
    browser.send("window/rect", width=1366, height=800)
    browser.send("url", url=url)
    browser.until("editor?.playing && editor.frame > 2")
    browser.press("Pause")
    browser.type_into("#opener input[type=file]", str(folder / "photo.jpg"))
    browser.until("shown('#photo .picture')[0]?.naturalWidth && !all('#photo[data-busy]').length")
    browser.until("all('#picture svg').length")
    browser.press("Use drawing")
    browser.until("editor.project.groups.length === 1 && !editor.isBusy && !shown('#photo').length")

    x, y = browser.place_of("shown('.stage canvas')[0]")
    browser.drag((x, y), (x + 40, y), (x + 80, y))
    browser.until("editor.project.groups[0].keys[0]?.x > 20 && editor.frame > 2")
    browser.press("Pause")
    browser.press("Text")
    browser.press("Title")
    browser.until("editor.project.groups[1] && all('textarea.words:focus').length")
    browser.type_into("textarea.words", "!")
    browser.until("editor.project.groups[1].text.words.includes('!') && !autosave.writing")

    browser.send("refresh")
    browser.until("editor?.project.groups[1]?.text && editor.playing")
    browser.press("Pause")
    browser.drag(browser.place_of("all('#share-button')[0]"))
    browser.press("Export")
    browser.until("shown('a[download$=\".mp4\"][href^=blob]').length")
