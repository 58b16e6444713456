"""The shape of a result, as `check --json` prints it and results.json stores it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypedDict

from autograder.checking.verdicts import Status
from autograder.submission.flags import Flag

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


class FlagResult(TypedDict):
    kind: str
    subject: str
    details: list[str]


class Result(TypedDict):
    student: str
    score: float
    max_score: float
    notes: list[str]
    attention: list[str]  # The flags, in words.
    flags: list[FlagResult]  # Why a person should look at this hand-in.
    protections: list[str]
    answers: dict[str, str]
    parts: list[PartResult]


def flag_as_json(flag: Flag) -> FlagResult:
    return {"kind": flag.kind, "subject": flag.subject, "details": list(flag.details)}


def flag_from_json(flag: FlagResult) -> Flag:
    return Flag(flag["kind"], flag["subject"], tuple(flag["details"]))


def tidy(points: float | Fraction) -> float:
    """Round to two places, and write a whole number without its `.0`."""
    rounded = round(float(points), 2)
    return int(rounded) if rounded.is_integer() else rounded


def checks_of(result: Result) -> list[CheckResult]:
    return [check for part in result["parts"] for check in part["checks"]]


def protections_of(results: Iterable[Result]) -> list[str]:
    """The protections that held for every submission whose code was run."""
    return min((r["protections"] for r in results if r["protections"]), key=len, default=[])


def has_error(result: Result) -> bool:
    return any(check["status"] == "error" for check in checks_of(result))
