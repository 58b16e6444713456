"""The files of a new assignment: a small example, or a copy of another assignment."""

from pathlib import Path

from autograder.assignment.description import FILE_NAME
from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError

_EXAMPLE = Path(__file__).parent / "example"


def files_to_start_from(source: str | None) -> dict[str, bytes]:
    """`source` is the package of the lab that cardlab comes with, or an assignment's folder."""
    if source is None:
        return Assignment.load(_EXAMPLE).contents()
    if (Path(source) / FILE_NAME).is_file():
        return Assignment.load(source).contents()
    default = Assignment.load()
    if source.lower() != default.package:
        raise UsageError(f"--from takes {default.package}, or a folder that has {FILE_NAME}.")
    return default.contents()
