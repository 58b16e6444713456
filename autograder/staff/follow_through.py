"""Grading one submission as staff: hidden cases, and a mistake costs marks only in its own part.

A check that fails after an earlier part has failed is tried again on the reference version of
that part. Such a worker holds answers, so nothing that it says is shown: only its verdict, and
a mistake's name from our own list.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from autograder.course import Course
from autograder.marking import mark
from autograder.results import Result
from autograder.sitting import Check, Sitting, Verdict
from autograder.staff.cases import hidden_cases
from autograder.staff.stand_ins import stand_in
from autograder.submission import Submission


def grade(submission: Submission, course: Course, parts: Sequence[str] = ()) -> Result:
    return mark(submission, course, parts, hidden_cases(course.seed), _FollowThrough().verdicts)


class _FollowThrough:
    def __init__(self) -> None:
        self._final: dict[str, list[Verdict]] = {}

    def verdicts(self, sitting: Sitting, checks: list[Check]) -> list[Verdict]:
        part = checks[0].part
        if part not in self._final:
            self._final[part] = self._with_retries(sitting, checks)
        return self._final[part]

    def _with_retries(self, sitting: Sitting, checks: list[Check]) -> list[Verdict]:
        part, program = checks[0].part, sitting.program
        sound = list(takewhile(lambda check: sitting.verdict(check).status == "passed", checks))
        failing = checks[len(sound) :]
        if failing and program.is_started(part) and not program.syntax_error(part):
            earlier = {
                p: [c for c in sitting.checks if c.part == p] for p in program.rests_on(part)
            }
            written = [name for name, its_checks in earlier.items() if its_checks]
            broken = [p for p in written if not _all_passed(self.verdicts(sitting, earlier[p]))]
            if broken:
                retried = _retry(sitting, failing, broken, written)
                better = (_better(sitting, check, retried[check.id], broken) for check in failing)
                return [*map(sitting.verdict, sound), *better]
        return [sitting.verdict(check) for check in checks]


def _retry(
    sitting: Sitting, checks: list[Check], broken: list[str], written: list[str]
) -> dict[str, Verdict]:
    program, record = sitting.program, sitting.client.record
    refused = dict(record.refused)
    verdicts: dict[str, Verdict] = {}
    # Sound parts are kept at first, since this one may lean on helpers that they add.
    for replaced in (broken, written) if broken != written else (broken,):
        stand_ins = (stand_in(part, program.sources.get(part, "")) for part in replaced)
        swapped = {name: source for modules in stand_ins for name, source in modules.items()}
        with sitting.client.sibling(swapped) as client:
            retry = Sitting(client, checks, sitting.hidden)
            for check in checks:
                first = verdicts.get(check.id) or retry.verdict(check)
                is_improved = first.status != "passed" and retry.verdict(check).status == "passed"
                verdicts[check.id] = retry.verdict(check) if is_improved else first
    if record.refused != refused:  # What it tried could itself spell out an answer.
        record.refused = {**refused, "do something forbidden, in a retry": None}
    return verdicts


def _all_passed(verdicts: list[Verdict]) -> bool:
    return all(verdict.status == "passed" for verdict in verdicts)


def _better(sitting: Sitting, check: Check, retried: Verdict, broken: list[str]) -> Verdict:
    if retried.status == "passed":  # No need to run it on a broken part, which may well hang.
        return Verdict("passed", f"Marked with a correct {' and '.join(broken)} in place of yours.")
    own = sitting.verdict(check)
    if retried == own or own.status in ("passed", "error"):
        return own
    if retried.status == "error":
        return Verdict("error", "The grader failed while trying this again.")
    if retried.status == "todo":
        return Verdict("todo", "This reaches a TODO that is not done yet.")
    lacks_a_name = re.search("AttributeError|NameError|ImportError", retried.message)
    if lacks_a_name and retried.mistake is None:
        doubt = f"{check.part} may fail only because it uses the insides of a broken {broken[0]}"
        sitting.client.record.doubts[doubt] = None
        return own
    message = f"This fails even with a correct {' and '.join(broken)}. With yours: {own.message}"
    return Verdict(retried.status, message, retried.mistake, own.hidden)
