"""Faults that only a failing run makes certain."""

import ast
import re
from collections.abc import Iterator

from autograder.checking.replay import Replay, Sign
from autograder.checking.verdicts import Crash, Verdict, WrongValue
from autograder.common import syntax
from autograder.source import queries
from autograder.source.edits.names import BUILT_IN_METHODS
from autograder.source.facts import has_work, members_of_classes
from autograder.source.faults import Fault
from autograder.source.faults.fields import where_to_set
from autograder.source.faults.flow import returns_a_value
from autograder.source.program import Place, Program

_SLIPS_OF_THE_PEN = ("NameError", "AttributeError", "TypeError", "UnboundLocalError")


def faults_of_a_crash(program: Program, verdict: Verdict, replay: Replay) -> Iterator[Fault]:
    if not isinstance(verdict.finding, Crash) or not verdict.finding.raised.places:
        return
    raised = verdict.finding.raised
    module, line = place = raised.places[-1]
    quoted = re.findall(r"'(\w+)'", raised.text)
    if not program.is_students(module) or not quoted:
        return
    name = quoted[-1]
    if raised.is_a("NameError"):
        kind = "no-value-yet" if raised.is_a("UnboundLocalError") else "unknown-name"
        if verdict.mistake != "missing-self" and not _is_left_out(program, module, name):
            yield Fault(kind, place, {"name": name}, line)
    elif raised.is_a("AttributeError") and "has no attribute" in raised.text:
        name = re.sub(r"^_[A-Z]\w*?(?=__)", "", name)  # As the student wrote it.
        if quoted[0] == "NoneType":
            yield from _field_that_is_none(program, place, replay)
        elif re.search(rf"\bself\.{name}\b", program.line(place)):
            yield from _field_not_set(program, place, name, replay)
        elif _is_unknown_attribute(program, name) and f".{name}" in program.line(place):
            yield Fault("unknown-attribute", place, {"name": name}, line)


def _is_left_out(program: Program, module: str, name: str) -> bool:
    """The module has a line to make this name, so the fault is that this line failed."""
    source = program.sources[module]
    made = [each for node in syntax.body_of(source) for each in syntax.bound_names(node)]
    return name in made or name in queries.imported_names(source)


def _is_unknown_attribute(program: Program, name: str) -> bool:
    """Otherwise the name may be right, and the object wrong."""
    classes = members_of_classes(program).values()
    return name not in BUILT_IN_METHODS and not any(name in members for members in classes)


def _stores(
    program: Program, place: Place, field: str
) -> tuple[ast.ClassDef | None, list[ast.Assign | ast.AnnAssign]]:
    """The class that this line is in, and its lines that set the field."""
    owner = queries.statements_around(program.sources[place[0]], place[1])[0]
    if not isinstance(owner, ast.ClassDef):
        return None, []
    stores = []
    for node in syntax.all_statements(owner.body):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if any(getattr(n, "attr", "") == field for each in targets for n in ast.walk(each)):
                stores.append(node)
    return owner, stores


def _field_not_set(program: Program, place: Place, field: str, replay: Replay) -> Iterator[Fault]:
    owner, stores = _stores(program, place, field)
    if owner is None or not stores or owner.bases:
        return
    details: dict[str, object] = {"field": field, "at": place[1]}
    for store in stores:
        around = queries.statements_around(program.sources[place[0]], store.lineno)
        if getattr(around[1], "name", "") == "__init__":
            if replay.lines and (place[0], store.lineno) not in replay.lines:
                yield Fault("field-skipped", (place[0], store.lineno), details, place[1])
            return
    if line := where_to_set(owner, field):
        yield Fault("field-not-started", (place[0], line), details, place[1])


def _field_that_is_none(program: Program, place: Place, replay: Replay) -> Iterator[Fault]:
    values = replay.frames[-1].values if replay.frames else {}
    for name in (n for n, value in values.items() if value == "None" and n.count(".") == 1):
        if name.startswith("self.") and f"{name}." in program.line(place):
            _, stores = _stores(program, place, field := name.removeprefix("self."))
            is_set_from_outside = program.sources[place[0]].count(f".{field} =") > len(stores)
            given = {syntax.text_of(each.value or each) for each in stores}
            if given == {"None"} and not is_set_from_outside:
                details: dict[str, object] = {"field": field, "at": place[1]}
                yield Fault("field-always-none", (place[0], stores[0].lineno), details, place[1])


