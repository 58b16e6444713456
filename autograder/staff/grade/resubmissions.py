"""A later attempt that lacks what an earlier one had, as when only the mended file is sent."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.assignment.course import Course
from autograder.assignment.parts import TESTS
from autograder.submission import Submission
from autograder.submission.answers import UNNUMBERED
from autograder.submission.flags import NO_CODE
from autograder.submission.own_tests import own_tests
from autograder.submission.started import is_started


def started_parts(work: Submission, course: Course) -> list[str]:
    return [
        name
        for name in course.marked
        if (own_tests(work) if name == TESTS else _is_started(work, name))
    ]


def _is_started(work: Submission, part: str) -> bool:
    return part in work.modules and is_started(work.assignment.parts[part], work.modules[part])


def with_earlier_work(
    latest: Submission, earlier: Sequence[Submission], course: Course
) -> tuple[Submission, list[str]]:
    """The work with its gaps filled, and the parts and questions that filled them."""
    work, lacks = latest, list[str]()
    for old in reversed(earlier):
        parts = [p for p in started_parts(old, course) if p not in started_parts(work, course)]
        questions = [n for n in course.questions if _answers(old, n) and not _answers(work, n)]
        if parts:
            work = _with_parts(work, old, parts)
        if questions:
            work = _with_answers(work, old, questions)
        lacks += [*parts, *map(str, questions)]
    named = ", ".join(f"answer {each}" if each.isdecimal() else each for each in lacks)
    return replace(work, notes=[*work.notes, f"taken from an earlier attempt: {named}"]), lacks


def _answers(work: Submission, number: int) -> bool:
    return number in work.answers or UNNUMBERED in work.answers


def _with_parts(work: Submission, old: Submission, parts: list[str]) -> Submission:
    """With any helper module or data file that the later attempt lacks, too."""
    taken = [name for name in old.modules if name in parts or name not in work.modules]
    if TESTS in parts:
        taken += own_tests(old)
    origins = {name: f"{old.origins.get(name, f'{name}.py')} (earlier attempt)" for name in taken}
    flags = [flag for flag in work.flags if flag.kind not in NO_CODE]
    return replace(
        work,
        modules=work.modules | {name: old.modules[name] for name in taken},
        origins=work.origins | origins,
        data=old.data | work.data,
        flags=flags + [flag for flag in old.flags if flag.subject in parts],
    )


def _with_answers(work: Submission, old: Submission, questions: list[int]) -> Submission:
    taken = {n if n in old.answers else UNNUMBERED for n in questions}
    return replace(
        work,
        answers=work.answers | {number: old.answers[number] for number in sorted(taken)},
        documents=old.documents if UNNUMBERED in taken else work.documents,
        experiment=work.experiment or old.experiment,
    )
