"""Writes the graded folder's outputs. None of them is ever read for a mark."""

import json
from collections.abc import Sequence

from autograder.assignment.course import Course
from autograder.common.escaping import for_spreadsheet
from autograder.common.text_files import write_atomically
from autograder.staff.folder.graded import RESULTS, SETTINGS, GradedFolder
from autograder.staff.folder.opening import LEDGER_SIZE
from autograder.staff.folder.sheet_marks import add_rows
from autograder.staff.folder.sheets import new_sheet, number_text, write_sheet
from autograder.staff.identity import page_name
from autograder.staff.ledger.actions import Key, checksum
from autograder.staff.marks.changes import changes, snapshot
from autograder.staff.marks.final import Final
from autograder.staff.marks.notices import notices
from autograder.staff.marks.results import FinalResult, open_flags
from autograder.staff.pages.pages import feedback_page, overview_page
from autograder.wording.results import FORMAT, has_error

_GRADES = "grades.csv"


def changed_marks(
    folder: GradedFolder, finals: Sequence[Final], with_first_marks: bool
) -> list[str]:
    """Since `publish` last got to its end, so a run that fails does not lose the list."""
    decisions = folder.decisions
    if (before := decisions.value(Key("reported"))) is None:
        return []
    now = {final.result["student"]: snapshot(final.result) for final in finals}
    earlier = {s: found for s in now if (found := decisions.value(Key("reported", s)))}
    lines = list(
        changes(earlier, now, folder.course_in(before), folder.settings.course, with_first_marks)
    )
    return ["Marks that changed:", *lines] if lines else []


def publish(folder: GradedFolder, finals: Sequence[Final], warnings: Sequence[str]) -> list[str]:
    """Returns all that the instructor should be told, `warnings` included."""
    out, course = folder.path, folder.settings.course
    results = [final.result for final in finals]
    warnings = [*folder.ledger.notices, *warnings, *notices(finals, folder.rules())]
    warnings += add_rows(folder)
    grades = new_sheet(_grade_rows(results, course)).to_bytes()
    warnings += _keep_edited_grades(folder)
    folder.ledger.note({Key("grades"): checksum(grades)})
    asked = {number: course.assignment.questions[number].text for number in course.questions}
    for result in results:
        page = feedback_page(result, course, asked)
        write_atomically(out / "feedback" / f"{result['page']}.html", page)
    for student in (student for student, record in folder.records().items() if record.is_dropped):
        for pages in ("feedback", "code"):
            (out / pages / f"{page_name(student)}.html").unlink(missing_ok=True)
    write_atomically(
        out / "index.html", overview_page(results, course, warnings, out.resolve().name)
    )
    try:
        write_sheet(out / _GRADES, grades)
        reported = {Key("reported", result["student"]): snapshot(result) for result in results}
        folder.ledger.note({**reported, Key("reported"): folder.decisions.value(SETTINGS)})
    finally:  # Last, because it says how many actions the ledger has.
        _write_results(folder, results)
    return warnings


def _write_results(folder: GradedFolder, results: Sequence[FinalResult]) -> None:
    kept = folder.decisions.value(SETTINGS)
    about = {
        "format": FORMAT,
        "course": kept["text"],
        "course_file": kept["path"],
        "course_file_from_here": kept["path_from_here"],
        LEDGER_SIZE: len(folder.decisions.actions),
    }
    if kept["stage"]:
        about["stage"] = kept["stage"]
    header, rows = json.dumps(about)[1:-1], ",\n".join(map(json.dumps, results))
    write_atomically(folder.path / RESULTS, f'{{{header}, "submissions": [\n{rows}\n]}}\n')


def _keep_edited_grades(folder: GradedFolder) -> list[str]:
    """Marks typed into the wrong file are neither used nor lost."""
    path = folder.path / _GRADES
    ours = [action.value for action in folder.decisions.history(Key("grades"))]
    try:
        data = path.read_bytes()
    except OSError:  # It is not there yet; or writing it will fail too, and will say why.
        return []
    if not data or not ours or checksum(data) in ours:
        return []
    copy = folder.path / f"grades-edited-{checksum(data)[:6]}.csv"
    write_atomically(copy, data)
    return [
        f"{_GRADES} had been edited, and is kept as {copy.name}. Marks typed there do not count."
    ]


def _grade_rows(results: Sequence[FinalResult], course: Course) -> list[list[str]]:
    written = [f"q{number}" for number in course.questions]
    manual = ["override", "late_penalty", "total", "attention"]
    # Last, and only where they are used, so that the other columns keep their places.
    extras = ["adjustment"] if any(result["adjustments"] for result in results) else []
    if course.groups:
        extras.append("members")
    rows = [["student", "name", *course.marked, "score", *written, *manual, *extras]]
    for result in results:
        # A mark that our own failure left open is blank, never a low number.
        parts = [
            None if any(check["status"] == "error" for check in part["checks"]) else part["score"]
            for part in result["parts"]
        ]
        numbers = [*parts, None if has_error(result) else result["score"]]
        numbers += [*result["written"].values(), result["override"], result["late_penalty"]]
        numbers.append(None if result["held"] else result["total"])
        who = [for_spreadsheet(result["student"]), for_spreadsheet(result["name"])]
        reasons = dict.fromkeys([*(each["text"] for each in result["held"]), *open_flags(result)])
        more = {
            "adjustment": number_text(sum(each["by"] for each in result["adjustments"])),
            "members": for_spreadsheet(" ".join(result["members"])),
        }
        attention = for_spreadsheet("; ".join(reasons))
        rows.append([*who, *map(number_text, numbers), attention, *(more[name] for name in extras)])
    return rows
