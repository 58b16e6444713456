"""The `student` that every check is handed: its only way to the code under test."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from autograder import catalogue, explain
from autograder.client import Client, Stopped
from autograder.explain import Failure
from autograder.probes import Probe
from autograder.program import Place, Program
from autograder.replies import Raised, place


class Student:
    def __init__(
        self,
        client: Client,
        part: str,
        hidden: dict[str, Any] | None = None,
        program: Program | None = None,
    ) -> None:
        self.part, self.program = part, program or client.program
        self.cases_used: set[str] = set()
        self._client, self._hidden = client, hidden or {}

    def cases(self, name: str) -> Any:
        """A table of inputs and expected values. `grade` runs the check again on unseen ones."""
        self.cases_used.add(name)
        return self._hidden[name] if name in self._hidden else self.public(name)

    def public(self, name: str) -> Any:
        return catalogue.public_cases(self.part)[name]

    def run(self, probe: Probe, *arguments: Any, call: str = "", allowance: float = 1) -> Any:
        """Return what the probe returns. If it raises, the check fails and names `call`."""
        return self.each(probe, [arguments], lambda *_: call or "Your code", allowance)[0]

    def each(
        self,
        probe: Probe,
        cases: Sequence[Sequence[Any]],
        call: Callable[..., str],
        allowance: float = 1,
    ) -> list[Any]:
        """Run the probe on each case's arguments. `call` describes a case, given the same."""
        results = self.attempts(probe, cases, call, allowance)
        for case, result in zip(cases, results, strict=False):
            if isinstance(result, Raised):
                raise self.explain(result, call(*case))
        return results

    def attempts(
        self,
        probe: Probe,
        cases: Sequence[Sequence[Any]],
        call: Callable[..., str],
        allowance: float = 1,
    ) -> list[Any]:
        """Like each(), but a case that raises gives a Raised, and the list may end on one."""
        try:
            results = self._client.run(self.part, probe.code, cases, allowance, self.program)
        except Stopped as stopped:
            index = stopped.progress.case if len(cases) > 1 else 0
            case = call(*cases[index % len(cases)]) if index is not None else "Your code"
            raise explain.from_stopped(self.program, stopped, case) from None
        for case_arguments, result in zip(cases, results, strict=False):
            if isinstance(result, Raised) and result.is_a("NotImplementedError"):
                raise self.explain(result, call(*case_arguments))
        return results

    def recall(self, probe: Probe, *arguments: Any, call: str = "", allowance: float = 1) -> Any:
        """Like run(), for a look that several checks take: it is taken only once."""
        memory, key = self._client.memory, (probe, self.part, self.program, call, repr(arguments))
        if key not in memory:
            try:
                memory[key] = self.run(probe, *arguments, call=call, allowance=allowance)
            except Failure as failure:
                memory[key] = failure
        if isinstance(memory[key], Failure):
            raise memory[key]
        return memory[key]

    def glance(self, probe: Probe, *arguments: Any) -> Any:
        """One more look, for a diagnosis. It gives None rather than fail in a new way."""
        try:
            return self.recall(probe, *arguments)
        except Failure:
            return None

    def with_constants(self, values: dict[str, int]) -> "Student":
        """The same code, as if these constants had been given other values in its source."""
        program = self.program.with_constants(self.part, values)
        return Student(self._client, self.part, self._hidden, program)

    def explain(self, raised: Raised, call: str, mistake: str | None = None) -> Failure:
        """The failure for an exception. A certain Python slip outranks `mistake`."""
        failure = explain.from_raised(self.program, self.part, raised, call)
        if failure.status == "failed" and raised.is_a("MissingName"):
            for statement, reason in self._client.left_out.items():
                if statement[0] == self.part and isinstance(reason, Raised):
                    note = explain.left_out_note(self.program, statement, reason)
                    return Failure(f"{failure.message}\n{note}", (reason.slip or [None])[0])
        if failure.status == "failed":
            failure.mistake = failure.mistake or mistake
        return failure

    def fail(self, message: str, mistake: str | None = None, at: Place | None = None) -> NoReturn:
        where = f"\n{self.program.quote(place(at))}" if at else ""
        raise Failure(message + where, mistake)

    def wrong(self, call: str, got: Any, expected: Any, mistake: str | None = None) -> NoReturn:
        """Fail with the call, what came back and what was expected."""
        if isinstance(got, Raised):
            raise self.explain(got, call, mistake)
        if got == "a method":
            mistake = "method-not-called"
        self.fail(f"{call} returned {got}; it should be {expected}.", mistake)

    def line_of(self, raised: Raised) -> str:
        """The student's line on which this was raised."""
        at = explain.own_place(self.program, raised.places)
        return self.program.quote(at).partition(": ")[2] if at else ""
