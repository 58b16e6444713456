"""The whole way from a submission to its result: load, run the checks, score, render."""

from collections.abc import Iterator, Sequence

from autograder.assignment import catalogue
from autograder.assignment.course import Course
from autograder.assignment.lessons import TASK, TESTING, lesson_names, lesson_with
from autograder.assignment.parts import TESTS
from autograder.checking.check_run import CheckRun, verdicts_for_student
from autograder.checking.collection import Check, collect_checks
from autograder.checking.inquiry import Inquiry, with_replays, with_slips
from autograder.checking.replay import Replay
from autograder.checking.scores import CheckScore, score_parts
from autograder.checking.slips import Slip
from autograder.checking.verdicts import Crash, Verdict
from autograder.sandbox.runner import Incidents, Runner
from autograder.source.program import Place, Program, program_of
from autograder.submission import Submission
from autograder.submission.flags import Flag
from autograder.wording import messages, python_errors, traces
from autograder.wording.examples import runnable
from autograder.wording.flags import flags_for_staff, unused_copies
from autograder.wording.results import (
    CheckResult,
    Line,
    PartResult,
    Result,
    Section,
    flag_as_json,
    tidy,
)


def check_submission(
    submission: Submission, course: Course, runner: Runner, parts: Sequence[str] = ()
) -> Result:
    """Mark the given parts, or all that are assigned, as a student sees them."""
    inquiry = examine(submission, course, runner, parts)
    inquiry = with_slips(inquiry, runner, inquiry.failing_parts)
    return render(submission, course, inquiry, runner.incidents, parts)


def examine(
    submission: Submission, course: Course, runner: Runner, parts: Sequence[str] = ()
) -> Inquiry:
    """Run the checks and replay the failures. The slower search for the line is left out."""
    run = CheckRun(program_of(submission, course), runner, assigned_checks(course))
    verdicts = verdicts_for_student(run, parts or course.assigned)
    return with_replays(Inquiry(run.program, verdicts), runner)


def assigned_checks(course: Course) -> list[Check]:
    return [check for check in collect_checks(course.assignment) if check.part in course.points]


def render(
    submission: Submission,
    course: Course,
    inquiry: Inquiry,
    incidents: Incidents,
    parts: Sequence[str] = (),
    more_flags: Sequence[Flag] = (),
    gives_credit: bool = False,
) -> Result:
    credited = inquiry.slips if gives_credit and course.slip_credit else {}
    slipped = [part for part, slip in credited.items() if slip.only is None]
    parts = parts or [name for name in course.marked if name != TESTS]
    scores = score_parts(course, parts, inquiry.verdicts, slipped)
    marked = [
        _part_result(name, checks, inquiry, name in slipped) for name, checks in scores.items()
    ]
    flags = [
        *submission.flags,
        *flags_for_staff(submission, inquiry.program, scores, incidents),
        *more_flags,
        *unused_copies(submission, scores),
    ]
    if course.questions:
        flags += submission.answer_flags
    credits = [
        messages.credit_note(inquiry.program, part, inquiry.slips[part].place, course.slip_credit)
        for part in slipped
    ]
    return {
        "student": submission.student,
        "score": tidy(sum(part["score"] for part in marked)),
        "max_score": tidy(sum(part["max_score"] for part in marked)),
        "notes": [
            *submission.notes,
            *(flag.text for flag in flags if flag.tells_student),
            *_notes(inquiry.program, course, incidents),
            *credits,
        ],
        "attention": [flag.text for flag in flags],
        "flags": [flag_as_json(flag) for flag in flags],
        "protections": [] if incidents.protections is None else ["limits", *incidents.protections],
        "answers": {str(number): text for number, text in submission.answers.items()},
        "parts": marked,
    }


def _notes(program: Program, course: Course, incidents: Incidents) -> Iterator[str]:
    for place, reason in incidents.left_out.items():
        # A line that fails only because a module below it is broken is not to blame.
        used = program.modules_used_by(place[0])
        troubled = {module for module, _ in incidents.left_out} - {place[0]}
        if not any(
            m in troubled or m not in program.sources or program.syntax_error(m) for m in used
        ):
            yield messages.left_out_note(program, place, reason)
    for module in filter(program.is_students, program.sources):
        if module not in course.points and (error := program.syntax_error(module)):
            yield messages.syntax_note(program, module, error)


def _part_result(
    name: str, checks: list[CheckScore], inquiry: Inquiry, has_credit: bool
) -> PartResult:
    return {
        "name": name,
        "score": tidy(sum(check.score for check in checks)),
        "max_score": tidy(sum(check.max_score for check in checks)),
        "slip": _line(inquiry.program, inquiry.slips[name].place) if has_credit else None,
        "checks": [_check_result(check, inquiry) for check in checks],
    }


def _check_result(scored: CheckScore, inquiry: Inquiry) -> CheckResult:
    check, verdict, score, max_score = scored
    program, replay = inquiry.program, inquiry.replays.get(check, Replay())
    where = inquiry.line_to_look_at(check)
    slip = inquiry.slip_for(check) if where else None
    mistake = (
        "method-not-called"
        if slip and slip.aspect.name == "call" and not verdict.mistake
        else verdict.mistake
    )
    return {
        "id": check.id,
        "title": check.title,
        "score": tidy(score),
        "max_score": tidy(max_score),
        "status": verdict.status,
        "message": messages.message_for(verdict, program),
        "mistake": mistake,
        "advice": catalogue.mistakes(program.assignment)[mistake] if mistake else None,
        "hidden": verdict.hidden,
        "waiting_on": verdict.waiting_on,
        "explanation": python_errors.explain(verdict, replay, program),
        "example": runnable(replay, program.assignment)
        if check.part in program.assignment.parts
        else "",
        "printed": replay.printed,
        "trace": [
            {
                **_line(program, frame.place),
                "function": frame.function,
                "values": frame.values,
                "code": program.line(frame.place),
            }
            for frame in replay.frames
        ],
        "steps": traces.steps_text(replay, program),
        "where": _line(program, where) if where else None,
        "where_text": messages.where_text(program, where, slip, bool(mistake)) if where else "",
        "lesson": _lesson(check, verdict, mistake, slip, program.course),
    }


def _lesson(
    check: Check, verdict: Verdict, mistake: str | None, slip: Slip | None, course: Course
) -> Section | None:
    """The section that teaches what went wrong; failing that, the part's own steps."""
    if check.part == TESTS and not verdict.is_settled and TESTING in lesson_names(course):
        return {"file": f"lessons/{TESTING}.md", "section": ""}
    if verdict.status == "todo" and check.part in course.assignment.parts:
        return {"file": f"lessons/{check.part}.md", "section": ""}
    if verdict.is_failure:
        named = catalogue.sections(course.assignment, check.part)
        error = verdict.finding.raised.kinds[0] if isinstance(verdict.finding, Crash) else ""
        # The edit that mends it says more than a symptom does, such as a missing return.
        taught = map(named.get, (slip.aspect.name if slip else "", mistake or "", error))
        for section in filter(
            None, (*taught, python_errors.section_for(verdict, course.assignment), TASK)
        ):
            if name := lesson_with(section, course, check.part):
                return {"file": f"lessons/{name}.md", "section": section}
    return None


def _line(program: Program, place: Place) -> Line:
    return {"file": program.origin(place[0]), "line": place[1]}
