"""The class page, and each student's feedback and code. A page loads nothing from anywhere."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.assignment import catalogue
from autograder.assignment.course import Course
from autograder.common.escaping import for_terminal
from autograder.common.templates import environment
from autograder.sandbox.runner import is_confined
from autograder.source.program import Program
from autograder.staff.cases.secrecy import for_student
from autograder.staff.marks import lateness
from autograder.staff.marks.holds import KINDS
from autograder.staff.marks.results import FinalResult, open_flags, unmarked, who
from autograder.staff.pages import summary
from autograder.wording.results import Result, has_error, protections_of
from autograder.wording.terminal import STATUS_WORDS, chain_of_calls, marked_calls, protections_line

_TEMPLATES = Path(__file__).parent / "templates"
_LEXER = PythonLexer(stripnl=False)
_LINE = re.compile(r'(?:[^"\n]+|""".*?"""|")*\n', re.DOTALL)  # A docstring counts as one line.
_FORMATTER = HtmlFormatter(nowrap=True)


def page(name: str, **values: object) -> str:
    shared = {"who": who, "has_error": has_error, "unmarked": unmarked}
    return environment(_TEMPLATES).get_template(name).render(**shared, **values)


def overview_page(
    results: Sequence[FinalResult], course: Course, warnings: list[str], folder: str
) -> str:
    marked = [result for result in results if not has_error(result)]
    protections = protections_of(results)
    script = (_TEMPLATES.with_name("static") / "class.js").read_text(encoding="utf-8")
    return page(
        "overview.html",
        results=results,
        marked=marked,
        course=course,
        warnings=warnings,
        summary=summary,
        open_flags=open_flags,
        kinds=KINDS,
        folder=folder,
        pairs=summary.similar_pairs(results),
        advice={
            m: catalogue.advice(course.assignment, m) for m in catalogue.mistakes(course.assignment)
        },
        protections=protections_line(protections),
        is_unconfined=bool(protections) and not is_confined(protections),
        script=Markup(script),
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def feedback_page(result: FinalResult, course: Course, questions: dict[int, str]) -> str:
    shown = {**result, "parts": for_student(result["parts"])}
    late_percent = lateness.percent_off(course.deadline, result["days_late"] or 0)
    values = {
        "result": shown,
        "late_percent": late_percent,
        "course": course,
        "questions": questions,
    }
    return page(
        "feedback.html",
        status_words=STATUS_WORDS,
        chain_of_calls=chain_of_calls,
        marked_calls=marked_calls,
        **values,
    )


def own_modules(program: Program) -> list[str]:
    helpers = sorted(name for name in program.sources if name not in program.parts)
    return list(filter(program.is_students, [*program.parts, *helpers]))


def code_page(result: Result, program: Program) -> str:
    modules = own_modules(program)
    files = [(program.origin(name), highlighted(program.sources[name])) for name in modules]
    return page("code.html", result=result, files=files)


def highlighted(source: str, first: int = 1) -> Markup:
    html = "".join(map(_coloured, _LINE.findall(source.rstrip() + "\n")))
    lines = enumerate(html.splitlines(), first)
    return Markup("".join(f"<span><i>{number}</i>{line}\n</span>" for number, line in lines))


@lru_cache(maxsize=5000)
def _coloured(text: str) -> str:
    """Pygments takes as long as the checks do, and most lines of a class's code are the same."""
    return highlight(for_terminal(text), _LEXER, _FORMATTER)
