"""`notebook`: open lab.ipynb in JupyterLab, with line numbers on."""

import os
import sys
from argparse import Namespace
from importlib.util import find_spec
from subprocess import call

from autograder.common.errors import UsageError
from autograder.common.installation import IS_STAFF, PACKAGE
from autograder.submission.locate import work_path


def run(options: Namespace) -> int:
    folder = work_path(options.path)
    if not (folder / "lab.ipynb").is_file():
        raise UsageError("There is no lab.ipynb here. Run this in your kit's folder.")
    if find_spec("jupyterlab") is None:
        how = '-e ".[notebook]"' if IS_STAFF else "-r requirements-notebook.txt"
        raise UsageError(f"JupyterLab is not installed. Run: python -m pip install {how}")
    # A notebook cannot ask for line numbers itself. They are a setting of JupyterLab.
    view = PACKAGE / "student" / "notebook"
    settings = f"--LabApp.app_settings_dir={view / 'settings'}"
    command = [sys.executable, "-m", "jupyterlab", settings, "lab.ipynb"]
    return call(command, cwd=folder, env={"PYTHONSTARTUP": str(view / "startup.py"), **os.environ})
