"""Groups a class's files by student, and each student's by attempt."""

import re
from datetime import tzinfo
from pathlib import Path, PurePosixPath

from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.staff.identity import composed
from autograder.staff.intake.gradescope_export import LONGEST_METADATA, METADATA, submitters
from autograder.staff.intake.hand_in import HandIn
from autograder.staff.intake.listing import Listing, open_class
from autograder.staff.intake.lms_names import Entry, recognise
from autograder.staff.intake.times import read_stamp
from autograder.submission.flags import Flag
from autograder.submission.members import SUFFIXES

_NOT_HAND_INS = {
    "index.html", "submission_metadata.yml", "course.toml", "assignment.toml", "readme",
    "readme.md", "readme.txt",
}  # fmt: skip
_WRAPPERS = {"submitted", "submissions", "class"}
_ARCHIVE_SUFFIX = re.compile(r"\.tar$", re.IGNORECASE)  # What is left of .tar.gz.


def find_hand_ins(
    path: Path, assignment: Assignment, zone: tzinfo | None = None
) -> tuple[list[HandIn], list[str]]:
    """Every student's hand-in, and the names of the files that are nobody's.

    `zone` is the course's, for time stamps that name one.
    """
    if path.is_file() and path.suffix.lower() in (".py", ".ipynb"):
        raise _one_students_work(path)
    listing, folder = _top_of_class(open_class(path), "", assignment)
    children = listing.children(folder)
    ours = {*_NOT_HAND_INS, *(name.lower() for name in assignment.data)}
    ignored = [name for name in children if name.lower() in ours or _is_sheet(name)]
    names = [name for name in children if name not in ignored]
    if not names:
        raise UsageError(f"{path} holds no hand-ins.")
    source, entries = _entries(listing, folder, names)
    if not entries and _is_work({name: children[name] for name in names}, assignment):
        raise _one_students_work(path)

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
            hand_in.flags.append(Flag("unknown-sender", source))
        if (twin := hand_ins.get(student)) is not None:
            for each in (twin, hand_in):
                each.flags.append(Flag("same-id", student))
        while hand_in.student in hand_ins:
            hand_in.student += f" ({name or 'other'})"
        _read_nbgrader_layout(listing, hand_in, zone, assignment)
        hand_ins[hand_in.student] = hand_in
    _name_partners(list(hand_ins.values()))
    return sorted(hand_ins.values(), key=lambda each: each.student), ignored


def _one_students_work(path: Path) -> UsageError:
    return UsageError(
        f"{path} is one student's work. Say whose it is with --student, or grade the folder above."
    )


def _names_of_work(assignment: Assignment) -> set[str]:
    parts = (f"{part}.py" for part in assignment.parts)
    return {assignment.package, "lab.ipynb", "experiment.ipynb", *parts}


def _is_work(children: dict[str, bool], assignment: Assignment) -> bool:
    """Whether these are the assignment's own files, and not hand-ins named after students."""
    ours = [name for name in children if name.lower() in _names_of_work(assignment)]
    may_be_hand_ins = [
        name
        for name, is_folder in children.items()
        if name not in ours and (is_folder or name.lower().endswith((".ipynb", *SUFFIXES)))
    ]
    return assignment.package in ours or len(ours) > 1 or bool(ours and not may_be_hand_ins)


def _name_partners(hand_ins: list[HandIn]) -> None:
    """Gradescope lists each submitter of a joint hand-in."""
    teams: dict[object, list[HandIn]] = {}
    for each in hand_ins:
        if each.items:
            teams.setdefault(tuple(each.items), []).append(each)
    for team in teams.values():
        for each in team:
            each.partners = [other.student for other in team if other is not each]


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


def _top_of_class(listing: Listing, folder: str, assignment: Assignment) -> tuple[Listing, str]:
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
    is_work = any(each.lower() in _names_of_work(assignment) for each in inside)
    bundles = sum(is_dir or each.lower().endswith(SUFFIXES) for each, is_dir in inside.items())
    many_notebooks = sum(each.endswith(".ipynb") for each in inside) > 2
    # One student's folders have no reason to each hold the work; a class's do.
    is_class |= not is_work and (many_notebooks or (bundles > 1 and _hold_work(inner, below) > 1))
    deeper = _top_of_class(inner, below, assignment) if is_class or not is_work else (inner, below)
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
    times = {entry.attempt: entry.submitted for entry in group.values()}
    if None in times.values():
        hand_in = _attempt(listing, source, group)
        hand_in.submitted = None
        if len(times) > 1:
            hand_in.flags.append(Flag("unordered-attempts"))
        elif date := next(iter(times)):
            hand_in.flags.append(Flag("unreadable-date", "", (date,)))
        return hand_in
    *earlier, latest = (
        _attempt(listing, source, {path: e for path, e in group.items() if e.attempt == date})
        for date in sorted(times, key=lambda date: times[date] or 0)
    )
    latest.earlier = earlier
    return latest


def _attempt(listing: Listing, source: str, group: dict[str, Entry]) -> HandIn:
    entries = list(group.values())
    return HandIn(
        entries[0].student,
        entries[0].name,
        source,
        listing.path,
        [(path, entry.file) for path, entry in group.items() if entry.file is not None],
        entries[0].submitted,
        any(entry.marked_late for entry in entries),
        list(entries[0].ids),
        "".join(entry.typed for entry in entries),
        serial=max((entry.serial for entry in entries if entry.serial), default=None),
    )


def _read_nbgrader_layout(
    listing: Listing, hand_in: HandIn, zone: tzinfo | None, assignment: Assignment
) -> None:
    """submitted/<student>/<assignment>/, with the time in timestamp.txt."""
    if hand_in.source != "folder" or not hand_in.items or len(hand_in.items) > 1:
        return
    home = hand_in.items[0][0]
    stamped = [
        name
        for name, is_folder in listing.children(home).items()
        if is_folder and "timestamp.txt" in listing.children(f"{home}/{name}")
    ]
    ours = [
        name
        for name in stamped
        if _names_of_work(assignment) & set(listing.children(f"{home}/{name}"))
    ] or stamped
    if len(ours) != 1:
        return
    hand_in.source, hand_in.items = "nbgrader", [(f"{home}/{ours[0]}", "")]
    text = listing.read_note(f"{home}/{ours[0]}/timestamp.txt").decode("utf-8", "replace").strip()
    hand_in.submitted = read_stamp(text, zone)
    if hand_in.submitted is None:
        hand_in.flags.append(Flag("unreadable-date", "", (text[:80],)))
