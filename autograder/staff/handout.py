"""What a student starts from: starters, notebooks, the handout and answers.md."""

import re
from string import Template

from autograder.course import Course
from autograder.parts import PARTS
from autograder.resources import CARDS, given_modules, our_module
from autograder.staff.markers import solved, starter_of
from autograder.staff.notebooks import notebook_bytes, notebooks
from autograder.staff.questions import LESSON, questions
from autograder.submission.answers import PLACEHOLDER

_PYTEST_INI = """\
[pytest]
# Plain `pytest` runs the same checks as the `check` command.
addopts = --pyargs autograder.checks --tb=short -rN
pythonpath = {runner}
"""
_KIT_SETUP = """\
    python -m venv .venv
    source .venv/bin/activate          # On Windows: .venv\\Scripts\\activate
    python -m pip install -r requirements.txt
    python -m autograder check

If `python` is not found, try `python3`, or `py` on Windows. In each new terminal, repeat the
second line. After this you need no internet connection."""
_CHECKOUT_SETUP = """\
    cardlab check

If that command is not found, install it as the README one folder up describes."""


def starter(part: str) -> str:
    return starter_of(our_module(part), f"solutions/blackjack/{part}.py")


def starter_files(course: Course, in_kit: bool) -> dict[str, bytes]:
    command = "python -m autograder" if in_kit else "cardlab"
    modules = {name: solved(source) for name, source in given_modules(course.provided).items()}
    modules |= {part: starter(part) for part in course.assigned}
    texts = {f"blackjack/{name}.py": source for name, source in modules.items()}
    texts["README.md"] = _handout(course, command, in_kit)
    texts["pytest.ini"] = _PYTEST_INI.format(runner="." if in_kit else "..")
    texts["cards.txt"] = CARDS.read_text(encoding="utf-8")
    if course.questions:
        texts["answers.md"] = _answers(course)
    books = notebooks(course, command, starter, lambda _: PLACEHOLDER)
    files = {name: text.encode() for name, text in texts.items()}
    return files | {name: notebook_bytes(book) for name, book in books.items()}


def _answers(course: Course) -> str:
    sections = ["# Written answers", "Write under each question. Keep the headings."]
    for number in course.questions:
        question = questions()[number]
        sections += [f"## {number}. {question.title}", f"> {question.text}", PLACEHOLDER]
    return "\n\n".join(sections) + "\n"


def _handout(course: Course, command: str, in_kit: bool) -> str:
    rows = ["| Part | You write | Needs | Points |", "|---|---|---|---|"]
    for name, points in course.points.items():
        names = (each for each in PARTS[name].defines if each not in ("TwentyOneGame", "Outcome"))
        written, needs = ", ".join(f"`{each}`" for each in names), ", ".join(PARTS[name].needs)
        rows.append(f"| `{name}` | {written} | {needs} | {points:g} |")
    if course.provided:
        rows += ["", f"Already written for you: {', '.join(course.provided)}."]
    extra = "-r requirements-notebook.txt" if in_kit else '-e "..[notebook]"'
    text = Template((LESSON / "handout.md").read_text(encoding="utf-8")).substitute(
        title=course.title,
        deadline=_deadline(course),
        setup=_KIT_SETUP if in_kit else _CHECKOUT_SETUP,
        notebook_setup=f"    python -m pip install {extra}\n    python -m jupyterlab",
        first=course.assigned[0],
        cardlab=command,
        parts="\n".join(rows),
        questions=_questions(course),
    )
    for verb, works in (
        ("play", course.includes("twentyone")),
        ("simulate", course.has_experiment),
    ):
        text = text if works else re.sub(rf"\| `{command} {verb}`.*\n", "", text)
    return text.rstrip() + "\n"


def _deadline(course: Course) -> str:
    deadline = course.deadline
    if deadline.due is None:
        return ""
    late = f" Each day late, or part of one, costs {deadline.percent_per_day:g}% of your mark."
    due = f"**Due {deadline.due:%A %d %B %Y, %H:%M} ({deadline.due:%Z}).**"
    return f"\n{due}{late if deadline.percent_per_day else ''}\n"


def _questions(course: Course) -> str:
    if not course.questions:
        return ""
    listed = "\n".join(f"{number}. {questions()[number].text}" for number in course.questions)
    return (
        f"\n## The written questions\n\nA person marks these, for {course.written_points:g} points "
        "each, apart from the points above. Answer in\n`answers.md` or in `experiment.ipynb`. "
        f"The `simulate` command shows what you need.\n\n{listed}"
    )
