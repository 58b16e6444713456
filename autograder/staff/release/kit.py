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

import tomli_w

from autograder.assignment.course import FILE_NAME, Course, default_course
from autograder.assignment.description import FILE_NAME as DESCRIPTION
from autograder.assignment.lessons import warm_ups
from autograder.assignment.parts import WRITTEN
from autograder.common.errors import UsageError
from autograder.common.installation import PACKAGE
from autograder.common.text_files import parse_toml, read_text
from autograder.staff.authoring.outline import solutions
from autograder.staff.authoring.questions import guide
from autograder.staff.authoring.texts import marked_texts
from autograder.staff.release import tables
from autograder.staff.release.exercises import solved_warm_up
from autograder.staff.release.handout import starter_files
from autograder.staff.release.lesson_checks import shapes
from autograder.submission import release_record
from autograder.wording.results import Result, checks_of

Files = dict[str, bytes]
TEMPLATES = Path(__file__).parent / "templates"
_ALLOWED = (
    "*.py", "activities/*.py", "assignment/*.py", "assignment/*.toml", "checking/**/*.py",
    "checking/*.ini", "common/*.py", "sandbox/*.py", "sandbox/worker/*.py", "source/**/*.py",
    "student/*.py", "student/terminal/*.py", "student/notebook/*.py",
    "student/notebook/settings/*.json", "submission/*.py", "wording/*.py", "wording/*.toml",
)  # fmt: skip
# Of an assignment's folder. Its data files go too.
_PUBLIC = (DESCRIPTION, "lab.py", "activities.py", "activities/", "checks/")
_IN_A_KIT = "autograder/_data/assignment"
_TELLING_LENGTH = 32  # Shorter runs of code turn up anywhere by chance.


def package_files(*patterns: str) -> Files:
    paths = (path for pattern in patterns for path in PACKAGE.glob(pattern))
    return {f"autograder/{p.relative_to(PACKAGE).as_posix()}": p.read_bytes() for p in paths}


def template(name: str) -> bytes:
    return (TEMPLATES / name).read_bytes()


def runner_files(course: Course) -> Files:
    """All that checking needs, wherever the work itself is."""
    files = package_files(*_ALLOWED)
    assignment = course.assignment
    own = {name: data for name, data in assignment.contents().items() if name.startswith(_PUBLIC)}
    own |= assignment.data | tables.as_files(tables.public_tables(course))
    files |= {f"{_IN_A_KIT}/{name}": data for name, data in own.items()} | assignment.data
    files["autograder/_data/conftest.py"] = template("kit_conftest.py")
    files[release_record.FILE_NAME] = release_record.as_file(release_record.record_of(course))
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


def staff_files(course: Course, settings: Files) -> Files:
    """The settings, and a copy of the assignment that they name. Never for students."""
    table = parse_toml(settings[FILE_NAME].decode())
    table = {key: value for key, value in table.items() if key.lower() != "assignment"}
    files = {f"assignment/{name}": data for name, data in course.assignment.contents().items()}
    named = tomli_w.dumps({"assignment": "assignment", **table}).encode()
    return files | settings | {FILE_NAME: named}


def gradescope_files(course: Course, settings: Files) -> Files:
    """With the tables ready made, since making them needs more packages."""
    assignment = course.assignment
    files = package_files(*_ALLOWED, "staff/**/*.py") | staff_files(course, settings)
    made = tables.public_tables(course)
    for name in (course.texts_table, default_course(assignment).texts_table):
        made[name] = assignment.table(name)
    files |= {f"assignment/{name}": data for name, data in tables.as_files(made).items()}
    return files | {
        name: template(name) for name in ("setup.sh", "run_autograder", "requirements.txt")
    }


