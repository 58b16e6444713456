"""Moodle's download has no times, but its grading worksheet does."""

from collections.abc import Sequence

from autograder.feedback.results import Result
from autograder.staff.gradebooks.layout import Layout
from autograder.staff.gradebooks.matching import for_each_member, match
from autograder.staff.intake.times import read_time
from autograder.staff.reports.summary import who

_USED = "Lateness is by the worksheet's submission times, read in the course's time zone."
_UNREAD = "These times cannot be read, so fill in days_late in marks.csv:"
_NEWER = (
    "The worksheet now gives these a later time, and the earlier one still counts. Grade their "
    "new hand-in, or if you have, fill in days_late in marks.csv:"
)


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
        if stamp <= (result.get("replaced_time") or ""):  # That was the time of other work.
            stamp = ""
        timed.append({**result, "worksheet_time": min(filter(None, (known, stamp)), default=None)})
    said = [_USED] * any(result["worksheet_time"] for result in timed)
    return timed, [*said, *[_UNREAD] * bool(unread), *unread, *[_NEWER] * bool(newer), *newer]


def with_earlier_times(results: Sequence[Result], earlier: Sequence[Result]) -> list[Result]:
    """A time holds for as long as the work is the same."""

    def work(result: Result) -> object:
        return result["checksums"], result["answers"]

    was, timed = {result["student"]: result for result in earlier}, list[Result]()
    for result in results:
        old = was.get(result["student"], result)
        known, replaced = old.get("worksheet_time"), old.get("replaced_time")
        if work(old) != work(result):
            known, replaced = None, known or replaced
        timed.append({**result, "worksheet_time": known, "replaced_time": replaced})
    return timed


def needs_a_newer_worksheet(result: Result) -> bool:
    return bool(result.get("replaced_time")) and result["days_late"] is None
