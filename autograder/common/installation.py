"""Which copy of the package this is: a checkout, an installed wheel or a student's kit."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
DATA = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent
IS_STAFF = (PACKAGE / "staff").is_dir()
COMMAND = "cardlab" if IS_STAFF else "python -m autograder"
# A kit has its own assignment, without the answers. Staff have the lab that cardlab comes with.
DEFAULT_ASSIGNMENT = DATA / ("solutions" if IS_STAFF else "assignment")
