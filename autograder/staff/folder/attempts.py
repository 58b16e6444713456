"""A student's attempts, and which of them counts."""

from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any

from autograder.staff.marks.results import Likeness
from autograder.wording.results import FlagResult


@dataclass(frozen=True)
class Attempt:
    file: str  # The zip of its files, in the student's folder under hand-ins/.
    name: str
    source: str
    received: str
    origin: str = ""  # The path that `grade` was given.
    saved: float = 0  # When that file was last written.
    submitted: str | None = None
    serial: int | None = None
    marked_late: bool = False
    sent_by_hand: bool = False
    is_rebuilt: bool = False  # From an old folder's code and answers, so it may lack other files.
    ids: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    partners: list[str] = field(default_factory=list)
    flags: list[FlagResult] = field(default_factory=list)

    def is_same(self, other: "Attempt") -> bool:
        return (self.file, self.submitted, self.serial) == (
            other.file,
            other.submitted,
            other.serial,
        )

    def is_before(self, other: "Attempt") -> bool:
        """Only if the LMS says so."""
        if self.source != other.source:
            return False
        if self.submitted and other.submitted:
            return datetime.fromisoformat(self.submitted) < datetime.fromisoformat(other.submitted)
        return bool(self.serial and other.serial and self.serial < other.serial)

    def may_be_before(self, other: "Attempt") -> bool:
        """Where the LMS gives no order, the dates of the downloads may speak against ours."""
        is_ordered = other.is_before(self) or self.sent_by_hand or self.origin == other.origin
        return not is_ordered and self.saved < other.saved


@dataclass(frozen=True)
class Record:
    """What the ledger keeps about one student's work."""

    attempts: list[Attempt] = field(default_factory=list)  # The last is the one that counts.
    set_aside: list[Attempt] = field(default_factory=list)  # Later ones, that staff went back from.
    is_dropped: bool = False
    was_missing: bool = False  # An earlier release dropped them, as a download lacked their work.
    result: str = ""  # The file of its automatic result, beside the zips.
    result_with_earlier: str = ""  # The same, with what it lacks taken from earlier attempts.
    similar: list[Likeness] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Record":
        lists: dict[str, Any] = {
            key: [Attempt(**each) for each in stored[key]] for key in ("attempts", "set_aside")
        }
        return cls(**stored | lists)


def with_attempt(record: Record, new: Attempt, is_forced: bool, is_edited: bool) -> Record:
    """Giving `grade` an old download again must not undo a resubmission, nor a --drop.

    `is_edited` says that it is what the folder which was graded last now holds.
    """
    if not record.attempts:
        return replace(record, attempts=[new])
    *earlier, current = record.attempts
    if new.is_same(current):  # What the LMS says about it may have changed.
        saved = max(new.saved, current.saved)
        attempts = [*earlier, replace(new, received=current.received, saved=saved)]
        return replace(record, attempts=attempts, is_dropped=record.is_dropped and not is_forced)
    if not is_forced:
        if any(new.is_before(each) for each in record.attempts):
            return with_earlier_attempt(record, new)
        if _is_known(record, new) and not is_edited:
            return record
    set_aside = [each for each in record.set_aside if not each.is_same(new)]
    place = next((at for at, each in enumerate(earlier) if each.is_same(new)), len(record.attempts))
    attempts, later = [*record.attempts[:place], new], record.attempts[place + 1 :]
    return replace(record, attempts=attempts, set_aside=[*set_aside, *later], is_dropped=False)


def with_earlier_attempt(record: Record, earlier: Attempt) -> Record:
    if _is_known(record, earlier):
        return record
    place = next(
        (at for at, each in enumerate(record.attempts) if earlier.is_before(each)),
        len(record.attempts) - 1,
    )
    return replace(record, attempts=[*record.attempts[:place], earlier, *record.attempts[place:]])


def _is_known(record: Record, attempt: Attempt) -> bool:
    return any(attempt.is_same(each) for each in (*record.attempts, *record.set_aside))
