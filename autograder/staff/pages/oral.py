"""The oral check: a sheet of questions on each student's own code, and a key for staff."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.checking.quiz import Question, questions_about
from autograder.checking.verdicts import SETTLED
from autograder.sandbox.runner import Runner
from autograder.source.program import Program
from autograder.staff.cases.quiz_calls import quiz_calls
from autograder.staff.marks.results import AutoResult
from autograder.staff.pages.pages import page
from autograder.wording.quiz import Asked, asked
from autograder.wording.results import CheckResult

QUESTIONS = 3
# What fits on one page, of A4 or US Letter, as templates/oral.css lays it out.
_ROWS_ON_A_PAGE, _ROWS_FOR_A_SHORT_QUESTION, _CODE_COLUMNS, _TEXT_COLUMNS = 66, 17, 60, 44


class Sheet(NamedTuple):
    name: str
    file: str
    questions: list[Asked]


def oral_questions(
    program: Program, result: AutoResult, student: str, runner: Runner
) -> list[Asked]:
    """From different parts, unless the course has too few. Each part has its own short runs."""
    course, seed = program.course, f"oral {program.course.seed} {student}"
    parts = _passing_parts(program, result)
    Random(seed).shuffle(parts)
    chosen: list[tuple[Question, Asked]] = []

    def is_wanted(question: Question) -> bool:
        if not question.is_for_oral(program):
            return False
        # With three kinds, the check does not rest on one skill.
        is_repeated = any(question.kind == other.kind for other, _ in chosen)
        return not is_repeated or len(parts) <= QUESTIONS

    def questions_on(part: str) -> Iterator[Question]:
        calls = quiz_calls(course.assignment, part, seed)
        return questions_about(program, runner, part, calls, seed, is_wanted)

    sources = [questions_on(part) for part in parts]
    is_small = len([part for part in course.marked if part in course.points]) < QUESTIONS
    for source in islice(cycle(sources), QUESTIONS * len(sources)) if is_small else sources:
        left = _ROWS_ON_A_PAGE - sum(_rows(worded) for _, worded in chosen)
        room = left - _ROWS_FOR_A_SHORT_QUESTION * (QUESTIONS - len(chosen) - 1)
        worded = ((question, asked(question, program)) for question in source)
        chosen += islice((each for each in worded if _rows(each[1]) <= room), 1)
        if len(chosen) == QUESTIONS:
            break
    chosen.sort(key=lambda each: course.assigned.index(each[0].part))
    return [worded for _, worded in chosen]


def _passing_parts(program: Program, result: AutoResult) -> list[str]:
    """One that passed only with our copy of an earlier part would not run as its author meant."""

    def is_own_pass(check: CheckResult) -> bool:
        has_a_remark = check["status"] == "passed" and bool(check["message"])
        was_retried = has_a_remark and check["id"] not in program.course.waived
        return check["status"] in SETTLED and not was_retried

    passing = [
        part["name"]
        for part in result["parts"]
        if part["name"] in program.course.points and program.is_students(part["name"])
        if all(map(is_own_pass, part["checks"]))
    ]
    failing = {part["name"] for part in result["parts"]} - set(passing)
    return [part for part in passing if failing.isdisjoint(program.rests_on(part))]


def _rows(question: Asked) -> int:
    def rows(texts: Sequence[str], columns: int) -> int:
        lines = (line for text in texts for line in text.split("\n"))
        return sum(max(math.ceil(len(line) / columns), 1) for line in lines)

    beside = [question.lead, question.code, *question.notes, question.text, *question.choices]
    return 2 + max(rows([question.numbered], _CODE_COLUMNS), rows(beside, _TEXT_COLUMNS) + 2)


def sheet_page(sheet: Sheet, course: Course) -> str:
    return page("oral_sheet.html", sheet=sheet, course=course)


def key_page(sheets: Sequence[Sheet], course: Course) -> str:
    return page("oral_key.html", sheets=sheets, course=course)
