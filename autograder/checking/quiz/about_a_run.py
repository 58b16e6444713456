"""Questions about one run: a variable's value, a loop's rounds, and which line runs."""

import ast
import re
from collections.abc import Iterator
from random import Random

from autograder.checking.quiz.question import Kind, Material, Question, with_others
from autograder.checking.quiz.runs import Change, Run
from autograder.common import syntax
from autograder.source.faults.fault import Reading
from autograder.source.queries import called_name, is_in_print

_LATEST_TIME, _MOST_ROUNDS = 5, 9
_LOOPS = ast.For | ast.While
_DRAWS = ("randint", "randrange", "choice", "random", "getrandbits")


def value_questions(material: Material, rng: Random) -> Iterator[Question]:
    for run in material.runs:
        draws = material.draws_to_tell(run)
        for change in run.changes if draws is not None else ():
            if not _is_worth_asking(material, change):
                continue
            value, line = change.after, change.line
            if picked := with_others(value.text, _other_values(run, change, rng), rng):
                own = [c for c in run.changes if c.line == line and c.after[0] == value.expression]
                details: dict[str, object] = {
                    "expression": value.expression,
                    "time": change.time,
                    "times": run.counts[line],
                    "is_called_again": run.counts[_first_line(material, line)] > 1,
                    "before": change.before.text if change.before else "",
                }
                # A first value takes little thought, and one that builds on others takes more.
                weight = material.interest(line) * (3 if change.before else 1) / len(own)
                weight *= 2 if change.time > 1 else 1
                weight *= 0.1 if _is_easy(material, run, change) else 1
                functions = material.functions_for(run, line)
                yield Question(
                    "value", material.part, run.code, line, functions, *picked, details, weight,
                    draws or (),
                )  # fmt: skip


def _first_line(material: Material, line: int) -> int:
    body = material.statements[line][0].function.body
    return next(node.lineno for node in body if not syntax.is_docstring(node))


def _is_worth_asking(material: Material, change: Change) -> bool:
    if change.line not in material.statements or change.time > _LATEST_TIME:
        return False
    reading, node = material.statements[change.line]
    if node.lineno != node.end_lineno or change.before == change.after:
        return False
    if change.before and change.before.expression != change.after.expression:
        return False
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        inside = list(ast.walk(node.value))
        names = (each.id for each in inside if isinstance(each, ast.Name))
        is_drawn = any(called_name(each) in _DRAWS for each in inside)
        if isinstance(node.value, ast.Call) and len(syntax.bound_names(node)) > 1:
            return False  # It asks only what another function's answer looks like.
        if is_drawn or not any(name == "self" or name in reading.variables for name in names):
            return False  # The answer stands in the line itself, or in the question.
    return change.after.kind not in ("bool", "NoneType", "float")


def _is_easy(material: Material, run: Run, change: Change) -> bool:
    """A counter that goes up or down by one, or a value that is only copied from the call."""
    text = ast.unparse(material.statements[change.line][1])
    is_a_counter = bool(re.fullmatch(r"([\w.]+) ([+-]= 1|= \1 [+-] 1)", text))
    return is_a_counter or change.after.text in re.findall(r"\w+", run.code)


def _other_values(run: Run, change: Change, rng: Random) -> Iterator[str]:
    """What it holds at other moments, and then what a small slip in thinking would give."""
    value = change.after
    alike = [each.after for each in run.changes if each.after.kind == value.kind]
    if change.before and change.before.kind == value.kind:
        yield change.before.text
    same = [each.text for each in alike if each.expression == value.expression]
    yield from rng.sample(same, min(len(same), 1))
    if value.kind == "int" and value.text.removeprefix("-").isdecimal():
        written = re.findall(r"\b\d+\b", run.code)
        yield from rng.sample(written, min(len(written), 1))
        yield from _near(int(value.text), rng)
    elif value.kind == "list":
        items = list(value.items)
        orders = [items[::-1], items[1:], items[:-1], [*items[1:], *items[:1]]]
        yield from (f"[{', '.join(order)}]" for order in orders)
    else:
        yield from value.items
        yield from (
            repr(text) for text in re.findall(r"[\"'](\w+)[\"']", run.code) if value.kind == "str"
        )
    yield from (each.text for each in alike)


