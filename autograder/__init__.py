"""cardlab's autograder. The command line is in `cli`; docs/contributing.md maps the rest."""

import sys

from autograder.common.moved import MovedModules

sys.meta_path.append(MovedModules())
