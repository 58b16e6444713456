"""Groups a class's files by student, keeping each one's latest attempt."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from autograder.assignment.parts import PARTS
from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.staff.identity import composed
from autograder.staff.intake.gradescope_export import LONGEST_METADATA, METADATA, submitters
from autograder.staff.intake.listing import Listing, open_class
from autograder.staff.intake.lms_names import Entry, recognise
from autograder.staff.intake.times import read_stamp
from autograder.submission import Submission, submission_from
from autograder.submission.files import Files
from autograder.submission.members import SUFFIXES, Refused

_NOT_HAND_INS = {
    "index.html", "submission_metadata.yml", "course.toml", "cards.txt", "readme", "readme.md",
    "readme.txt",
}  # fmt: skip
_WORK = {"blackjack", "lab.ipynb", "experiment.ipynb", *(f"{part}.py" for part in PARTS)}
_WRAPPERS = {"submitted", "submissions", "class"}
_ARCHIVE_SUFFIX = re.compile(r"\.tar$", re.IGNORECASE)  # What is left of .tar.gz.


@dataclass
class HandIn:
    student: str
    name: str
    source: str
    class_path: Path
    items: list[tuple[str, str]]  # Each a path in the class, and its name within the hand-in.
    submitted: datetime | None = None
    marked_late: bool = False
    ids: list[str] = field(default_factory=list)
    typed: str = ""
    notes: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)

    def load(self) -> Submission:
        def add_all(files: Files) -> None:
            for path, name in self.items:
                open_class(self.class_path).add_to(files, path, name)
            if self.typed:
                files.content["answers typed in the LMS.txt"] = self.typed.encode(
                    "utf-8", "replace"
                )

        submission = read_submission(self.student, add_all)
        submission.notes += self.notes
        submission.attention += self.attention
        return submission


def read_submission(student: str, add_files: Callable[[Files], None]) -> Submission:
    """A refusal concerns this student alone, so it becomes a flag and not an error."""
    files = Files()
    try:
        add_files(files)
    except Refused as refusal:
        refused = Submission(student)
        refused.flag(f"the hand-in was refused: {refusal}")
        return refused
    submission = submission_from(student, files)
    if several := _several_students(files, submission):
        submission.attention.insert(0, f"this may be several students' work: {several}")
    return submission


def _several_students(files: Files, submission: Submission) -> str:
    siblings: dict[PurePosixPath, set[str]] = {}
    for path in map(PurePosixPath, files.content):
        for each in (path, *path.parents[:-1]):
            siblings.setdefault(each.parent, set()).add(each.name)
    with_work = {name for _, path in submission.paths for name in PurePosixPath(path).parts}
    for names in map(sorted, siblings.values()):
        people = {entry.student for entry in recognise(names, lambda _: b"")[1].values()}
        zips = [name for name in names if name.lower().endswith(SUFFIXES) and name in with_work]
        if len(people) > 1 or len(zips) > 1:
            return f"it holds {', '.join((zips or names)[:3])}"
    return ""


def find_hand_ins(path: Path) -> tuple[list[HandIn], list[str]]:
    """Every student's hand-in, and the names of the files that are nobody's."""
    listing, folder = _top_of_class(open_class(path), "")
    children = listing.children(folder)
    ignored = [name for name in children if name.lower() in _NOT_HAND_INS or _is_sheet(name)]
    names = [name for name in children if name not in ignored]
    if not names:
        raise UsageError(f"{path} holds no hand-ins.")
    source, entries = _entries(listing, folder, names)
    is_work = "blackjack" in names or sum(name.lower() in _WORK for name in names) > 1
    if is_work and not entries:
        raise UsageError(f"{path} is one student's work. Use `check`, or grade the folder above.")

    groups: dict[tuple[str, str, bool], dict[str, Entry]] = {}
    for name in names:
        stem = name if children[name] else _ARCHIVE_SUFFIX.sub("", PurePosixPath(name).stem)
        for entry in entries.get(name) or [Entry(stem, "", "" if children[name] else name)]:
            entry = entry._replace(student=composed(entry.student), name=composed(entry.name))
            # An id that comes with two names may be two people, so they are kept apart.
            key = entry.student, entry.name, name in entries
            groups.setdefault(key, {})[_inside(folder, name)] = entry

    hand_ins: dict[str, HandIn] = {}
    for (student, name, is_named_by_lms), group in sorted(
        groups.items(), key=lambda g: not g[0][2]
    ):
        hand_in = _latest_attempt(listing, source if is_named_by_lms else "folder", group)
        if entries and not is_named_by_lms:
            hand_in.attention.append(f"its name is not in {source}'s pattern: whose is it?")
        if (twin := hand_ins.get(student)) is not None:
            for each in (twin, hand_in):
                each.attention.append(f"two hand-ins have the id {student}")
        while hand_in.student in hand_ins:
            hand_in.student += f" ({name or 'other'})"
        _read_nbgrader_layout(listing, hand_in)
        hand_ins[hand_in.student] = hand_in
    return sorted(hand_ins.values(), key=lambda each: each.student), ignored


def _entries(listing: Listing, folder: str, names: list[str]) -> tuple[str, dict[str, list[Entry]]]:
    """The LMS that the class came from, and who handed in each of its files and folders."""
    if METADATA in listing.children(folder):
        people = submitters(listing.read_note(_inside(folder, METADATA), LONGEST_METADATA))
        return "gradescope", {name: people[name] for name in names if people.get(name)}
    source, entries = recognise(names, lambda name: listing.read_note(_inside(folder, name)))
    return source, {name: [entry] for name, entry in entries.items()}


def _is_sheet(name: str) -> bool:
    """A gradebook left beside the hand-ins. One that an LMS named is somebody's hand-in."""
    is_sheet = name.lower().endswith((".csv", ".xls", ".xlsx"))
    return is_sheet and not recognise([name], lambda _: b"")[1]


