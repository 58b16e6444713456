"""A replay as text: each line that ran, with what it changed."""

import re
from collections.abc import Iterator

from autograder.checking.replay import Replay, Step
from autograder.sandbox.worker.observer import EXAMPLE
from autograder.source.program import Program
from autograder.wording.python_errors import endless_loop

_ROUNDS_OF_A_LOOP = 14  # Steps; enough to see an endless loop go round.


def steps_text(replay: Replay, program: Program) -> str:
    if not replay.steps:
        return ""
    lines: list[str] = []
    code, typed, before = replay.code.split("\n"), 0, 0
    numbers = {step.number for step in replay.steps}
    for step in steps_to_show(replay, program):
        if step.place[0] == EXAMPLE and step.place[1] > typed:
            lines += [f">>> {line}" for line in code[typed : step.place[1]]]
            typed = step.place[1]
        skipped = range(before + 1, step.number)
        if skipped and (replay.was_stopped or not numbers.issuperset(skipped)):
            lines.append(f"     ... {len(skipped):,} more steps ...")
        before, changes = step.number, list(_changes(step))
        if step.place[0] != EXAMPLE and (changes or not step.is_resumed):
            lines += _own(program, step)
        lines += changes
    return "\n".join([*lines, *ending(replay, program)])


def steps_to_show(replay: Replay, program: Program) -> list[Step]:
    steps = replay.steps
    if replay.was_stopped:
        steps = [step for step in steps if not step.is_late] + steps[-_ROUNDS_OF_A_LOOP:]
    return list(_without_setting_up(steps, replay.code, program))


def _without_setting_up(steps: list[Step], example: str, program: Program) -> Iterator[Step]:
    """Of an example's line that only sets things up, nothing is shown but what it has made."""
    starts = tuple(program.assignment.description.traces.setting_up)
    code = example.split("\n")
    last_typed = max((step.place[1] for step in steps if step.place[0] == EXAMPLE), default=0)
    groups: dict[int, list[Step]] = {}
    typed = 0
    for step in steps:
        typed = max(typed, step.place[1]) if step.place[0] == EXAMPLE else typed
        groups.setdefault(typed, []).append(step)
    for typed, group in groups.items():
        own = [step for step in group if step.place[0] == EXAMPLE]
        line = code[typed - 1] if 0 < typed < min(last_typed, len(code) + 1) else ""
        is_all_ours = len(own) == len(group) and len({step.place for step in own}) == 1
        if not line or not (line.startswith(starts) or is_all_ours):
            yield from group
            continue
        counters = re.findall(r"\bfor (\w+) in ", line)
        changes = {n: v for step in own for n, v in step.changes.items() if n not in counters}
        if line.startswith(starts) and any("-> [" in value for value in changes.values()):
            changes = {name: value for name, value in changes.items() if "-> [" in value}
        state = {name: value for name, value in own[-1].state.items() if name not in counters}
        yield own[-1]._replace(changes=changes, state=state)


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
