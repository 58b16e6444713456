"""`oral`: a printable page of questions for each student, and the key."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from autograder.common.errors import GraderFault
from autograder.common.escaping import counted
from autograder.common.text_files import write_atomically
from autograder.sandbox import confinement
from autograder.source.program import Program
from autograder.staff.commands.shared import say
from autograder.staff.folder.opening import open_graded
from autograder.staff.identity import page_name
from autograder.staff.marks.results import FinalResult, who
from autograder.staff.pages.oral import QUESTIONS, Sheet, key_page, oral_questions, sheet_page

_KEY, _MOST_NAMED = "key.html", 10
_OURS = b"/* The oral check."  # Each page starts its style so.


def run(options: Namespace) -> int:
    folder = open_graded(options.graded)
    course, out = folder.settings.course, folder.path / "oral"
    confinement.choose(course, options.unconfined)
    sheets: list[Sheet] = []
    for result, _ in tqdm(folder.finals(), "Questions", unit=" hand-in", leave=False, disable=None):
        work = folder.work_of(result["student"])
        sheets += _sheets_for(result, Program(work["modules"], course, work["files"]))
    pages = {sheet.file: sheet_page(sheet, course) for sheet in sheets}
    _replace_pages(out, pages | {_KEY: key_page(sheets, course)})
    say([f"Wrote {counted(len(sheets), 'sheet')} to {out}. The answers are in {out / _KEY}."])
    if short := [sheet.name for sheet in sheets if len(sheet.questions) < QUESTIONS]:
        more = f" and {len(short) - _MOST_NAMED} more" if len(short) > _MOST_NAMED else ""
        names = ", ".join(short[:_MOST_NAMED]) + more
        reason = "A question needs a part that passes, and a short run of it."
        say([f"{reason} These students have fewer than {QUESTIONS}: {names}."])
    return 0


def _sheets_for(result: FinalResult, program: Program) -> Iterator[Sheet]:
    """Each member of a group gets other questions. No page's own name has a space in it."""
    page = result["page"]
    people = [
        (each, f"{each}, in {who(result)}", f"{page} ({page_name(each)})")
        for each in result["members"]
    ]
    alone = f"{page} (student)" if f"{page}.html" == _KEY else page
    for student, name, file in people or [(result["student"], who(result), alone)]:
        try:
            with confinement.new_runner(program.course.limits) as runner:
                questions = oral_questions(program, result, student, runner)
        except GraderFault as fault:  # The rest of the class still gets its sheets.
            say([f"No questions could be made for {name}: {fault}."])
            questions = []
        yield Sheet(name, f"{file}.html", questions)


def _replace_pages(out: Path, pages: dict[str, str]) -> None:
    """An old sheet, such as a dropped student's, would no longer be in the key."""
    for name, text in pages.items():
        write_atomically(out / name, text)
    for path in out.glob("*.html"):
        if path.name not in pages and _OURS in path.read_bytes():
            path.unlink()
