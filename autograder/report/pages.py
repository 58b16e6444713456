"""One student's pages: the feedback that they get, and the code that staff can read."""

from collections.abc import Iterator

from autograder.course import Course
from autograder.parts import PARTS
from autograder.program import Program
from autograder.report.document import bullets, document, meter
from autograder.report.html import Html, join, tag
from autograder.report.terminal import STATUS_WORDS
from autograder.results import CheckResult, PartResult, Result, has_error
from autograder.safe_text import counted
from autograder.submission.answers import UNNUMBERED


def who(result: Result) -> str:
    name = result.get("name")
    return f"{name} ({result['student']})" if name else result["student"]


def feedback_page(result: Result, course: Course, questions: dict[int, str]) -> str:
    body = [
        tag("h1", course.title),
        tag("div", f"Feedback for {who(result)}", class_="soft"),
        tag("p", f"{result['total']:g} / {result['max_total']:g}", class_="total"),
        bullets(list(_how_it_adds_up(result))),
    ]
    if result["comment"]:
        body += [tag("h2", "From your instructor"), tag("div", result["comment"], class_="prose")]
    if result["notes"]:
        body += [tag("h2", "Notes on your hand-in"), bullets(result["notes"])]
    body += [tag("h2", "Checks"), *map(_part, result["parts"])]
    if questions:
        body += [tag("h2", "Written answers", id="answers"), *_answers(result, course, questions)]
    return document(f"{who(result)}: {course.title}", *body)


def _how_it_adds_up(result: Result) -> Iterator[str]:
    checks = f"Checks: {result['score']:g} of {result['max_score']:g}"
    if result["override"] is not None:
        yield f"{checks}, changed by your instructor to {result['override']:g}."
    else:
        yield checks + (". The grader failed, so this is not final." if has_error(result) else ".")
    if written := result["written"]:
        marks = [mark for mark in written.values() if mark is not None]
        waiting = sum(mark is None and n in result["answers"] for n, mark in written.items())
        to_come = f", with {counted(waiting, 'answer')} still to be marked" if waiting else ""
        yield f"Written answers: {sum(marks):g} of {result['max_written']:g}{to_come}."
    if result["days_late"]:
        yield f"{counted(result['days_late'], 'day')} late: {result['late_penalty']:g} marks off."


def _part(part: PartResult) -> Html:
    share = part["score"] / part["max_score"] if part["max_score"] else 1
    marks = meter(share, f"{part['score']:g} / {part['max_score']:g}")
    statuses = {check["status"] for check in part["checks"]}
    opened = {"open": "open"} if statuses - {"passed", "todo"} else {}
    said: set[str] = set()
    rows = [_check(check, said) for check in part["checks"]]
    return tag("details", tag("summary", part["name"], marks), tag("table", *rows), **opened)


def _check(check: CheckResult, said: set[str]) -> Html:
    """`said` holds what this part has shown already, so that nothing is said twice."""
    message, advice = check["message"], check["advice"] or ""
    remark = (
        tag("div", message, class_="soft") if check["status"] == "passed" else tag("pre", message)
    )
    pieces = {message: remark, advice: tag("div", advice, class_="advice")}
    details = [piece for text, piece in pieces.items() if text and text not in said]
    said.update(pieces)
    return tag(
        "tr",
        tag("td", STATUS_WORDS[check["status"]].lower(), class_=f"status {check['status']}"),
        tag("td", check["title"], *details),
        tag("td", f"{check['score']:g} / {check['max_score']:g}", class_="number"),
    )


def _answers(result: Result, course: Course, questions: dict[int, str]) -> Iterator[Html]:
    answers = result["answers"]
    if str(UNNUMBERED) in answers:
        yield join(tag("h3", "Not numbered"), tag("div", answers[str(UNNUMBERED)], class_="prose"))
    for number, question in questions.items():
        mark, answer = result["written"][str(number)], answers.get(str(number))
        unmarked = "not marked yet" if answer else "no answer"
        marks = unmarked if mark is None else f"{mark:g} / {course.written_points:g}"
        yield join(tag("h3", f"Question {number}: {marks}"), tag("div", question, class_="soft"))
        if answer:
            yield tag("div", answer, class_="prose")


def code_page(result: Result, program: Program) -> str:
    body = [tag("h1", f"Code of {result['student']}")]
    helpers = sorted(name for name in program.sources if name not in PARTS)
    for module in filter(program.is_students, [*PARTS, *helpers]):
        lines = join(program.sources[module].rstrip()).split("\n")
        numbered = Html("".join(f"<i>{n}</i>{line}\n" for n, line in enumerate(lines, 1)))
        body += [tag("h2", program.origin(module)), tag("pre", numbered)]
    if len(body) == 1:
        body.append(bullets(result["attention"]))
    return document(f"Code of {result['student']}", *body)
