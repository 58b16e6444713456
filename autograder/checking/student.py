"""The `student` fixture: how a check calls the code under test."""

import ast
import marshal
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NoReturn, TypeVar

from autograder.assignment import catalogue
from autograder.checking import examples, failures, solution
from autograder.checking.verdicts import Call, Failure, Input, ProbeCall, Tried, WrongValue
from autograder.common.errors import GraderFault
from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import MALFORMED, Raised, place
from autograder.sandbox.runner import Request, Runner, Stopped
from autograder.source import queries
from autograder.source.program import Place, Program

Seen = TypeVar("Seen")
Row = TypeVar("Row")
Case = TypeVar("Case")
_MOST_IN_A_SMALL_CASE = 200
Cases = Sequence[Sequence[object]]


@dataclass(frozen=True)
class Student:
    runner: Runner
    program: Program
    part: str
    hidden: catalogue.Tables = field(default_factory=dict)
    remembered: dict[object, Any] = field(default_factory=dict)  # Shared between checks.
    cases_used: set[str] = field(default_factory=set)
    judged: list[Tried] = field(default_factory=list)
    # The calls that this check has made, by their results where those are exceptions.
    _calls: dict[int | None, ProbeCall] = field(default_factory=dict)

    def cases(self, name: str) -> Any:
        """A table of inputs and expected values. `grade` runs the check again on unseen ones."""
        self.cases_used.add(name)
        return self.hidden[name] if name in self.hidden else self.public(name)

    def rows(self, name: str, row: Callable[..., Row]) -> list[Row]:
        """Like cases(), with each row as an instance of a class."""
        return [row(*cells) for cells in self.cases(name)]

    def public(self, name: str) -> Any:
        tables = self.program.assignment.table(f"cases.{self.part}")
        if name not in tables:
            raise GraderFault(f"{self.part}_cases, in cases/, gives no table called {name!r}")
        return tables[name]

    def rule(self, name: str) -> bool:
        """One of the choices in [rules], as this course has it."""
        return self.program.course.rules[name]

    def same_as_solution(self, *codes: str) -> None:
        """Each text's last expression must give what it gives with the solution, or raise alike."""
        if not codes or not all(isinstance(code, str) for code in codes):
            raise GraderFault("same_as_solution takes one or more texts. Put * before a list")
        codes = tuple(textwrap.dedent(code).strip() for code in codes)
        wanted = solution.expected_values(self.program.course, self.part, codes)
        results: list[Any] = []
        rightness: list[float] = []
        # An answer ends early after many exceptions.
        while len(results) < len(codes) and min(rightness, default=1) == 1:
            cases = [(code, 1) for code in codes[len(results) :]]
            results += self.attempts(solution.value_of, cases, examples.call_of)
            rightness = list(map(_rightness, results, wanted))
        self.tried(codes, rightness, examples.input_of)
        if wrong := [code for code, share in zip(codes, rightness, strict=False) if share < 1]:
            at = codes.index(wrong[0] if self.program.is_trial else examples.clearest(wrong))
            self._fail_to_match(codes[at], results[at], wanted[at])

    def tried(
        self,
        cases: Sequence[Case],
        are_right: Sequence[float],
        describe: Callable[[Case], Input] | None = None,
    ) -> None:
        """Say which cases were right, before failing on one.

        A repair is guided by how many were. If they can be described, the nearest one is shown.
        """
        self.judged.append(Tried(cases, are_right, describe))

    def _fail_to_match(self, code: str, got: Any, wanted: Any) -> NoReturn:
        call = examples.call_of(code)
        if isinstance(got, Raised):
            if _is_an_exception(wanted):
                call = call.saying(f"{call} should raise {wanted[1]}, but")
            raise self.explain(got, call)
        if _is_an_exception(wanted):
            self.fail(f"{call} returned {_text_of(got)}; it should raise {wanted[1]}.", call=call)
        self.wrong(call, _text_of(got), _text_of(wanted), "missing-return" if got is None else None)

    def run(
        self, probe: Probe[Seen], *arguments: object, call: str = "", allowance: float = 1
    ) -> Seen:
        """Return what the probe returns. If it raises, the check fails and names `call`."""
        return self.each(probe, [arguments], lambda *_: call or "Your code", allowance)[0]

    def each(
        self, probe: Probe[Seen], cases: Cases, call: Callable[..., str], allowance: float = 1
    ) -> list[Seen]:
        """Run the probe on each case's arguments. `call` describes a case, given the same."""
        results = []
        for case, result in zip(cases, self.attempts(probe, cases, call, allowance), strict=False):
            if isinstance(result, Raised):
                raise self.explain(result, call(*case))
            results.append(result)
        return results

    def attempts(
        self, probe: Probe[Seen], cases: Cases, call: Callable[..., str], allowance: float = 1
    ) -> list[Seen | Raised]:
        """Like each(), but a case that raises gives a Raised, and the list may end on one."""
        try:
            results = self.runner.run(Request(self.program, self.part, probe, cases, allowance))
        except Stopped as stopped:
            index = stopped.progress.case if len(cases) > 1 else 0
            described = call(*cases[index % len(cases)]) if index is not None else "Your code"
            self._calls[None] = ProbeCall(probe, cases[(index or 0) % len(cases)], allowance)
            failure = failures.from_stopped(self.program, stopped, described)
            raise self._with_example(failure, described) from None
        self._calls.pop(None, None)
        if len(cases) == 1:
            self._calls[None] = ProbeCall(probe, cases[0], allowance)
        for case, result in zip(cases, results, strict=False):
            if isinstance(result, Raised):
                self._calls[id(result)] = ProbeCall(probe, case, allowance)
                if result.is_a("NotImplementedError") or result.is_a("TooManyLines"):
                    raise self.explain(result, call(*case))
        return results

    @property
    def last_call(self) -> ProbeCall | None:
        return self._calls.get(None)

    def _with_example(self, failure: Failure, call: str, raised: Raised | None = None) -> Failure:
        made = self._calls.get(id(raised)) or self._calls.get(None)
        failure.example = call if isinstance(call, Call) and call.code else made
        return failure

    def by_size(
        self, probe: Probe[Seen], cases: Sequence[Sequence[Any]], call: Callable[..., str]
    ) -> Iterator[Seen | Raised]:
        """Like attempts(), for cases whose first argument is a number of items. Small ones go
        together. A large one gets more time, and is run only if the check gets that far."""
        for is_large, group in groupby(cases, lambda case: case[0] > _MOST_IN_A_SMALL_CASE):
            for batch in [[case] for case in group] if is_large else [list(group)]:
                yield from self.attempts(probe, batch, call, 1 + max(c[0] for c in batch) / 400)

    def recall(
        self, probe: Probe[Seen], *arguments: object, call: str = "", allowance: float = 1
    ) -> Seen:
        """Like run(), but run only once, however many checks ask."""
        as_bytes = marshal.dumps(arguments, 2)  # type: ignore[arg-type]
        key = probe, self.part, self.program, call, as_bytes
        if key not in self.remembered:
            try:
                self.remembered[key] = self.run(probe, *arguments, call=call, allowance=allowance)
            except Failure as failure:
                self.remembered[key] = failure
        if isinstance(self.remembered[key], Failure):
            raise self.remembered[key]
        return self.remembered[key]

    def glance(self, probe: Probe[Seen], *arguments: object) -> Seen | None:
        """One more run, for a diagnosis. It gives None rather than fail in a new way."""
        if self.program.is_trial:  # An edit is being tried, and only pass or fail matters.
            return None
        try:
            return replace(self, _calls={}).recall(probe, *arguments)
        except Failure:
            return None

    def with_constants(self, values: dict[str, int]) -> "Student":
        """The same code, as if these constants had been given other values in its source."""
        return replace(self, program=self.program.with_constants(self.part, values))

    def explain(self, raised: Raised, call: str, mistake: str | None = None) -> Failure:
        """The failure for an exception. A certain Python slip is named before `mistake`."""
        failure = failures.from_raised(self.program, self.part, raised, call, self.runner.incidents)
        if failure.status == "failed":
            failure.mistake = failure.mistake or mistake
        return self._with_example(failure, call, raised)

    def fail(
        self, message: str, mistake: str | None = None, at: Place | None = None, call: str = ""
    ) -> NoReturn:
        """End the check with this message.

        `at` is a line that is certain to be at fault, and `call` is the Call that went wrong.
        """
        raise self._with_example(Failure(message, mistake, place=place(at) if at else None), call)

    def wrong(
        self, call: str, got: object, expected: object, mistake: str | None = None
    ) -> NoReturn:
        """Fail with the call, what came back and what was expected."""
        if isinstance(got, Raised):
            raise self.explain(got, call, mistake)
        mistake = "method-not-called" if got == "a method" else mistake
        finding = WrongValue(call, str(got), str(expected))
        raise self._with_example(
            Failure(f"{call} returned {got}.", mistake, "failed", finding), call
        )

    def line_of(self, raised: Raised) -> str:
        """The student's line on which this was raised."""
        at = self.program.own_place(raised.places)
        return self.program.line(at) if at else ""

    def raised_on_purpose(self, raised: Raised) -> bool:
        """Did this come from the student's own `raise` or `assert`?"""
        at = self.program.own_place(raised.places)
        around = queries.statements_around(self.program.sources[at[0]], at[1]) if at else []
        return bool(around) and isinstance(around[-1], ast.Raise | ast.Assert)


def _is_an_exception(wanted: Any) -> bool:
    return isinstance(wanted, list) and wanted[0] == solution.RAISES


def _rightness(got: Any, wanted: Any) -> float:
    """1 for the right value. A wrong one is nearer than a crash, above all if it has its type."""
    if isinstance(got, Raised):
        return float(_is_an_exception(wanted) and got.is_a(wanted[1]))
    try:
        if not _is_an_exception(wanted) and solution.is_equal(got, wanted):
            return 1
        is_alike = type(got) is type(wanted) and (not isinstance(got, list) or got[0] == wanted[0])
    except MALFORMED:  # Student code could have written the worker's reply.
        return 0
    return 0.3 if is_alike else 0.1


def _text_of(value: Any) -> str:
    try:
        return solution.as_text(value)
    except MALFORMED:
        return "something that cannot be shown"