def _near(number: int, rng: Random) -> list[str]:
    """The right number must not always be the middle one."""
    lowest = number - rng.randrange(4)
    lowest = max(lowest, 0) if number >= 0 else lowest
    return [str(each) for each in rng.sample(range(lowest, lowest + 4), 4)]


def loop_questions(material: Material, rng: Random) -> Iterator[Question]:
    for run in material.runs:
        for line, (_, loop) in material.statements.items():
            if not isinstance(loop, _LOOPS) or run.counts[line] != 1:
                continue
            first = loop.body[0].lineno
            rounds, others = run.counts[first], material.with_other_draws[run.code]
            is_steady = all(other and other.counts[first] == rounds for other in others)
            # An inner loop's line is reached on each of its own rounds too.
            is_clear = first in material.statements and not isinstance(loop.body[0], _LOOPS)
            if is_clear and is_steady and rounds <= _MOST_ROUNDS:
                picked = with_others(str(rounds), _near(rounds, rng), rng)
                assert picked
                # One round for each item of a list can be counted without reading the loop.
                is_plain = isinstance(loop, ast.For) and not isinstance(loop.iter, ast.Call)
                weight = material.interest(line) * (0.1 if is_plain else 1)
                functions = material.functions_for(run, line)
                yield Question(
                    "rounds", material.part, run.code, line, functions, *picked, {"first": first},
                    weight,
                )  # fmt: skip


def line_questions(material: Material, rng: Random) -> Iterator[Question]:
    for run in material.runs:
        draws = material.draws_to_tell(run)
        for reading in material.functions if draws is not None else ():
            lines = _simple_lines(material, reading)
            ran = [line for line in lines if run.counts[line]]
            skipped = [line for line in lines if not run.counts[line]]
            ways: list[tuple[Kind, list[int], list[int]]] = [
                ("runs", ran, skipped),
                ("never-runs", skipped, ran),
            ]
            for kind, rights, wrongs in ways if ran and skipped else ():
                in_branches = [n for n in rights if _is_in_a_branch(material, n)]
                if in_branches and len(wrongs) > 1:
                    line = rng.choice(in_branches)
                    # Lines that always run are the least tempting.
                    wrongs = rng.sample(wrongs, len(wrongs))
                    wrongs.sort(key=lambda n: not _is_in_a_branch(material, n))
                    picked = with_others(str(line), map(str, wrongs), rng)
                    assert picked
                    is_an_error = isinstance(material.statements[line][1], ast.Raise)
                    is_alone = not _is_in_a_branch(material, wrongs[0])
                    is_obvious = kind == "never-runs" and (is_an_error or is_alone)
                    weight = material.interest(line) * (0.05 if is_obvious else 1)
                    functions = material.functions_for(run, line)
                    yield Question(
                        kind, material.part, run.code, line, functions, *picked,
                        {"times": run.counts[line]}, weight, draws or (),
                    )  # fmt: skip


def _simple_lines(material: Material, reading: Reading) -> list[int]:
    """Whether a line such as `if x:` has "run" could be argued about."""
    source = material.program.sources[material.part]
    return [
        line
        for line, (owner, node) in sorted(material.statements.items())
        if owner is reading and node.lineno == node.end_lineno and not hasattr(node, "body")
        if not isinstance(node, ast.Pass | ast.Global | ast.Nonlocal)
        and not is_in_print(source, line)
    ]


def _is_in_a_branch(material: Material, line: int) -> bool:
    reading, node = material.statements[line]
    return isinstance(reading.parents[node], ast.If | ast.ExceptHandler)
