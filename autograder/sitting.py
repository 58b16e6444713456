"""One program sitting the checks. Marks come only from a check that runs to its end."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from autograder import catalogue, explain
from autograder.client import Client
from autograder.errors import GraderFault
from autograder.explain import Failure
from autograder.parts import PARTS
from autograder.results import Status
from autograder.student import Student

HiddenCases = dict[str, dict[str, Any]]


class Check(NamedTuple):
    id: str
    part: str
    title: str
    points: float
    is_style: bool  # Failing it cannot make a later part fail.
    function: Callable[[Student], None]


class Verdict(NamedTuple):
    status: Status
    message: str = ""
    mistake: str | None = None
    hidden: bool = False


class Sitting:
    def __init__(
        self, client: Client, checks: Sequence[Check], hidden: HiddenCases | None = None
    ) -> None:
        self.client, self.program, self.checks = client, client.program, checks
        self.hidden = hidden or {}
        self._verdicts: dict[str, Verdict] = {}
        self._variants: dict[tuple[str, ...], Sitting] = {}

    def verdict(self, check: Check) -> Verdict:
        if check.id not in self._verdicts:
            self._verdicts[check.id] = self._judge(check)
        return self._verdicts[check.id]

    def verdict_or_waiting(self, check: Check) -> Verdict:
        """Without a reference to try, a failure may be only the effect of an earlier part's."""
        verdict = self.verdict(check)
        if verdict.status in ("passed", "todo", "error") or verdict.mistake == "syntax-error":
            return verdict
        needed = self.program.rests_on(check.part)
        earlier = (c for c in self.checks if c.part in needed and not c.is_style)
        broken = list(dict.fromkeys(c.part for c in earlier if self.verdict(c).status != "passed"))
        if not broken or self._without(broken).verdict(check) == verdict:
            return verdict
        effect = f"This may be only an effect of that: {verdict.message}"
        return Verdict("waiting", f"waiting on {broken[0]}. {effect}")

    def _without(self, parts: list[str]) -> "Sitting":
        """The code with these parts made unusable. What fails just the same never used them."""
        if (key := tuple(parts)) not in self._variants:
            disabled = {}
            for part in parts:
                source = (
                    "" if self.program.syntax_error(part) else self.program.sources.get(part, "")
                )
                disabled[part] = f"{source}\n{PARTS[part].defines[0]} = None\n"
            self._variants[key] = Sitting(self.client.sibling(disabled), self.checks)
        return self._variants[key]

    def run(self, check: Check, hidden: dict[str, Any] | None = None) -> Student:
        """Run a check once, raising whatever it raises."""
        if error := self.program.syntax_error(check.part):
            raise explain.from_syntax_error(self.program, check.part, error)
        if check.part not in self.program.sources:
            raise Failure(f"{check.part}.py was not found.", status="todo")
        if not self.program.is_started(check.part):
            raise Failure(f"{self.program.origin(check.part)} is not started.", status="todo")
        student = Student(self.client, check.part, hidden)
        check.function(student)
        return student

    def _judge(self, check: Check) -> Verdict:
        is_hidden = False
        try:
            used, hidden = self.run(check).cases_used, self.hidden.get(check.part, {})
            if is_hidden := not used.isdisjoint(hidden):
                self.run(check, hidden)
        except Failure as failure:
            if failure.status == "failed" and failure.mistake is None:
                explain.add_uncalled_method(self.program, check.part, failure)
            mistake = failure.mistake if failure.mistake in catalogue.mistakes() else None
            return Verdict(failure.status, failure.message[:2000], mistake, is_hidden)
        except AssertionError as error:
            return Verdict("failed", str(error)[:2000], None, is_hidden)
        except GraderFault as fault:
            return Verdict("error", f"The grader failed, not your code: {fault}.")
        except Exception as error:
            return Verdict("error", f"The grader failed, not your code: {error!r}"[:500])
        return Verdict("passed")