def _public_settings(course: Course) -> str:
    """Neither the seed nor anyone's extension."""
    points = dict(course.marked)
    if course.question_points != _usual_question_points(course):
        points[WRITTEN] = max(course.question_points.values(), default=0)
    settings: dict[str, Any] = {
        "title": course.title,
        "parts": {"assigned": course.assigned, "provided": course.provided},
        "points": points,
        "rules": course.rules,
        "limits": asdict(course.limits),
    }
    if course.waived:
        settings["marks"] = {"waived": course.waived}
    if course.deadline.due:
        settings["deadline"] = {"due": course.deadline.due.isoformat()}
    for stage in course.stages:
        due = {"due": stage.due.isoformat()} if stage.due else {}
        settings.setdefault("stage", []).append({"name": stage.name, "parts": stage.parts, **due})
    comment = "# Set by your instructor. Grading uses their copy, so editing this changes no mark."
    return f"{comment}\n{tomli_w.dumps(settings)}"


def _usual_question_points(course: Course) -> dict[int, float]:
    if not course.includes(*course.assignment.description.questions.needs):
        return {}
    return {number: question.points for number, question in course.assignment.questions.items()}


def refuse_leaks(files: Files, course: Course) -> None:
    secrets, renamed = list(_secrets(course)), _shapes_of_solutions(course)
    for name, data in files.items():
        text = data.decode("utf-8", "replace")
        code = re.findall(r"(?ms)^```python.*?\n(.*?)^```", text) if name.endswith(".md") else []
        if name.startswith(("warmups/", "my_tests/")):
            code.append(text)
        if name.endswith(".ipynb"):
            cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
            text, code = "".join(cells), [re.sub("^%%.*", "", cell) for cell in cells]
        if name.startswith(_IN_A_KIT) and name.endswith(".toml"):  # As a student is shown it.
            text += "".join(_texts_in(parse_toml(read_text(data))))
        text = _squeezed(text)
        # The engine's own code may share a plain line with a solution by chance.
        is_engine = name.startswith("autograder/") and not name.startswith("autograder/_data/")
        if not is_engine and (leaked := [what for what, secret in secrets if secret in text]):
            raise UsageError(f"Nothing was released: {name} holds {leaked[0]}.")
        _refuse_renamed(name, code, renamed)
    for name in warm_ups(course):
        if (course.assignment.folder / "lesson" / "warmups" / f"{name}.py").is_file():
            solved = solved_warm_up(course.assignment, name)
            _refuse_renamed(f"the warm-up {name}, once solved,", [solved], renamed)


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)


def _public_code(course: Course) -> list[str]:
    return [*map(course.starter, course.assignment.parts), *course.given_modules().values()]


def _shapes_of_solutions(course: Course) -> dict[str, str]:
    known = {shape for source in _public_code(course) for shape in shapes(source)}
    sources, parts = solutions(course.assignment), course.assignment.parts
    return {s: part for part in parts for s in shapes(sources[part]) if s not in known}


def _refuse_renamed(name: str, code: list[str], part_of: dict[str, str]) -> None:
    if parts := [part_of[shape] for piece in code for shape in shapes(piece) if shape in part_of]:
        raise UsageError(
            f"Nothing was released: {name} is some of the solution to {parts[0]}, renamed."
        )


def _secrets(course: Course) -> Iterator[tuple[str, str]]:
    known = _squeezed("".join(_public_code(course)))
    texts = marked_texts(course.assignment, course.rules)
    for part in (name for name in course.assignment.parts if name not in course.provided):
        for what, piece in _pieces(f"some of the solution to {part}", texts[part]):
            if piece not in known and "#" not in piece and "SOLUTION" not in piece:
                yield what, piece
    for number, question in guide(course.assignment).items():
        yield from _pieces(f"some of model answer {number}", question.model_answer)
        yield from _pieces(f"some of the marking guide for question {number}", question.marks)
    for path in sorted(course.assignment.folder.glob("cases/*.py")):
        for function in re.findall(r"(?ms)^def .*?(?=^\S|\Z)", path.read_text("utf-8")):
            yield f"hidden checks from cases/{path.name}", _squeezed(function)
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


def try_out(files: Files, course: Course) -> None:
    """Run the kit's own `check`. The starters must score nothing, and the solutions everything."""
    with tempfile.TemporaryDirectory(prefix="cardlab-") as scratch:
        folder = Path(scratch)
        write_files(folder, files)
        _expect(folder, course, "todo", "the starters should score 0")
        sources = solutions(course.assignment)
        write_files(folder, {course.path_of(p): sources[p].encode() for p in course.assigned})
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
