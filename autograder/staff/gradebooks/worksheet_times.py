"""Moodle's download has no times, but its grading worksheet does."""

from collections.abc import Sequence

from autograder.feedback.results import Result
from autograder.staff.gradebooks.layout import Layout
from autograder.staff.gradebooks.matching import for_each_member, match
from autograder.staff.intake.times import read_time
from autograder.staff.reports.summary import who

_USED = "Lateness is by the worksheet's submission times, read in the course's time zone."
_UNREAD = "These times cannot be read, so fill in days_late in marks.csv:"
_NEWER = "These have handed in again. Their earlier work and time count until you grade the new:"


def with_times(results: Sequence[Result], layout: Layout) -> tuple[list[Result], list[str]]:
    """The results with the time of each that has none, and what the instructor should be told."""
    people = for_each_member([result for result in results if not result["submitted"]])
    matches, texts = match(people, layout), dict[str, list[str]]()
    for each in (each for each in people if each["student"] in matches):
        if (text := matches[each["student"]].person.submitted).strip("- "):
            texts.setdefault(each["page"], []).append(text)  # A group's members share a page.
    timed, unread, newer = list[Result](), list[str](), list[str]()
    for result in results:
        given, known = texts.get(result["page"], []), result.get("worksheet_time")
        stamp = max((moment.isoformat() for moment in map(read_time, given) if moment), default="")
        if given and not stamp:
            unread.append(f"  {who(result)}: {given[0]}")
        if known and stamp > known:
            newer.append(f"  {who(result)}")
        timed.append({**result, "worksheet_time": min(filter(None, (known, stamp)), default=None)})
    said = [_USED] * any(result["worksheet_time"] for result in timed)
    return timed, [*said, *[_UNREAD] * bool(unread), *unread, *[_NEWER] * bool(newer), *newer]


def with_earlier_times(results: Sequence[Result], earlier: Sequence[Result]) -> list[Result]:
    """A time holds for as long as the work is the same."""

    def work(result: Result) -> object:
        return result["student"], str(result["checksums"]), str(result["answers"])

    times = {work(result): result.get("worksheet_time") for result in earlier}
    return [{**result, "worksheet_time": times.get(work(result))} for result in results]
