"""The one server function of the editor. Anyone can call it, and it skips Gradio's queue.

`ui.gate` bounds the size and the number of these calls. Their memory is bounded here.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Annotated, Any, Literal

from pydantic import Field
from starlette.responses import JSONResponse, Response

from groupsketch.core.errors import GroupSketchError, InputError, UnavailableError
from groupsketch.core.limits import MAX_BAKED_POINTS, MAX_FILE_BYTES
from groupsketch.core.project import Project
from groupsketch.core.project_file import project_from_data
from groupsketch.core.values import Name, Value
from groupsketch.ui.editor.preview import encode_preview
from groupsketch.ui.editor.shelf import Shelf
from groupsketch.workflow.editing import REQUESTS

# Characters of JSON. As Python objects, shapes take about ten times as much.
SHELF_CAPACITY = 24_000_000
# So that a flood of tiny entries fills the shelf too.
_LEAST_SIZE = 2_000


class _Call(Value):
    name: Name
    request: dict[str, Any]


class _Bulk(Value):
    """A field of the project, as the token that an earlier reply gave for it or as its JSON."""

    token: Name = ""
    text: Annotated[str, Field(max_length=MAX_FILE_BYTES)] = ""


class _Bake(Value):
    project: dict[str, Any]
    bulk: dict[Literal["shapes", "refinement"], _Bulk]
    held: frozenset[Name] = frozenset()


class _ForgottenError(GroupSketchError):
    pass


class EditorServer:
    def __init__(self, shelf_capacity: int = SHELF_CAPACITY) -> None:
        self._shelf = Shelf(shelf_capacity)
        self._baking = 0
        self._lock = threading.Lock()

    def answer(self, data: Any) -> Response:
        try:
            call = _Call.checked(data, "Invalid call")
            if call.name == "bake":
                preview = self._bake(_Bake.checked(call.request, "Invalid bake"))
                return Response(preview, media_type="application/octet-stream")
            if call.name not in REQUESTS:
                raise InputError(f"The editor has no call {call.name!r}.")
            return JSONResponse(REQUESTS[call.name].checked(call.request, "Invalid edit").answer())
        except _ForgottenError as error:
            return JSONResponse({"detail": str(error)}, HTTPStatus.GONE)
        except UnavailableError as error:
            return JSONResponse({"detail": str(error)}, HTTPStatus.SERVICE_UNAVAILABLE)
        except GroupSketchError as error:
            return JSONResponse({"detail": str(error)}, HTTPStatus.BAD_REQUEST)

    def _bake(self, bake: _Bake) -> bytes:
        tokens: dict[str, str] = {
            field: self._shelf.token(field + bulk.text) if bulk.text else bulk.token
            for field, bulk in bake.bulk.items()
        }
        fields = {field: self._read(bulk, tokens[field]) for field, bulk in bake.bulk.items()}
        project = project_from_data(bake.project | fields)
        for field, bulk in bake.bulk.items():
            if bulk.text:
                size = max(len(bulk.text), _LEAST_SIZE)
                self._shelf.put(tokens[field], getattr(project, field), size)
        with self._room_for(project):
            return encode_preview(project, bake.held, tokens)

    def _read(self, bulk: _Bulk, token: str) -> object:
        if (known := self._shelf.get(token)) is not None:
            return known
        if not bulk.text:
            raise _ForgottenError("The server no longer has this drawing. Send it again.")
        try:
            return json.loads(bulk.text)
        except (ValueError, RecursionError):
            raise InputError("The drawing is damaged: it is not JSON.") from None

    @contextmanager
    def _room_for(self, project: Project) -> Iterator[None]:
        """All the bakes under way hold no more points than the largest project does alone."""
        points = project.frames * project.point_count
        with self._lock:
            if self._baking + points > MAX_BAKED_POINTS:
                raise UnavailableError("The server is busy with other large drawings.")
            self._baking += points
        try:
            yield
        finally:
            with self._lock:
                self._baking -= points
