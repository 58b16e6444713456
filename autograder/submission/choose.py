"""Decides which candidate stands for each module, and says so wherever there was a choice.

docs/hand-ins.md gives the rules, which `_preference` applies.
"""

import re
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.assignment.folder import Assignment
from autograder.assignment.parts import TESTS
from autograder.common.errors import UsageError
from autograder.submission import candidates, extras, release_record
from autograder.submission.candidates import LONGEST_SOURCE, Candidate
from autograder.submission.files import Files
from autograder.submission.members import Refused
from autograder.submission.model import Submission
from autograder.submission.notebook import Notebook, read_notebook
from autograder.submission.own_tests import is_untouched_example
from autograder.submission.started import has_finished_work, is_started

SUBMITTED = "submission.zip"
NOT_MARKED = "not-marked"  # The folder in that zip for warm-ups, backups and the like.


def load_submission(path: Path, assignment: Assignment, may_be_empty: bool = False) -> Submission:
    """Load one person's own work, for which a refusal or finding nothing is a usage error."""
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    files, real = Files(), path.resolve()
    try:
        files.add_path(real)
    except Refused as refusal:
        raise UsageError(f"{path} cannot be checked: {refusal}.") from None
    if real.is_dir():  # The zip that `submit` made is an old copy of the work beside it.
        files.content = {n: d for n, d in files.content.items() if not n.startswith(SUBMITTED)}
    submission = submission_from(real.name if real.is_dir() else real.stem, files, assignment)
    if not submission.has_parts and not may_be_empty:
        reasons = "; ".join([*submission.attention, *submission.notes])
        raise UsageError(f"{path} holds none of the assignment: {reasons}.")
    return submission


def submission_from(student: str, files: Files, assignment: Assignment) -> Submission:
    submission, parts = Submission(student, assignment), assignment.parts
    for path, problem in files.problems:
        submission.flag("unreadable-file", path, problem)
    content = {n: data for n, data in files.content.items() if NOT_MARKED not in n.split("/")}
    books = _notebooks(submission, content)
    found = _gather(submission, content, books)
    spare = [c for c in found if c.module not in parts and c.module not in assignment.given]
    for part in parts:
        rivals = [candidate for candidate in found if candidate.module == part]
        if not any(has_finished_work(parts[part], rival.source) for rival in rivals):
            rivals += candidates.by_content(spare, parts[part])
        elif copies := candidates.by_content(spare, parts[part]):
            submission.spares[part] = copies[-1].label
        if rivals:
            _take_part(submission, part, rivals)
    _take_helpers(submission, [c for c in found if c.module and c.module not in parts])
    if not submission.has_parts:
        names = [PurePosixPath(name).name for name in files.content]
        listed = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
        if names:
            submission.flag("no-code", "", listed)
        else:
            submission.flag("no-files")
    code = {each.path for each in found if not _holds_only_answers(each)}
    others = {path: data for path, data in content.items() if path not in books}
    others = {path: others[path] for path in others.keys() - code}
    _take_release(submission, others, books)
    extras.take_data_files(submission, others)
    extras.take_answers(submission, others, books)
    return submission


def _take_release(
    submission: Submission, others: extras.Others, books: dict[str, Notebook]
) -> None:
    """A notebook that holds a part knows best which release that part was written for."""
    for path in sorted(others):
        if PurePosixPath(path).name == release_record.FILE_NAME:
            submission.release |= release_record.rules_in_file(others.pop(path))
    for part, path in submission.paths:
        if path in books and part in books[path].release:
            submission.release[part] = books[path].release[part]


def _holds_only_answers(candidate: Candidate) -> bool:
    """Such as answers.py, with nothing but comments."""
    return "answer" in candidate.module.lower() and not re.search(
        r"(?m)^(def|class) ", candidate.source
    )


def _notebooks(submission: Submission, content: extras.Others) -> dict[str, Notebook]:
    books = {}
    for path, data in sorted(content.items()):
        if data is not None and ".ipynb" in PurePosixPath(path).name.lower():
            try:
                books[path] = read_notebook(data, submission.assignment)
            except ValueError as error:
                submission.flag("unreadable-file", path, str(error))
    return books