def _inside(folder: str, name: str) -> str:
    return f"{folder}/{name}".lstrip("/")


def _top_of_class(listing: Listing, folder: str) -> tuple[Listing, str]:
    """Go down through whatever merely wraps the class."""
    children = listing.children(folder)
    if _is_nbgrader_course(children):
        return listing, _inside(folder, "submitted")
    names = [name for name in children if name.lower() not in _NOT_HAND_INS and not _is_sheet(name)]
    if len(names) != 1:
        return listing, folder
    name, is_folder = names[0], children[names[0]]
    inner, below = listing, _inside(folder, name)
    if not is_folder:
        if not listing.path.is_dir() or not name.lower().endswith(SUFFIXES):
            return listing, folder
        try:
            inner, below = open_class(listing.path / below), ""
        except UsageError:
            return listing, folder
    inside = inner.children(below)
    is_class = name.lower() in _WRAPPERS or bool(recognise(list(inside), lambda _: b"")[1])
    is_class |= _is_nbgrader_course(inside) or METADATA in inside
    is_work = any(each.lower() in _WORK for each in inside)
    bundles = sum(is_dir or each.lower().endswith(SUFFIXES) for each, is_dir in inside.items())
    many_notebooks = sum(each.endswith(".ipynb") for each in inside) > 2
    # One student's folders have no reason to each hold the work; a class's do.
    is_class |= not is_work and (many_notebooks or (bundles > 1 and _hold_work(inner, below) > 1))
    deeper = _top_of_class(inner, below) if is_class or not is_work else (inner, below)
    return deeper if is_class or deeper != (inner, below) else (listing, folder)


def _is_nbgrader_course(children: dict[str, bool]) -> bool:
    signs = {"nbgrader_config.py", "gradebook.db", "source"}
    return "submitted" in children and not signs.isdisjoint(children)


def _hold_work(listing: Listing, folder: str, depth: int = 3) -> int:
    """How many of a folder's children are, or lead to, code."""
    return sum(
        name.lower().endswith((".py", ".ipynb", *SUFFIXES))
        or (is_folder and depth > 0 and _hold_work(listing, _inside(folder, name), depth - 1) > 0)
        for name, is_folder in listing.children(folder).items()
    )


def _latest_attempt(listing: Listing, source: str, group: dict[str, Entry]) -> HandIn:
    entries = list(group.values())
    times = {entry.attempt: entry.submitted for entry in entries}
    is_ordered = None not in times.values()
    latest = max(entries, key=lambda entry: (entry.submitted is not None, entry.submitted or 0))
    kept = {path: e for path, e in group.items() if not is_ordered or e.attempt == latest.attempt}
    hand_in = HandIn(
        latest.student,
        latest.name,
        source,
        listing.path,
        [(path, entry.file) for path, entry in kept.items() if entry.file is not None],
        latest.submitted if is_ordered else None,
        any(entry.marked_late for entry in entries),
        list(latest.ids),
        "".join(entry.typed for entry in kept.values()),
    )
    if len(times) > 1 and is_ordered:
        hand_in.notes.append(f"the latest of {counted(len(times), 'attempt')} was graded")
        dropped = {e.file for e in entries if e.file} - {name for _, name in hand_in.items}
        if dropped:
            hand_in.attention.append(f"only an earlier attempt has {', '.join(sorted(dropped))}")
    elif len(times) > 1:
        hand_in.attention.append("its attempts have dates that cannot be read, so all were used")
    elif latest.attempt and not is_ordered:
        hand_in.attention.append(
            f"its date cannot be read, so lateness is unknown: {latest.attempt}"
        )
    return hand_in


def _read_nbgrader_layout(listing: Listing, hand_in: HandIn) -> None:
    """submitted/<student>/<assignment>/, with the time in timestamp.txt."""
    if hand_in.source != "folder" or len(hand_in.items) != 1:
        return
    home = hand_in.items[0][0]
    stamped = [
        name
        for name, is_folder in listing.children(home).items()
        if is_folder and "timestamp.txt" in listing.children(f"{home}/{name}")
    ]
    ours = [name for name in stamped if _WORK & set(listing.children(f"{home}/{name}"))] or stamped
    if len(ours) != 1:
        return
    hand_in.source, hand_in.items = "nbgrader", [(f"{home}/{ours[0]}", "")]
    text = listing.read_note(f"{home}/{ours[0]}/timestamp.txt").decode("utf-8", "replace").strip()
    hand_in.submitted = read_stamp(text)
