"""The Gradescope autograder: the program that its run_autograder starts."""

import json
import sys
from pathlib import Path
from typing import Any

from autograder.assignment.course import Course, read_settings
from autograder.checking.verdicts import SETTLED
from autograder.common.escaping import counted, for_terminal
from autograder.common.text_files import write_atomically
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.staff import identity
from autograder.staff.cases.secrecy import for_student
from autograder.staff.cases.seed import with_seed
from autograder.staff.grade.follow_through import grade_submission
from autograder.staff.intake import read_contents, submission_in
from autograder.staff.intake.times import read_stamp
from autograder.staff.marks import lateness
from autograder.wording.results import CheckResult, Result, checks_of, has_error, tidy
from autograder.wording.terminal import failure, protections_line


def main(root: Path) -> int:
    named = root / "source" / "stage.txt"
    stage = named.read_text("utf-8") if named.exists() else None
    course = with_seed(read_settings(None, root / "source").course, root / "source").at_stage(stage)
    contents = read_contents(lambda files: files.add_path(root / "submission"))
    submission = submission_in("submission", contents, course.assignment)
    with SubprocessRunner(course.limits) as runner:
        result = grade_submission(submission, course, runner)
    # Only staff see what is printed.
    print(
        protections_line(result["protections"]), *map(for_terminal, result["attention"]), sep="\n"
    )
    for check in checks_of(result):
        if check["hidden"] or check["status"] == "error":
            print(f"{check['id']}: {for_terminal(check['message'])}")
    if has_error(result):
        return 3  # With no results file Gradescope reports a failure, rather than a low mark.
    path = root / "submission_metadata.json"
    metadata = json.loads(path.read_bytes()) if path.exists() else {}
    write_atomically(
        root / "results" / "results.json", json.dumps(_results(result, course, metadata))
    )
    return 0


def _results(result: Result, course: Course, metadata: dict[str, Any]) -> dict[str, Any]:
    lines = list(result["notes"])
    days = _days_late(course, metadata)
    if penalty := lateness.penalty(course.deadline, days, result["score"]):
        lines.append(f"{counted(days, 'day')} late: {penalty:g} marks off.")
    tests = [
        _test(f"{part_number}.{number}", part["name"], check)
        for part_number, part in enumerate(for_student(result["parts"]), 1)
        for number, check in enumerate(part["checks"], 1)
    ]
    return {
        "score": tidy(result["score"] - penalty),
        "output": for_terminal("\n".join(lines)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _days_late(course: Course, metadata: dict[str, Any]) -> int:
    """A later due date that Gradescope holds for this student counts as an extension."""
    submitted, users = read_stamp(metadata.get("created_at") or ""), metadata.get("users") or []
    if submitted is None:
        return 0
    known_as = [str(user[key]) for user in users for key in ("email", "sid", "name") if key in user]
    granted = [
        until
        for key, until in course.deadline.extensions.items()
        if any(identity.same_id(key, each) or identity.similar_name(key, each) for each in known_as)
    ]
    usual, *own = (
        read_stamp((about.get("assignment") or {}).get("due_date") or "")
        for about in (metadata, *users)
    )
    granted += [due for due in own if due and due != usual]
    due = lateness.due_with(course.deadline, granted)
    return lateness.days_late(course.deadline, submitted, due)


def _test(number: str, part: str, check: CheckResult) -> dict[str, Any]:
    return {
        "number": number,
        "name": f"{part}: {check['title']}",
        "score": check["score"],
        "max_score": check["max_score"],
        "status": "passed" if check["status"] in SETTLED else "failed",
        "output": for_terminal("\n".join([*failure(check), check["where_text"]]).strip()),
        "visibility": "visible",
    }


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
