"""From a submission to its result: every check's verdict, with points, notes and flags."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from autograder import catalogue, explain
from autograder.client import Client
from autograder.course import Course
from autograder.plugin import collect_checks
from autograder.results import CheckResult, PartResult, Result, has_error, tidy
from autograder.sitting import Check, HiddenCases, Sitting, Verdict
from autograder.submission import Submission
from autograder.workplace import program_of

Judge = Callable[[Sitting, list[Check]], list[Verdict]]


def _as_a_student(sitting: Sitting, checks: list[Check]) -> list[Verdict]:
    return [sitting.verdict_or_waiting(check) for check in checks]


def mark(
    submission: Submission,
    course: Course,
    parts: Sequence[str] = (),
    hidden: HiddenCases | None = None,
    judge: Judge = _as_a_student,
) -> Result:
    """Mark the given parts, or all that are assigned. `judge` gives one part's verdicts."""
    program = program_of(submission, course)
    with Client(program, course.limits) as client:
        assigned = [check for check in collect_checks() if check.part in course.points]
        sitting = Sitting(client, assigned, hidden)
        result = assemble(submission, course, lambda checks: judge(sitting, checks), parts)

    for place, reason in client.left_out.items():
        result["notes"].append(explain.left_out_note(program, place, reason))
    for module in program.sources:
        if module not in course.points and (error := program.syntax_error(module)):
            problem = explain.from_syntax_error(program, module, error)
            result["notes"].append(problem.message.replace("\n", " -- "))
    record = client.record
    result["protections"] = [] if record.protections is None else ["limits", *record.protections]
    result["attention"] += [f"the code tried to {attempt}" for attempt in record.refused]
    result["attention"] += record.doubts
    if record.out_of_time:
        result["attention"].append("it used up its time, so some checks were not run")
    return result


def assemble(
    submission: Submission,
    course: Course,
    verdicts_for: Callable[[list[Check]], list[Verdict]],
    parts: Sequence[str] = (),
) -> Result:
    marked = []
    for name in parts or course.assigned:
        checks = [check for check in collect_checks() if check.part == name]
        marked.append(_part_result(name, course.points[name], checks, verdicts_for(checks)))
    result: Result = {
        "student": submission.student,
        "score": tidy(sum(part["score"] for part in marked)),
        "max_score": tidy(sum(part["max_score"] for part in marked)),
        "notes": list(submission.notes),
        "attention": list(submission.attention),
        "protections": [],
        "answers": {str(number): text for number, text in submission.answers.items()},
        "parts": marked,
    }
    if has_error(result):
        result["attention"].append("the grader failed on some checks, so this mark is not final")
    return result


def _part_result(
    name: str, worth: float, checks: list[Check], verdicts: list[Verdict]
) -> PartResult:
    per_point = Fraction(worth) / sum(Fraction(check.points) for check in checks)
    earned = Fraction(0)
    results: list[CheckResult] = []
    for check, verdict in zip(checks, verdicts, strict=True):
        most = per_point * Fraction(check.points)
        score = most if verdict.status == "passed" else Fraction(0)
        earned += score
        results.append(
            {
                "id": check.id,
                "title": check.title,
                "score": tidy(score),
                "max_score": tidy(most),
                "status": verdict.status,
                "message": verdict.message,
                "mistake": verdict.mistake,
                "advice": catalogue.mistakes()[verdict.mistake] if verdict.mistake else None,
                "hidden": verdict.hidden,
            }
        )
    return {"name": name, "score": tidy(earned), "max_score": tidy(worth), "checks": results}
