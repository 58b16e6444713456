"""One attempt by one student, as it lies in the download."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.assignment.folder import Assignment
from autograder.staff.intake.listing import open_class
from autograder.staff.intake.lms_names import recognise
from autograder.submission import Submission, submission_from
from autograder.submission.files import Files
from autograder.submission.flags import Flag
from autograder.submission.members import SUFFIXES, Refused


class Contents(NamedTuple):
    files: Files
    refusal: str = ""  # It concerns this student alone, so it becomes a flag and not an error.


@dataclass
class HandIn:
    student: str
    name: str
    source: str
    class_path: Path
    # Each a path in the class, and its name within the hand-in. None if `class_path` is the work.
    items: list[tuple[str, str]] | None
    submitted: datetime | None = None
    marked_late: bool = False
    ids: list[str] = field(default_factory=list)
    typed: str = ""
    flags: list[Flag] = field(default_factory=list)
    partners: list[str] = field(default_factory=list)  # Others whom the LMS names on this work.
    serial: int | None = None  # Canvas gives no time, but numbers its files as they arrive.
    earlier: list["HandIn"] = field(default_factory=list)  # In the same download, oldest first.

    def read(self) -> Contents:
        def add_all(files: Files) -> None:
            if self.items is None:
                files.add_path(self.class_path.resolve())
            for path, name in self.items or ():
                open_class(self.class_path).add_to(files, path, name)
            if self.typed:
                typed = self.typed.encode("utf-8", "replace")
                files.content["answers typed in the LMS.txt"] = typed

        return read_contents(add_all)


def read_contents(add_files: Callable[[Files], None]) -> Contents:
    files = Files()
    try:
        add_files(files)
    except Refused as refusal:
        return Contents(Files(), str(refusal))
    return Contents(files)


def submission_in(student: str, contents: Contents, assignment: Assignment) -> Submission:
    if contents.refusal:
        return Submission(student, assignment, flags=[Flag("refused", "", (contents.refusal,))])
    submission = submission_from(student, contents.files, assignment)
    if names := _several_students(contents.files, submission):
        submission.flags.insert(0, Flag("several-students", "", (", ".join(names[:3]),)))
    return submission


def _several_students(files: Files, submission: Submission) -> list[str]:
    """The names that look like different students' hand-ins, if there are any."""
    siblings: dict[PurePosixPath, set[str]] = {}
    for path in map(PurePosixPath, files.content):
        for each in (path, *path.parents[:-1]):
            siblings.setdefault(each.parent, set()).add(each.name)
    with_work = {name for _, path in submission.paths for name in PurePosixPath(path).parts}
    for names in map(sorted, siblings.values()):
        people = {entry.student for entry in recognise(names, lambda _: b"")[1].values()}
        zips = [name for name in names if name.lower().endswith(SUFFIXES) and name in with_work]
        if len(people) > 1 or len(zips) > 1:
            return zips or names
    return []