def faults_from_signs(program: Program, verdict: Verdict, replay: Replay) -> Iterator[Fault]:
    for kind, place, details in replay.signs:
        if kind == "empty-loop" and details and _counts_the_wrong_way(program, place, details[0]):
            yield Fault("empty-range", place, {"range": details[0]}, place[1])
        elif kind == "changed-list" and len(details) == 2:
            yield Fault(kind, place, {"name": details[0], "at": details[1]}, place[1])
        elif kind == "hidden-error" and len(details) == 2:
            is_unforeseen = details[0].startswith(_SLIPS_OF_THE_PEN)
            if is_unforeseen or not _raises_again(program, place):
                yield Fault(kind, place, {"error": details[0], "at": details[1]}, place[1])
    endings = [sign for sign in replay.signs if sign.kind == "gave-none" and sign.details]
    finding = verdict.finding
    if isinstance(finding, WrongValue) and finding.got == "None" and replay.result == "None":
        yield from _missing_return(program, endings)
    elif isinstance(finding, WrongValue) and finding.got in ("'True'", "'False'"):
        for place in replay.lines:
            if finding.got in program.line(place).replace('"', "'"):
                yield Fault("quoted-truth", place, {"text": finding.got.strip("'")}, place[1])
    elif isinstance(finding, Crash) and "NoneType" in finding.raised.text:
        for fault in _missing_return(program, endings):
            function = _function_at(program, fault.place)
            is_called_there = f"{fault.details['function']}(" in program.line(
                verdict.place or ("", 0)
            )
            if function and (is_called_there or returns_a_value(function)):
                yield fault


def _counts_the_wrong_way(program: Program, place: Place, value: str) -> bool:
    """A range that is empty only because the input is, is no fault."""
    found = re.fullmatch(r"range\((-?\d+), (-?\d+)(?:, (-?\d+))?\)", value)
    if found is None:
        return False
    start, stop, step = int(found[1]), int(found[2]), int(found[3] or 1)
    is_fixed_end = re.search(r", *(0|1|-1) *\)", program.line(place)) and step > 0
    return (start - stop) * step > (0 if is_fixed_end else 2)


def _raises_again(program: Program, handler: Place) -> bool:
    for first, last in queries.catch_all_handlers(program.sources.get(handler[0], "")):
        if first == handler[1]:
            lines = (program.line((handler[0], n)) for n in range(first, last + 1))
            return any(re.search(r"\braise\b", line) for line in lines)
    return False


def _function_at(program: Program, place: Place) -> ast.FunctionDef | None:
    around = queries.statements_around(program.sources.get(place[0], ""), place[1])
    return next((each for each in reversed(around) if isinstance(each, ast.FunctionDef)), None)


def _missing_return(program: Program, endings: list[Sign]) -> Iterator[Fault]:
    """Follow a None back through the calls that handed it on, to the function that made it."""
    handed_on = ""  # The line that returned the result of a call.
    for _, place, (name, *_) in reversed(endings):
        function = _function_at(program, place)
        if function is None or (handed_on and f"{name}(" not in handed_on):
            return
        last = queries.statements_around(program.sources[place[0]], place[1])[-1]
        details: dict[str, object] = {"function": name}
        if isinstance(last, ast.Return) and last.value and syntax.text_of(last.value) != "None":
            handed_on = syntax.text_of(last.value)
            continue
        if not has_work(function):
            yield Fault("not-written", place, details, place[1])
        elif isinstance(last, ast.Return):
            yield Fault("bare-return", place, details, place[1])
        elif returns_a_value(function):
            yield Fault(
                "ends-without-return",
                (place[0], _last_to_run(function, place[1])),
                details,
                place[1],
            )
        else:
            code = [node for node in function.body if not syntax.is_docstring(node)]
            yield Fault("no-return", (place[0], code[-1].lineno), details, place[1])
        return


def _last_to_run(function: ast.FunctionDef, line: int) -> int:
    """The outermost loop that this line is in, since the function ended when that did."""
    for node in syntax.all_statements(function.body):
        if isinstance(node, ast.For | ast.While) and node.lineno <= line <= (node.end_lineno or 0):
            return node.lineno
    return line
