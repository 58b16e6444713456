"""`check`: a student's view of one submission."""

import json
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.errors import UsageError
from autograder.common.escaping import one_line
from autograder.common.installation import COMMAND
from autograder.student import finishing
from autograder.student.terminal.programs import course_to_run
from autograder.student.workspace import Workspace
from autograder.submission import Submission, load_submission
from autograder.submission.choose import SUBMITTED
from autograder.submission.comparing import differing_modules
from autograder.submission.files import is_clutter
from autograder.submission.locate import what_to_check
from autograder.submission.own_tests import own_tests
from autograder.wording import terminal
from autograder.wording.report import Report
from autograder.wording.results import has_error


def run(options: Namespace) -> int:
    path, parts = what_to_check(options.path, options.part, options.course)
    course = course_to_run(path, options)
    return (_watch if options.watch and path.exists() else _check)(
        path, course, parts, options.json
    )


def _check(path: Path, course: Course, parts: list[str], as_json: bool) -> int:
    work = load_submission(path, course.assignment)
    work = replace(work, notes=[*work.notes, *_about_the_last_zip(path, work, course)])
    with Workspace(work, course) as workspace:
        report = workspace.check(parts or (course.assigned if as_json else ()))
        if as_json:
            whole = workspace.with_reviews(workspace.locate(report, in_every_part=True))
            print(json.dumps(whole.result, indent=2), flush=True)
        else:
            _show(workspace, report, every_check=bool(parts))
    result = report.result
    if not as_json:
        if course.tests_points and not parts:
            print(f"Your tests are marked only in grading, for {course.tests_points:g} points.")
        for sentence in course.due_dates:
            print(one_line(sentence))
        sys.stdout.flush()
    return 3 if has_error(result) else int(terminal.first_to_fix(result) is not None)


def _show(workspace: Workspace, report: Report, every_check: bool) -> None:
    """The verdict is printed at once, as is a certain fault. What a repair shows comes later."""
    print(terminal.overview(report.result, every_check, workspace.stage_view), flush=True)
    achievement = workspace.achievement(report)
    if found := terminal.first_to_fix(report.result):
        finishing.achieved(achievement)
        print(terminal.verdict(report.result), flush=True)
        if certain := terminal.lead_lines(found[1]):
            print("", *certain, sep="\n", flush=True)
        located = workspace.locate(report).result
        print(terminal.where_to_look(located, lines_shown=len(certain)))
        if found[1]["status"] != "todo":
            return  # The student has enough to think about.
    tests = workspace.own_tests(report)
    if not found:
        print(terminal.verdict(report.result, tests.has_failure), flush=True)
        if not tests.has_failure:
            finishing.achieved(achievement)
    if tests.paragraphs:
        print(terminal.paragraphs(tests.paragraphs))
    if not tests.has_failure:
        finishing.what_to_do_with(workspace, report, terminal.IN_TERMINAL)


def _about_the_last_zip(path: Path, work: Submission, course: Course) -> list[str]:
    if not (path / SUBMITTED).is_file():
        return []
    zipped = load_submission(path / SUBMITTED, course.assignment, may_be_empty=True)
    changed = differing_modules(work, zipped, [*course.assigned, *own_tests(work)])
    if any(zipped.answers.get(number) != work.answers.get(number) for number in course.questions):
        changed.append("the written answers")
    if not changed:
        return []
    advice = f"Run `{COMMAND} submit` again before you hand in"
    return [f"{SUBMITTED} has an older version of {', '.join(changed)}. {advice}"]


def _watch(path: Path, course: Course, parts: list[str], as_json: bool) -> int:
    from watchfiles import watch

    target = path.resolve()
    folder = target if target.is_dir() else target.parent  # Saving may replace a file.

    def is_work(_: object, name: str) -> bool:
        inside = Path(name).relative_to(target).parts if Path(name).is_relative_to(target) else None
        is_code = Path(name) == target or name.endswith((".py", ".ipynb"))
        return inside is not None and is_code and not any(map(is_clutter, inside))

    saves = watch(folder, watch_filter=is_work, yield_on_timeout=True, rust_timeout=100)
    next(saves)  # Start watching first, so that a save during the first check is not missed.
    code = _check(path, course, parts, as_json)
    with suppress(KeyboardInterrupt):
        while True:
            print("\nWatching for changes. Press Ctrl-C to stop.", file=sys.stderr, flush=True)
            next(filter(None, saves))
            if not as_json:
                print("\x1b[H\x1b[2J" if terminal.paint("", "dim") else "-" * 60)
            try:
                code = _check(path, course, parts, as_json)
            except UsageError as error:  # Some editors remove a file for a moment as they save.
                print(one_line(str(error)))
    print()
    return code
