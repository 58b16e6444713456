"""Chooses how someone else's code is confined. The choice holds for the whole process."""

from pathlib import Path
from typing import NamedTuple

from autograder.assignment.course import Course, Limits
from autograder.common.errors import GraderFault, UsageError
from autograder.sandbox.process import is_portable, stop_fork_server
from autograder.sandbox.runner import Runner, is_confined
from autograder.sandbox.subprocess_runner import SubprocessRunner, kernel_protections


class Route(NamedTuple):
    guest: Path | None = None  # The compiled WASI guest. With none, a worker is a native process.


current = Route()


def use(route: Route) -> None:
    global current
    current = route


def choose(course: Course, is_unconfined: bool) -> None:
    """From now on, code runs confined. If it cannot, this raises before any has run."""
    if is_unconfined or (not is_portable() and is_confined(kernel_protections(course.limits))):
        use(Route())
        return
    try:
        from autograder.sandbox.wasi.self_test import working_guest

        use(Route(working_guest(course)))
        return
    except ModuleNotFoundError as error:
        reason = f'it needs {error.name or error}: run python -m pip install -e ".[wasi]"'
    except (GraderFault, OSError) as error:
        reason = str(error)
    raise UsageError(
        f"No student code was run, because the sandbox cannot start here: {reason}. To run it "
        "with no sandbox, where it could reach your files and the solutions, add --unconfined."
    )


def new_runner(limits: Limits) -> Runner:
    if current.guest is None:
        return SubprocessRunner(limits)
    from autograder.sandbox.wasi.runner import WasiRunner

    WasiRunner.guest = current.guest
    return WasiRunner(limits)


def stop_helpers() -> None:
    """End the processes that start workers. A pool's process does not do so as it exits."""
    stop_fork_server()
    if current.guest:
        from autograder.sandbox.wasi.connection import stop_engine

        stop_engine()
