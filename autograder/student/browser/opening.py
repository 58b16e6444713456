"""Open: work comes into the browser as a download, or as anything else that `check` reads."""

import ast
import base64
import re
from pathlib import PurePosixPath

from autograder.assignment.lessons import warm_ups
from autograder.common import syntax
from autograder.common.errors import UsageError
from autograder.common.text_files import read_text
from autograder.student.browser import replies
from autograder.student.browser.work import Texts, course
from autograder.student.handed_out import exercise_files, given_files
from autograder.submission import Submission, submission_from
from autograder.submission.answer_boxes import take_boxes
from autograder.submission.answers import UNNUMBERED
from autograder.submission.choose import NOT_MARKED
from autograder.submission.files import Files
from autograder.submission.flags import NO_CODE
from autograder.submission.members import Refused
from autograder.submission.own_tests import is_untouched_example
from autograder.submission.started import is_started

_KIT_PATH = r"(?:^|/)((?:PACKAGE|my_tests|warmups)/\w+\.py|try_it\.py)$"
_PAGE_PATH = r"((PACKAGE|my_tests|warmups|examples|backups)/.+|[^/]+)\.\w+"


def open_files(files: dict[str, str]) -> replies.Opened:
    """The work in these files, which come in base64, in the form that the page stores."""
    loaded = _loaded(files)
    work = submission_from("you", loaded, course().assignment)
    found, answers = _texts(loaded, work), _answers(loaded, work)
    results = _results(work)
    notes = [f"Note: {flag.text}." for flag in work.flags if flag.kind not in NO_CODE]
    if not found and not answers and not results:
        advice = "Choose a submission.zip, a notebook or your .py files."
        raise UsageError(" ".join([f"No work was found in {', '.join(files)}.", *notes, advice]))
    if UNNUMBERED in work.answers:
        notes.append(
            "Note: some text under no question, or in a document, could not be brought in."
        )
    for name in (name for name in loaded.content if _not_marked(name).endswith(".ipynb")):
        notes.append(f"Note: {_not_marked(name)} holds no marked work, and was not brought in.")
    return {"files": found, "answers": answers, "results": results, "notes": notes}


def _loaded(files: dict[str, str]) -> Files:
    loaded = Files()
    for path, data in files.items():
        name = PurePosixPath(path).name
        if name.removesuffix(".py") in warm_ups(course()):
            name = f"{NOT_MARKED}/warmups/{name}"
        try:
            loaded.add_data(name, base64.b64decode(data))
        except Refused as refusal:
            raise UsageError(f"{name} cannot be opened: {refusal}.") from None
    return loaded


def _not_marked(path: str) -> str:
    """Its path inside that folder, or nothing if it is not in there."""
    return f"/{path}".partition(f"/{NOT_MARKED}/")[2]


def _texts(loaded: Files, work: Submission) -> Texts:
    """A file that lies where a kit has it comes back exactly. Others are placed by content."""
    given, starters = given_files(course()), exercise_files(course())
    parts, package = course().assignment.parts, course().assignment.package
    kit_path, page_path = (
        re.compile(each.replace("PACKAGE", package)) for each in (_KIT_PATH, _PAGE_PATH)
    )
    unassigned = {course().path_of(part) for part in parts if part not in course().assigned}
    found, homes = Texts(), dict[str, str]()
    for name, data in sorted(loaded.content.items(), key=lambda item: item[0].count("/")):
        if data is None or name.endswith(".ipynb"):
            continue
        if path := _not_marked(name):
            if path in given or path in unassigned or not page_path.fullmatch(path):
                # The page has no place to edit this one.
                path = f"backups/{PurePosixPath(path).name}.1.bak"
        elif (usual := kit_path.search(name)) and usual[1] not in {*given, *unassigned}:
            path = usual[1]
        if path and path not in found:
            found[path], homes[name] = read_text(data), path
    for module, source in work.modules.items():
        sources = [name for what, name in work.paths if what == module]
        if any(name not in homes for name in sources) and (path := _path_for(module, source)):
            found[path] = source.lstrip("\n") if ".ipynb" in sources[0] else source
        elif not sources and module not in parts and (path := _path_for(module, source)):
            found.setdefault(path, source)
    data_files = {path for what, path in work.paths if what == "data"}
    for name, data in work.data.items():
        if any(path.endswith(name) for path in data_files):
            found[name] = read_text(data)
    return {path: text for path, text in found.items() if text != starters.get(path)}


def _path_for(module: str, source: str) -> str:
    """Empty for what is no work: starters, given modules, and parts that this course lacks."""
    assignment = course().assignment
    if module in assignment.parts:
        is_work = module in course().points and is_started(assignment.parts[module], source)
        return course().path_of(module) if is_work else ""
    if not module.isidentifier() or module in (*assignment.given, "try_it"):
        return ""
    if module.startswith("test_") or module == "conftest":
        return "" if is_untouched_example(assignment, module, source) else f"my_tests/{module}.py"
    return course().path_of(module)


def _answers(loaded: Files, work: Submission) -> Texts:
    answers = {number: text for number, text in work.answers.items() if number != UNNUMBERED}
    for name, data in loaded.content.items():
        if data and name.endswith("answers.md"):  # With the blank space at their ends, too.
            for number, text in take_boxes(read_text(data))[0]:
                if text.strip() == answers.get(number, ""):
                    answers[number] = text
    return {str(number): text for number, text in answers.items()}


def _results(work: Submission) -> list[replies.SavedResult]:
    results: list[replies.SavedResult] = []
    for run in work.experiment:
        body, shown = syntax.body_of(run.source), dict(run.outputs)
        if not all(isinstance(statement, ast.Import | ast.ImportFrom) for statement in body):
            text, picture = shown.get("text/plain", ""), shown.get("image/png", "")
            results.append({"code": run.source, "text": text, "picture": picture})
    return results
