"""cardlab.json, in an nbgrader course: what nbgrader's own commands must know of our marks.

It is not under autograded/, which formgrader's Autograde button empties.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from autograder.common.errors import UsageError
from autograder.common.text_files import write_atomically
from autograder.staff.release.nbgrader_course import assignment_name
from autograder.wording.results import tidy

_FILE_NAME, _FORMAT = "cardlab.json", 1


@dataclass
class State:
    late_percent: dict[str, float] = field(default_factory=dict)  # By student.
    recorded: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    is_provisional: bool = False
    format: int = _FORMAT

    def save(self, root: Path) -> None:
        write_atomically(root / _FILE_NAME, json.dumps(asdict(self)))


def read_state(root: Path) -> State:
    path = root / _FILE_NAME
    if not path.exists():
        return upgrade(root)
    try:
        state = State(**json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise UsageError(f"{path} is damaged. Remove it, and run `cardlab export` again.") from None
    if state.format > _FORMAT:
        raise UsageError(f"{path} was written by a newer cardlab. Upgrade to read it.")
    return state


def upgrade(root: Path) -> State:
    """Before 2.0, each student's percentage was in a file beside their notebooks."""
    files = root.glob(f"autograded/*/{assignment_name(root)}/late_percent.txt")
    return State({path.parent.parent.name: float(path.read_text()) for path in files})


def update_late_penalty(gradebook: Any, name: str, student: str, state: State) -> None:
    """nbgrader stores a penalty as marks, but ours is a share of whatever has been earned.

    Each notebook bears its own share, so that its feedback page adds up.
    """
    if student not in state.late_percent:
        return
    submission, share = (
        gradebook.find_submission(name, student),
        state.late_percent[student] / 100,
    )
    left = tidy(submission.score * share)
    notebooks = sorted(submission.notebooks, key=lambda notebook: notebook.score)
    for notebook in notebooks:
        penalty = left if notebook is notebooks[-1] else tidy(notebook.score * share)
        notebook.late_submission_penalty, left = penalty, tidy(left - penalty)
    gradebook.db.commit()
