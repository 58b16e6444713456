"""What the page is sent. frontend/lab/types.ts has the same shapes."""

from typing import Any, TypedDict

from autograder.sandbox.worker.values import Chain
from autograder.wording.results import CheckResult, FaultResult, Result


class Step(TypedDict):
    number: int
    file: str
    line: int
    code: str
    call: str
    state: dict[str, str | Chain]
    changed: list[str]
    returned: str
    raised: str


class Failure(TypedDict):
    part: str
    check: CheckResult
    heading: str
    sequence: list[str]
    calls: list[str]
    faults: list[FaultResult]
    advice: str
    hints: list[str]
    steps: list[Step]
    ending: str


class Marks(TypedDict):
    result: Result
    standings: dict[str, tuple[float, str, str]]


class Report(Marks):
    uses: dict[str, list[str]]
    statusWords: dict[str, str]
    failure: Failure | None


class Receipt(Marks):
    remarks: list[str]
    warnings: list[str]


class OwnTests(TypedDict):
    heading: str
    paragraphs: list[str]


class Ran(TypedDict):
    printed: str
    error: str
    line: int


class Shown(TypedDict):
    text: str
    picture: dict[str, Any] | None  # The fields of a Picture.


class Turn(Shown):
    moves: tuple[str, ...]


class SavedResult(TypedDict):
    code: str
    text: str
    picture: str


class Opened(TypedDict):
    files: dict[str, str]
    answers: dict[str, str]
    results: list[SavedResult]
    notes: list[str]
