"""Makes a failing call again, watching it: what it prints, its chain of calls, and its steps."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from autograder.checking.verdicts import Call, Crash, Example, Halted, ProbeCall, Verdict
from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import MALFORMED, place
from autograder.sandbox.runner import Request, Runner, Stopped
from autograder.sandbox.worker.lab import Lab
from autograder.sandbox.worker.observer import MOST_LINES
from autograder.sandbox.worker.signs import Outline
from autograder.sandbox.worker.values import Chain
from autograder.source import queries
from autograder.source.program import Place, Program

_MOST_SEEDS = 24
Values = dict[str, str]


class Frame(NamedTuple):
    place: Place
    function: str
    values: Values  # Of the names on that line.


class Sign(NamedTuple):
    """Something that happened in the run: see sandbox/worker/signs.py."""

    kind: str
    place: Place
    details: list[str]


class Step(NamedTuple):
    number: int
    place: Place
    call: str  # The call that this step starts, if any.
    reads: Values
    changes: Values
    returned: str
    raised: str
    is_resumed: bool  # The rest of a line whose calls have been shown.
    state: dict[str, str | Chain]  # Every variable, after the line.

    @property
    def is_late(self) -> bool:
        """Is it among the last steps of a very long run?"""
        return self.number > MOST_LINES // 2


@dataclass(frozen=True)
class Replay:
    code: str = ""
    printed: str = ""
    result: str = ""
    error: tuple[str, str] | None = None  # Its class and its text.
    frames: list[Frame] = field(default_factory=list)  # Outermost first.
    lines: list[Place] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)

    @property
    def was_stopped(self) -> bool:
        return self.error is not None and self.error[0] == "TooManyLines"


@Probe
def typed(lab: Lab, code: str) -> Any:
    return lab.run_example(code)


def replay_failure(
    program: Program, runner: Runner, part: str, verdict: Verdict, with_steps: bool
) -> Replay:
    """The failing call, made again. It is empty unless it ends as the check's own call did."""
    example, finding = verdict.example, verdict.finding
    is_endless = isinstance(finding, Halted) or verdict.mistake == "endless-loop"
    if example is None or (is_endless and not with_steps):
        return Replay()
    raised = finding.raised.kinds[0] if isinstance(finding, Crash) else None
    mode = "steps" if is_endless else "outcome"
    if isinstance(example, Call):  # A followed call is bounded, so this cannot hang.
        example = Call("", _seeded(program, runner, part, example, raised))
        mode = "steps" if with_steps else "lines"
    seen = replay(program, runner, part, example, mode)
    if is_endless:
        return seen if seen.was_stopped else Replay()
    if seen.was_stopped:  # It is only long.
        seen = replay(program, runner, part, example, "outcome") if raised else Replay(seen.code)
    if raised is None:
        return replace(seen, frames=[])
    return seen if seen.error and seen.error[0] == raised else Replay()


def replay_lines(program: Program, runner: Runner, part: str, verdict: Verdict) -> list[Place]:
    """The part's lines that the failing call runs."""
    if (example := verdict.example) is None or isinstance(verdict.finding, Halted):
        return []
    if isinstance(example, Call):
        raised = verdict.finding.raised.kinds[0] if isinstance(verdict.finding, Crash) else None
        example = Call("", _seeded(program, runner, part, example, raised))
    return replay(program, runner, part, example, "lines").lines


def replay(program: Program, runner: Runner, part: str, example: Example, mode: str) -> Replay:
    outlines = {m: _outline(s) for m, s in program.sources.items() if program.is_students(m)}
    focus = [module for module in program.own_sources(part) if module in outlines]
    code = example.code if isinstance(example, Call) else ""
    probe, arguments, allowance = (
        ProbeCall(typed, [code], 1) if isinstance(example, Call) else example
    )
    try:
        (seen,) = runner.run(
            Request(program, part, probe, [arguments], allowance, (outlines, focus, mode))
        )
        return _checked(code, seen)
    except (Stopped, *MALFORMED, AttributeError):
        return Replay(code)


def _outline(source: str) -> Outline:
    return {
        "names": queries.names_by_line(source),
        "loops": queries.for_loops(source),
        "handlers": queries.catch_all_handlers(source),
    }


def _seeded(program: Program, runner: Runner, part: str, call: Call, raised: str | None) -> str:
    codes = [call.code.replace("SEED", str(seed)) for seed in range(1, _MOST_SEEDS)]
    for code in codes if "SEED" in call.code and (raised or call.shows_it) else ():
        seen = replay(program, runner, part, Call("", code, call.shows_it), "lines")
        shows_it = seen.error[0] == raised if seen.error else seen.result == "True" and not raised
        if shows_it or seen.was_stopped or seen == Replay(code):  # The last if it hit a limit.
            return code
    return codes[0]


def _checked(code: str, seen: dict[str, Any]) -> Replay:
    """Student code could have written any of this."""

    def text(value: object) -> str:
        return str(value)[:200]

    def values(found: dict[str, object]) -> Values:
        return {text(name): text(value) for name, value in list(found.items())[:12]}

    def picture(value: Any) -> str | Chain:
        if isinstance(value, str):
            return text(value)
        return [(text(item), None if at is None else text(at)) for item, at in value[:10]]

    def step(found: dict[str, Any]) -> Step:
        call, returned, raised = (
            text(found.get(key, "")) for key in ("call", "returned", "raised")
        )
        at, changes = place((found["module"], found["line"])), values(found.get("changes", {}))
        return Step(
            int(found["number"]),
            at,
            call,
            values(found["reads"]),
            changes,
            returned,
            raised,
            "resumed" in found,
            {text(name): picture(value) for name, value in list(found["state"].items())[:20]},
        )

    return Replay(
        code,
        str(seen["printed"])[:2100],
        text(seen["result"]),
        (text(seen["error"][0]), text(seen["error"][1])) if seen["error"] else None,
        [Frame(place(each[:2]), text(each[2]), values(each[3])) for each in seen["frames"][:10]],
        [place(each) for each in seen["lines"][:2000]],
        [step(each) for each in seen["steps"][:200]],
        [
            Sign(text(each[0]), place(each[1:3]), [text(detail) for detail in each[3:5]])
            for each in seen["signs"][:30]
        ],
    )
