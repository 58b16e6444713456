"""An nbgrader course folder, ready for `nbgrader generate_assignment`.

Run as a program, this grades one folder for the check cells of `nbgrader autograde`.
"""

import json
import sys
from pathlib import Path

from autograder.course import FILE_NAME, Course, find_course
from autograder.resources import our_module
from autograder.staff import kit
from autograder.staff.follow_through import grade
from autograder.staff.notebooks import notebook_bytes, notebooks
from autograder.staff.questions import questions
from autograder.submission import load_submission

ASSIGNMENT = "blackjack"


def course_files(course: Course, settings: str) -> kit.Files:
    def model_answer(number: int) -> str:
        return f"=== BEGIN SOLUTION ===\n{questions()[number].model_answer}\n=== END SOLUTION ==="

    # nbgrader strips solutions from notebooks only, and releases all other files as they are.
    support = kit.runner_files(course)
    kit.refuse_leaks(support, course)
    books = notebooks(course, "python -m autograder", our_module, model_answer)
    source = support | {name: notebook_bytes(book) for name, book in books.items()}
    files = {f"source/{ASSIGNMENT}/{name}": data for name, data in source.items()}
    return files | {
        "nbgrader_config.py": kit.template("nbgrader_config.py"),
        FILE_NAME: settings.encode(),
    }


if __name__ == "__main__":
    print(json.dumps(grade(load_submission(Path(sys.argv[1])), find_course(None, Path.cwd()))))
