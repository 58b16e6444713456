"""Says in plain words what Python did in the failing run, with the values that it had."""

import ast
import builtins
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from autograder.assignment import catalogue
from autograder.assignment.folder import Assignment
from autograder.checking.replay import Replay
from autograder.checking.verdicts import BadSyntax, Crash, Verdict
from autograder.common.syntax import text_of
from autograder.common.text_files import read_toml
from autograder.source import queries
from autograder.source.edits.context import members_of_classes
from autograder.source.edits.expressions import is_bare_value
from autograder.source.program import Place, Program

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
    "The error came inside {}.py, which is given and right. So your line passes it a value "
    "that it cannot use. What kind of value does it expect?"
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
        if verdict.mistake in _EXPLAINED_BY_ADVICE:
            return ""
        around = (each for place in replay.lines for each in _upward_range(program, place))
        said, places = (
            _exception(str(finding.raised), replay, program.assignment),
            finding.raised.places,
        )
        if said and places and not program.is_students(places[-1][0]):
            said = _IN_GIVEN_CODE.format(places[-1][0])
        return " ".join([said, *around]).strip()
    traps = (trap for place in replay.lines for trap in _traps(program, place, replay))
    return next(traps, "")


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
            f"Your own variable {hidden[0]} holds {values[hidden[0]]}, and hides Python's "
            f"{hidden[0]}() function. Give the variable another name."
        )
    for entry in _errors(assignment):
        if found := re.search(entry["text"], error):
            names = [name for name, value in values.items() if value == entry.get("value")]
            said = found.expand(
                entry["says"].replace("{name}", names[0] if len(names) == 1 else "A value")
            )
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
    yield (
        f"Line {lines[0]} repeats."
        if len(lines) == 1
        else f"Lines {', '.join(map(str, lines))} repeat."
    )
    fixed = [
        f"{n} is always {v}" for n, v in rounds[0].items() if all(r.get(n) == v for r in rounds)
    ]
    if fixed and len(rounds) > 1:
        yield f"Each time that line {place[1]} is tested, {' and '.join(fixed)}."


def _traps(program: Program, place: Place, replay: Replay) -> Iterator[str]:
    """What this line, which did run, does without any error but not as it looks."""
    statement = _statement(program, place)
    if statement is None:
        return
    test = getattr(statement, "test", None)
    shown = replay.printed + (replay.error[1] if replay.error else "")
    for node in ast.walk(test or statement) if test or not hasattr(statement, "body") else ():
        if isinstance(node, ast.BoolOp) and isinstance(node.values[0], ast.Compare):
            for value in (text_of(each) for each in node.values[1:] if is_bare_value(each)):
                yield (
                    f"On line {place[1]}, {value} is not compared with anything: each side of "
                    "`or` and `and` is a test of its own, and any number but 0 counts as "
                    "true, as does any text."
                )
        text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
        for field in (each for each in re.findall(r"\{[A-Za-z_][^{}]*\}", text) if each in shown):
            yield (
                f"On line {place[1]}, {field} came out just as it is written. Python fills in "
                "braces only in a string that has an f before its opening quote."
            )
    if isinstance(statement, ast.Assign) and len(statement.targets) > 1:
        names = [text_of(target) for target in statement.targets]
        if text_of(statement.value) in ("[]", *(f"{c}()" for c in members_of_classes(program))):
            yield f"On line {place[1]}, {' and '.join(names)} become names for the same value."
    if isinstance(statement, ast.For) and isinstance(looped := statement.iter, ast.Name):
        removals = (f"{looped.id}.remove", f"{looped.id}.pop")
        for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
            if text_of(call.func) in removals and (place[0], call.lineno) in replay.lines:
                yield (
                    f"Line {call.lineno} takes an item out of {looped.id} while line {place[1]} "
                    "loops over it, so the loop misses some items."
                )
    yield from _upward_range(program, place)
    uncalled = (
        statement.value if isinstance(statement, ast.Expr) else getattr(test, "operand", test)
    )
    kinds = (
        members.get(getattr(uncalled, "attr", ""))
        for members in members_of_classes(program).values()
    )
    if isinstance(uncalled, ast.Attribute) and "method" in kinds:
        effect = "so it always counts as true" if test else "so nothing happens"
        yield f"On line {place[1]}, the method {uncalled.attr} is named but not called, {effect}."


def _upward_range(program: Program, place: Place) -> Iterator[str]:
    """A loop that was meant to count down."""
    loop = _statement(program, place)
    over = text_of(loop.iter) if isinstance(loop, ast.For) else ""
    if re.fullmatch(r"range\([^,]*[a-z][^,]*, (0|-1)\)", over):
        yield f"On line {place[1]}, {over} counts upwards, as any range with two arguments does."


def _statement(program: Program, place: Place) -> ast.stmt | None:
    around = queries.statements_around(program.sources.get(place[0], ""), place[1])
    return next((each for each in around if each.lineno == place[1]), None)
