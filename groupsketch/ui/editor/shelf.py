"""The bulky parts of projects, kept so that an edit need not send and check them again."""

import hashlib
import secrets
import threading
from collections import OrderedDict


class Shelf:
    """Drops what was least recently used. The browser has it all, and sends again what is gone.

    A token is a salted digest, so a visitor can name only what they have sent themselves.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._salt = secrets.token_bytes(32)
        self._entries: OrderedDict[str, tuple[object, int]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def token(self, text: str) -> str:
        return hashlib.sha256(self._salt + text.encode(errors="surrogatepass")).hexdigest()

    def get(self, token: str) -> object | None:
        with self._lock:
            if token not in self._entries:
                return None
            self._entries.move_to_end(token)
            return self._entries[token][0]

    def put(self, token: str, value: object, size: int) -> None:
        with self._lock:
            if size > self._capacity or token in self._entries:
                return
            self._entries[token] = value, size
            self._size += size
            while self._size > self._capacity:
                self._size -= self._entries.popitem(last=False)[1][1]
