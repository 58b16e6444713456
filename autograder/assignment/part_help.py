"""Reads checks/help/<part>.toml: help to start each function, and what a part has achieved."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from autograder.assignment.folder import Assignment
from autograder.assignment.typed_toml import TypedToml
from autograder.common.errors import suggestion

FEWEST_STEPS, MOST_STEPS = 2, 12
# Backticks, an assignment or comparison, a call, an index, or a name after a dot.
_CODE = re.compile(r"[`=<>]|\w[(\[]|\w\.[A-Za-z_]\w")


@dataclass(frozen=True)
class PlanStep:
    """It follows every step above it, except those whose numbers are in `may_precede`."""

    text: str
    why: str = ""  # Why it cannot come any earlier.
    may_precede: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class FunctionHelp:
    name: str
    example: str
    question: str
    plan: list[PlanStep]
    checks: list[str] = field(default_factory=list)  # Those that are mainly about this function.
    only: str = ""  # A name from [ways], as for a hint.
    unless: str = ""


@dataclass(frozen=True)
class FinishLine:
    """A good place to stop, in the middle of a part."""

    checks: list[str]
    text: str


@dataclass(frozen=True)
class PartHelp:
    done: str = ""
    finish_line: list[FinishLine] = field(default_factory=list)
    function: list[FunctionHelp] = field(default_factory=list)  # In the order of work.


def path_of(assignment: Assignment, part: str) -> Path:
    return assignment.folder / "checks" / "help" / f"{part}.toml"


@cache
def help_for(assignment: Assignment, part: str) -> PartHelp:
    if not path_of(assignment, part).is_file():
        return PartHelp()
    reader = TypedToml(path_of(assignment, part))
    return reader.section(PartHelp, reader.table, [])


def check_help(assignment: Assignment, part: str, checks: list[str], ways: list[str]) -> None:
    """Raise if the file names what does not exist, or has a plan that cannot be used."""
    reader, found = TypedToml(path_of(assignment, part)), help_for(assignment, part)

    def check_names(key: list[Any], names: list[str], known: list[str], what: str) -> None:
        for name in names:
            if name and name not in known:
                reader.refuse(key, f"{part} has no {what} {name}. {suggestion(name, known)}")

    for number, line in enumerate(found.finish_line):
        check_names(["finish_line", number, "checks"], line.checks, checks, "check")
    todos = list(assignment.parts[part].todos)
    for number, function in enumerate(found.function):
        key = ["function", number]
        check_names([*key, "name"], [function.name], todos, "function to write called")
        check_names([*key, "checks"], function.checks, checks, "check")
        check_names(key, [function.only, function.unless], ways, "way called")
        if problem := _problem_with(function.plan):
            reader.refuse([*key, "plan"], problem)


def _problem_with(plan: list[PlanStep]) -> str | None:
    if not FEWEST_STEPS <= len(plan) <= MOST_STEPS:
        return f"a plan has {FEWEST_STEPS} to {MOST_STEPS} steps."
    for number, step in enumerate(plan, 1):
        if code := _CODE.search(f"{step.text} {step.why}"):
            return f"step {number} holds code, at {code[0]!r}. Write a plan in plain words."
        if not all(0 < other < number for other in step.may_precede):
            return f"may_precede, in step {number}, must list steps that stand above it."
    if all(len(set(step.may_precede)) == above for above, step in enumerate(plan)):
        return "every order of this plan is right, so there is nothing to put in order."
    return None


def achievements_table(assignment: Assignment) -> dict[str, Any]:
    """`check` says these before its verdict, and a table is far quicker to read than the files."""
    return {
        part: {
            "done": help_for(assignment, part).done,
            "finish_lines": [
                (each.checks, each.text) for each in help_for(assignment, part).finish_line
            ],
        }
        for part in assignment.parts
    }
