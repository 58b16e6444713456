"""Says in plain words what Python did in the failing run, with the values that it had."""

import ast
import builtins
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from autograder.assignment import catalogue
from autograder.assignment.folder import Assignment
from autograder.checking.replay import Replay
from autograder.checking.verdicts import BadSyntax, Crash, Verdict, WrongValue
from autograder.common.syntax import text_of
from autograder.common.text_files import read_toml
from autograder.source import queries
from autograder.source.program import Place, Program
from autograder.wording.messages import listed

# The advice for these already says it.
_EXPLAINED_BY_ADVICE = (
    "missing-self",
    "misspelt-name",
    "method-misplaced",
    "not-in-the-class",
    "field-read-too-early",
    "float-division",
    "property-called",
    "field-hides-method",
    "field-instead-of-getter",
    "method-not-called",
    "missing-super-init",
)
_IN_GIVEN_CODE = (
    "The error happened inside {}.py. We gave you that file, and it is correct. So your line "
    "passes it a value that it cannot use. What kind of value does it expect?"
)


@cache
def _table() -> dict[str, list[dict[str, str]]]:
    return read_toml(Path(__file__).with_suffix(".toml"))


def explain(verdict: Verdict, replay: Replay, program: Program) -> str:
    finding = verdict.finding
    if isinstance(finding, BadSyntax):
        return _syntax_error(finding.text, program.line(verdict.place) if verdict.place else "")
    if replay.was_stopped:
        return " ".join(endless_loop(replay, program))
    if isinstance(finding, Crash) and finding.raised.kinds[0] in vars(builtins):
        if verdict.mistake in _EXPLAINED_BY_ADVICE or _is_own_raise(finding, program):
            return ""
        said, places = (
            _exception(str(finding.raised), replay, program.assignment),
            finding.raised.places,
        )
        if said and places and not program.is_students(places[-1][0]):
            said = _IN_GIVEN_CODE.format(places[-1][0])
        sentences = [said, *_source_of_none(replay)]
        unset = re.search(r"'(\w+)'", finding.raised.text)
        if unset and finding.raised.is_a("UnboundLocalError"):
            sentences += _empty_loops(replay, program, unset[1])
        return " ".join(sentences).strip()
    gave_none = isinstance(finding, WrongValue) and finding.got == "None"
    return " ".join(_empty_loops(replay, program, "return")) if gave_none else ""


def _is_own_raise(crash: Crash, program: Program) -> bool:
    """Then the student chose the error, and what Python usually means by it does not apply."""
    places = [place for place in crash.raised.places[-1:] if program.is_students(place[0])]
    around = [queries.statements_around(program.sources[module], line) for module, line in places]
    is_a_raise = any(isinstance(node, ast.Raise) for each in around for node in each[-1:])
    return is_a_raise and any(crash.raised.kinds[0] in program.line(place) for place in places)


def _empty_loops(replay: Replay, program: Program, word: str) -> list[str]:
    """To run zero times may be right. It is told only of a loop that has this word in it."""
    for kind, place, details in replay.signs:
        loop = _statement(program, place) if kind == "empty-loop" else None
        if loop and word in re.findall(r"\w+", text_of(loop)):
            why = f", because `{details[0]}` is empty" if any(details) else ""
            return [f"The loop on line {place[1]} ran zero times{why}."]
    return []


def _source_of_none(replay: Replay) -> list[str]:
    """The line on which the crashing line's variable last became None."""
    if not replay.frames or not replay.error or "'NoneType'" not in replay.error[1]:
        return []
    crash = replay.frames[-1]
    names = [name for name, value in crash.values.items() if value == "None"]
    is_whole = all(b.number - a.number <= 1 for a, b in pairwise(replay.steps))
    for step in reversed(replay.steps) if len(names) == 1 and is_whole else ():
        if step.changes.get(names[0]) in ("None", "-> None") and step.place[0] == crash.place[0]:
            return [f"`{names[0]}` became None on line {step.place[1]}."]
    return []


def _errors(assignment: Assignment) -> list[dict[str, str]]:
    return [*catalogue.python_errors(assignment), *_table()["errors"]]


def section_for(verdict: Verdict, assignment: Assignment) -> str | None:
    """The heading of the lesson's section that explains this error."""
    if not isinstance(verdict.finding, Crash):
        return None
    error = str(verdict.finding.raised)
    entries = (each for each in _errors(assignment) if re.search(each["text"], error))
    return next((each.get("section", "Reading an error") for each in entries), None)


def _syntax_error(error: str, line: str) -> str:
    code = re.sub(
        r"""("[^"]*"|'[^']*')|#.*""", lambda found: "text" if found[1] else "", line
    ).strip()
    for entry in sorted(_table()["syntax"], key=lambda entry: "error" not in entry):
        if re.search(entry["error"], error) if "error" in entry else re.search(entry["line"], code):
            return entry["says"]
    return ""


def _exception(error: str, replay: Replay, assignment: Assignment) -> str:
    values = replay.frames[-1].values if replay.frames else {}
    hidden = [name for name in values if callable(vars(builtins).get(name))]
    if hidden and error.endswith("object is not callable"):
        return (
            f"Your own variable `{hidden[0]}` holds `{values[hidden[0]]}`. It hides Python's "
            f"`{hidden[0]}()` function. Give the variable another name."
        )
    for entry in _errors(assignment):
        if found := re.search(entry["text"], error):
            names = [name for name, value in values.items() if value == entry.get("value")]
            said = found.expand(
                entry["says"].replace("{name}", f"`{names[0]}`" if len(names) == 1 else "A value")
            ).replace("a value of type `NoneType`", "None")
            return re.sub(
                r"\b([Aa]) (?=int\b|[AEIO][a-z])", r"\1n ", said.replace("a NoneType", "None")
            )
    return ""


def endless_loop(replay: Replay, program: Program) -> Iterator[str]:
    last = [step for step in replay.steps if step.is_late]
    heads = [s for s in last if isinstance(_statement(program, s.place), ast.While)]
    if not heads:
        return
    place = min(step.place for step in heads)
    rounds = [step.reads for step in heads if step.place == place]
    loop = _statement(program, place)
    inside = range(place[1], ((loop and loop.end_lineno) or place[1]) + 1)
    lines = sorted({s.place[1] for s in last if s.place[0] == place[0] and s.place[1] in inside})
    yield f"Line {lines[0]} repeats." if len(lines) == 1 else f"Lines {listed(lines)} repeat."
    fixed = [
        f"`{n}` is always `{v}`" for n, v in rounds[0].items() if all(r.get(n) == v for r in rounds)
    ]
    if fixed and len(rounds) > 1:
        yield f"Each time that Python tests line {place[1]}, {listed(fixed)}."


def _statement(program: Program, place: Place) -> ast.stmt | None:
    around = queries.statements_around(program.sources.get(place[0], ""), place[1])
    return next((each for each in around if each.lineno == place[1]), None)
