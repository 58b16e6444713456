"""Tries an assignment out before anyone is given it or marked by it, and names what is wrong."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.activities.activity import function_of
from autograder.assignment import catalogue, part_help
from autograder.assignment.course import Course, default_course
from autograder.assignment.folder import Assignment
from autograder.checking import solution
from autograder.checking.check_run import CheckRun, HiddenCases
from autograder.checking.collection import Check, collect_checks
from autograder.checking.verdicts import OurFault
from autograder.common.errors import UsageError, suggestion
from autograder.common.text_files import parse_toml, read_text, read_toml
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.source.program import solution_of
from autograder.staff.cases import hidden_cases
from autograder.submission.own_tests import replaced_tests
from autograder.wording.messages import left_out_note, message_for

Problem = tuple[str, str]  # The id of the check that it is about, if any, and what to say.
_ADVICE_KEYS = {
    "hints": list,
    "check_hints": dict,
    "taught_in": dict,
    "mistakes": dict,
    "ways": dict,
    "errors": list,
}


def prove(course: Course) -> None:
    """The public checks are tried once for each change of the folder, and hidden ones each time."""
    assignment = course.assignment
    problems = list(assignment.table("problems"))
    if not problems:
        problems += _solution_fails(assignment, hidden_cases(assignment, course.seed))
    for check, problem in problems:
        if check not in course.waived:
            raise UsageError(problem)
    if course.tests_points:
        path = assignment.folder / "cases" / "faulty_versions.toml"
        for part in course.tested:
            if not path.is_file() or part not in read_toml(path):
                raise UsageError(f"points.tests is set, but {path} has no [{part}].")


def problems_table(assignment: Assignment) -> list[Problem]:
    checks = collect_checks(assignment)
    found = [("", problem) for problem in _missing_pieces(assignment, checks)]
    for part in assignment.parts if not found else ():
        if part_help.path_of(assignment, part).is_file():
            names = [c.id.partition(".")[2].partition("[")[0] for c in checks if c.part == part]
            part_help.check_help(assignment, part, names, list(catalogue.ways(assignment)))
    return found or [*_solution_fails(assignment), *_starter_passes(assignment)]


def recorded_values(assignment: Assignment) -> dict[str, Any]:
    """All that the public checks ask of the solution."""
    solution.recorded.pop(assignment, None)
    list(_solution_fails(assignment))
    return dict(solution.recorded.get(assignment, {}))


def _missing_pieces(assignment: Assignment, checks: list[Check]) -> Iterator[str]:
    folder, description = assignment.folder / "checks", assignment.description
    for part in assignment.parts:
        path = folder / f"test_{part}.py"
        if not path.is_file():
            yield f"The part {part} has no checks: write {path}."
        elif not any(check.points for check in checks if check.part == part):
            yield f"{path}, line 1: no check carries marks. Write `def test_...`, below @points(1)."
        else:
            for said in replaced_tests({part: read_text(path.read_bytes())}):
                yield f"{path}: {said}"
    for path in sorted(folder.glob("*.toml")):
        yield from _mistakes_in_advice(path, checks)
    for path in sorted(folder.glob("help/*.toml")):
        if path.stem not in assignment.parts:
            advice = suggestion(path.stem, assignment.parts)
            yield f"{path} would be left out, as no part has that name. {advice}"
    for path in sorted(folder.glob("*.py")):
        if not path.name.startswith("test_") and "\n@points(" in read_text(path.read_bytes()):
            yield f"{path} would be left out: a file of checks is named test_<part>.py."
    lessons = sorted(assignment.folder.glob("lesson/*.md"))
    known = [*assignment.parts, "start", "testing", "lab", "experiment", "questions", "phrases"]
    text = "".join(read_text(path.read_bytes()) for path in lessons)
    for path in lessons:
        if path.stem not in (*known, "handout") and f'"{path.name}"' not in text:
            advice = suggestion(path.stem, assignment.parts)
            yield f"{path} would be left out, as no part has that name. {advice}"
    promised = [name for each in description.commands for name in (each, f"{each}_options")]
    for name in [*promised, "play"] if description.play.title else promised:
        function_of(assignment, name)


def _mistakes_in_advice(path: Path, checks: list[Check]) -> Iterator[str]:
    part, text = path.stem, read_text(path.read_bytes())

    def place(word: str) -> str:
        return f"{path}, line {text[: text.find(word)].count(chr(10)) + 1}"

    try:
        table = parse_toml(text)
    except ValueError as error:
        yield f"{path}: {error}"
        return
    names = [check.id.partition(".")[2] for check in checks if check.part == part]
    for hint in _tables_of_text(table):
        ways = [hint[key] for key in hint if key != "text"]
        is_known = all(way in table.get("ways", {}) for way in map(str, ways))
        if (
            not isinstance(hint.get("text"), str)
            or hint.keys() - {"text", "only", "unless"}
            or not is_known
        ):
            said = (
                "a hint that is a table has `text`, and `only` or `unless` with a name from [ways]"
            )
            yield f"{place(str(next(iter(hint.values()), '{')))}: {said}."
    for key, value in table.items():
        if key not in _ADVICE_KEYS:
            yield f"{place(key)}: {key} is not a key here. {suggestion(key, _ADVICE_KEYS)}"
        elif not isinstance(value, _ADVICE_KEYS[key]):
            kind = "a list" if _ADVICE_KEYS[key] is list else f"a section, written [{key}]"
            yield f"{place(key)}: {key} must be {kind}."
        elif key.endswith("hints") and not names:
            yield f"{place(key)}: these hints would be left out, as no part is called {part}."
        elif key == "ways":
            for name, pattern in value.items():
                try:
                    re.compile(pattern)
                except (re.error, TypeError) as error:
                    yield f"{place(name)}: {name} is not a regular expression: {error}."
        elif key == "check_hints":
            for words, hints in value.items():
                if not isinstance(hints, list):
                    yield f"{place(words)}: the hints must be a list."
                for name in words.split():
                    if name not in names:
                        yield f"{place(words)}: there is no test_{name}. {suggestion(name, names)}"


def _tables_of_text(table: dict[str, Any]) -> Iterator[dict[str, Any]]:
    lists = [table.get("hints")]
    for key in ("check_hints", "mistakes"):
        if isinstance(table.get(key), dict):
            lists += table[key].values()
    for each in lists:
        pieces = each if isinstance(each, list) else [each]
        yield from (piece for piece in pieces if isinstance(piece, dict))


def _solution_fails(assignment: Assignment, hidden: HiddenCases | None = None) -> Iterator[Problem]:
    course = default_course(assignment)
    program, checks = solution_of(course), collect_checks(assignment)
    with SubprocessRunner(course.limits) as runner:
        run = CheckRun(program, runner, checks, hidden)
        for check in checks:
            verdict = run.verdict(check)
            if isinstance(verdict.finding, OurFault):
                yield (
                    check.id,
                    f"{check.place}: {check.id} cannot be used: {verdict.finding.reason}.",
                )
            elif not verdict.is_settled:
                said = message_for(verdict, program).replace("\n", " At ")
                yield check.id, f"{check.place}: the solution fails {check.id}. {said}"
    for place, reason in runner.incidents.left_out.items():
        yield "", f"In the solution, {left_out_note(program, place, reason)}."


def _starter_passes(assignment: Assignment) -> Iterator[Problem]:
    """Such a check would pay for any first line. One that is about style may pass."""
    course = default_course(assignment)
    for part in assignment.parts:
        program = solution_of(course).with_modules({part: course.starter(part)})
        program.is_trial = True  # Otherwise no check is run on a part that is not started.
        checks = [check for check in collect_checks(assignment) if check.part == part]
        with SubprocessRunner(course.limits) as runner:
            run = CheckRun(program, runner, checks)
            for check in checks:
                if not check.is_style and run.verdict(check).status == "passed":
                    said = "Make it call code that the student writes."
                    yield check.id, f"{check.place}: the starter passes {check.id}. {said}"
