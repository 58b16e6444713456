"""The whole way from a submission to its result: load, run the checks, score, render."""

from collections.abc import Iterator, Sequence

from autograder.assignment import catalogue
from autograder.assignment.course import Course
from autograder.assignment.lessons import TASK, TESTING, lesson_names, lesson_with
from autograder.assignment.parts import TESTS
from autograder.checking.check_run import CheckRun, verdicts_for_student
from autograder.checking.collection import Check, collect_checks
from autograder.checking.edges import edge_of
from autograder.checking.faults import is_a_sure_cause
from autograder.checking.inquiry import Inquiry, with_repairs, with_replays, with_reviews
from autograder.checking.repairs import Repair
from autograder.checking.replay import Replay
from autograder.checking.scores import CheckScore, score_parts
from autograder.checking.verdicts import Call, Crash, Verdict
from autograder.sandbox.runner import Incidents, Runner
from autograder.source.facts import written_code
from autograder.source.program import Place, Program, program_of
from autograder.submission import Submission
from autograder.submission.flags import Flag
from autograder.wording import leads, messages, python_errors, traces
from autograder.wording.examples import runnable
from autograder.wording.flags import flags_for_staff, unused_copies
from autograder.wording.report import Report
from autograder.wording.results import (
    CheckResult,
    Line,
    PartResult,
    RepairResult,
    Result,
    Section,
    flag_as_json,
    tidy,
)
from autograder.wording.reviews import advice_on


def check_submission(
    submission: Submission, course: Course, runner: Runner, parts: Sequence[str] = ()
) -> Result:
    """Mark the given parts, or all that are assigned, as a student sees them."""
    inquiry = examine(submission, course, runner, parts)
    inquiry = with_repairs(inquiry, runner, inquiry.failing_parts)
    inquiry = with_reviews(inquiry, inquiry.passing_parts)
    return render(submission, course, inquiry, runner.incidents, parts)


def examine(
    submission: Submission, course: Course, runner: Runner, parts: Sequence[str] = ()
) -> Inquiry:
    """Run the checks and replay the failures. The slower search for the line is left out."""
    run = CheckRun(program_of(submission, course), runner, assigned_checks(course))
    verdicts = verdicts_for_student(run, parts or course.assigned)
    return with_replays(Inquiry(run.program, verdicts), runner)


def part_by_part(
    submission: Submission, course: Course, runner: Runner, parts: Sequence[str]
) -> Iterator[Report]:
    """A report on each, for a caller that stops when it has found the part that it wants."""
    run = CheckRun(program_of(submission, course), runner, assigned_checks(course))
    for part in parts:
        inquiry = with_replays(Inquiry(run.program, verdicts_for_student(run, [part])), runner)
        yield Report(render(submission, course, inquiry, runner.incidents, [part]), inquiry)


def assigned_checks(course: Course) -> list[Check]:
    return [check for check in collect_checks(course.assignment) if check.part in course.points]


def render(
    submission: Submission,
    course: Course,
    inquiry: Inquiry,
    incidents: Incidents,
    parts: Sequence[str] = (),
    more_flags: Sequence[Flag] = (),
    is_for_staff: bool = False,
) -> Result:
    credited = {part: each for part, each in inquiry.repairs.items() if each and each.credit}
    parts = parts or [name for name in course.marked if name != TESTS]
    shares = {part: repair.credit for part, repair in credited.items()}
    scores = score_parts(course, parts, inquiry.verdicts, shares)
    marked = [_part_result(name, checks, inquiry, is_for_staff) for name, checks in scores.items()]
    flags = [
        *submission.flags,
        *flags_for_staff(submission, inquiry.program, scores, incidents),
        *more_flags,
        *unused_copies(submission, scores),
    ]
    if course.questions:
        flags += submission.answer_flags
    credits = [leads.credit_note(inquiry.program, *each) for each in credited.items()]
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
    name: str, checks: list[CheckScore], inquiry: Inquiry, is_for_staff: bool
) -> PartResult:
    program, repair = inquiry.program, inquiry.repairs.get(name)
    first = next((each for each in checks if each.verdict.is_failure), None)
    return {
        "name": name,
        "score": tidy(sum(check.score for check in checks)),
        "max_score": tidy(sum(check.max_score for check in checks)),
        "faults": [
            {**_line(program, fault.place), "kind": fault.kind, "text": leads.fault_text(fault)}
            for fault in inquiry.faults_of(name)
        ],
        "repair": _repair_result(program, repair, is_for_staff) if repair else None,
        "slip": _line(program, repair.patch.lines[0]) if repair and repair.credit else None,
        "review": [
            {**_line(program, s.place), "kind": s.kind, "text": advice_on(program, s).as_text()}
            for s in inquiry.reviews.get(name, ())
        ],
        "checks": [_check_result(check, inquiry, check is first) for check in checks],
    }


def _repair_result(program: Program, repair: Repair, is_for_staff: bool) -> RepairResult:
    patch = repair.patch
    result: RepairResult = {"lines": [_line(program, place) for place in patch.lines]}
    if is_for_staff:
        result["patch"] = "".join(patch.as_diff(m, program.origin(m)) for m in patch.sources)
    return result


def _check_result(scored: CheckScore, inquiry: Inquiry, is_first: bool) -> CheckResult:
    check, verdict, score, max_score = scored
    program, replay = inquiry.program, inquiry.replays.get(check, Replay())
    lead = inquiry.lead(check)
    cause = lead.fault if lead and lead.fault and is_a_sure_cause(lead.fault) else None
    mistake, explanation = verdict.mistake, python_errors.explain(verdict, replay, program)
    if cause and isinstance(verdict.finding, Crash) and not leads.is_the_error_itself(cause):
        explanation = ""  # The error is only a symptom.
    if cause and cause.kind == "not-called":
        mistake = mistake or "method-not-called"
    edge = edge_of(verdict, inquiry.of_part(check.part).values()) if is_first else None
    repair, is_explained = inquiry.repairs.get(check.part), bool(mistake or explanation)
    code = written_code(program, check.part) if mistake else ""
    topics = (leads.aspect_for(lead).name, lead.fault.kind if lead and lead.fault else "", mistake)
    return {
        "id": check.id,
        "title": check.title,
        "score": tidy(score),
        "max_score": tidy(max_score),
        "status": verdict.status,
        "message": messages.message_for(verdict, program),
        "mistake": mistake,
        "advice": catalogue.advice(program.assignment, mistake, code) if mistake else None,
        "hidden": verdict.hidden,
        "waiting_on": verdict.waiting_on,
        "explanation": explanation,
        "edge": leads.edge_text(edge),
        "calls": list(verdict.example.steps) if isinstance(verdict.example, Call) else [],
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
        "where": _line(program, lead.place) if lead else None,
        "where_text": leads.lead_text(program, lead, repair, is_explained) if lead else "",
        "lesson": _lesson(check, verdict, topics, program.course),
    }


def _lesson(
    check: Check, verdict: Verdict, topics: Sequence[str | None], course: Course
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
        taught = (named.get(topic) for topic in (*topics, error) if topic)
        for section in filter(
            None, (*taught, python_errors.section_for(verdict, course.assignment), TASK)
        ):
            if name := lesson_with(section, course, check.part):
                return {"file": f"lessons/{name}.md", "section": section}
    return None


def _line(program: Program, place: Place) -> Line:
    return {"file": program.origin(place[0]), "line": place[1]}
