"""A mistyped waiver would silently leave marks off, so each is checked against the checks."""

import difflib

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.staff.grade.marking_tests import checks_of_tests
from autograder.wording.marking import assigned_checks


def check_waivers(course: Course) -> None:
    known = [check.id for check in (*assigned_checks(course), *checks_of_tests(course))]
    if unknown := [name for name in course.waived if name not in known]:
        name = unknown[0]
        close = difflib.get_close_matches(name, known, 1)
        advice = f"Did you mean {close[0]}?" if close else "`check --json` lists the ids."
        raise UsageError(f"marks.waived: there is no assigned check {name!r}. {advice}")
