"""Merges manual marks and lateness into the results, and writes every output from them."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.course import Course, Settings, parse_course, read_settings
from autograder.errors import UsageError
from autograder.report.overview import overview_page
from autograder.report.pages import feedback_page
from autograder.results import FORMAT, Result, has_error, tidy
from autograder.safe_text import counted, for_spreadsheet
from autograder.staff import lateness
from autograder.staff.manual_marks import FILE_NAME, Entered, MarksSheet
from autograder.staff.questions import questions
from autograder.staff.sheets import new_sheet, number_text
from autograder.textfile import write_atomically

RESULTS = "results.json"
OUTPUTS = (RESULTS, "grades.csv", "index.html")


class Graded(NamedTuple):
    settings: Settings  # Stored with the results, so that later commands work to the same rules.
    results: list[Result]


def load_graded(out: Path) -> Graded:
    path = out / RESULTS
    if not path.is_file():
        raise UsageError(f"{out} has no {RESULTS}. Name the folder that `grade` wrote.")
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UsageError(f"{path} was written by a newer cardlab. Upgrade to read it.")
        text, results = stored["course"], stored["submissions"]
        source = out / stored["course_file"] if stored["course_file"] else None
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"{path} is damaged, or not ours. Remove it and grade again.") from None
    return Graded(Settings(parse_course(text, str(path)), text, source), results)


def current_settings(given: Path | None, earlier: Settings) -> Settings:
    """The file named; or the one last used for these results; or course.toml here, if any."""
    if given is None and earlier.path is not None:
        return read_settings(earlier.path) if earlier.path.is_file() else earlier
    return read_settings(given, Path.cwd())


def is_final(result: Result) -> bool:
    """False if our own failure left the mark open, and no person has set one."""
    return not has_error(result) or result["override"] is not None


def publish(out: Path, graded: Graded) -> list[str]:
    """Write it all, and return what the instructor should be told."""
    (course, text, path), results = graded
    _refuse_unclear_extensions(results, course)
    sheet = MarksSheet(out, course, [result["student"] for result in results])
    for result in results:
        _add_up(result, sheet.entered.get(result["student"], Entered()), course)
    rows = ",\n".join(map(json.dumps, results))
    header = json.dumps({"format": FORMAT, "course": text, "course_file": path and str(path)})[1:-1]
    write_atomically(out / RESULTS, f'{{{header}, "submissions": [\n{rows}\n]}}\n')
    asked = {number: questions()[number].text for number in course.questions}
    for result in results:
        page = feedback_page(result, course, asked)
        write_atomically(out / "feedback" / f"{result['page']}.html", page)
    warnings = [*sheet.warnings, *_lateness_warnings(results, course)]
    write_atomically(out / "index.html", overview_page(results, course, warnings))
    write_atomically(out / "grades.csv", new_sheet(_grade_rows(results, course)).to_bytes())
    sheet.add_rows(results)
    return warnings


def _refuse_unclear_extensions(results: Sequence[Result], course: Course) -> None:
    for key in course.deadline.extensions:
        namesakes = [r["student"] for r in results if r["name"].casefold() == key.casefold()]
        if len(namesakes) > 1:
            raise UsageError(f"The extension for {key} fits {', '.join(namesakes)}. Use an id.")


def _known_as(result: Result) -> list[str]:
    return [name for name in (result["student"], result["name"], result["gradebook_id"]) if name]


def _add_up(result: Result, entered: Entered, course: Course) -> None:
    result["written"] = {str(number): entered.written.get(number) for number in course.questions}
    result["max_written"] = tidy(course.written_points * len(course.questions))
    result["override"], result["comment"] = entered.override, entered.comment
    result["gradebook_id"] = entered.gradebook_id
    days = entered.days_late
    if days is None and result["submitted"]:
        submitted = datetime.fromisoformat(result["submitted"])
        days = lateness.days_late(course.deadline, submitted, _known_as(result))
    automatic = result["score"] if entered.override is None else entered.override
    earned = automatic + sum(entered.written.values())
    result["days_late"] = days
    result["late_penalty"] = lateness.penalty(course.deadline, days or 0, earned)
    result["total"] = tidy(earned - result["late_penalty"])
    result["max_total"] = tidy(result["max_score"] + result["max_written"])


def _lateness_warnings(results: Sequence[Result], course: Course) -> list[str]:
    warnings = []
    undated = [result for result in results if result["days_late"] is None]
    if undated and course.deadline.due:
        warnings.append(
            f"No time stamp came with {counted(len(undated), 'hand-in')}, so no late penalty "
            f"was applied there. You can fill in days_late in {FILE_NAME}."
        )
    if late := [result["student"] for result in undated if result["marked_late"]]:
        warnings.append(f"Marked late by the LMS, with no time given: {', '.join(late)}.")
    used = {lateness.extension_for(course.deadline, _known_as(result)) for result in results}
    if unused := [key for key in course.deadline.extensions if key not in used]:
        warnings.append(f"These extensions match no hand-in: {', '.join(unused)}.")
    return warnings


def _grade_rows(results: Sequence[Result], course: Course) -> list[list[str]]:
    written = [f"q{number}" for number in course.questions]
    manual = ["override", "late_penalty", "total", "attention"]
    rows = [["student", "name", *course.assigned, "score", *written, *manual]]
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
        attention = for_spreadsheet("; ".join(result["attention"]))
        rows.append([*who, *map(number_text, numbers), attention])
    return rows
