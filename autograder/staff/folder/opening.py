"""Opens a graded folder, but only with every decision that was ever saved in it."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.assignment.course import FILE_NAME, Settings, read_settings
from autograder.common.errors import UsageError
from autograder.staff.folder import stored, upgrade
from autograder.staff.folder.graded import RESULTS, GradedFolder
from autograder.staff.ledger import store
from autograder.staff.ledger.actions import Key
from autograder.wording.results import FORMAT

LEDGER_SIZE = "ledger_actions"  # The key in results.json that says how many the ledger then had.
_OUTPUTS = (RESULTS, "grades.csv", "index.html")


def open_graded(out: Path) -> GradedFolder:
    """For the commands that come after `grade`."""
    folder = open_if_ours(out)
    if folder is None or not folder.has_class:
        raise UsageError(f"{out} holds no graded class. Name the folder that `grade` wrote.")
    return folder


def open_if_ours(out: Path, settings: Callable[[], Settings] | None = None) -> GradedFolder | None:
    """`settings` gives those to use for an old folder whose own are lost."""
    last_output = _last_output(out)
    formats = {store.format_of(out / name) for name in (store.FILE_NAME, store.COPY_NAME)}
    if formats <= {0, 1} and LEDGER_SIZE not in last_output and upgrade.is_old(out, last_output):
        return upgrade.upgrade(
            out, last_output, settings() if settings and not last_output else None
        )
    is_ours = LEDGER_SIZE in last_output or (out / stored.FOLDER).is_dir()
    if formats == {0} and not is_ours:
        return None
    ledger = store.Ledger(out)
    if not ledger.decisions.actions:
        if not is_ours:
            return None
        raise UsageError(
            f"{out / store.FILE_NAME} and its copy have both gone, with every mark given by hand. "
            "Put it back from your own backup, or grade into another folder."
        )
    if len(ledger.decisions.actions) < last_output.get(LEDGER_SIZE, 0):
        raise UsageError(
            f"{out / store.FILE_NAME} and its copy are both older than {RESULTS}, so marks may be "
            f"missing. Put the newer file back. To go on with the older one, remove {RESULTS}."
        )
    return GradedFolder(out, ledger)


def new_folder(out: Path) -> GradedFolder:
    if taken := [name for name in _OUTPUTS if (out / name).exists()]:
        raise UsageError(f"{out / taken[0]} is not ours to replace. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    ledger = store.Ledger(out)
    ledger.note({Key("started"): True})  # So that an empty ledger always means a loss.
    return GradedFolder(out, ledger)


def _last_output(out: Path) -> dict[str, Any]:
    """Empty if results.json is missing or damaged. It is written again in any case."""
    try:
        found = json.loads((out / RESULTS).read_bytes())
        is_newer = found["format"] > FORMAT
    except (OSError, ValueError, LookupError, TypeError):
        return {}
    if is_newer:
        raise UsageError(f"{out / RESULTS} was written by a newer cardlab. Upgrade to read it.")
    is_sound = "submissions" in found and isinstance(found.get(LEDGER_SIZE, 0), int)
    return dict(found) if is_sound else {}


def current_settings(
    given: Path | None, folder: GradedFolder | None, stage: str | None = None
) -> Settings:
    """The file named; or the one last used for this folder; or course.toml here, if any."""
    if folder is None or not folder.has_class:
        settings = read_settings(given, Path.cwd())
        return settings._replace(course=settings.course.at_stage(stage))
    earlier = folder.settings
    if given is None and earlier.path is not None and not earlier.path.is_file():
        return earlier
    settings = read_settings(given or earlier.path, Path.cwd(), otherwise=folder.assignment_folder)
    stage = stage or (earlier.course.stage.name if earlier.course.stage else None)
    course = settings.course.at_stage(stage)
    if course.seed is None:
        course = replace(course, seed=earlier.course.seed)
    return settings._replace(course=course)


def settings_warnings(settings: Settings) -> list[str]:
    """Warnings, if the settings in use may not be the ones that the instructor has in mind."""
    path, here = settings.path, Path(FILE_NAME).resolve()
    if path and not path.is_file():
        return [
            f"{path} has gone, so its settings were used as they were at the last `grade`. "
            "To use another file, name it with `grade --course`."
        ]
    if path and here.is_file() and here.parent != path.parent:
        return [f"The settings are from {path}. The {FILE_NAME} in this folder was not read."]
    return []
