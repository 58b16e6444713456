"""The shape of a result, as `check --json` prints it and results.json stores it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypedDict

from autograder.checking.verdicts import Status
from autograder.sandbox.runner import is_confined
from autograder.submission.flags import Flag

FORMAT = 1


class Line(TypedDict):
    file: str
    line: int


class FrameResult(Line):
    function: str
    values: dict[str, str]
    code: str


class FaultResult(Line):
    kind: str
    text: str


class SuggestionResult(Line):
    kind: str
    text: str  # The line, why it matters, and a before and after on other code.


class _RepairedLines(TypedDict):
    lines: list[Line]  # One for each line that is changed, removed or added.


class RepairResult(_RepairedLines, total=False):
    patch: str  # A unified diff. Only staff get it.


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
    edge: str  # The nearest input that works, and what the failing ones share.
    calls: list[
        str
    ]  # A long sequence that led to the failure. Its last call is the one that fails.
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
    faults: list[FaultResult]  # Those that are certain.
    repair: RepairResult | None
    slip: Line | None  # The repair's first line, if it has earned credit.
    review: list[SuggestionResult]  # Empty unless the part passes.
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
    """The weakest protections that any submission's code was run with."""
    used = (result["protections"] for result in results if result["protections"])
    return min(used, key=lambda each: (is_confined(each), len(each)), default=[])


def has_error(result: Result) -> bool:
    return any(check["status"] == "error" for check in checks_of(result))


def with_later_keys(parts: list[Any]) -> list[PartResult]:
    """Stored parts, with an empty value for each key that was added to the format after them."""
    of_a_check: dict[str, Any] = {
        "explanation": "", "edge": "", "calls": [], "example": "", "printed": "", "trace": [],
        "steps": "", "where": None, "where_text": "", "lesson": None, "hidden": False,
        "waiting_on": None,
    }  # fmt: skip
    of_a_part: Any = {"faults": [], "repair": None, "slip": None, "review": []}
    return [
        of_a_part | part | {"checks": [of_a_check | check for check in part["checks"]]}
        for part in parts
    ]
