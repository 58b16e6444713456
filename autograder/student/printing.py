"""What the terminal and the notebook print alike."""

from pathlib import Path

from autograder.assignment.course import Course
from autograder.common.escaping import counted, one_line
from autograder.feedback import terminal
from autograder.feedback.results import Result
from autograder.student import handing_in
from autograder.student.workspace import Workspace
from autograder.submission import load_submission


def submit(path: Path, course: Course, out: Path | None = None) -> Result:
    with Workspace(load_submission(path), course) as workspace:
        made = workspace.submit(*handing_in.files_in(path))
        print(f"Wrote {one_line(str(handing_in.save(made, path, out)))}. It holds:")
        for name, contents in made.holds.items():
            if contents:
                print(f"  {one_line(name):<32} {', '.join(dict.fromkeys(contents))}")
        if others := sum(not contents for contents in made.holds.values()):
            print(f"  {counted(others, 'other file')} that you changed, kept safe but not marked")
        receipt = workspace.receipt(made)
    print(f"\nThe checks give this zip:\n{terminal.progress(receipt.result)}\n")
    for remark in receipt.remarks:
        print(one_line(remark))
    for warning in receipt.warnings:
        print(terminal.paint(f"Warning: {one_line(warning)}", "yellow"))
    print("Nothing has been sent: upload this zip where your course asks for it.")
    return receipt.result
