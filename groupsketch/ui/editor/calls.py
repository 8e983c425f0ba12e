"""The answers to the editor's calls. They are worked out in a worker: see `routes`."""

import hashlib
import json
from typing import Annotated, Any, Literal

from cachetools import LRUCache
from pydantic import Field

from groupsketch.core.document.project import Project
from groupsketch.core.errors import GroupSketchError, InputError
from groupsketch.core.limits import MAX_FILE_BYTES
from groupsketch.core.saving.project_file import project_from_data
from groupsketch.core.values import Name, Value
from groupsketch.motion.cost import bake_seconds
from groupsketch.ui.editor.preview import encode_preview
from groupsketch.ui.editor.starting import ReadExample, ReadLink
from groupsketch.workflow.requests.editing import REQUESTS
from groupsketch.workflow.running.pools import TooCostlyError

CALLS: dict[str, Any] = REQUESTS | {"example": ReadExample, "link": ReadLink}

# In characters of JSON. As Python objects, shapes take about ten times as much.
_CACHE_CHARACTERS = 16_000_000
# So that a flood of tiny entries fills the cache too.
_LEAST_CHARACTERS = 2_000
# About half a second's work.
_QUICK_BYTES = 4_000_000
# As estimated for cold caches, which is several times what an edit takes.
_QUICK_SECONDS = 2.5

# The bulky fields of projects, with their sizes, so that an edit need not send and check them
# again. The browser has them all, and sends again what is gone.
_bulk: LRUCache[str, tuple[object, int]] = LRUCache(_CACHE_CHARACTERS, lambda entry: entry[1])


class ForgottenError(GroupSketchError):
    """A token names a field that this worker does not hold."""


class _Bulk(Value):
    """A field of the project, as the token that an earlier reply gave for it or as its JSON."""

    token: Name = ""
    text: Annotated[str, Field(max_length=MAX_FILE_BYTES)] = ""


class _Bake(Value):
    project: dict[str, Any]
    bulk: dict[Literal["shapes", "refinement"], _Bulk]
    held: frozenset[Name] = frozenset()


def answer(quick: bool, name: str, body: bytes, salt: bytes) -> bytes:
    """A token is a digest with `salt`, so a visitor can name only what they have sent."""
    if quick and len(body) > _QUICK_BYTES:
        raise TooCostlyError
    if name == "bake":
        bake = _Bake.checked(_parsed(body), "Invalid bake")
        tokens = {field: _token(field, bulk, salt) for field, bulk in bake.bulk.items()}
        project = _whole_project(bake, tokens)
        _check_lane(quick, project)
        return encode_preview(project, bake.held, tokens)
    if name not in CALLS:
        raise InputError(f"The editor has no call {name[:40]!r}.")
    request = CALLS[name].checked(_parsed(body), "Invalid edit")
    if hasattr(request, "project"):
        _check_lane(quick, request.project)
    result = request.answer()
    return result if isinstance(result, bytes) else json.dumps(result).encode()


def _check_lane(quick: bool, project: Project) -> None:
    if quick and bake_seconds(project) > _QUICK_SECONDS:
        raise TooCostlyError


def _token(field: str, bulk: _Bulk, salt: bytes) -> str:
    if not bulk.text:
        return bulk.token
    return hashlib.sha256(salt + (field + bulk.text).encode(errors="surrogatepass")).hexdigest()


def _whole_project(bake: _Bake, tokens: dict[Any, str]) -> Project:
    fields = {field: _read(bulk, tokens[field]) for field, bulk in bake.bulk.items()}
    project = project_from_data(bake.project | fields)
    for field, bulk in bake.bulk.items():
        if 0 < len(bulk.text) <= _CACHE_CHARACTERS:
            _bulk[tokens[field]] = getattr(project, field), max(len(bulk.text), _LEAST_CHARACTERS)
    return project


def _read(bulk: _Bulk, token: str) -> object:
    if token in _bulk:
        return _bulk[token][0]
    if not bulk.text:
        raise ForgottenError("The server no longer has this drawing. Send it again.")
    return _parsed(bulk.text)


def _parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("The drawing is damaged: it is not JSON.") from None
