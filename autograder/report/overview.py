"""The class page: how it went, what to reteach, and who needs a person."""

import statistics
from collections.abc import Sequence

from autograder import catalogue
from autograder.course import Course
from autograder.report.document import bullets, document, meter
from autograder.report.html import Html, join, tag
from autograder.report.pages import who
from autograder.report.terminal import protections_line
from autograder.results import Result, checks_of, has_error, protections_of
from autograder.safe_text import counted

_BANDS = 10


def common_mistakes(results: Sequence[Result]) -> list[tuple[str, list[Result]]]:
    """Each mistake with the students who made it, commonest first."""
    made: dict[str, list[Result]] = {}
    for result in results:
        for mistake in {check["mistake"] for check in checks_of(result) if check["mistake"]}:
            made.setdefault(mistake, []).append(result)
    return sorted(made.items(), key=lambda item: (-len(item[1]), item[0]))


def overview_page(results: Sequence[Result], course: Course, warnings: list[str]) -> str:
    marked = [result for result in results if not has_error(result)]
    flagged = [
        join(_link(result), ": ", "; ".join(result["attention"]))
        for result in results
        if result["attention"]
    ]
    body = [tag("h1", course.title), tag("div", _headline(results, marked), class_="soft")]
    body += [bullets(warnings)] * bool(warnings)
    if flagged:
        body += [tag("h2", f"For a person to look at ({len(flagged)})"), bullets(flagged)]
    if marked:
        body += [tag("h2", "Scores on the checks"), _histogram(marked)]
        body += [tag("h2", "What to reteach"), _mistakes(marked)]
        body += [tag("h2", "Pass rate by check"), *_pass_rates(marked)]
    body += [tag("h2", "Students"), tag("div", _table(results, course), class_="scroll")]
    body.append(tag("p", protections_line(protections_of(results)), class_="soft"))
    return document(f"Class results: {course.title}", *body, sortable=True)


def _link(result: Result) -> Html:
    return tag("a", who(result), href=f"feedback/{result['page']}.html")


def _headline(results: Sequence[Result], marked: Sequence[Result]) -> str:
    if not (scores := [result["score"] for result in marked]):
        return counted(len(results), "hand-in")
    middle = f"median {statistics.median(scores):g} and mean {statistics.mean(scores):.1f}"
    return f"{counted(len(results), 'hand-in')}; {middle}, out of {marked[0]['max_score']:g}"


def _histogram(results: Sequence[Result]) -> Html:
    """Full marks have a column of their own."""
    most = results[0]["max_score"] or 1
    counts = [0] * (_BANDS + 1)
    for result in results:
        counts[int(_BANDS * result["score"] / most)] += 1
    columns = (
        tag(
            "div",
            count or "",
            tag("div", class_="column", style=f"height:{8 * count / max(counts):.2f}rem"),
            tag("div", f"{most * band / _BANDS:g}" + "+" * (band < _BANDS), class_="soft"),
        )
        for band, count in enumerate(counts)
    )
    return tag("div", *columns, class_="histogram")


def _mistakes(results: Sequence[Result]) -> Html:
    rows = [
        tag(
            "details",
            tag("summary", name.replace("-", " "), tag("span", counted(len(students), "student"))),
            tag("div", catalogue.mistakes().get(name, ""), class_="advice"),
            bullets([_link(student) for student in students]),
        )
        for name, students in common_mistakes(results)
    ]
    return join(*rows) if rows else tag("p", "No known mistake was made.")


def _pass_rates(results: Sequence[Result]) -> list[Html]:
    sections = []
    for parts in zip(*(result["parts"] for result in results), strict=True):
        rows, shares = [], []
        for checks in zip(*(part["checks"] for part in parts), strict=True):
            shares.append(sum(check["status"] == "passed" for check in checks) / len(checks))
            rate = tag("td", meter(shares[-1], f"{shares[-1]:.0%}"), class_="number")
            rows.append(tag("tr", tag("td", checks[0]["title"]), rate))
        mean = statistics.mean(shares)
        summary = tag("summary", parts[0]["name"], meter(mean, f"{mean:.0%}"))
        sections.append(tag("details", summary, tag("table", *rows)))
    return sections


def _table(results: Sequence[Result], course: Course) -> Html:
    numbers = [name.replace("_", " ") for name in course.assigned] + ["checks", "written", "total"]
    headers = [tag("th", tag("button", name), class_="number") for name in numbers]
    head = tag("tr", tag("th", tag("button", "student")), *headers, tag("th", "pages"))
    return tag("table", tag("thead", head), tag("tbody", *map(_row, results)), id="students")


def _row(result: Result) -> Html:
    written = [mark for mark in result["written"].values() if mark is not None]
    numbers = [f"{part['score']:g}" for part in result["parts"]]
    numbers += [
        f"{result['score']:g}",
        f"{sum(written):g}" if written else "",
        f"{result['total']:g}",
    ]
    if has_error(result):
        numbers[-3] = "error"
        numbers[-1] = "error" if result["override"] is None else numbers[-1]
    feedback = f"feedback/{result['page']}.html"
    links = [tag("a", "code", href=f"code/{result['page']}.html"), " "]
    links += [tag("a", "answers", href=f"{feedback}#answers")] * bool(result["answers"])
    cells = (tag("td", number, class_="number") for number in numbers)
    return tag("tr", tag("td", _link(result)), *cells, tag("td", *links))
