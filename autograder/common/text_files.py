"""Reading text however it was saved, and writing it without ever leaving half a file."""

import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

# The library's whole list would take a short file for a code page that nobody uses.
_ENCODINGS = [
    "ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251",
    "mac_roman",
]  # fmt: skip


class Decoded(NamedTuple):
    text: str
    encoding: str
    has_bom: bool = False

    @property
    def guess(self) -> str:
        """The encoding's everyday name, if the bytes alone could not settle it."""
        name = self.encoding.replace("cp", "Windows-").replace("mac_roman", "Mac Roman")
        return "" if self.encoding.startswith("utf") else name

    def encode(self, text: str) -> bytes:
        """Other text, saved the way that this was."""
        return text.encode("utf_8_sig" if self[1:] == ("utf_8", True) else self.encoding, "replace")


def decode(data: bytes) -> Decoded:
    readings = from_bytes(data, threshold=1e9, cp_isolation=_ENCODINGS, language_threshold=1)
    # Left to rank them, the library garbles some valid UTF-8, and breaks ties by name.
    # ASCII with zeros between its letters is UTF-16.
    best = max(
        readings,
        key=lambda r: (
            r.encoding in ("ascii", "utf_8") and not (data.isascii() and b"\0" in data),
            "cp1252" in r.could_be_from_charset and not readings[0] < r,
        ),
    )
    encoding = min(best.could_be_from_charset, key=_ENCODINGS.index).replace("ascii", "utf_8")
    return Decoded(str(best), encoding, best.bom)


def read_text(data: bytes) -> str:
    return unix_lines(decode(data).text)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(path.read_text(encoding="utf-8-sig"))


def parse_toml(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    return tomllib.loads(text)


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        os.replace(draft, path)
    except OSError as error:
        error.filename = error.filename or str(path)  # A full disk names no file.
        raise
    finally:
        draft.unlink(missing_ok=True)
