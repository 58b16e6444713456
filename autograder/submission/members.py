"""Lists what a zip or a tar holds, in one form, without extracting it."""

import bz2
import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, NamedTuple

MOST_ARCHIVE_BYTES = 500 << 20  # Roomy enough for a virtual environment, which is then skipped.
MOST_ENTRIES = 200_000
SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".tbz2", ".xz", ".txz", ".7z", ".rar")
ERRORS: Any = (
    zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError, ValueError,
)  # fmt: skip
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open}
with suppress(ImportError):  # The browser's Python has no lzma.
    import lzma

    ERRORS += (lzma.LZMAError,)
    _UNPACKERS[b"\xfd7zXZ"] = lzma.open
_UNREAD_KINDS = {b"7z\xbc\xaf": "7-Zip", b"Rar!": "RAR"}


class Refused(Exception):
    """This hand-in is not safe to read. The message says why."""


class Unreadable(Exception):
    """The message follows the archive's name, and says what to do."""


class Member(NamedTuple):
    path: str  # As the archive gives it, with forward slashes.
    size: int
    is_folder: bool
    open: Callable[[], IO[bytes]]
    link: Callable[[], str] | None = None  # Reads where a link leads.


class Allowance:
    """A limit on something that one hand-in uses up bit by bit."""

    def __init__(self, most: float, refusal: str) -> None:
        self.left, self._refusal = most, refusal

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Refused(self._refusal)


def archive_allowance() -> Allowance:
    return Allowance(
        MOST_ARCHIVE_BYTES, f"its archives come to more than {MOST_ARCHIVE_BYTES >> 20} MB"
    )


def members_of(file: IO[bytes], allowance: Allowance) -> list[Member]:
    """An archive's entries. Its kind is told from its first bytes, whatever it is called."""
    start = file.read(8)
    file.seek(0)
    for magic, kind in _UNREAD_KINDS.items():
        if start.startswith(magic):
            raise Unreadable(
                f"is a {kind} archive, which cardlab cannot open: unpack it with 7-Zip, and put "
                "the folder, or a .zip of it, in its place"
            )
    try:
        for magic, unpack in _UNPACKERS.items():
            if start.startswith(magic):
                return list(_tar_members(copied(unpack(file), allowance)))
        return list(_zip_members(file) if _is_zip(file, start) else _tar_members(file))
    except ERRORS:
        raise Unreadable("is damaged, or is not a zip or tar archive") from None


def copied(stream: IO[bytes], allowance: Allowance) -> IO[bytes]:
    """A copy in memory, which is quick to seek in."""
    copy = io.BytesIO()
    while chunk := stream.read(1 << 20):
        allowance.spend(copy.write(chunk))
    copy.seek(0)
    return copy


def _is_zip(file: IO[bytes], start: bytes) -> bool:
    file.seek(257)  # A tar that ends with a zip would pass for that zip.
    is_tar = file.read(5) == b"ustar"
    file.seek(0)
    return start.startswith(b"PK") or not is_tar


def _zip_members(file: IO[bytes]) -> Iterator[Member]:
    # Opening it reads every entry, so look first at how large its list of entries is.
    end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and (end[4] > MOST_ENTRIES or end[5] > 200 * MOST_ENTRIES):
        raise Refused(f"an archive has more than {MOST_ENTRIES:,} entries")
    archive = zipfile.ZipFile(file)

    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods without any bound on memory.
            raise ValueError("zip it again with ordinary (deflate) compression")
        return archive.open(member)

    def target(member: zipfile.ZipInfo) -> str:
        return opened(member).read(4096).decode("utf-8", "replace")

    for info in archive.infolist():
        link = partial(target, info) if stat.S_ISLNK(info.external_attr >> 16) else None
        path = _zip_name(info).replace("\\", "/")
        yield Member(path, info.file_size, path.endswith("/"), partial(opened, info), link)


def _zip_name(member: zipfile.ZipInfo) -> str:
    try:  # macOS writes UTF-8 without saying so.
        return (
            member.filename
            if member.flag_bits & 0x800
            else member.filename.encode("cp437").decode()
        )
    except UnicodeError:
        return member.filename


def _tar_members(file: IO[bytes]) -> Iterator[Member]:
    archive = tarfile.TarFile(fileobj=file, encoding="utf-8", errors="replace")
    for count, info in enumerate(archive):
        if count == MOST_ENTRIES:
            raise Refused(f"an archive has more than {MOST_ENTRIES:,} entries")
        opener: Any = partial(archive.extractfile, info)
        # A hard link names its target from the top, and a symbolic one from its own folder.
        target = "../" * info.name.count("/") * info.islnk() + info.linkname
        link = partial(str, target) if info.issym() or info.islnk() else None
        if info.isfile() or info.isdir() or link:
            yield Member(info.name.removeprefix("./"), info.size, info.isdir(), opener, link)
