"""`oral`: a printable page of questions for each student, and the key."""

from argparse import Namespace

from tqdm import tqdm

from autograder.common.escaping import counted
from autograder.common.text_files import write_atomically
from autograder.sandbox import confinement
from autograder.source.program import Program
from autograder.staff.commands.shared import say
from autograder.staff.folder.opening import open_graded
from autograder.staff.identity import page_name
from autograder.staff.marks.results import who
from autograder.staff.pages.oral import QUESTIONS, Sheet, key_page, oral_questions, sheet_page

_KEY, _MOST_NAMED = "key.html", 10


def run(options: Namespace) -> int:
    folder = open_graded(options.graded)
    course, out = folder.settings.course, folder.path / "oral"
    confinement.choose(course, options.unconfined)
    sheets = []
    for result in tqdm(folder.results(), "Questions", unit="student", leave=False, disable=None):
        work = folder.work_of(result["student"])
        program = Program(work["modules"], course, work["files"])
        with confinement.new_runner(course.limits) as runner:
            questions = oral_questions(program, result, runner)
        sheets.append(Sheet(result, _file_of(result["page"]), questions))
        write_atomically(out / sheets[-1].file, sheet_page(sheets[-1], course))
    for student, record in folder.records().items():
        if record.is_dropped:
            (out / _file_of(page_name(student))).unlink(missing_ok=True)
    write_atomically(out / _KEY, key_page(sheets, course))
    say([f"Wrote {counted(len(sheets), 'sheet')} to {out}. The answers are in {out / _KEY}."])
    if short := [who(sheet.result) for sheet in sheets if len(sheet.questions) < QUESTIONS]:
        more = f" and {len(short) - _MOST_NAMED} more" if len(short) > _MOST_NAMED else ""
        names = ", ".join(short[:_MOST_NAMED]) + more
        say([f"Questions come only from parts that pass, so these students have fewer: {names}."])
    return 0


def _file_of(page: str) -> str:
    """A student may be called Key. No page's name has a space in it."""
    return f"{page} (student).html" if f"{page}.html".lower() == _KEY else f"{page}.html"
