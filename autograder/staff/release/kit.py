"""The student kit: built from an allowlist, then searched for leaks and tried out."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

from autograder.assignment.course import FILE_NAME, Course
from autograder.assignment.lessons import warm_ups
from autograder.assignment.parts import PARTS
from autograder.assignment.resources import CARDS, PACKAGE, SOLUTIONS, given_modules, our_module
from autograder.assignment.starters import solved, starter
from autograder.common.errors import UsageError
from autograder.feedback.results import Result, checks_of
from autograder.staff.marks.questions import questions
from autograder.staff.release.exercises import solved_warm_up
from autograder.staff.release.handout import handed_out, starter_files
from autograder.staff.release.lesson_checks import shapes

Files = dict[str, bytes]
TEMPLATES = Path(__file__).parent / "templates"
_ALLOWED = (
    "*.py", "checks/**/*.py", "checks/**/*.toml", "checks/*.ini", "checks/tables/*.json",
    "assignment/*.py", "common/*.py", "experiment/*.py",
    "feedback/*.py", "feedback/*.toml", "grading/*.py", "lesson/*.py",
    "student/*.py", "student/terminal/*.py", "student/notebook/*.py", "student/notebook/*.html",
    "student/notebook/settings/*.json",
    "sandbox/**/*.py", "source/**/*.py", "submission/*.py",
)  # fmt: skip
_TELLING_LENGTH = 32  # Shorter runs of code turn up anywhere by chance.


def package_files(*patterns: str) -> Files:
    paths = (path for pattern in patterns for path in PACKAGE.glob(pattern))
    return {f"autograder/{p.relative_to(PACKAGE).as_posix()}": p.read_bytes() for p in paths}


def template(name: str) -> bytes:
    return (TEMPLATES / name).read_bytes()


def runner_files(course: Course) -> Files:
    """All that checking needs, wherever the work itself is."""
    files = package_files(*_ALLOWED)
    for name, source in given_modules(course.provided).items():
        files[f"autograder/_data/given/{name}.py"] = solved(source).encode()
    files["autograder/_data/given/__init__.py"] = handed_out(course)["__init__"].encode()
    for part in course.assigned:
        files[f"autograder/_data/starters/{part}.py"] = starter(part, course).encode()
    files["autograder/_data/cards.txt"] = files["cards.txt"] = CARDS.read_bytes()
    files["requirements.txt"] = template("requirements.txt")
    files["requirements-notebook.txt"] = template("requirements-notebook.txt")
    return files | {FILE_NAME: _public_settings(course).encode()}


def kit_files(course: Course) -> Files:
    extras = {
        ".github/workflows/check.yml": template("check.yml"),
        ".gitignore": template("gitignore"),
        ".vscode/settings.json": template("vscode-settings.json"),
    }
    return runner_files(course) | starter_files(course, in_kit=True) | extras


def gradescope_files(settings: Files) -> Files:
    """Not for students: this holds the solutions."""
    files = package_files(*_ALLOWED, "staff/**/*.py", "staff/cases/*.toml")
    for path in (SOLUTIONS / "blackjack").glob("*.py"):
        files[f"autograder/_data/solutions/blackjack/{path.name}"] = path.read_bytes()
    files |= {name: template(name) for name in ("setup.sh", "run_autograder", "requirements.txt")}
    return files | settings | {"autograder/_data/cards.txt": CARDS.read_bytes()}


def _public_settings(course: Course) -> str:
    """Neither the seed nor anyone's extension."""
    sections: dict[str, dict[str, Any]] = {
        "parts": {"assigned": course.assigned, "provided": course.provided},
        "points": {**course.marked, "written": course.written_points},
        **({"rules": {"aces_may_count_one": True}} if course.aces_may_count_one else {}),
        **({"marks": {"waived": course.waived}} if course.waived else {}),
        "limits": asdict(course.limits),
    }
    lines = ["# Set by your instructor. Grading uses their copy, so editing this changes no mark."]
    lines.append(f"title = {json.dumps(course.title, ensure_ascii=False)}")
    for name, section in sections.items():
        lines += ["", f"[{name}]", *(f"{key} = {json.dumps(v)}" for key, v in section.items())]
    if course.deadline.due:
        lines += ["", "[deadline]", f"due = {course.deadline.due.isoformat()}"]
    for stage in course.stages:
        lines += ["", "[[stage]]", f"name = {json.dumps(stage.name, ensure_ascii=False)}"]
        lines += [f"parts = {json.dumps(stage.parts)}"]
        lines += [f"due = {stage.due.isoformat()}"] if stage.due else []
    return "\n".join(lines) + "\n"


