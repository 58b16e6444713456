"""A replay as text: each line that ran, with what it changed."""

from collections.abc import Iterator

from autograder.checking.replay import Replay, Step
from autograder.sandbox.worker.observer import EXAMPLE
from autograder.source.program import Program
from autograder.wording.python_errors import endless_loop

_ROUNDS_OF_A_LOOP = 14  # Steps; enough to see an endless loop go round.


def steps_text(replay: Replay, program: Program) -> str:
    if not replay.steps:
        return ""
    steps = steps_to_show(replay)
    lines: list[str] = []
    # Of such a line in an example, only the containers that it makes are shown.
    setting_up = tuple(program.assignment.description.traces.setting_up)
    code, typed, piles = replay.code.split("\n"), 0, dict[str, str]()
    last_typed = max((step.place[1] for step in steps if step.place[0] == EXAMPLE), default=0)
    for before, step in zip([None, *steps], steps, strict=False):
        if step.place[0] == EXAMPLE and step.place[1] > typed:
            lines += [*piles.values(), *(f">>> {line}" for line in code[typed : step.place[1]])]
            typed, piles = step.place[1], {}
        changes = list(_changes(step))
        if 0 < typed < last_typed and code[typed - 1].startswith(setting_up):
            drawn = (line for line in changes if step.place[0] == EXAMPLE and "-> [" in line)
            piles |= {line.split()[0]: line for line in drawn}
            continue
        if before and (skipped := step.number - before.number - 1) > 0:
            lines.append(f"     ... {skipped:,} more steps ...")
        if step.place[0] != EXAMPLE and (changes or not step.is_resumed):
            lines += _own(program, step)
        lines += changes
    return "\n".join([*lines, *ending(replay, program)])


def steps_to_show(replay: Replay) -> list[Step]:
    if not replay.was_stopped:
        return replay.steps
    return [step for step in replay.steps if not step.is_late] + replay.steps[-_ROUNDS_OF_A_LOOP:]


def _own(program: Program, step: Step) -> Iterator[str]:
    if step.call:
        yield f"    {step.call}, in {program.origin(step.place[0])}:"
    yield f"    {step.place[1]:>4} | {program.line(step.place)}"


def _changes(step: Step) -> Iterator[str]:
    margin = " " * (4 if step.place[0] == EXAMPLE else 13)
    for name, value in step.changes.items():
        yield f"{margin}{name} {value}" if value.startswith("->") else f"{margin}{name} = {value}"
    if step.raised and step.raised != "TooManyLines" and step.place[0] != EXAMPLE:
        yield f"{margin}raises {step.raised}"
    elif step.returned not in ("", "None"):
        yield f"{margin}gives back {step.returned}"


def ending(replay: Replay, program: Program) -> Iterator[str]:
    if replay.was_stopped:
        yield " ".join(
            ["It was stopped, because it does not seem to end.", *endless_loop(replay, program)]
        )
    elif replay.error:
        yield f"It raised {': '.join(filter(None, replay.error))}"
    else:
        yield f"The result is {replay.result}."
