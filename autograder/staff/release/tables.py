"""Makes each of an assignment's tables, when it is first asked for.

A table is JSON that is worked out from the solutions and the lessons. `release` puts them in the
kit, which therefore needs neither.
"""

import json
from typing import Any

from autograder.assignment.course import Course, default_course
from autograder.assignment.folder import TABLES, Assignment
from autograder.assignment.part_help import achievements_table
from autograder.source.program import solution_of
from autograder.source.review import habits_of
from autograder.staff.authoring import outline, questions, texts
from autograder.staff.cases import public_cases, template_values
from autograder.staff.cases.quiz_calls import quiz_calls


def make_table(assignment: Assignment, name: str) -> Any:
    kind, *details = name.split(".")
    match kind:
        case "outline":
            return outline.outline(assignment)
        case "rules":
            return outline.rules_of_each_part(assignment)
        case "questions":
            return {number: entry[:3] for number, entry in questions.guide(assignment).items()}
        case "texts":
            rules = {rule: rule in details for rule in assignment.description.rules}
            return texts.texts_table(assignment, rules)
        case "values":
            values = template_values(assignment)
            return {
                key: value for key, value in values.items() if isinstance(value, int | float | str)
            }
        case "quiz_calls":
            return {part: quiz_calls(assignment, part, "public") for part in assignment.parts}
        case "achievements":
            return achievements_table(assignment)
        case "habits":
            solved = solution_of(default_course(assignment))
            return {part: habits_of(solved, part) for part in assignment.parts}
        case "cases":
            return public_cases(assignment, *details)
    return _from_the_lessons(assignment, kind)


def _from_the_lessons(assignment: Assignment, name: str) -> Any:
    """These need Jinja, which is slow to import."""
    from autograder.staff.release import exercises, lessons, our_lines, proof

    makers = {
        "exercises": exercises.exercises_table,
        "lessons": lessons.contents,
        "lesson_code": lessons.lesson_code,
        "printed": our_lines.printed_lines,
        "given_lines": our_lines.given_lines,
        "problems": proof.problems_table,
        "recorded": proof.recorded_values,
    }
    return makers[name](assignment)


def public_tables(course: Course) -> dict[str, Any]:
    """All that a kit needs, without the solutions of any part that is not provided."""
    assignment = course.assignment
    names = ["outline", "rules", "questions", "values", "exercises", "lessons", "lesson_code"]
    names += ["printed", "given_lines", "recorded", "quiz_calls", "habits", "achievements"]
    names += [f"cases.{part}" for part in assignment.parts]
    given = course.given_modules()
    given["__init__"] = texts.init_text(assignment, [*given, *course.assigned])
    starters = {part: course.starter(part) for part in course.assigned}
    handed_out = {course.texts_table: {"starters": starters, "solved": given}}
    return {name: assignment.table(name) for name in names} | handed_out


def as_files(tables: dict[str, Any]) -> dict[str, bytes]:
    return {
        f"{TABLES}/{name}.json": json.dumps(table, separators=(",", ":")).encode()
        for name, table in tables.items()
    }
