"""Copies new hand-ins into the graded folder, and adds them to the class."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError, suggestion
from autograder.staff import identity
from autograder.staff.folder import stored
from autograder.staff.folder.attempts import Attempt, Record, with_attempt, with_earlier_attempt
from autograder.staff.intake import Contents, HandIn, submission_in
from autograder.staff.ledger.actions import Decisions, Key, timestamp
from autograder.staff.marks.basis import code_checksum
from autograder.submission.files import Files
from autograder.wording.results import flag_as_json


@dataclass
class Arrivals:
    records: dict[str, Record]
    new: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    not_used: list[str] = field(default_factory=list)  # A later attempt is already here.
    still_dropped: list[str] = field(default_factory=list)


def take_in(
    out: Path, hand_ins: list[HandIn], before: Mapping[str, Record], is_forced: bool
) -> Arrivals:
    records, offered = dict(before), dict[str, Attempt]()
    for hand_in in hand_ins:
        record, attempt = records.get(hand_in.student, Record()), _stored(out, hand_in)
        is_edited = (
            bool(record.attempts)
            and record.attempts[-1].origin == attempt.origin
            and not record.is_dropped
        )
        record = _with_original(out, hand_in.student, record, attempt)
        record = with_attempt(record, attempt, is_forced, is_edited)
        for earlier in hand_in.earlier:
            record = with_earlier_attempt(
                record, _stored(out, replace(earlier, student=hand_in.student))
            )
        records[hand_in.student], offered[hand_in.student] = record, attempt
    arrivals = Arrivals(dict(sorted(records.items())))
    for student, attempt in sorted(offered.items()):
        old, now = before.get(student), records[student]
        if now.is_dropped:
            arrivals.still_dropped.append(student)
        elif old is None or old.is_dropped:
            arrivals.new.append(student)
        elif not now.attempts[-1].is_same(old.attempts[-1]):
            if not old.attempts[-1].is_rebuilt:
                arrivals.replaced.append(student)
        elif not now.attempts[-1].is_same(attempt):
            arrivals.not_used.append(student)
    return arrivals


def _with_original(out: Path, student: str, record: Record, new: Attempt) -> Record:
    """The download that an upgraded folder was graded from is not new work."""
    if not record.attempts or not record.attempts[0].is_rebuilt:
        return record
    rebuilt, *later = record.attempts
    if new.sent_by_hand or record.was_missing or not (later or record.is_dropped):
        return record
    saved = (
        stored.load_contents(out, student, rebuilt.file),
        stored.load_contents(out, student, new.file),
    )
    assignment = Assignment.load()  # Release 1.0 had no other.
    old, now = (submission_in(student, contents, assignment).modules for contents in saved)
    if rebuilt.is_before(new) or code_checksum(old, assignment) != code_checksum(now, assignment):
        return record
    return replace(record, attempts=[replace(new, saved=0), *later])


def _last_written(hand_in: HandIn) -> float:
    paths = [hand_in.class_path]
    if hand_in.items and hand_in.class_path.is_dir():
        paths = [hand_in.class_path / path for path, _ in hand_in.items]
    return max((path.stat().st_mtime for path in paths if path.exists()), default=0)


def _stored(out: Path, hand_in: HandIn) -> Attempt:
    try:
        contents = hand_in.read()
    except Exception as error:  # One hand-in must not stop the class.
        contents = Contents(Files(), f"it could not be read: {error!r}")
    paths = (path for path, _ in hand_in.items or () if hand_in.source == "canvas")
    return Attempt(
        stored.save_contents(out, hand_in.student, contents),
        hand_in.name,
        hand_in.source,
        timestamp(),
        str(hand_in.class_path.resolve()),
        _last_written(hand_in),
        hand_in.submitted.isoformat() if hand_in.submitted else None,
        hand_in.serial,
        hand_in.marked_late,
        sent_by_hand=hand_in.items is None,
        ids=hand_in.ids,
        attachments=[path.rpartition("/")[2] for path in paths],
        partners=hand_in.partners,
        flags=[flag_as_json(flag) for flag in hand_in.flags],
    )


def sent_by_hand(
    path: Path, named: str, records: Mapping[str, Record], decisions: Decisions
) -> HandIn:
    """One student's file or folder. The gradebook goes on knowing them as it did."""
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    if not (named := identity.composed(named).strip()):
        raise UsageError("--student needs an id or a name.")
    student = _student_called(named, records) or _in_the_gradebook(named, records, decisions)
    if student is None:
        return HandIn(named, "", "folder", path, None)
    last = records[student].attempts[-1]
    return HandIn(student, last.name, last.source, path, None, ids=last.ids)


def _in_the_gradebook(
    named: str, records: Mapping[str, Record], decisions: Decisions
) -> str | None:
    """By a login or an email address, which downloads do not hold."""
    found = [
        student
        for student in records
        for row in decisions.value(Key("gradebook_rows", student)) or ()
        if any(identity.same_id(named, each) for each in row["ids"])
    ]
    return found[0] if len(found) == 1 else None


def student_named(named: str, records: Mapping[str, Record], option: str) -> str:
    if (student := _student_called(named, records)) is None:
        raise UsageError(f"{option} names no student {named}. {suggestion(named, records)}")
    return student


def _student_called(named: str, records: Mapping[str, Record]) -> str | None:
    if named in records:
        return named
    found = [
        student
        for student, record in records.items()
        if any(identity.same_id(named, each) for each in (student, *record.attempts[-1].ids))
        or identity.similar_name(named, record.attempts[-1].name)
    ]
    if len(found) > 1:
        raise UsageError(f"{named} could be {' or '.join(found)}. Use one of those ids.")
    return found[0] if found else None
