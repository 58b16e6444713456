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
    hintsAreFor: str
    plan: list[tuple[str, str]]  # Each step's letter and text. It belongs to the last hint.
    steps: list[Step]
    ending: str


class Marks(TypedDict):
    result: Result
    standings: dict[str, tuple[float, str, str]]
    totals: list[tuple[str, float, float]]


class Report(Marks):
    uses: dict[str, list[str]]
    statusWords: dict[str, str]
    failure: Failure | None
    achievement: str
    finished: tuple[str, ...]  # The parts to offer a review and a quiz for.


class Judgement(TypedDict):
    isRight: bool
    text: str


class Advice(TypedDict):
    file: str
    line: int
    quote: str
    text: str
    before: str
    after: str


class Question(TypedDict):
    file: str
    listing: str
    lead: str
    code: str
    notes: list[str]
    text: str
    choices: list[str]
    right: int
    feedback: list[str]  # For each choice.
    line: int
    isOfAChange: bool
    steps: list[Step]
    ending: str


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
