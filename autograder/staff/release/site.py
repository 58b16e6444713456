"""The browser edition: a static site, made of the kit's own files and the built front end."""

import hashlib
import json
import tarfile
from dataclasses import asdict
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from autograder.assignment.course import Course
from autograder.assignment.lessons import TESTING
from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.common.installation import PACKAGE
from autograder.common.templates import environment
from autograder.staff.release import kit
from autograder.staff.release.handout import handed_out, starter_files
from autograder.staff.release.lessons import (
    Activity,
    Block,
    Example,
    Lesson,
    Prose,
    Slot,
    blocks_of,
    lesson_data,
    lessons,
    question_slots,
    rendered,
)
from autograder.student.handed_out import exercise_files

# Later versions overflow the browser's stack when they free a long chain of nodes.
PYODIDE_VERSION = "0.27.8"
PYODIDE_HOST = "https://cdn.jsdelivr.net"
PYODIDE_CDN = f"{PYODIDE_HOST}/pyodide/v{PYODIDE_VERSION}/full/"
PYODIDE_FILES = (
    "pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json",
)  # fmt: skip
_STATIC = PACKAGE / "student" / "browser" / "static"
# Each distribution, with its modules. Pyodide has none of them.
_PACKAGES = {
    "pytest": "pytest _pytest py", "pluggy": "pluggy", "iniconfig": "iniconfig", "tqdm": "tqdm",
    "packaging": "packaging", "pygments": "pygments", "charset-normalizer": "charset_normalizer",
    "pyflakes": "pyflakes",
}  # fmt: skip
_LEXERS_USED = ("__init__.py", "_mapping.py", "python.py", "diff.py")
_MARKDOWN = MarkdownIt("js-default")  # Tables on, raw HTML off.


def site_files(course: Course, pyodide: Path | None) -> kit.Files:
    shown = lessons(course, "browser", "")
    assignment = course.assignment
    if course.has_experiment:
        title, _, text = rendered("experiment.md", course, "browser").strip().partition("\n")
        blocks = list(blocks_of(text, "experiment", assignment))
        shown["experiment"] = Lesson(title.lstrip("# "), blocks)
    if unplaced := question_slots(course, [b for each in shown.values() for b in each.blocks]):
        last = "experiment" if course.has_experiment else "questions"
        shown.setdefault(last, Lesson("The written questions", [])).blocks.extend(unplaced)
    data, handout = lesson_data(assignment, shown), starter_files(course, in_kit=True)
    python = kit.runner_files(course) | kit.package_files("student/browser/*.py")
    python |= {
        name: handout[name] for name in ("answers.md", "experiment.ipynb") if name in handout
    }
    python |= {name: content for name, content in data.items() if "/pictures/" not in name}
    # The page's lessons are checked as the Markdown that they are made from.
    pages = {f"{name}.md": _as_markdown(lesson).encode() for name, lesson in shown.items()}
    built = {path.name: path.read_bytes() for path in sorted(_STATIC.iterdir())}
    kit.refuse_leaks(python | pages | data, course)

    files = built | {"python.zip": zipped(python | _packages())}
    files |= {name.removeprefix("lessons/"): d for name, d in data.items() if "/pictures/" in name}
    release = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    content = _content(course, shown) | {"pyodide": "pyodide/" if pyodide else PYODIDE_CDN}
    page = environment(kit.TEMPLATES).get_template("site.html")
    values = {"title": course.title, "release": release, "host": "" if pyodide else PYODIDE_HOST}
    files["index.html"] = page.render(values, content=content | {"release": release}).encode()
    return files | (_pyodide_files(pyodide) if pyodide else {})


def _as_markdown(lesson: Lesson) -> str:
    return "\n".join(
        f"```python\n{block.code}```\n{block.explanation}"
        if isinstance(block, Example)
        else block[0]
        for block in lesson.blocks
    )


