"""Decides which candidate stands for each module, and says so wherever there was a choice.

The rule: started work beats an untouched starter; then a file beats a notebook cell, the exact
name beats a changed one, a folder called blackjack beats others, and less nesting beats more.
What is still level goes to the highest copy number, or to the last cell.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.assignment.parts import GIVEN_MODULES, PARTS
from autograder.common.errors import UsageError
from autograder.common.text_files import read_text
from autograder.submission import candidates
from autograder.submission.answers import read_answers
from autograder.submission.candidates import LONGEST_SOURCE, Candidate
from autograder.submission.files import Files, Refused
from autograder.submission.notebook import read_notebook
from autograder.submission.started import is_started

SUBMITTED = "submission.zip"


@dataclass
class Submission:
    student: str
    modules: dict[str, str] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    answers: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    # Each file with work in it, after the module that it holds, or "answers".
    paths: list[tuple[str, str]] = field(default_factory=list)

    def flag(self, note: str) -> None:
        """Tell both the student and the staff."""
        if note not in self.attention:
            self.notes.append(note)
            self.attention.append(note)

    @property
    def has_parts(self) -> bool:
        return any(part in self.modules for part in PARTS)


def load_submission(path: Path) -> Submission:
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
    submission = submission_from(real.name if real.is_dir() else real.stem, files)
    if not submission.has_parts:
        raise UsageError(f"{path} holds none of the assignment: {'; '.join(submission.notes)}.")
    return submission


def submission_from(student: str, files: Files) -> Submission:
    submission = Submission(student)
    for problem in files.problems:
        submission.flag(problem)
    found = _gather(submission, files)
    spare = [c for c in found if c.module not in PARTS and c.module not in GIVEN_MODULES]
    for part in PARTS:
        rivals = [candidate for candidate in found if candidate.module == part]
        if not any(is_started(PARTS[part], rival.source) for rival in rivals):
            rivals += candidates.by_content(spare, part)
        if rivals:
            _take_part(submission, part, rivals)
    _take_helpers(submission, [c for c in found if c.module and c.module not in PARTS])
    if not submission.has_parts:
        names = [PurePosixPath(name).name for name in files.content]
        listed = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
        submission.flag(f"no code was found, only {listed}" if names else "no files were found")
    return submission


def _gather(submission: Submission, files: Files) -> list[Candidate]:
    found: list[Candidate] = []
    answers: list[tuple[str, dict[int, str]]] = []
    for path, data in sorted(files.content.items()):
        name = PurePosixPath(path).name.lower()
        if data is None:
            continue
        if ".ipynb" in name:
            try:
                cells, written = read_notebook(data)
            except ValueError as error:
                submission.flag(f"{path} {error}")
                continue
            found += candidates.from_cells(path, cells)
            answers.append((path, written))
        elif "answer" in name and name.endswith((".md", ".txt")):
            answers.insert(0, (path, read_answers(read_text(data))))
        elif candidate := candidates.from_file(path, data):
            found.append(candidate)
    _take_answers(submission, answers)
    for candidate in found:
        if len(candidate.source) > LONGEST_SOURCE:
            submission.flag(f"{candidate.label} is over {LONGEST_SOURCE // 1000} kB, so not read")
    return [candidate for candidate in found if len(candidate.source) <= LONGEST_SOURCE]


def _take_answers(submission: Submission, found: list[tuple[str, dict[int, str]]]) -> None:
    for path, answers in found:
        for number, text in answers.items():
            submission.paths.append(("answers", path))
            earlier = submission.answers.setdefault(number, text)
            if text not in earlier:
                submission.answers[number] += f"\n\n[Also, in {path}:]\n{text}"
                submission.flag(f"question {number} has two different answers; both are kept")


def _take_part(submission: Submission, part: str, rivals: list[Candidate]) -> None:
    started = [rival for rival in rivals if is_started(PARTS[part], rival.source)]
    best = max(started or rivals, key=_preference)
    others = [rival.label for rival in started if rival.source.strip() != best.source.strip()]
    if others:
        submission.flag(f"{part}: {best.label} was graded, and differs from {', '.join(others)}")
    if best.note:
        submission.notes.append(best.note)
    name = PurePosixPath(best.path).name
    if best.by_content or (not best.cell and name != f"{part}.py"):
        submission.notes.append(f"{best.label} was taken as {part}.py")
    submission.origins[part] = best._replace(module=part).origin
    submission.paths += [(part, rival.path) for rival in started]
    submission.modules[part] = best.source

    stem = name.partition(".")[0]
    if best.by_content and candidates.parts_defined(best.source) > 1:
        # Several parts in one file must stay one module, or each would get its own Card.
        shared = best.module if best.module.isidentifier() else f"work_{best.cell}"
        submission.modules |= {shared: best.source, part: f"from blackjack.{shared} import *\n"}
        submission.origins[shared] = best.label
        submission.flag(f"{best.label} holds several parts, so a fault in one may cost the others")
    elif not best.cell and stem != part and stem.isidentifier() and stem not in PARTS:
        submission.modules[stem] = f"from blackjack.{part} import *\n"  # For `from Card import`.


def _take_helpers(submission: Submission, helpers: list[Candidate]) -> None:
    homes = {str(PurePosixPath(path).parent) for _, path in submission.paths}
    for helper in sorted(helpers, key=_preference, reverse=True):
        is_at_home = str(PurePosixPath(helper.path).parent) in homes
        names = [helper.module] if is_at_home or helper.module != "__init__" else []
        for home in homes:  # A helper in a subfolder also has a dotted name.
            if not helper.cell and PurePosixPath(helper.path).is_relative_to(home):
                folders = PurePosixPath(helper.path).relative_to(home).parts[:-1]
                dotted = ".".join([*folders, helper.module])
                names.append(dotted.removeprefix("blackjack.").removesuffix(".__init__"))
        for name in names:
            if name not in submission.modules and name not in PARTS and name != "blackjack":
                submission.modules[name], submission.origins[name] = helper.source, helper.origin
                submission.paths.append((name, helper.path))


def _preference(candidate: Candidate) -> tuple[Any, ...]:
    path = PurePosixPath(candidate.path)
    return (
        not candidate.cell,
        path.name == f"{candidate.module}.py",
        path.parent.name == "blackjack",
        -len(path.parts),
        [int(digits[:20]) for digits in re.findall(r"[0-9]+", candidate.path)],
        candidate.path,
        candidate.cell,
    )