def refuse_leaks(files: Files, course: Course) -> None:
    secrets, renamed = list(_secrets(course)), _shapes_of_solutions(course)
    for name, data in files.items():
        text = data.decode("utf-8", "replace")
        code = re.findall(r"(?ms)^```python.*?\n(.*?)^```", text) if name.endswith(".md") else []
        code += [text] * name.startswith(("warmups/", "my_tests/"))
        if name.endswith(".ipynb"):
            cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
            text, code = "".join(cells), [re.sub("^%%.*", "", cell) for cell in cells]
        text = _squeezed(text)
        for what in (what for what, secret in secrets if secret in text):
            raise UsageError(f"Nothing was released: {name} holds {what}.")
        _refuse_renamed(name, code, renamed)
    for name in warm_ups(course):
        _refuse_renamed(f"the warm-up {name}, once solved,", [solved_warm_up(name)], renamed)


def _public_code(course: Course) -> list[str]:
    return [*map(starter, PARTS), *given_modules(course.provided).values()]


def _shapes_of_solutions(course: Course) -> dict[str, str]:
    known = {shape for source in _public_code(course) for shape in shapes(source)}
    return {s: part for part in PARTS for s in shapes(our_module(part)) if s not in known}


def _refuse_renamed(name: str, code: list[str], solutions: dict[str, str]) -> None:
    for part in (solutions[s] for piece in code for s in shapes(piece) if s in solutions):
        raise UsageError(
            f"Nothing was released: {name} is some of the solution to {part}, renamed."
        )


def _secrets(course: Course) -> Iterator[tuple[str, str]]:
    known = _squeezed("".join(_public_code(course)))
    for part in (name for name in PARTS if name not in course.provided):
        for what, piece in _pieces(f"some of the solution to {part}", our_module(part)):
            if piece not in known and "#" not in piece and "SOLUTION" not in piece:
                yield what, piece
    for number, question in questions().items():
        yield from _pieces(f"some of model answer {number}", question.model_answer)
        yield from _pieces(f"some of the marking guide for question {number}", question.marks)
    for name, data in package_files("staff/cases/*.py").items():
        functions = re.findall(r"^def .*?(?=^\S|\Z)", data.decode(), re.MULTILINE | re.DOTALL)
        yield from ((f"hidden checks from {name}", _squeezed(function)) for function in functions)
    if course.seed and len(course.seed) >= 12:
        yield "the hidden checks' seed", _squeezed(course.seed)


def _pieces(what: str, text: str) -> Iterator[tuple[str, str]]:
    lines = [_squeezed(line) for line in text.splitlines() if line.strip()]
    pieces = [*lines, *map("".join, pairwise(lines))]
    return ((what, piece) for piece in pieces if len(piece) >= _TELLING_LENGTH)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def prove(files: Files, course: Course) -> None:
    """With the kit's own runner: the starters must score nothing, and the solutions everything."""
    with tempfile.TemporaryDirectory(prefix="cardlab-") as scratch:
        folder = Path(scratch)
        write_files(folder, files)
        _expect(folder, course, "todo", "the starters should score 0")
        write_files(folder, {f"blackjack/{p}.py": our_module(p).encode() for p in course.assigned})
        _expect(folder, course, "passed", "the solutions should get full marks")


def _expect(folder: Path, course: Course, status: str, rule: str) -> None:
    command = [sys.executable, "-B", "-m", "autograder", "check", "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if not done.stdout:
        reason = done.stderr.decode(errors="replace").strip()[-300:]
        raise UsageError(f"Nothing was released: the kit's checks do not run: {reason}")
    result: Result = json.loads(done.stdout)
    for check in checks_of(result):
        if check["status"] not in (status, "skipped") and check["id"] not in course.waived:
            found = f"{check['id']} is {check['status']}. {check['message']}"
            raise UsageError(f"Nothing was released: {rule}, but {found}")
