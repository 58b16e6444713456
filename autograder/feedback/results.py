"""The shape of a result, as `check --json` prints it and results.json stores it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypedDict

from autograder.grading.verdicts import Status

FORMAT = 1


class Line(TypedDict):
    file: str
    line: int


class FrameResult(Line):
    function: str
    values: dict[str, str]
    code: str


class Section(TypedDict):
    file: str
    section: str  # A heading there; empty for the whole lesson.


class CheckResult(TypedDict):
    id: str
    title: str
    score: float
    max_score: float
    status: Status
    message: str
    mistake: str | None
    advice: str | None
    hidden: bool  # The message quotes a staff-only input.
    waiting_on: str | None
    explanation: str  # What Python did in this run, in plain words.
    example: str  # Code that makes the failing call.
    printed: str
    trace: list[FrameResult]
    steps: str  # The example's run, line by line. Only a part's first failure has it.
    where: Line | None
    where_text: str
    lesson: Section | None


class PartResult(TypedDict):
    name: str
    score: float
    max_score: float
    slip: Line | None  # The line for which slip credit was given.
    checks: list[CheckResult]


class Likeness(TypedDict):
    to: str  # A student, or "reference".
    share: float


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


class _Marked(TypedDict):
    student: str
    score: float
    max_score: float
    notes: list[str]
    attention: list[str]  # Why a person should look at this hand-in.
    protections: list[str]
    answers: dict[str, str]
    parts: list[PartResult]


class Result(_Marked, total=False):
    """The optional keys are added by `cardlab grade`."""

    name: str
    source: str
    submitted: str | None
    marked_late: bool
    has_work: bool
    page: str
    ids: list[str]  # Others that the LMS gave, besides `student`.
    code_checksum: str
    documents: list[str]  # Files with answers in them, copied to files/<page>/.
    outdated: list[str]  # Columns of marks.csv that were filled in for an earlier hand-in.
    checksums: dict[str, str]  # By module.
    attachments: list[str]  # The hand-in's files, as Canvas's download names them.
    similar: list[Likeness]
    members: list[str]  # The gradebook ids of its group.
    partners: list[str]  # The other students whom the LMS names on this very hand-in.
    worksheet_time: str | None  # When it was handed in, by Moodle's grading worksheet.
    replaced_time: str | None  # The same, for the work that this replaced. Empty if unknown.
    rubric: dict[str, list[RubricItem]]  # By question.
    answer_comments: dict[str, str]
    adjustments: list[Adjustment]
    line_comments: list[LineComment]
    settled_flags: list[str]  # Those of `attention` that a marker has dealt with.
    unsettled: list[str]  # Why the marks given by hand are in doubt.
    gradebook_id: str
    written: dict[str, float | None]
    max_written: float
    override: float | None
    comment: str
    days_late: int | None
    late_penalty: float
    total: float
    max_total: float


def tidy(points: float | Fraction) -> float:
    """Round to two places, and write a whole number without its `.0`."""
    rounded = round(float(points), 2)
    return int(rounded) if rounded.is_integer() else rounded


def checks_of(result: Result) -> list[CheckResult]:
    return [check for part in result["parts"] for check in part["checks"]]


def protections_of(results: Iterable[Result]) -> list[str]:
    """Those that held for every submission whose code was run."""
    return min((r["protections"] for r in results if r["protections"]), key=len, default=[])


def has_error(result: Result) -> bool:
    return any(check["status"] == "error" for check in checks_of(result))
