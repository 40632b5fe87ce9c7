"""Encryption at rest: keyed hashes to look rows up by, and sealed values to store in them."""

import hmac
import os
import re
import secrets
import tempfile
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from anagram_db.errors import StorageError, Unreadable

NONCE = 12  # bytes


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")  # JSON can deliver half of a surrogate pair


class Vault:
    def __init__(self, key: str, source: str = "ANAGRAM_KEY") -> None:
        if not re.fullmatch("[0-9a-fA-F]{64}", key := key.strip()):
            raise StorageError(
                f"The key in {source} must be 64 hexadecimal digits, as `openssl rand -hex 32` "
                "prints, saved as UTF-8."
            )
        self.source = source
        self._hashing = hmac.digest(bytes.fromhex(key), b"hashing", "sha256")
        self._cipher = AESGCM(hmac.digest(bytes.fromhex(key), b"sealing", "sha256"))

    @classmethod
    def from_file(cls, path: Path) -> Vault:
        return cls(path.read_text("utf-8-sig", errors="replace"), str(path))

    def digest(self, text: str) -> bytes:
        return hmac.digest(self._hashing, _bytes(text), "sha256")[:16]

    def user_digest(self, user: int) -> bytes:
        return self.digest(f"user {user}")

    def place_digest(self, place: int) -> bytes:
        """Of a server, or of a channel outside any."""
        return self.digest(f"place {place}")

    def seal(self, text: str, place: bytes) -> bytes:
        """`place` names where the value belongs: moved to another user's row, it will not open."""
        nonce = os.urandom(NONCE)
        return nonce + self._cipher.encrypt(nonce, _bytes(text), place)

    def open(self, sealed: bytes, place: bytes) -> str:
        try:
            plain = self._cipher.decrypt(sealed[:NONCE], sealed[NONCE:], place)
        except InvalidTag, ValueError, TypeError:  # damage can change its length or type too
            raise Unreadable("A stored value is damaged.") from None
        return plain.decode(errors="surrogatepass")


def make_key_file(path: Path) -> None:
    """Owner-only and whole on disk before anything is sealed with it. Never overwrites."""
    with tempfile.NamedTemporaryFile("wb", buffering=0, dir=path.parent) as draft:
        draft.write(f"{secrets.token_hex(32)}\n".encode())
        os.fsync(draft.fileno())
        path.hardlink_to(draft.name)
    if os.name == "posix":  # where the file's name is safe only once its folder is synced too
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
