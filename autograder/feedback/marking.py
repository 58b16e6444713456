"""The whole way from a submission to its result: load, run the checks, score, render."""

from collections.abc import Iterator, Sequence

from autograder.assignment import catalogue
from autograder.assignment.course import Course
from autograder.feedback import messages
from autograder.feedback.flags import flags_for_staff, unused_copies
from autograder.feedback.results import CheckResult, PartResult, Result, tidy
from autograder.grading.check_run import CheckRun, verdicts_for_student
from autograder.grading.collection import Check, collect_checks
from autograder.grading.scores import CheckScore, Scores, score_parts
from autograder.sandbox.runner import Incidents, Runner
from autograder.source.program import Program, program_of
from autograder.submission import Submission


def check_submission(
    submission: Submission, course: Course, runner: Runner, parts: Sequence[str] = ()
) -> Result:
    """Mark the given parts, or all that are assigned, as a student sees them."""
    parts = parts or course.assigned
    program = program_of(submission, course)
    verdicts = verdicts_for_student(CheckRun(program, runner, assigned_checks(course)), parts)
    scores = score_parts(course, parts, verdicts)
    return render(submission, course, program, scores, runner.incidents)


def assigned_checks(course: Course) -> list[Check]:
    return [check for check in collect_checks() if check.part in course.points]


def render(
    submission: Submission,
    course: Course,
    program: Program,
    scores: Scores,
    incidents: Incidents,
    more_flags: Sequence[str] = (),
) -> Result:
    parts = [_part_result(name, checks, program) for name, checks in scores.items()]
    flags = flags_for_staff(submission, program, scores, incidents)
    for_both = [
        *unused_copies(submission, scores),
        *submission.answer_flags * bool(course.questions),
    ]
    return {
        "student": submission.student,
        "score": tidy(sum(part["score"] for part in parts)),
        "max_score": tidy(sum(part["max_score"] for part in parts)),
        "notes": [*submission.notes, *for_both, *_notes(program, course, incidents)],
        "attention": [*submission.attention, *flags, *more_flags, *for_both],
        "protections": [] if incidents.protections is None else ["limits", *incidents.protections],
        "answers": {str(number): text for number, text in submission.answers.items()},
        "parts": parts,
    }


def _notes(program: Program, course: Course, incidents: Incidents) -> Iterator[str]:
    for place, reason in incidents.left_out.items():
        yield messages.left_out_note(program, place, reason)
    for module in filter(program.is_students, program.sources):
        if module not in course.points and (error := program.syntax_error(module)):
            yield messages.syntax_note(program, module, error)


def _part_result(name: str, checks: list[CheckScore], program: Program) -> PartResult:
    return {
        "name": name,
        "score": tidy(sum(check.score for check in checks)),
        "max_score": tidy(sum(check.max_score for check in checks)),
        "checks": [_check_result(check, program) for check in checks],
    }


def _check_result(scored: CheckScore, program: Program) -> CheckResult:
    check, verdict, score, max_score = scored
    return {
        "id": check.id,
        "title": check.title,
        "score": tidy(score),
        "max_score": tidy(max_score),
        "status": verdict.status,
        "message": messages.message_for(verdict, program),
        "mistake": verdict.mistake,
        "advice": catalogue.mistakes()[verdict.mistake] if verdict.mistake else None,
        "hidden": verdict.hidden,
        "waiting_on": verdict.waiting_on,
    }
