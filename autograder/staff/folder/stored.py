"""hand-ins/: each attempt's files, and the automatic results. A file there is never edited."""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, TypedDict

from autograder.common.errors import UsageError
from autograder.common.escaping import one_line
from autograder.common.text_files import write_atomically
from autograder.staff.identity import page_name
from autograder.staff.intake import Contents
from autograder.staff.marks.results import GradedWork
from autograder.submission.files import Files
from autograder.wording.results import with_later_keys

FOLDER, _FORMAT = "hand-ins", 1
_MANIFEST = ".attempt.json"


class Saved(TypedDict):
    """One automatic result, with the work as it was read."""

    result: GradedWork
    modules: dict[str, str]
    files: dict[str, str]  # Each module's name for people.
    experiment: list[Any]


def home_of(out: Path, student: str) -> Path:
    return out / FOLDER / page_name(student)


def save_contents(out: Path, student: str, contents: Contents) -> str:
    """Returns the zip's name, which depends only on what is in it."""
    files = sorted(contents.files.content.items())
    manifest = {
        "format": _FORMAT,
        "files": [(name, data is not None) for name, data in files],
        "problems": contents.files.problems,
        "refusal": contents.refusal,
    }
    members = [(_MANIFEST, json.dumps(manifest).encode())]
    members += [(one_line(name), data) for name, data in files if data is not None]
    members += [(one_line(name), data) for name, data in contents.files.unreadable.items()]
    digest, buffer = hashlib.sha256(), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members:
            digest.update(hashlib.sha256(data).digest())
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    path = home_of(out, student) / f"{digest.hexdigest()[:16]}.zip"
    if not path.is_file() or path.read_bytes() != buffer.getvalue():
        write_atomically(path, buffer.getvalue())
    return path.name


def load_contents(out: Path, student: str, name: str) -> Contents:
    path, files = home_of(out, student) / name, Files()
    try:
        with zipfile.ZipFile(path) as archive:
            # By their order, since a zip cannot hold every name.
            members = map(archive.read, archive.infolist())
            manifest = json.loads(next(members))
            files.content = {
                n: next(members) if is_read else None for n, is_read in manifest["files"]
            }
    except (OSError, ValueError, zipfile.BadZipFile, zlib.error):
        raise UsageError(f"{path} is missing or damaged. Grade their hand-in again") from None
    files.problems = [(path, problem) for path, problem in manifest["problems"]]
    return Contents(files, manifest["refusal"])


def save_result(out: Path, student: str, name: str, saved: Saved) -> None:
    write_atomically(home_of(out, student) / name, json.dumps({"format": _FORMAT, **saved}))


def load_result(out: Path, student: str, name: str) -> Saved | None:
    """None if it is missing or damaged. `grade` then makes it again."""
    try:
        saved: Saved = json.loads((home_of(out, student) / name).read_bytes())
        saved["result"]["parts"] = with_later_keys(saved["result"]["parts"])
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return saved
