"""Work leaves the browser as `submit`'s zip, and comes in as anything that `check` reads."""

import base64
import io
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from autograder.assignment.lessons import warm_ups
from autograder.assignment.parts import GIVEN_MODULES, PARTS
from autograder.assignment.resources import PACKAGE
from autograder.common.errors import UsageError
from autograder.common.text_files import read_text, write_atomically
from autograder.feedback import handing_in
from autograder.sandbox.browser_runner import BrowserRunner
from autograder.submission import load_submission
from autograder.submission.answers import PLACEHOLDER, UNNUMBERED, read_answers, with_numbers_quoted
from autograder.submission.choose import SUBMITTED
from autograder.submission.flags import NO_CODE
from autograder.submission.own_tests import is_untouched_example
from autograder.submission.started import is_started
from autograder.web.work import Texts, as_bytes, course

_FOLDER = Path(tempfile.gettempdir(), "work")
Results = dict[str, dict[str, str]]  # By the number of the call: its `code`, `text` and `picture`.


def make_zip(files: Texts, answers: dict[str, str], results: Results) -> str:
    """In base64. No student code is run, so this works whatever that does."""
    written = as_bytes(files | ({"answers.md": _answers_file(answers)} if answers else {}))
    _fill_folder(written | ({"experiment.ipynb": _notebook(results)} if results else {}))
    with redirect_stdout(io.StringIO()):
        return base64.b64encode(handing_in.write_zip(_FOLDER, course())[1].read_bytes()).decode()


def report_on_zip(files: Texts, answers: dict[str, str], results: Results) -> str:
    make_zip(files, answers, results)  # Again, as Python may have been restarted since.
    work, runner = load_submission(_FOLDER), BrowserRunner(course().limits)
    with redirect_stdout(io.StringIO()) as said:
        handing_in.report(work, _FOLDER / SUBMITTED, course(), runner)
        if unused := _helpers_left_out(files):
            print(f"These files are not in the zip, as no part imports them: {', '.join(unused)}.")
    return said.getvalue().strip()


def _helpers_left_out(files: Texts) -> list[str]:
    """A download is the student's only real copy, so they must know what it lacks."""
    with zipfile.ZipFile(_FOLDER / SUBMITTED) as archive:
        left_out = [Path(path) for path in sorted(files.keys() - archive.namelist())]
    return [p.name for p in left_out if p.match("blackjack/*.py") and p.stem not in PARTS]


def _fill_folder(files: dict[str, bytes]) -> None:
    shutil.rmtree(_FOLDER, ignore_errors=True)
    _FOLDER.mkdir()
    for name, data in files.items():
        write_atomically(_FOLDER / name, data)


def _answers_file(answers: dict[str, str]) -> str:
    blank = (PACKAGE.parent / "answers.md").read_text("utf-8").split(PLACEHOLDER)
    given = {number: answers.get(str(number), "").strip() for number in course().questions}

    def filled(texts: Iterable[str]) -> str:
        texts = (text or PLACEHOLDER for text in texts)
        return "".join(before + text for before, text in zip(blank, [*texts, ""], strict=True))

    found = [number for number, _ in read_answers(filled(given.values())) if number]
    is_read_back = found == [number for number, text in given.items() if text]
    # A line such as "Question 1: as I said" would start another answer, unless it is a quotation.
    return filled(given.values() if is_read_back else map(with_numbers_quoted, given.values()))


def _notebook(results: Results) -> bytes:
    """The kit's experiment.ipynb, as if these calls had been run in it."""
    book = json.loads((PACKAGE.parent / "experiment.ipynb").read_bytes())
    calls = [cell for cell in book["cells"] if cell["cell_type"] == "code"][1:]
    for number, cell in enumerate(calls):
        if result := results.get(str(number)):
            shown = {"text/plain": result["text"]}, {"image/png": result["picture"]}
            cell["source"] = result["code"]
            cell["outputs"] = [
                {"output_type": "display_data", "data": data, "metadata": {}}
                for data in shown
                if all(data.values())
            ]
    return json.dumps(book, indent=1).encode()


def open_files(files: dict[str, str]) -> dict[str, Any]:
    """From files in base64: the work in them, in the page's own form."""
    given = {Path(name).name: base64.b64decode(data) for name, data in files.items()}
    exercises = {name for name in given if name.removesuffix(".py") in warm_ups(course())}
    # In a folder, a zip with submit's own name would be taken for an old copy.
    _fill_folder({n.replace(SUBMITTED, "opened.zip"): given[n] for n in given.keys() - exercises})
    work = load_submission(_FOLDER, may_be_empty=True)
    found = {f"warmups/{name}": read_text(given[name]) for name in exercises}
    for name, source in work.modules.items():
        if path := _path_for(name, source):
            found[path] = source.lstrip("\n")
    data = {path for what, path in work.paths if what == "data"}
    found |= {n: read_text(d) for n, d in work.data.items() if any(p.endswith(n) for p in data)}
    answers = {str(n): text for n, text in work.answers.items() if n in course().questions}
    notes = [flag.text for flag in work.flags if flag.kind not in NO_CODE]
    if not found and not answers:
        names = ", ".join(sorted(given))
        advice = "Choose a submission.zip, a notebook or your .py files."
        raise UsageError(
            " ".join([f"No work was found in {names}.", *map(_sentence, notes), advice])
        )
    if UNNUMBERED in work.answers:
        notes.append("some text under no question, or in a document, could not be brought in")
    runs = [each for each in work.experiment if not each.source.startswith("from ")]
    results = [
        {
            "code": run.source,
            "text": shown.get("text/plain", ""),
            "picture": shown.get("image/png", ""),
        }
        for run in runs
        for shown in [dict(run.outputs)]
    ]
    return {
        "files": found,
        "answers": answers,
        "results": results,
        "notes": [*map(_sentence, notes)],
    }


def _sentence(note: str) -> str:
    return f"Note: {note}."


def _path_for(module: str, source: str) -> str:
    """Empty for what is no work: starters, given modules, and parts that this course lacks."""
    if module in PARTS:
        is_work = module in course().points and is_started(PARTS[module], source)
        return f"blackjack/{module}.py" * is_work
    if not module.isidentifier() or module in (*GIVEN_MODULES, "try_it"):
        return ""
    if module.startswith("test_") or module == "conftest":
        return f"my_tests/{module}.py" * (not is_untouched_example(module, source))
    return f"blackjack/{module}.py"
