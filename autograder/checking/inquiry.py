"""What is known about a submission: its verdicts, and then a closer look at the failures."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from autograder.checking.check_run import Verdicts
from autograder.checking.collection import Check
from autograder.checking.replay import Replay, replay_failure
from autograder.checking.slips import Slip, find_slip
from autograder.checking.verdicts import BadSyntax, Crash, Remark, Verdict
from autograder.sandbox.runner import Runner
from autograder.source.program import Place, Program

# With these, the line that raises is the line that is wrong.
_CERTAIN_MISTAKES = ("todo-left-in", "asks-for-input", "property-called", "field-instead-of-getter")


@dataclass(frozen=True)
class Inquiry:
    program: Program
    verdicts: Verdicts
    replays: dict[Check, Replay] = field(default_factory=dict)
    slips: dict[str, Slip] = field(default_factory=dict)  # By part.

    def of_part(self, part: str) -> Verdicts:
        return {check: verdict for check, verdict in self.verdicts.items() if check.part == part}

    @property
    def failing_parts(self) -> list[str]:
        return list(dict.fromkeys(c.part for c, v in self.verdicts.items() if v.is_failure))

    def slip_for(self, check: Check) -> Slip | None:
        slip = self.slips.get(check.part)
        return slip if slip and slip.only in (None, check) else None

    def line_to_look_at(self, check: Check) -> Place | None:
        """The line at fault, if there is good evidence for one. A wrong line would mislead."""
        verdict = self.verdicts[check]
        if not verdict.is_failure:
            return None
        if slip := self.slip_for(check):
            return slip.place
        if verdict.replaced or verdict.place is None:
            return None
        is_own = verdict.place[0] in self.program.own_sources(check.part)
        return verdict.place if is_own and _is_certain(verdict) else None


def _is_certain(verdict: Verdict) -> bool:
    finding = verdict.finding
    if isinstance(finding, Crash):
        raised = finding.raised
        is_here = raised.places[-1:] == [verdict.place]
        lacks_a_name = raised.kinds[0] in ("NameError", "AttributeError") and not raised.slip
        return verdict.mistake in _CERTAIN_MISTAKES or (
            is_here and lacks_a_name and "NoneType" not in raised.text
        )
    return isinstance(finding, BadSyntax | Remark)


def with_replays(inquiry: Inquiry, runner: Runner) -> Inquiry:
    """The inquiry with each failing call made again. A part's first one gets its steps."""
    replays: dict[Check, Replay] = {}
    for part in inquiry.failing_parts:
        failures = [(c, v) for c, v in inquiry.of_part(part).items() if v.is_failure]
        if any(verdict.example is not None for _, verdict in failures):
            with runner.isolated() as fresh:
                for number, (check, verdict) in enumerate(failures):
                    replays[check] = replay_failure(
                        inquiry.program, fresh, part, verdict, not number
                    )
    return replace(inquiry, replays=replays)


def with_slips(inquiry: Inquiry, runner: Runner, parts: Iterable[str]) -> Inquiry:
    found = {part: find_slip(inquiry.program, runner, inquiry.of_part(part)) for part in parts}
    return replace(inquiry, slips={part: slip for part, slip in found.items() if slip})
