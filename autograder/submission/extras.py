"""The rest of a hand-in: written answers, in any file, and data files that the code names."""

import re
from pathlib import PurePosixPath

from autograder.assignment.folder import Assignment
from autograder.common.text_files import decode, read_text
from autograder.submission.answers import (
    UNNUMBERED,
    Answers,
    answer_as_written,
    labelled_number,
    read_answers,
)
from autograder.submission.flags import Flag
from autograder.submission.model import Submission
from autograder.submission.notebook import Notebook

Others = dict[str, bytes | None]  # The files that are neither modules nor notebooks.
_LONGEST_TEXT = 500_000
_MOST_DATA_FILES, _MOST_DATA_BYTES = 40, 2 << 20
_DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", ".tex", ".pptx", ".html", ".htm")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic", ".gif", ".webp")
# An LMS or a browser may add to the name: q1-1.txt, q1 (2).txt.
_ONE_QUESTION = re.compile(
    r"(q|a|question|answers?)?[-_ ]?([1-9]\d?)(?:-\d+| ?\(\d+\)|[-_ ]+copy\d*)*"
)
_NEVER_ANSWERS = re.compile(r"(requirements|timestamp|submission_secret|licen[cs]e|makefile)\b.*")


def _is_never_an_answer(name: str, assignment: Assignment) -> bool:
    """The assignment's own files are none, and nor are their copies."""
    description = assignment.description
    ours = [*description.files, *description.scratch_files]
    is_ours = any(re.match(rf"{re.escape(PurePosixPath(each).stem)}\b", name) for each in ours)
    return is_ours or bool(_NEVER_ANSWERS.fullmatch(name))


def take_answers(submission: Submission, others: Others, books: dict[str, Notebook]) -> None:
    data_files = {path for what, path in submission.paths if what == "data"}
    assignment, unread = submission.assignment, list[str]()
    for path, data in sorted(others.items()):
        name = PurePosixPath(path).name.lower()
        if path in data_files or _is_never_an_answer(name, assignment) or data == b"":
            continue
        is_text = name.endswith((".md", ".txt", ".markdown", ".py"))
        is_text |= "." not in name and b"\0" not in (data or b"\0")
        if is_text and data and len(data) <= _LONGEST_TEXT:
            _take_text(submission, path, data, unread)
        elif is_text or name.endswith(_DOCUMENTS) or "answer" in name or ".pages/Index" in path:
            _take_document(submission, path, data)
        elif name.endswith(_PICTURES):
            unread.append(path)
    for path, book in books.items():
        _add(submission, path, book.answers)
        for name, data in book.pictures.items():
            _attach(submission, f"{path}/{name}", data)
            submission.paths.append(("answers", path))
    _take_experiment(submission, books)
    _flag_answers_in_one_place(submission)
    written, taken = " ".join(submission.answers.values()), {path for _, path in submission.paths}
    is_incomplete = not submission.answers.keys() >= set(assignment.questions)
    for path in sorted(others.keys() - taken):
        name = PurePosixPath(path).name
        if "." in name and name in written and not _is_never_an_answer(name, assignment):
            _take_document(submission, path, others[path])
        elif is_incomplete and path in unread:  # What is missing may be in there.
            _take_document(submission, path, others[path], "perhaps answers")


def _take_experiment(submission: Submission, books: dict[str, Notebook]) -> None:
    """Jupyter's copies are usually the earlier ones."""

    def preference(path: str) -> tuple[bool, bool, int]:
        is_a_copy = "copy" in PurePosixPath(path).name.lower()
        return bool(books[path].answers), not is_a_copy, len(books[path].experiment)

    if run := [path for path, book in books.items() if book.experiment]:
        path = max(run, key=preference)
        submission.experiment = books[path].experiment
        submission.paths.append(("experiment", path))


def _flag_answers_in_one_place(submission: Submission) -> None:
    """Text stays where it was typed, so a later question must not count as blank unseen."""
    for number, text in submission.answers.items():
        named = {labelled_number(line, submission.assignment) or 0 for line in text.split("\n")}
        for later in sorted(named - submission.answers.keys()):
            if UNNUMBERED < number < later:
                flag = Flag("answer-elsewhere", str(later), (str(number),))
                submission.answer_flags.append(flag)


