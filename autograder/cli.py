"""The command line. A verb's code is imported only when it is used, so that `check` starts fast."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from autograder import __version__
from autograder.common.errors import GraderFault, UsageError
from autograder.common.escaping import one_line
from autograder.common.installation import COMMAND, IS_STAFF

_WORK = "a folder, zip or notebook (default: this folder)"
AddVerb = Callable[[str, str], argparse.ArgumentParser]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Nearly all that a command makes lives until it ends, so looking for garbage is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        parser = _parser(sys.argv[1:] if arguments is None else arguments)
        options = parser.parse_args(arguments)
        if options.verb is None:
            parser.print_help()
            return 2
        return int(_imported(options.module).run(options))
    except UsageError as error:
        return _complain(str(error), 2)
    except GraderFault as fault:
        return _complain(f"the grader failed: {fault}", 3)
    except ModuleNotFoundError as error:
        how = "-e ." if IS_STAFF else "-r requirements.txt"
        return _complain(
            f"the package {error.name} is not installed. If you made a .venv, activate it. "
            f"Otherwise run: python -m pip install {how}",
            2,
        )
    except KeyboardInterrupt:
        return _complain("interrupted.", 130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        where = error.filename2 or error.filename
        return _complain(f"{where}: {error.strerror}." if where else f"{error}.", 2 if where else 3)
    except Exception:
        sys.excepthook(*sys.exc_info())
        return _complain("the grader failed; the details are above.", 3)


def _imported(name: str) -> ModuleType:
    """What an import makes is never garbage, so the collector is told to skip it."""
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
            gc.freeze()
        finally:
            gc.enable()
    return sys.modules[name]


def _complain(message: str, code: int) -> int:
    print(f"cardlab: {one_line(message)}", file=sys.stderr)
    return code


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _port(text: str) -> int:
    return 0 if text == "0" else _positive(text)


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog=COMMAND, description="A programming assignment, with its checks.")
    parser.add_argument("--version", action="version", version=f"cardlab {__version__}")
    verbs = parser.add_subparsers(dest="verb", metavar="COMMAND")

    def adder(package: str) -> AddVerb:
        def add(name: str, summary: str) -> argparse.ArgumentParser:
            verb = verbs.add_parser(name, help=summary, description=summary)
            verb.set_defaults(module=f"{package}.{name}")
            if name not in ("build", "export", "mark", "new", "oral"):
                verb.add_argument("--course", type=Path, metavar="FILE", help="a course.toml")
            return verb

        return add

    _student_verbs(adder("autograder.student.terminal"))
    if IS_STAFF:
        _staff_verbs(adder("autograder.staff.commands"))
    if not {"--version", *verbs.choices} & {*arguments[:1]}:
        _verbs_of_the_assignment(adder("autograder.student.terminal"), arguments)
    return parser


def _verbs_of_the_assignment(add: AddVerb, arguments: Sequence[str]) -> None:
    """`play`, and any commands of its own. Reading it takes time, so other verbs leave this out."""
    from autograder.activities.activity import function_of
    from autograder.submission.locate import course_for

    early = _Parser(add_help=False, allow_abbrev=False)
    early.add_argument("--course", type=Path)
    assignment = course_for(Path(), early.parse_known_args(arguments)[0].course).assignment
    verbs = []
    if assignment.description.play.title:
        verbs.append(add("play", f"{assignment.description.play.title}, on your own code."))
        verbs[-1].add_argument("--seed", type=int, help="to play the same again")
    for name, summary in assignment.description.commands.items():
        verbs.append(add(name, summary))
        verbs[-1].set_defaults(module="autograder.student.terminal.own_command")
        if name in arguments[:1]:
            function_of(assignment, f"{name}_options")(verbs[-1])
    for verb in verbs:
        verb.add_argument("path", nargs="?", type=Path, help=_WORK)
        verb.set_defaults(reference=False)
        _add_unconfined(verb)
        if IS_STAFF:
            verb.add_argument("--reference", action="store_true", help="use the solutions")


def _add_unconfined(verb: argparse.ArgumentParser) -> None:
    verb.set_defaults(unconfined=False)
    if IS_STAFF:
        said = "where the kernel cannot confine students' code, run it with no sandbox"
        verb.add_argument("--unconfined", action="store_true", help=said)


def _student_verbs(add: AddVerb) -> None:
    check = add("check", "Check your work, and show the first thing to fix.")
    check.add_argument("--part", action="append", default=[], help="only this part, in full")
    check.add_argument("--json", action="store_true", help="print the result as JSON")
    check.add_argument("--watch", action="store_true", help="check again each time you save")

    hint = add("hint", "Show the next hint for what is failing now, or review a part that passes.")
    hint.add_argument("what", nargs="?", metavar="part", help="default: the first unfinished one")
    letters = "check your order of a plan's steps, as in --order CAB"
    hint.add_argument("--order", nargs="+", default=[], metavar="LETTERS", help=letters)
    quiz = add("quiz", "Answer questions about your own code, once it passes. They earn no marks.")
    quiz.add_argument("what", nargs="?", metavar="part", help="default: the last one that passes")
    quiz.add_argument("--set", type=_positive, default=1, metavar="N", help="for other questions")
    trace = add("trace", "Step through the first failing call, or through a call of your own.")
    trace.add_argument("what", nargs="?", help="a part, or a call of your own, in quotes")
    for verb in (hint, quiz, trace):
        verb.add_argument("--part", action="append", default=[], help="the same as naming it")
    warmup = add("warmup", "Check one of the lessons' warm-ups. They earn no marks.")
    warmup.add_argument("name", nargs="?", help="default: list them")
    restore = add("restore", "Put a part's starter back. Your version is kept in backups/.")
    restore.add_argument("part")
    for verb in (
        hint,
        quiz,
        trace,
        warmup,
        restore,
        add("notebook", "Open the lab in JupyterLab."),
    ):
        verb.add_argument("--path", type=Path, help=_WORK)

    submit = add("submit", "Zip your work, to hand in.")
    submit.add_argument("--out", type=Path, metavar="ZIP", help="default: submission.zip")

    for verb in (check, hint, quiz, trace, warmup, submit):
        _add_unconfined(verb)
    submit.add_argument("path", nargs="?", type=Path, help=_WORK)
    check.add_argument("path", nargs="?", help=f"a part's name; or {_WORK}")


def _staff_verbs(add: AddVerb) -> None:
    grade = add("grade", "Add hand-ins to a class, and grade what has changed.")
    paths = "folders, archives or LMS downloads; with none, the class is graded again"
    grade.add_argument("hand_ins", type=Path, nargs="*", metavar="CLASS", help=paths)
    grade.add_argument("--out", type=Path, metavar="DIR", required=True, help="for the results")
    grade.add_argument("--jobs", type=_positive, metavar="N", help="default: one for each core")
    grade.add_argument("--stage", metavar="NAME", help="mark only this [[stage]] of the course")
    grade.add_argument("--student", metavar="ID", help="CLASS is this one student's file or folder")
    older = "use these hand-ins even if later ones are there, or their students were dropped"
    grade.add_argument("--replace", action="store_true", help=older)
    _add_unconfined(grade)
    leaving = "take this student out of the class"
    grade.add_argument("--drop", metavar="STUDENT", action="append", default=[], help=leaving)

    mark = add("mark", "Mark the written answers and settle what is held, in your browser.")
    mark.add_argument("graded", type=Path, metavar="DIR", help="the folder that `grade` wrote")
    mark.add_argument("--port", type=_port, default=0, help="default: any that is free")
    mark.add_argument("--no-browser", action="store_true", help="only print the address")
    copied = "only bring in the marks from another marker's copy of DIR"
    mark.add_argument(
        "--merge", type=Path, metavar="COPY", action="append", default=[], help=copied
    )

    oral = add("oral", "Write a page of questions on each student's own code, to ask in person.")
    oral.add_argument("graded", type=Path, metavar="DIR", help="the folder that `grade` wrote")
    _add_unconfined(oral)

    release = add(
        "release", "Make the student kit and site, and the nbgrader and Gradescope bundles."
    )
    release.add_argument("--out", type=Path, metavar="DIR", required=True, help="where they go")
    from_npm = "Pyodide's npm tarball or folder, so that web/ needs no other host"
    release.add_argument("--pyodide", type=Path, metavar="PATH", help=from_npm)

    export = add("export", "Put marks into an LMS's gradebook file, or into nbgrader.")
    option = export.add_argument
    option("graded", type=Path, metavar="DIR", help="the folder that `grade` wrote")
    option("--gradebook", type=Path, metavar="FILE", help="a gradebook exported from the LMS")
    option("--column", help="the assignment's column; it is remembered")
    option("--out", metavar="FILE", help="default: DIR/upload/ and the same name")
    option("--scale", action="store_true", help="scale totals to the column's maximum")
    option("--overwrite", action="store_true", help="replace marks that someone else entered")
    option("--provisional", action="store_true", help="also enter totals that are not final")
    option("--nbgrader", type=Path, metavar="COURSE", help="an nbgrader course folder")

    for verb in (grade, export):
        keep = "accept this student's manual marks as they now stand"
        verb.add_argument("--confirm", metavar="STUDENT", action="append", default=[], help=keep)

    new = add("new", "Start an assignment of your own, from a small example or from a copy.")
    new.add_argument("folder", type=Path, metavar="DIR", help="a new folder for it")
    copy = "copy the lab that cardlab comes with, by its package's name; or an assignment's folder"
    new.add_argument("--from", dest="source", metavar="LAB", help=copy)

    build = add("build", "In a checkout of cardlab: regenerate assignments/.")
    build.add_argument("--check", action="store_true", help="only say what is out of date")
    build.add_argument("--force", action="store_true", help="even if assignments/ has work in it")
