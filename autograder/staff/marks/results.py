"""What `grade` adds to a result. docs/results.md describes each key."""

from typing import TypedDict

from autograder.wording.results import Line, Result


class _Likeness(TypedDict):
    to: str  # A student, or "reference".
    share: float


class Likeness(_Likeness, total=False):
    parts: list[str]  # Those that are like the solutions. The share is of these alone.


class AttemptResult(TypedDict):
    file: str  # Within the graded folder.
    submitted: str | None
    received: str


class GradedWork(Result):
    """All that follows from the files and the course alone. It is stored, and never edited."""

    has_work: bool
    started: list[str]  # The marked parts with any work in them.
    code_checksum: str
    checksums: dict[str, str]  # By module.
    documents: list[str]  # Files with answers in them, copied to files/<page>/.
    document_checksums: list[str]
    file_names: list[str]  # As handed in. They may give the student's name away.
    lacks: list[str]  # The parts and questions that only an earlier attempt has.


class AutoResult(GradedWork):
    """The same, with whose it is and how it came."""

    name: str
    page: str
    source: str
    submitted: str | None
    marked_late: bool
    sent_by_hand: bool  # Given to `grade` with --student, so no LMS knows its time.
    ids: list[str]  # Others that the LMS gave, besides `student`.
    attachments: list[str]  # The hand-in's files, as Canvas's download names them.
    partners: list[str]  # The other students whom the LMS names on this very hand-in.
    attempts: list[AttemptResult]  # The last is the one that was graded.
    similar: list[Likeness]


class RubricItem(TypedDict):
    text: str
    points: float
    is_given: bool


class Adjustment(TypedDict):
    part: str
    by: float
    reason: str


class LineComment(Line):
    code: str
    text: str
    is_outdated: bool  # The file has changed since.


class Held(TypedDict):
    kind: str
    text: str


class FinalResult(AutoResult):
    """The same, with the ledger's decisions. This is only ever output."""

    held: list[Held]  # Empty if the total is final.
    members: list[str]  # The gradebook ids of its group.
    written: dict[str, float | None]
    max_written: float
    rubric: dict[str, list[RubricItem]]  # By question.
    answer_comments: dict[str, str]
    adjustments: list[Adjustment]
    line_comments: list[LineComment]
    override: float | None
    comment: str
    gradebook_id: str
    settled_flags: list[str]  # Those of `attention` that a marker has dealt with.
    outdated: list[str]  # Columns of marks.csv whose marks were given for other work.
    unsettled: list[str]  # Why the marks given by hand are in doubt.
    worksheet_time: str | None  # When it was handed in, by Moodle's grading worksheet.
    replaced_time: str | None  # The same, for the work that this replaced.
    days_late: int | None
    late_penalty: float
    total: float
    max_total: float


def who(result: AutoResult) -> str:
    return f"{result['name']} ({result['student']})" if result["name"] else result["student"]


def has_answer(result: Result, number: int | str) -> bool:
    """Text under no question, or a document, may be the answer to any of them."""
    return str(number) in result["answers"] or "0" in result["answers"]


def unmarked(result: FinalResult) -> list[str]:
    """The questions that have an answer and no mark."""
    return [n for n, mark in result["written"].items() if mark is None and has_answer(result, n)]


def open_flags(result: FinalResult) -> list[str]:
    return [flag for flag in result["attention"] if flag not in result["settled_flags"]]
