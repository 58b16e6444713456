"""Prints what cardlab needs, so that it can be run on Windows without being installed there."""

from pathlib import Path

from autograder.common.text_files import read_toml

project = read_toml(Path(__file__).parents[2] / "pyproject.toml")["project"]
needs = project["dependencies"] + project["optional-dependencies"]["wasi"]
# Later builds of rpds (for nbformat) call parts of Windows that Wine 8 lacks.
print(*(need for need in needs if ";" not in need), "rpds-py==0.18.0")
