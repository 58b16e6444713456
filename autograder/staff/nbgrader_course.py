"""Run as a program by the check cells in `nbgrader autograde`, to grade one folder as staff.

Notebooks that are already released call it by this name.
"""

import json
import sys
from pathlib import Path

from autograder.assignment.course import read_settings
from autograder.sandbox.subprocess_runner import SubprocessRunner
from autograder.staff.cases.secrecy import for_student
from autograder.staff.cases.seed import with_seed
from autograder.staff.grade.follow_through import grade_submission
from autograder.submission import load_submission

if __name__ == "__main__":
    course = with_seed(read_settings(None, Path.cwd()).course, Path.cwd())
    with SubprocessRunner(course.limits) as runner:
        result = grade_submission(
            load_submission(Path(sys.argv[1]), course.assignment), course, runner
        )
    # The check cells print this, and nbgrader's feedback shows what they print.
    print(json.dumps({**result, "parts": for_student(result["parts"])}))
