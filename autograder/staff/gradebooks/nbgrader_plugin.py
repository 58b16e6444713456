"""The exporter that a released nbgrader_config.py names."""

from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from autograder.staff.gradebooks.nbgrader_book import update_late_penalties


class Exporter(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's own CSV, with late penalties that count the marks entered in formgrader."""

    def export(self, gradebook: Any) -> None:
        update_late_penalties(gradebook, Path(self.parent.coursedir.root))
        super().export(gradebook)
