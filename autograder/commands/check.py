"""`check`: a student's view of one submission."""

import json
import os
import sys
import time
from argparse import Namespace
from pathlib import Path

from autograder.course import Course
from autograder.errors import UsageError
from autograder.marking import mark
from autograder.report import terminal
from autograder.results import checks_of, has_error
from autograder.safe_text import one_line
from autograder.submission import load_submission
from autograder.submission.files import is_clutter
from autograder.workplace import assigned_part, course_for, work_path

_WATCH_SECONDS = 0.3


def run(options: Namespace) -> int:
    path = work_path(options.path)
    course = course_for(path, options.course)
    parts = [assigned_part(name, course) for name in dict.fromkeys(options.part)]
    seen = _saved_files(path) if options.watch else {}
    code = _check(path, course, parts, options.json)
    try:
        while options.watch:
            print("\nWatching for changes. Press Ctrl-C to stop.", file=sys.stderr, flush=True)
            while (now := _saved_files(path)) == seen:
                time.sleep(_WATCH_SECONDS)
            seen = now
            if not options.json:
                print("\x1b[H\x1b[2J" if terminal.paint("", "dim") else "-" * 60)
            try:
                code = _check(path, course, parts, options.json)
            except UsageError as error:  # Some editors remove a file for a moment as they save.
                print(one_line(str(error)))
    except KeyboardInterrupt:
        print()
    return code


def _check(path: Path, course: Course, parts: list[str], as_json: bool) -> int:
    result = mark(load_submission(path), course, parts)
    if as_json:
        print(json.dumps(result, indent=2), flush=True)
    else:
        print(terminal.summary(result, every_check=bool(parts)))
        if due := course.deadline.due:
            print(f"Due {due:%A %d %B %Y, %H:%M} ({due:%Z}).")
        print(terminal.paint(terminal.protections_line(result["protections"]), "dim"), flush=True)
    if has_error(result):
        return 3
    return int(any(check["status"] != "passed" for check in checks_of(result)))


def _saved_files(path: Path) -> dict[str, tuple[int, int]]:
    names = [str(path)] if path.is_file() else []
    for folder, subfolders, files in os.walk(path):
        subfolders[:] = (
            [] if "pyvenv.cfg" in files else [s for s in subfolders if not is_clutter(s)]
        )
        names += [os.path.join(folder, n) for n in files if n.endswith((".py", ".ipynb"))]
    stamps = {}
    for name in names:
        try:
            status = os.stat(name)
        except OSError:
            continue
        stamps[name] = status.st_mtime_ns, status.st_size
    return stamps
