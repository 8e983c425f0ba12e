"""The editor's own route, POST /editor/NAME. Anyone can call it, and it skips Gradio's queue.

Every call runs in a worker, within limits, and is stopped when its browser leaves.
"""

import asyncio
import secrets
from collections.abc import Generator
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from groupsketch.core.errors import GroupSketchError, UnavailableError
from groupsketch.ui.editor.calls import CALLS, ForgottenError, answer
from groupsketch.ui.streaming import latest_of
from groupsketch.workflow.running.pools import EDITS, MODELS
from groupsketch.workflow.running.worker import Limits

MAX_CALLS = 200  # running or waiting
_LIMITS = Limits(seconds=60, memory_bytes=1.5e9)
_SALT = secrets.token_bytes(32)


def editor_route() -> Route:
    calls: set[asyncio.Task[Response]] = set()

    async def call(request: Request) -> Response:
        if len(calls) >= MAX_CALLS:
            return _refusal("The server is busy.", HTTPStatus.TOO_MANY_REQUESTS)
        body = await request.body()
        calls.add(reply := asyncio.create_task(_reply(request.path_params["name"], body)))
        # After the body, the only message left is that the browser has gone.
        leaving = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([reply, leaving], return_when=asyncio.FIRST_COMPLETED)
            return reply.result() if reply.done() else Response(status_code=HTTPStatus.NO_CONTENT)
        finally:
            calls.remove(reply)
            reply.cancel()
            leaving.cancel()

    return Route("/editor/{name}", call, methods=["POST"])


def answering(name: str, body: bytes) -> Generator[bytes | None, None, None]:
    if getattr(CALLS.get(name), "uses_models", False):
        return MODELS.stream(answer, False, name, body, _SALT)
    return EDITS.stream(answer, name, body, _SALT, limits=_LIMITS)


async def _reply(name: str, body: bytes) -> Response:
    try:
        [content] = [item async for item in latest_of(answering(name, body)) if item is not None]
    except ForgottenError as error:
        return _refusal(str(error), HTTPStatus.GONE)
    except UnavailableError as error:
        # Not 503, which the browser takes for a restart and tries again.
        return _refusal(str(error), HTTPStatus.INTERNAL_SERVER_ERROR)
    except GroupSketchError as error:
        return _refusal(str(error), HTTPStatus.BAD_REQUEST)
    return Response(content, media_type="application/octet-stream")


def _refusal(message: str, status: HTTPStatus) -> Response:
    return JSONResponse({"detail": message}, status)
