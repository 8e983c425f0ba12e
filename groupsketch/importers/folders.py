"""A scene's files, on disk or in a zip. Names match whatever their case and form of accents."""

import io
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Self

from groupsketch.core.errors import InputError
from groupsketch.core.files import read_bytes
from groupsketch.core.limits import MAX_FILE_BYTES, check_limit

MAX_FILES = 5_000
MAX_TEXT_BYTES = 1_000_000
CAPTIONS = "caption.txt"
_NO_FOLDER = PurePosixPath()


@dataclass(frozen=True)
class Folder:
    name: str
    files: dict[str, tuple[PurePosixPath, Callable[[], bytes]]]  # by the key of each path
    place: PurePosixPath = _NO_FOLDER

    def paths(self) -> list[PurePosixPath]:
        return sorted(path for path, _ in self.files.values())

    def at(self, place: PurePosixPath) -> Self:
        return replace(self, place=place)

    def has(self, name: str) -> bool:
        return match_key(str(self.place / name)) in self.files

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise InputError(f"{self.name} has no {name}.")
        return self.files[match_key(str(self.place / name))][1]()

    def text(self, name: str) -> str:
        content = self.read(name)
        check_limit(len(content), MAX_TEXT_BYTES, f"bytes in {name}")
        if b"\0" in content:
            raise InputError(f"{name} is not UTF-8 text. Please save it as UTF-8.")
        return content.decode("utf-8-sig", "replace")

    def lines(self, name: str) -> list[str]:
        """Those that are not blank."""
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]


def match_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def folder_on_disk(path: Path) -> Folder:
    """Its files, those one level down, and the captions beside it."""
    path = path.resolve()
    try:
        found = [*islice(path.glob("*"), MAX_FILES + 1), *islice(path.glob("*/*"), MAX_FILES + 1)]
        check_limit(len(found), MAX_FILES, f"files in {path.name}")
        beside = path.parent.glob("".join(f"[{letter}{letter.upper()}]" for letter in CAPTIONS))
        found = [file for file in (*found, *beside) if file.is_file()]
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None
    return _folder(
        path.name,
        {file.relative_to(path.parent).as_posix(): partial(_read_file, file) for file in found},
    )


def _read_file(path: Path) -> bytes:
    return read_bytes(path) if path.stat().st_size > 4 else b""  # a list may well be empty


def folder_in_zip(content: bytes, name: str) -> Folder:
    """Nothing is written to disk, and only the files that a reader asks for are unpacked."""
    check_limit(content.count(b"PK\1\2"), MAX_FILES, f"files in {name}")
    damaged = InputError(f"{name} is damaged, cut short or locked: it cannot be unzipped.")
    unpacked = 0

    def read(member: zipfile.ZipInfo) -> bytes:
        nonlocal unpacked
        unpacked += member.file_size
        check_limit(unpacked, MAX_FILE_BYTES, f"unpacked bytes in {name}")
        # zipfile bounds what it unpacks for these two methods only.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{name} uses an unusual compression. Please make a plain zip.")
        try:
            with archive.open(member) as file:
                return file.read(member.file_size)
        except Exception:  # zipfile passes on zlib's, struct's and its own errors
            raise damaged from None

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except Exception:
        raise damaged from None
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    return _folder(name, {_member_name(member): partial(read, member) for member in members})


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and Windows may write backslashes."""
    name = member.filename.replace("\\", "/")
    return (
        name
        if member.flag_bits & 0x800
        else name.encode("cp437", "replace").decode(errors="replace")
    )


def _folder(name: str, readers: dict[str, Callable[[], bytes]]) -> Folder:
    paths = {PurePosixPath(path): read for path, read in readers.items()}
    return Folder(
        name,
        {
            match_key(str(path)): (path, read)
            for path, read in paths.items()
            if not path.name.startswith(".") and "__MACOSX" not in path.parts
        },
    )
