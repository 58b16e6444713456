"""An nbgrader course folder, ready for `nbgrader generate_assignment`."""

from pathlib import Path

from autograder.assignment.course import Course, read_settings
from autograder.staff.authoring.questions import guide
from autograder.staff.authoring.texts import marked_texts
from autograder.staff.release import kit
from autograder.staff.release.lessons import lesson_data, lessons
from autograder.staff.release.notebooks import notebook_bytes, notebooks


def course_files(course: Course, settings: kit.Files) -> kit.Files:
    assignment = course.assignment

    def model_answer(number: int) -> str:
        answer = guide(assignment)[number].model_answer
        return f"=== BEGIN SOLUTION ===\n{answer}\n=== END SOLUTION ==="

    # nbgrader strips solutions from notebooks only, and releases all other files as they are.
    support = kit.runner_files(course) | lesson_data(assignment, lessons(course, "notebook", ""))
    kit.refuse_leaks(support, course)
    marked = marked_texts(assignment, course.rules)
    books = notebooks(
        course, "python -m autograder", marked.__getitem__, model_answer, for_nbgrader=True
    )
    source = support | {name: notebook_bytes(book) for name, book in books.items()}
    files = {f"source/{assignment.package}/{name}": data for name, data in source.items()}
    files["nbgrader_config.py"] = kit.template("nbgrader_config.py") + kit.template(
        "nbgrader_lines.py"
    )
    return files | (settings if assignment.is_default else kit.staff_files(course, settings))


def assignment_name(root: Path) -> str:
    """What nbgrader calls ours, in the course at `root`."""
    return read_settings(None, root).course.assignment.package
