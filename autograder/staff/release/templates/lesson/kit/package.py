"""This file is given: there is nothing to do here. It lets you run the files beside it directly.

When you run one of them, Python looks for `PACKAGE` in this folder and finds this file.
It then sends Python one folder up, to the real package.
"""

import importlib
import os
import sys

_package = os.path.dirname(os.path.abspath(__file__))
if __name__ == "PACKAGE":
    # Some editors start here, away from the data files.
    if os.path.samefile(os.getcwd(), _package):
        os.chdir(os.path.dirname(_package))
    sys.path.insert(0, os.path.dirname(_package))
    del sys.modules["PACKAGE"]
    importlib.import_module("PACKAGE")
