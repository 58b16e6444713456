"""Reads and writes the graded folder."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from autograder.assignment.course import FILE_NAME, Course, Settings, parse_course, read_settings
from autograder.common.errors import UsageError, suggestion
from autograder.common.escaping import for_spreadsheet
from autograder.common.text_files import write_atomically
from autograder.feedback.results import FORMAT, Result, has_error
from autograder.staff.identity import page_name
from autograder.staff.marks.by_hand import confirm
from autograder.staff.marks.history import (
    History,
    checksum,
    code_checksum,
    module_checksums,
    read_history,
)
from autograder.staff.marks.manual_marks import MarksSheet
from autograder.staff.marks.questions import questions
from autograder.staff.marks.rubric import rescale
from autograder.staff.marks.sheets import new_sheet, number_text
from autograder.staff.marks.store import Store
from autograder.staff.marks.totals import add_up, is_final, open_flags
from autograder.staff.reports.pages import feedback_page, overview_page

RESULTS = "results.json"
OUTPUTS = (RESULTS, "grades.csv", "index.html")
_COURSE_FILE_KEYS = ("course_file_from_here", "course_file")


class Graded(NamedTuple):
    settings: Settings  # Stored with the results, so that later commands work to the same rules.
    results: list[Result]


def saved_state(out: Path, page: str) -> dict[str, Any]:
    """What the last run kept for a student: its key, result and modules. Empty if nothing."""
    try:
        return dict(json.loads((out / ".cache" / f"{page}.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def load_graded(out: Path) -> Graded:
    path = out / RESULTS
    if not path.is_file():
        raise UsageError(f"{out} has no {RESULTS}. Name the folder that `grade` wrote.")
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UsageError(f"{path} was written by a newer cardlab. Upgrade to read it.")
        text, results = stored["course"], stored["submissions"]
        # The first is right if the whole course folder was moved or copied.
        paths = [(out / at).resolve() for at in map(stored.get, _COURSE_FILE_KEYS) if at]
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"{path} is damaged, or not ours. Remove it and grade again.") from None
    for result in (each for each in results if "checksums" not in each):  # An earlier release's.
        modules = saved_state(out, result["page"]).get("modules", {})
        result["checksums"] = module_checksums(modules)
        result.setdefault("code_checksum", code_checksum(modules))
    course = parse_course(text, str(path)).at_stage(stored.get("stage"))
    source = next(filter(Path.is_file, paths), paths[-1] if paths else None)
    return Graded(Settings(course, text, source), results)


def current_settings(given: Path | None, earlier: Settings, stage: str | None = None) -> Settings:
    """The file named; or the one last used for these results; or course.toml here, if any."""
    if given is None and earlier.path is not None and not earlier.path.is_file():
        return earlier
    settings = read_settings(given or earlier.path, Path.cwd())
    stage = stage or (earlier.course.stage.name if earlier.course.stage else None)
    return settings._replace(course=settings.course.at_stage(stage))


def settings_warnings(settings: Settings) -> list[str]:
    """If the settings in use may not be the ones that the instructor has in mind."""
    path, here = settings.path, Path(FILE_NAME).resolve()
    if path and not path.is_file():
        return [
            f"{path} has gone, so its settings were used as they were at the last `grade`. "
            "To use another file, name it with `grade --course`."
        ]
    if path and here.is_file() and here.parent != path.parent:
        return [f"The settings are from {path}. The {FILE_NAME} in this folder was not read."]
    return []


def read_marks(
    out: Path, course: Course, names: dict[str, str], earlier: Sequence[Result]
) -> MarksSheet:
    former = [*read_history(out).students, *(result["student"] for result in earlier)]
    return MarksSheet(out, course, names, former)


def publish(
    out: Path, graded: Graded, earlier: Sequence[Result] = (), confirmed: Sequence[str] = ()
) -> tuple[Graded, list[str]]:
    """Write it all. Return the results with their totals, and any warnings."""
    (course, text, path), results = graded
    names = {result["student"]: result["name"] for result in results}
    for student in set(confirmed) - names.keys():
        raise UsageError(f"--confirm names no student {student}. {suggestion(student, names)}")
    sheet = read_marks(out, course, names, earlier)
    history = read_history(out).updated(sheet.values, earlier, results, confirmed)
    history = history.with_scale(course, earlier, confirmed)
    store = Store(out)
    rescaled = rescale(store, course)
    for result in (result for result in results if result["student"] in confirmed):
        confirm(result, store)
    results, warnings = add_up(results, sheet.entered, history, course, store)
    warnings = [*sheet.warnings, *rescaled, *warnings, *history.warnings()]
    warnings += _keep_edited_grades(out, history)
    history.save(out)
    rows = ",\n".join(map(json.dumps, results))
    about = {"format": FORMAT, "course": text, "course_file": path and str(path)}
    with suppress(ValueError):  # Windows has no path from one drive to another.
        about["course_file_from_here"] = (
            path and Path(os.path.relpath(path, out.resolve())).as_posix()
        )
    header = json.dumps(about | ({"stage": course.stage.name} if course.stage else {}))[1:-1]
    write_atomically(out / RESULTS, f'{{{header}, "submissions": [\n{rows}\n]}}\n')
    asked = {number: questions()[number].text for number in course.questions}
    for result in results:
        page = feedback_page(result, course, asked)
        write_atomically(out / "feedback" / f"{result['page']}.html", page)
    for student in history.students.keys() - names.keys():  # They have left the class.
        for folder in ("feedback", "code"):
            (out / folder / f"{page_name(student)}.html").unlink(missing_ok=True)
    write_atomically(out / "index.html", overview_page(results, course, warnings))
    grades = new_sheet(_grade_rows(results, course)).to_bytes()
    write_atomically(out / "grades.csv", grades)
    replace(history, grades_checksum=checksum(grades)).save(out)
    sheet.add_rows(results)
    return Graded(graded.settings, results), warnings


def _keep_edited_grades(out: Path, history: History) -> list[str]:
    """Marks typed into the wrong file are neither used nor lost."""
    data = (out / "grades.csv").read_bytes() if (out / "grades.csv").exists() else b""
    if not data or history.grades_checksum in ("", checksum(data)):
        return []
    copy = out / f"grades-edited-{checksum(data)[:6]}.csv"
    write_atomically(copy, data)
    return [
        f"grades.csv had been edited, and is kept as {copy.name}. Marks typed there do not count."
    ]


def _grade_rows(results: Sequence[Result], course: Course) -> list[list[str]]:
    written = [f"q{number}" for number in course.questions]
    manual = ["override", "late_penalty", "total", "attention"]
    # Last, and only where they are used, so that the other columns keep their places.
    extras = ["adjustment"] * any(r["adjustments"] for r in results) + ["members"] * bool(
        course.groups
    )
    rows = [["student", "name", *course.marked, "score", *written, *manual, *extras]]
    for result in results:
        # A mark that our own failure left open is blank, never a low number.
        parts = [
            None if any(check["status"] == "error" for check in part["checks"]) else part["score"]
            for part in result["parts"]
        ]
        numbers = [*parts, None if has_error(result) else result["score"]]
        numbers += [*result["written"].values(), result["override"], result["late_penalty"]]
        numbers.append(result["total"] if is_final(result) else None)
        who = [for_spreadsheet(result["student"]), for_spreadsheet(result["name"])]
        attention = for_spreadsheet("; ".join(open_flags(result)))
        more = {
            "adjustment": number_text(sum(each["by"] for each in result["adjustments"])),
            "members": for_spreadsheet(" ".join(result["members"])),
        }
        rows.append([*who, *map(number_text, numbers), attention, *(more[name] for name in extras)])
    return rows
