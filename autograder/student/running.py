"""The Run button: a file or an example, run as the main program."""

from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.common.installation import PACKAGE
from autograder.sandbox.browser_runner import BrowserRunner
from autograder.sandbox.in_process import show_in_tracebacks
from autograder.sandbox.probes import Probe
from autograder.sandbox.runner import Request, Stopped
from autograder.sandbox.worker.lab import Lab
from autograder.source.program import program_of
from autograder.source.queries import imported_names
from autograder.submission import Submission
from autograder.wording.messages import why_it_stopped

_MOST_SHOWN = 20_000  # Characters.


class Ran(NamedTuple):
    printed: str
    error: str
    line: int


@Probe
def as_main(lab: Lab, package: str, name: str, source: str) -> tuple[str, str, int]:
    """What it printed, its error as Python would show it, and that error's line in this file."""
    import os
    import traceback

    lab.chance.ordinary(os.urandom(8))  # Unlike in a check, each run has new random numbers.
    file, error_text, line = f"{package}/{name}", "", 0
    with lab.capture(errors_too=True) as printed:
        try:
            names = {"__name__": "__main__", "__package__": package, "__file__": file}
            exec(compile(source, file, "exec"), names)
        except SystemExit as ending:
            error_text = "" if isinstance(ending.code, int | None) else str(ending.code)
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [each for each in frames if each.filename.startswith(f"{package}/")]
            lines = [each.lineno for each in own if each.filename == file]
            line = getattr(error, "lineno", 0) or (lines[-1] if lines else 0) or 0
            said = [*traceback.format_list(own[-6:]), *traceback.format_exception_only(error)]
            if type(error).__name__ == "AskedForInput":
                said[-1] = "input() cannot be used on this page. Put the value in a variable."
            heading = "Traceback (most recent call last):\n" if own else ""
            error_text = heading + "".join(said).replace(f'"{package}/', '"')
    return printed.getvalue(), error_text, line


def run_as_main(work: Submission, course: Course, name: str, source: str) -> Ran:
    program = program_of(work, course, helpers=imported_names(source))
    runner = BrowserRunner(course.limits)
    program.data |= {f"lessons/{p.name}": p.read_bytes() for p in PACKAGE.parent.glob("lessons/*")}
    show_in_tracebacks(course, program.sources | {name.removesuffix(".py"): source})
    request = Request(
        program, course.assigned[0], as_main, [(course.assignment.package, name, source)]
    )
    try:
        ((printed, error, line),) = runner.run(request)
    except Stopped as stopped:
        printed, _, line = last if isinstance(last := runner.last_results[0], list) else ("", "", 0)
        error = why_it_stopped(stopped.cause, line)
    if len(printed) > _MOST_SHOWN:
        end = printed[-_MOST_SHOWN:]
        printed = "... (only the end is shown)\n" + (end.partition("\n")[2].strip("\n") or end)
    return Ran(printed, error[-_MOST_SHOWN:], line)
