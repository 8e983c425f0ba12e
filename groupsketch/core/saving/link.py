"""A project inside something else: the fragment of a share link, or an exported web page.

A fragment is "gs", a version and ".", then in URL-safe base64 the length and CRC-32 of the rest and
the packed project as raw LZMA2. A last letter keeps chat apps from trimming a final "-" or "_".
"""

import base64
import lzma
import re
import struct
import zlib
from urllib.parse import unquote

from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.saving.link_packing import DAMAGED, MAX_PACKED_BYTES, TOO_LARGE, pack, unpack
from groupsketch.core.saving.project_file import project_from_json, project_to_json

VERSION = 1
MAX_FRAGMENT_LENGTH = 64_000

_START = re.compile(r"(?:^|#)\s*gs([0-9]{1,3})\.")
_HEADER = struct.Struct("<HI")  # six bytes, so exactly eight characters
_HEADER_LENGTH = 8
_FILTERS = [{"id": lzma.FILTER_LZMA2, "dict_size": 1 << 20, "lc": 1, "lp": 0, "pb": 0}]
_MOST_BYTES = (MAX_FRAGMENT_LENGTH - len(f"gs{VERSION}.z") - _HEADER_LENGTH) * 3 // 4
_FEED_BYTES = 1 << 16
_CUT_SHORT = (
    "This link is cut short: its end was lost on the way. Copy all of it, or ask for the "
    "project as a file."
)
_PROJECT_TAG = '<script type="application/json" id="groupsketch-project">'


def project_to_fragment(project: Project) -> str:
    """What follows the "#". Raises LimitError if the project is too large for a link."""
    return packed_to_fragment(pack(project))


def packed_to_fragment(packed: bytes) -> str:
    compressor, body = lzma.LZMACompressor(lzma.FORMAT_RAW, filters=_FILTERS), b""
    for start in range(0, len(packed), _FEED_BYTES):
        body += compressor.compress(packed[start : start + _FEED_BYTES])
        if len(body) > _MOST_BYTES:
            break
    body += compressor.flush()
    if len(body) > _MOST_BYTES:
        raise LimitError(TOO_LARGE)
    encoded = base64.urlsafe_b64encode(_HEADER.pack(len(body), zlib.crc32(body)) + body)
    return f"gs{VERSION}.{encoded.decode().rstrip('=')}z"


def is_fragment(text: str) -> bool:
    """Whether a fragment or a whole URL claims to hold a project."""
    return _START.search(text) is not None


def project_from_fragment(text: str) -> Project:
    """From a fragment or a whole URL, even if mail has wrapped it or a full stop follows it."""
    if len(text) > 2 * MAX_FRAGMENT_LENGTH:
        raise LimitError(
            f"This link is longer than the limit of {MAX_FRAGMENT_LENGTH:,} characters."
        )
    start = _START.search(text)
    if start is None:
        raise InputError("This link holds no GroupSketch project.")
    if int(start[1]) > VERSION:
        raise InputError("This link was made by a newer GroupSketch. Please upgrade.")
    body = _checked_body("".join(unquote(text[start.end() :]).split()))
    decompressor = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=_FILTERS)
    try:
        packed = decompressor.decompress(body, MAX_PACKED_BYTES + 1)
    except lzma.LZMAError:
        raise InputError(DAMAGED) from None
    if len(packed) > MAX_PACKED_BYTES:
        raise LimitError(f"This link unpacks to more than the limit of {MAX_PACKED_BYTES:,} bytes.")
    return unpack(packed)


def _checked_body(characters: str) -> bytes:
    length, checksum = _HEADER.unpack(_decoded(characters, _HEADER.size))
    body = _decoded(characters[_HEADER_LENGTH:], length)
    if zlib.crc32(body) != checksum:
        raise InputError(DAMAGED)
    return body


def _decoded(characters: str, byte_count: int) -> bytes:
    needed = -(-4 * byte_count // 3)
    if len(characters) < needed:
        raise InputError(_CUT_SHORT)
    if not re.fullmatch(r"[\w-]*", characters[:needed], re.ASCII):
        raise InputError(DAMAGED)
    return base64.urlsafe_b64decode(characters[:needed] + "==")


def inert_json(text: str) -> str:
    """The same JSON with no character that could open or close markup around it."""
    return text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")


def project_to_html(project: Project) -> str:
    """The element in which a web page carries its project."""
    return f"{_PROJECT_TAG}{inert_json(project_to_json(project))}</script>"


def project_from_html(content: bytes, name: str = "The page") -> Project:
    _, found, rest = content.partition(_PROJECT_TAG.encode())
    if not found:
        raise InputError(f"{name} is not a web page exported by GroupSketch, or it is cut short.")
    return project_from_json(rest.partition(b"<")[0], name)
