"""The `student` fixture: how a check calls the code under test."""

import ast
import marshal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NoReturn, TypeVar

from autograder.assignment import catalogue
from autograder.grading import failures
from autograder.grading.verdicts import Call, Failure, ProbeCall, WrongValue
from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import Raised, place
from autograder.sandbox.runner import Request, Runner, Stopped
from autograder.source import queries
from autograder.source.program import Place, Program

Seen = TypeVar("Seen")
Row = TypeVar("Row")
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
        return catalogue.public_cases(self.part)[name]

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
        """Like attempts(), for cases whose first argument is a number of cards. Small ones go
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
        """The failure for an exception. A certain Python slip outranks `mistake`."""
        failure = failures.from_raised(self.program, self.part, raised, call, self.runner.incidents)
        if failure.status == "failed":
            failure.mistake = failure.mistake or mistake
        return self._with_example(failure, call, raised)

    def fail(
        self, message: str, mistake: str | None = None, at: Place | None = None, call: str = ""
    ) -> NoReturn:
        """`at` is a line that is certain to be at fault. `call` is the Call that went wrong."""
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
