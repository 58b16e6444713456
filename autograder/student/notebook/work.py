"""A notebook's work: the text of each %%part cell, laid over whatever is saved in its folder.

Nothing here writes a module, so a notebook can never overwrite a student's files.
"""

from dataclasses import replace
from pathlib import Path

from autograder.assignment.course import Course
from autograder.assignment.folder import Assignment
from autograder.source.program import program_of
from autograder.student.workspace import Workspace
from autograder.submission import Submission, load_submission
from autograder.submission.comparing import differing_modules
from autograder.submission.locate import course_for
from autograder.submission.own_tests import is_untouched_example
from autograder.submission.started import is_started
from autograder.wording.messages import listed

cells: dict[str, str] = {}  # Each as it was last run.
warm_up_cells: dict[str, str] = {}


def course() -> Course:
    return course_for(Path())


def current_work(*checked: str) -> Submission:
    """The cells as they were last run, over the folder's files as they are saved now."""
    assignment = course().assignment
    saved = load_submission(Path(), assignment, may_be_empty=True)
    in_files = {what for what, path in saved.paths if ".ipynb" not in path}
    run = {
        name: source
        for name, source in cells.items()
        if name not in in_files or not _is_untouched(assignment, name, source)
    }
    in_cells = {*run, *assignment.parts.keys() - in_files}
    origins = saved.origins | {name: f"the {name} cell" for name in in_cells}
    work = Submission("you", assignment, saved.modules | run, origins, data=saved.data)
    if not checked:
        return work
    program = program_of(work, course())
    used = {m: None for p in checked for m in (*program.rests_on(p), *program.own_sources(p))}
    notes = [flag.text for flag in saved.flags if flag.subject in checked]
    for name in differing_modules(work, saved, filter(run.__contains__, used)):
        if name in in_files and ".py" in saved.origins.get(name, ""):
            why = (
                f"The file {saved.origins[name]} is different, and we would grade the file. "
                "Keep your work in only one of them"
            )
        elif len(books := _notebooks_with(name, saved)) > 1:
            why = (
                f"It is saved in {listed(books)}, and only one of them is graded. "
                "Keep only the notebook that you work in. Move any other copy out of this folder"
            )
        else:
            why = (
                "Run that cell again, and press Ctrl+S. "
                f"If this note stays, make sure that only one cell starts with `%%part {name}`"
            )
        notes.append(f"the {name} cell that you ran is not yet what you would hand in. {why}.")
    return replace(work, notes=notes)


def _notebooks_with(name: str, saved: Submission) -> list[str]:
    return sorted({path for what, path in saved.paths if what == name and ".ipynb" in path})


def _is_untouched(assignment: Assignment, name: str, source: str) -> bool:
    if name in assignment.parts:
        return not is_started(assignment.parts[name], source)
    return is_untouched_example(assignment, name, source)


def workspace(*checked: str) -> Workspace:
    """With notes, if what would be handed in for the `checked` parts is something else."""
    code_cells = {name for name in cells if not name.startswith("test_")}
    return Workspace(current_work(*checked), course(), helpers=code_cells)
