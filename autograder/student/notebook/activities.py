"""The assignment's activities, as functions for a notebook's cells."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.activities.activity import Activity, Shown, activities_of
from autograder.activities.drawing import save_pictures
from autograder.common.errors import UsageError
from autograder.student.notebook import work
from autograder.student.notebook.politeness import plain_messages


def notebook_activities() -> dict[str, Callable[..., None]]:
    try:
        found = activities_of(work.course().assignment)
    except UsageError as error:  # The import must work, or `check` could not say what is wrong.
        print(error)
        return {}
    return {name: _in_a_cell(each) for name, each in found.items()}


def _in_a_cell(activity: Activity) -> Callable[..., None]:
    def call(*arguments: Any, **options: Any) -> None:
        with plain_messages(), work.workspace() as workspace:
            _show(activity(workspace.for_activities(Path(), sys.stdout), *arguments, **options))

    call.__name__ = call.__qualname__ = activity.function.__name__
    call.__doc__ = f"{activity.function.__doc__ or ''}\n\nFor example: {activity.example}".strip()
    return call


def _show(shown: Shown) -> None:
    from IPython.display import display

    if shown.picture is None or shown.adds_to_picture:
        print(shown.text)
    if shown.picture is not None:
        png = io.BytesIO()
        save_pictures([shown.picture], png)
        display(  # type: ignore[no-untyped-call]
            {"image/png": png.getvalue()}, metadata={"image/png": {"alt": shown.text}}, raw=True
        )
