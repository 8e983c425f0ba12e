"""What a request must pass before Gradio sees it."""

import json
import re
from typing import Any

from gradio_client.utils import is_http_url_like
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from groupsketch.core.limits import MAX_FILE_BYTES
from groupsketch.ui.deployment import LOOPBACK

# Room for the largest file and its envelope.
MAX_REQUEST_BYTES = MAX_FILE_BYTES + 1_000_000
MAX_HELD_BYTES = 8 * MAX_REQUEST_BYTES

# Among the routes left out, some save a session's fields (keys too) to disk, fetch a URL, run
# ffmpeg on an upload, or call a function past the queue.
_API_ROUTE = re.compile(r".*?/gradio_api/(.*)", re.DOTALL)
_USED = re.compile(
    r"(app_id|cancel|info|openapi\.json|queue/(join|data)|reset|startup-events"
    r"|upload|upload_progress)/?|(call|heartbeat)/.+|file=(?!https?:).+",
    re.IGNORECASE,
)
_BUSY = "The server is busy. Try again in a moment."


class Gate:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp, public: bool) -> None:
        self._app = app
        self._public = public
        self._held_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        try:
            await self._admit(Request(scope, receive), send)
        except HTTPException as refusal:
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code)
            await reply(scope, receive, send)
        except ClientDisconnect:
            pass

    async def _admit(self, request: Request, send: Send) -> None:
        # A private copy spends its owner's key. Another host name means a proxy in front of it,
        # or a web page that has pointed its own name at this machine.
        if not self._public and request.url.hostname not in LOOPBACK:
            raise HTTPException(403, "This copy is private. Set GROUPSKETCH_PUBLIC=1 to share it.")
        api = _API_ROUTE.fullmatch(request.scope["path"])
        if api and not _USED.fullmatch(api[1]):
            raise HTTPException(404, "Not found.")
        if request.method != "POST":
            is_script = request.scope["path"].endswith((".js", ".css")) and api
            await self._app(request.scope, request.receive, _uncached(send) if is_script else send)
            return
        body = bytearray()
        try:
            await self._read(request, body)
            await self._post(api[1] if api else "", request, bytes(body), send)
        finally:
            self._held_bytes -= len(body)

    async def _read(self, request: Request, body: bytearray) -> None:
        async for chunk in request.stream():
            if len(body) + len(chunk) > MAX_REQUEST_BYTES:
                raise HTTPException(413, f"The limit is {MAX_FILE_BYTES:,} bytes a request.")
            if self._held_bytes + len(chunk) > MAX_HELD_BYTES:
                raise HTTPException(503, _BUSY)
            body += chunk
            self._held_bytes += len(chunk)

    async def _post(self, route: str, request: Request, body: bytes, send: Send) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await request.receive()

        if route.startswith(("queue/", "call/")):
            _refuse_linked_files(body)
        await self._app(request.scope, replay, send)


def _uncached(send: Send) -> Send:
    """Our modules keep their names, so after an upgrade a cache would mix old ones with new."""

    async def marked(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["Cache-Control"] = "no-cache"
        await send(message)

    return marked


def _refuse_linked_files(body: bytes) -> None:
    """Gradio downloads any input, of any component, that looks like a file with a URL."""

    def check(entry: dict[str, Any]) -> None:
        if is_http_url_like(entry.get("path")):
            raise HTTPException(400, "Upload the file itself: this server fetches no addresses.")

    try:
        json.loads(body, object_hook=check)
    except (ValueError, RecursionError):
        raise HTTPException(400, "The request is not JSON.") from None
