"""What is known about a submission: its verdicts, and then a closer look at the failures."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from autograder.checking.check_run import Verdicts
from autograder.checking.collection import Check
from autograder.checking.faults import (
    faults_in_failure,
    faults_of_part,
    faults_that_change_the_run,
    is_a_sure_cause,
    may_be_an_effect,
)
from autograder.checking.repairs import Repair, find_repair
from autograder.checking.replay import Replay, replay_failure
from autograder.checking.verdicts import BadSyntax, Crash, Remark, Verdict
from autograder.sandbox.runner import Runner
from autograder.source.faults import Fault
from autograder.source.patches import Change
from autograder.source.program import Place, Program

if TYPE_CHECKING:
    from autograder.source.review import Suggestion

# With these, the line that raises is the line that is wrong.
_CERTAIN_MISTAKES = ("todo-left-in", "asks-for-input", "property-called", "field-instead-of-getter")


class Lead(NamedTuple):
    """The line to look at, with the proof: a fault on it, a repair that changes it, or both."""

    place: Place
    fault: Fault | None = None
    change: Change | None = None


@dataclass(frozen=True)
class Inquiry:
    program: Program
    verdicts: Verdicts
    replays: dict[Check, Replay] = field(default_factory=dict)
    faults: dict[str, list[Fault]] = field(default_factory=dict)  # By part, in the file's order.
    causes: dict[Check, list[Fault]] = field(default_factory=dict)  # Those seen in each failure.
    repairs: dict[str, Repair | None] = field(default_factory=dict)  # For each part searched.
    reviews: dict[str, list["Suggestion"]] = field(default_factory=dict)  # Of parts that pass.

    def of_part(self, part: str) -> Verdicts:
        return {check: verdict for check, verdict in self.verdicts.items() if check.part == part}

    @property
    def failing_parts(self) -> list[str]:
        return list(dict.fromkeys(c.part for c, v in self.verdicts.items() if v.is_failure))

    @property
    def passing_parts(self) -> list[str]:
        open_parts = {c.part for c, verdict in self.verdicts.items() if not verdict.is_settled}
        parts = dict.fromkeys(check.part for check in self.verdicts)
        return [part for part in parts if part not in open_parts and part in self.program.parts]

    def faults_of(self, part: str) -> list[Fault]:
        """What a run showed on a line that the repair leaves alone was only an effect."""
        faults, repair = self.faults.get(part, []), self.repairs.get(part)
        if repair is None or repair.is_rewrite:
            return faults
        changed = {change.place for change in repair.patch.changes}
        return [fault for fault in faults if fault.place in changed or not may_be_an_effect(fault)]

    def lead(self, check: Check) -> Lead | None:
        """Only a line that is proved to be at fault, since a wrong one would mislead.

        One that is given before the search for a repair is still the one after it.
        """
        verdict, causes = self.verdicts[check], self.causes.get(check, [])
        if not verdict.is_failure:
            return None
        repair = self.repairs.get(check.part)
        changes = repair.patch.changes if repair and not repair.is_rewrite else ()
        by_place = {change.place: change for change in reversed(changes)}
        if causes and is_a_sure_cause(causes[0]) and causes[0].kind != "syntax-error":
            return Lead(causes[0].place, causes[0], by_place.get(causes[0].place))
        if check.part not in self.repairs:
            return None
        if changes:
            # The line that crashed, one with a fault, or else the last one that ran.
            ran = self.replays.get(check, Replay()).lines
            likeliest = [verdict.place, *(fault.place for fault in causes), *reversed(ran)]
            place = next((each for each in likeliest if each in by_place), None) or changes[0].place
            fault = next((each for each in causes if each.place == place), None)
            return Lead(place, fault, by_place[place])
        if verdict.place and self._is_certain(check, verdict):
            return Lead(verdict.place)
        return Lead(causes[0].place, causes[0]) if causes else None

    def _is_certain(self, check: Check, verdict: Verdict) -> bool:
        """Whether the failure itself shows its line to be wrong."""
        own = self.program.own_sources(check.part)
        if verdict.replaced or not verdict.place or verdict.place[0] not in own:
            return False
        if isinstance(verdict.finding, Crash):
            return verdict.mistake in _CERTAIN_MISTAKES
        return isinstance(verdict.finding, BadSyntax | Remark)


def with_replays(inquiry: Inquiry, runner: Runner) -> Inquiry:
    """With each failing call made again, and the faults that are certain.

    A part's first failing call gets its steps.
    """
    program, replays = inquiry.program, dict[Check, Replay]()
    faults, causes = dict[str, list[Fault]](), dict[Check, list[Fault]]()
    for part in inquiry.failing_parts:
        failures = [(c, v) for c, v in inquiry.of_part(part).items() if v.is_failure]
        in_code, first = faults_of_part(program, part), failures[0][0]
        with runner.isolated() as fresh:
            for check, verdict in failures:
                replays[check] = replay_failure(program, fresh, part, verdict, check is first)
                causes[check] = faults_in_failure(program, part, verdict, replays[check], in_code)
            if not any(map(is_a_sure_cause, causes[first])) and not failures[0][1].hidden:
                causes[first][:0] = faults_that_change_the_run(
                    program, fresh, part, replays[first], in_code
                )
        faults[part] = _one_to_a_line([*(f for c, _ in failures for f in causes[c]), *in_code])
    return replace(inquiry, replays=replays, faults=faults, causes=causes)


def _one_to_a_line(faults: list[Fault]) -> list[Fault]:
    """Of two on a line, the first is kept: the other may be the same fault, seen in another way."""
    by_place = {fault.place: fault for fault in reversed(faults)}
    return [by_place[place] for place in sorted(by_place)]


def with_repairs(inquiry: Inquiry, runner: Runner, parts: Iterable[str]) -> Inquiry:
    found = {part: find_repair(inquiry.program, runner, inquiry.of_part(part)) for part in parts}
    return replace(inquiry, repairs=found)


def with_reviews(inquiry: Inquiry, parts: Iterable[str]) -> Inquiry:
    from autograder.source.review import review_of  # Imported late, so that no verdict waits.

    return replace(inquiry, reviews={part: review_of(inquiry.program, part) for part in parts})
