"""An nbgrader course folder, ready for `nbgrader generate_assignment`."""

from autograder.assignment.course import Course
from autograder.assignment.resources import our_module
from autograder.assignment.starters import with_rules
from autograder.staff.marks.questions import questions
from autograder.staff.release import kit
from autograder.staff.release.lessons import lesson_data, lessons
from autograder.staff.release.notebooks import notebook_bytes, notebooks

ASSIGNMENT = "blackjack"


def course_files(course: Course, settings: kit.Files) -> kit.Files:
    def model_answer(number: int) -> str:
        return f"=== BEGIN SOLUTION ===\n{questions()[number].model_answer}\n=== END SOLUTION ==="

    # nbgrader strips solutions from notebooks only, and releases all other files as they are.
    support = kit.runner_files(course) | lesson_data(lessons(course, "notebook", ""))
    kit.refuse_leaks(support, course)
    # nbgrader leaves out any folder called feedback, so ours goes under another name.
    support = {name.replace("/feedback/", "/_feedback/"): data for name, data in support.items()}
    support["autograder/feedback.py"] = (
        b'__path__ = [__file__[: -len("feedback.py")] + "_feedback"]\n'
    )
    books = notebooks(
        course,
        "python -m autograder",
        lambda p: with_rules(our_module(p), course),
        model_answer,
        for_nbgrader=True,
    )
    source = support | {name: notebook_bytes(book) for name, book in books.items()}
    files = {f"source/{ASSIGNMENT}/{name}": data for name, data in source.items()}
    return (
        files
        | settings
        | {
            "nbgrader_config.py": kit.template("nbgrader_config.py")
            + kit.template("nbgrader_lines.py")
        }
    )