def _content(course: Course, shown: dict[str, Lesson]) -> dict[str, Any]:
    given = [course.path_of(name) for name in course.given_modules()]
    return {
        "due": " ".join(course.due_dates),
        "stages": [
            {"name": stage.name, "parts": stage.parts, "due": stage.due and stage.due.isoformat()}
            for stage in course.stages
        ],
        "points": course.points,
        "testsPoints": course.tests_points,
        "package": course.assignment.package,
        "play": asdict(course.assignment.description.play) if course.can_play else None,
        "starters": exercise_files(course),
        "given": {path: text for path, text in handed_out(course).items() if path in given},
        "pages": [
            {
                "name": name,
                "title": lesson.title,
                "files": _files_of(name, course),
                "blocks": [found for each in lesson.blocks if (found := _block(each, course))],
            }
            for name, lesson in shown.items()
        ],
    }


def _files_of(page: str, course: Course) -> list[str]:
    if page == TESTING:
        return [f"my_tests/test_{part}.py" for part in course.tested]
    if page not in course.points:
        return [] if page in ("experiment", "questions") else ["try_it.py"]
    if page in course.tested:
        return [course.path_of(page), f"my_tests/test_{page}.py"]
    return [course.path_of(page)]


def _block(block: Block, course: Course) -> dict[str, Any] | None:
    match block:
        case Prose(text):
            return {
                "kind": "prose",
                "html": _MARKDOWN.render(("\n" + text).replace("\n### ", "\n## ")),
            }
        case Example(code, output, why):
            explanation = _MARKDOWN.render(why)
            return {"kind": "example", "code": code, "output": output, "explanation": explanation}
        case Activity(code):
            return {"kind": "activity", "code": code}
        case Slot("play"):
            return {"kind": "play"}
        case Slot("warm-up", name):
            return {"kind": "warm-up", "name": name}
        case Slot("question", number) if int(number) in course.questions:
            heading = f"Question {number} ({course.question_points[int(number)]:g} points)"
            text = course.assignment.questions[int(number)].text
            return {"kind": "question", "number": number, "heading": heading, "text": text}
    return None


def _packages() -> kit.Files:
    """Their pure Python, as it is installed here, with their licences."""
    files = {}
    for distribution, modules in _PACKAGES.items():
        for name in modules.split():
            main = Path(str(import_module(name).__file__))
            is_package = main.name == "__init__.py"
            for path in sorted(main.parent.rglob("*.py")) if is_package else [main]:
                is_unused_lexer = path.parent.name == "lexers" and path.name not in _LEXERS_USED
                if not is_unused_lexer and path.parent.name != "test":
                    home = main.parents[is_package]
                    files[path.relative_to(home).as_posix()] = path.read_bytes()
        for file in metadata.files(distribution) or ():
            if "LICEN" in file.name.upper():
                files[f"licences/{distribution}/{file.name}"] = file.read_binary()
    return files


def _pyodide_files(path: Path) -> kit.Files:
    wanted, found = (*PYODIDE_FILES, "package.json"), dict[str, bytes]()
    how = f"Give it what `npm pack pyodide@{PYODIDE_VERSION}` downloads, or that file's folder."
    if path.is_dir():
        folder = path / "package" if (path / "package").is_dir() else path
        found = {name: (folder / name).read_bytes() for name in wanted if (folder / name).is_file()}
    elif path.is_file():
        try:
            with tarfile.open(path) as archive:
                for member in (each for each in archive if Path(each.name).name in wanted):
                    if stream := archive.extractfile(member):
                        found[Path(member.name).name] = stream.read()
        except (tarfile.TarError, EOFError):
            raise UsageError(f"--pyodide: {path} is not a whole tarball. {how}") from None
    else:
        raise UsageError(f"--pyodide: {path} does not exist. {how}")
    if missing := [name for name in wanted if name not in found]:
        raise UsageError(f"--pyodide: {path} has no {missing[0]}. {how}")
    if (version := json.loads(found["package.json"]).get("version")) != PYODIDE_VERSION:
        raise UsageError(
            f"--pyodide: this is Pyodide {version}, which has not been shown to work. {how}"
        )
    return {f"pyodide/{name}": found[name] for name in PYODIDE_FILES}
