"""Gives a ledger to a folder that was graded before version 2.0.

Each of its three stores has a module here, with one `upgrade()`. Their files are left as they are.
"""

import tempfile
from pathlib import Path
from typing import Any

from autograder.assignment.course import Settings
from autograder.staff.folder import stored
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.folder.upgrade import history, marking, results
from autograder.staff.ledger import store

OLD_LEDGER = "marking-before-2.0.sqlite"


def is_old(out: Path, last_output: dict[str, Any]) -> bool:
    has_only_a_cache = (out / results.CACHE).is_dir() and not (out / stored.FOLDER).exists()
    return bool(last_output) or has_only_a_cache


def upgrade(out: Path, last_output: dict[str, Any], settings: Settings | None) -> GradedFolder:
    old = results.read(out, last_output, settings)
    rows = marking.read(out / store.FILE_NAME, old)
    # The ledger is built on the side, so that the folder gets all of it or none.
    with tempfile.TemporaryDirectory(prefix=".upgrade-", dir=out) as scratch:
        folder = GradedFolder(out, store.Ledger(Path(scratch)))
        folder.ledger.add(marking.rubrics(rows, old))
        results.upgrade(folder, old)
        history.upgrade(folder, old)
        marking.upgrade(folder, old, rows)
        Path(scratch, store.COPY_NAME).replace(out / store.COPY_NAME)
    if (out / store.FILE_NAME).exists():
        (out / store.FILE_NAME).replace(out / OLD_LEDGER)
    ledger = store.Ledger(out)
    ledger.notices = [f"{out} was graded by an earlier cardlab, and has been upgraded."]
    return GradedFolder(out, ledger)
