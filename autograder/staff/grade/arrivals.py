"""Copies new hand-ins into the graded folder, and adds them to the class."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.common.errors import UsageError, suggestion
from autograder.feedback.results import flag_as_json
from autograder.staff import identity
from autograder.staff.folder import stored
from autograder.staff.folder.attempts import Attempt, Record, with_attempt, with_earlier_attempt
from autograder.staff.intake import Contents, HandIn
from autograder.staff.ledger.actions import timestamp
from autograder.submission.files import Files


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
            hand_in.class_path.is_dir()
            and bool(record.attempts)
            and record.attempts[-1].origin == attempt.origin
            and not record.is_dropped
        )
        record = with_attempt(record, attempt, is_forced or is_edited)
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
        hand_in.submitted.isoformat() if hand_in.submitted else None,
        hand_in.serial,
        hand_in.marked_late,
        sent_by_hand=hand_in.items is None,
        ids=hand_in.ids,
        attachments=[path.rpartition("/")[2] for path in paths],
        partners=hand_in.partners,
        flags=[flag_as_json(flag) for flag in hand_in.flags],
    )


def sent_by_hand(path: Path, named: str, records: Mapping[str, Record]) -> HandIn:
    """One student's file or folder. The gradebook goes on knowing them as it did."""
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    if not (named := identity.composed(named).strip()):
        raise UsageError("--student needs an id or a name.")
    if (student := _student_called(named, records)) is None:
        return HandIn(named, "", "folder", path, None)
    last = records[student].attempts[-1]
    return HandIn(student, last.name, last.source, path, None, ids=last.ids)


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
