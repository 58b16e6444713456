"""Moodle's download has no times, but its grading worksheet does."""

from collections.abc import Sequence

from autograder.feedback.results import Result
from autograder.staff.gradebooks.layout import Layout
from autograder.staff.gradebooks.matching import match
from autograder.staff.intake.times import read_time
from autograder.staff.reports.summary import who


def with_times(results: Sequence[Result], layout: Layout) -> tuple[list[Result], list[str]]:
    """The results with the time of each that has none, and what the instructor should be told."""
    timed, unread, found = list[Result](), list[str](), 0
    matches = match(results, layout)
    for result in results:
        text = matches[result["student"]].person.submitted if result["student"] in matches else ""
        moment = read_time(text) if not result["submitted"] else None
        timed.append({**result, "worksheet_time": moment.isoformat()} if moment else result)
        found += moment is not None
        if text.strip("- ") and not moment and not result["submitted"]:
            unread.append(f"  {who(result)}: {text}")
    said = ["Lateness is by the worksheet's submission times, read in the course's time zone."]
    heading = ["These times cannot be read, so fill in days_late in marks.csv:"]
    return timed, said * bool(found) + heading * bool(unread) + unread


def with_earlier_times(results: Sequence[Result], earlier: Sequence[Result]) -> list[Result]:
    """A time holds for as long as the work is the same."""

    def work(result: Result) -> object:
        return result["student"], str(result["checksums"]), str(result["answers"])

    times = {work(result): result.get("worksheet_time") for result in earlier}
    return [{**result, "worksheet_time": times.get(work(result))} for result in results]
