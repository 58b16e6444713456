"""For "Hide names": students often put their names on their files and folders."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from autograder.assignment.folder import Assignment
from autograder.common.escaping import for_terminal
from autograder.staff.ledger.actions import checksum
from autograder.staff.marks.results import AutoResult, who

Shown = Callable[[str], str]
_OUR_NAMES = ("my_tests", "answers.md", "lab.ipynb", "experiment.ipynb", "submission.zip")


def _names_in_a_kit(assignment: Assignment) -> set[str]:
    modules = (*assignment.parts, *assignment.given, *(f"test_{p}" for p in assignment.parts))
    return {*_OUR_NAMES, assignment.package, *assignment.data, *(f"{name}.py" for name in modules)}


def name_of(result: AutoResult, shows_names: bool) -> str:
    if shows_names:
        return for_terminal(who(result))
    return f"Hand-in {checksum(result['student'])[:4]}"


def shown_for(result: AutoResult, shows_names: bool, assignment: Assignment) -> Shown:
    """Makes any text about this hand-in fit to show."""
    aliases, ours = dict[str, str](), _names_in_a_kit(assignment)
    for path in () if shows_names else result["file_names"]:
        *folders, file = path.split("/")
        # Without its slash, a folder's name could be an ordinary word of an answer.
        for folder in (folder for folder in folders if folder.lower() not in ours):
            aliases.setdefault(f"{folder}/", f"folder {len(aliases) + 1}/")
        for name in (name for name in (*folders, file) if "." in name or name is file):
            if name.lower() not in ours:
                suffix = PurePosixPath(name).suffix
                kind = suffix if re.fullmatch(r"\.\w{1,5}", suffix) else ""
                aliases.setdefault(name, f"file {len(aliases) + 1}{kind}")
    if not aliases:
        return for_terminal
    longest_first = sorted(aliases, key=len, reverse=True)
    names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?:(?<=/)|(?!\w))")
    return lambda text: for_terminal(names.sub(lambda found: aliases[found[0]], text))