def _take_text(submission: Submission, path: str, data: bytes, unread: list[str]) -> None:
    name, text = PurePosixPath(path).name.lower(), read_text(data)
    if name.endswith(".py"):
        text = re.sub(r"""(?m)^\s*#+ ?|"{3}|'{3}""", "", text)
    assignment = submission.assignment
    numbered = _ONE_QUESTION.fullmatch(PurePosixPath(name).stem)
    if numbered and int(numbered[2]) not in assignment.questions:
        numbered = None
    # answers-1.md may be what Canvas calls a second answers.md.
    if (
        numbered
        and numbered[1] == "answers"
        and any(number for number, _ in read_answers(text, assignment))
    ):
        numbered = None
    if numbered:
        _add(submission, path, answer_as_written(int(numbered[2]), text, assignment))
    elif name.startswith("readme") and "## The order of work" in text:  # Our handout.
        text = text.partition("## The written questions")[2].partition("what you need.")[2]
        _add(submission, path, read_answers(text, assignment))
    elif "answer" in name or any(number for number, _ in read_answers(text, assignment)):
        _add(submission, path, read_answers(text, assignment))
        if "answer" not in name:
            submission.answer_flags.append(Flag("numbered-lines", path))
        if guess := decode(data).guess:
            submission.notes.append(f"{path} was read as {guess}")
    else:
        unread.append(path)


def _take_document(
    submission: Submission, path: str, data: bytes | None, role: str = "answers"
) -> None:
    submission.paths.append((role, path))
    _attach(submission, path, data)


def _attach(submission: Submission, path: str, data: bytes | None) -> None:
    submission.documents |= {path: data} if data else {}
    submission.answer_flags.append(Flag("document", path))
    remark = "" if data else " (too large to copy)"
    _append(submission, UNNUMBERED, f"[See the file {path}{remark}.]")


def _add(submission: Submission, path: str, pieces: Answers) -> None:
    for number in dict.fromkeys(number for number, _ in pieces):
        text = "\n\n".join(dict.fromkeys(text for each, text in pieces if each == number))
        submission.paths.append(("answers", path))
        if number == UNNUMBERED:
            submission.answer_flags.append(Flag("loose-text", path))
        if text in submission.answers.get(number, ""):
            continue
        if number and number in submission.answers:
            submission.flag("two-answers", str(number))
            text = f"[Also, in {path}:]\n{text}"
        _append(submission, number, text)


def _append(submission: Submission, number: int, text: str) -> None:
    submission.answers[number] = f"{submission.answers.get(number, '')}\n\n{text}".strip()


def take_data_files(submission: Submission, others: Others) -> None:
    """Take the files that the code names.

    Each is put where both `open(name)` and a path built from __file__ will find it.
    """
    code = "\n".join(submission.modules.values())
    assignment, package = submission.assignment, submission.assignment.package
    homes = {
        PurePosixPath(path).parent for what, path in submission.paths if what in assignment.parts
    }
    for path, data in sorted(others.items()):
        file = PurePosixPath(path)
        if path in assignment.data or not re.search(rf"[\"'/\\]{re.escape(file.name)}[\"']", code):
            continue
        places = {file.name}
        for home in homes:
            if file.is_relative_to(home):
                places |= {f"{package}/{file.relative_to(home)}", str(file.relative_to(home))}
            elif file.is_relative_to(home.parent):
                places.add(str(file.relative_to(home.parent)))
        if file.name in assignment.data:  # The checks read ours.
            places = {place for place in places if place.startswith(f"{package}/")}
        size = sum(map(len, submission.data.values())) + len(data or b"") * len(places)
        if data is None or size > _MOST_DATA_BYTES or len(submission.data) > _MOST_DATA_FILES:
            submission.flag("data-limit", path)
        elif places:
            submission.data |= dict.fromkeys(places, data)
            submission.paths.append(("data", path))