def _gather(
    submission: Submission, content: extras.Others, books: dict[str, Notebook]
) -> list[Candidate]:
    found: list[Candidate] = []
    for path, data in sorted(content.items()):
        if path in books:
            found += candidates.from_cells(path, books[path].cells)
        elif data is not None and (
            candidate := candidates.from_file(path, data, submission.assignment)
        ):
            found.append(candidate)
    for candidate in found:
        if len(candidate.source) > LONGEST_SOURCE:
            submission.flag("long-module", candidate.label, str(LONGEST_SOURCE // 1000))
    return [candidate for candidate in found if len(candidate.source) <= LONGEST_SOURCE]


def _take_part(submission: Submission, part: str, rivals: list[Candidate]) -> None:
    assignment = submission.assignment
    parts, package = assignment.parts, assignment.package
    started = [rival for rival in rivals if is_started(parts[part], rival.source)]
    finished = [rival for rival in started if has_finished_work(parts[part], rival.source)]
    best = max(finished or started or rivals, key=partial(_preference, package))
    others = [rival.label for rival in started if rival.source.strip() != best.source.strip()]
    if others:
        submission.flag("other-copy", part, best.label, ", ".join(others))
    if best.note:
        submission.notes.append(best.note)
    name = PurePosixPath(best.path).name
    if best.by_content or (not best.cell and name != f"{part}.py"):
        submission.notes.append(f"{best.label} was used as {part}.py")
    submission.origins[part] = best._replace(module=part).origin
    submission.paths += [(part, rival.path) for rival in started]
    submission.modules[part] = best.source

    stem = name.partition(".")[0]
    if best.by_content and candidates.parts_defined(best.source, assignment) > 1:
        # Several parts in one file must stay one module, or each would get its own classes.
        shared = best.module if best.module.isidentifier() else f"work_{best.cell}"
        submission.modules |= {shared: best.source, part: f"from {package}.{shared} import *\n"}
        submission.origins[shared] = best.label
        submission.flag("several-parts", best.label)
    elif not best.cell and stem != part and stem.isidentifier() and stem not in parts:
        # Other files may import it by the name that it had.
        submission.modules[stem] = f"from {package}.{part} import *\n"


def _take_helpers(submission: Submission, helpers: list[Candidate]) -> None:
    homes = {str(PurePosixPath(path).parent) for _, path in submission.paths}
    assignment, package = submission.assignment, submission.assignment.package
    helpers = sorted(helpers, key=partial(_preference, package), reverse=True)
    # The example test that came with the kit gives way to any work on it.
    for helper in sorted(
        helpers, key=lambda each: is_untouched_example(assignment, each.module, each.source)
    ):
        is_at_home = str(PurePosixPath(helper.path).parent) in homes
        names = [helper.module] if is_at_home or helper.module != "__init__" else []
        for home in homes:  # A helper in a subfolder also has a dotted name.
            if not helper.cell and PurePosixPath(helper.path).is_relative_to(home):
                folders = PurePosixPath(helper.path).relative_to(home).parts[:-1]
                dotted = ".".join([*folders, helper.module])
                names.append(dotted.removeprefix(f"{package}.").removesuffix(".__init__"))
        for name in names:
            if name not in submission.modules and name not in (*assignment.parts, package):
                submission.modules[name], submission.origins[name] = helper.source, helper.origin
                submission.paths.append((name, helper.path))
            elif name.startswith("test_") and _is_other_work(helper, submission, name):
                used = submission.origins[name]
                submission.flag("other-tests", TESTS, name, used, helper.label)


def _is_other_work(tests: Candidate, submission: Submission, name: str) -> bool:
    if is_untouched_example(submission.assignment, tests.module, tests.source):
        return False
    return tests.source.strip() != submission.modules[name].strip()


def _preference(package: str, candidate: Candidate) -> tuple[Any, ...]:
    path = PurePosixPath(candidate.path)
    return (
        not candidate.cell,
        path.name in (f"{candidate.module}.py", "lab.ipynb"),
        path.parent.name == package,
        -len(path.parts),
        [int(digits[:20]) for digits in re.findall(r"[0-9]+", candidate.path)],
        candidate.path,
        candidate.run_order,
        candidate.cell,
    )
