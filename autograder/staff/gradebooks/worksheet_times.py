"""Moodle's download has no times, but its grading worksheet does."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from autograder.feedback.results import Result
from autograder.staff.gradebooks.layout import Layout
from autograder.staff.gradebooks.matching import for_each_member, match
from autograder.staff.intake.times import read_time
from autograder.staff.reports.summary import who

_USED = "Lateness is by the worksheet's submission times, read in the course's time zone."
_UNREAD = "These times cannot be read, so fill in days_late in marks.csv:"
_REPLACED = "These handed in again. Check that the worksheet is as new as the hand-ins:"
_NEWER_TIME = (
    "The worksheet's time is now later, but the work is the same, so no mark was entered "
    "(grade the new hand-in, or set days_late in marks.csv)"
)
_NEWER_WORK = (
    "The work has changed, but the worksheet's time has not, so no mark was entered "
    "(download the worksheet again, or if that time is right, set days_late in marks.csv)"
)
_OLDER_TIME = (
    "Late by the time that was read before, but this worksheet's is earlier, so no mark was "
    "entered (download the worksheet again, or if its time is right, set days_late in marks.csv)"
)


class Timed(NamedTuple):
    results: list[Result]
    said: list[str]
    in_doubt: dict[str, str]  # By page: why its time and its work may not belong together.


def with_times(results: Sequence[Result], layout: Layout, typed: Container[str]) -> Timed:
    """Give a time to each result that has none. The students in `typed` have a days_late."""
    people = for_each_member([result for result in results if not result["submitted"]])
    matches, texts = match(people, layout), dict[str, list[str]]()
    for each in (each for each in people if each["student"] in matches):
        if (text := matches[each["student"]].person.submitted).strip("- "):
            texts.setdefault(each["page"], []).append(text)  # A group's members share a page.
    timed, in_doubt = list[Result](), dict[str, str]()
    listed: dict[str, list[str]] = {_UNREAD: [], _REPLACED: []}
    for result in results:
        given, known = texts.get(result["page"], []), result.get("worksheet_time")
        stamp = max((moment.isoformat() for moment in map(read_time, given) if moment), default="")
        replaced = result.get("replaced_time")
        is_of_other_work = not known and stamp <= (replaced or "")
        if result["student"] in typed or not given:
            pass
        elif not stamp:
            listed[_UNREAD].append(f"  {who(result)}: {given[0]}")
        elif is_of_other_work or (known and stamp > known):
            in_doubt[result["page"]] = _NEWER_TIME if known else _NEWER_WORK
        elif known and stamp < known and result["days_late"]:
            in_doubt[result["page"]] = _OLDER_TIME
        elif replaced == "" and not known:
            listed[_REPLACED].append(f"  {who(result)}")
        timed.append({**result, "worksheet_time": None if is_of_other_work else known or stamp})
    said = [_USED] * any(result["worksheet_time"] for result in timed)
    said += [line for heading, lines in listed.items() if lines for line in (heading, *lines)]
    return Timed(timed, said, in_doubt)


def with_earlier_times(results: Sequence[Result], earlier: Sequence[Result]) -> list[Result]:
    """A time holds for as long as the work is the same."""

    def work(result: Result) -> object:
        return result["checksums"], result["answers"]

    was, timed = {result["student"]: result for result in earlier}, list[Result]()
    for result in results:
        old = was.get(result["student"], result)
        known, replaced = old.get("worksheet_time"), old.get("replaced_time")
        if work(old) != work(result):
            known, replaced = None, known or replaced or ""
        timed.append({**result, "worksheet_time": known, "replaced_time": replaced})
    return timed
