"""`python -m autograder`: the command line, in a student kit or anywhere else."""

import os
import sys

if __name__ == "__main__":
    # A student's own random.py, lying in this folder, must not stand in for Python's.
    sys.path[:] = [folder for folder in sys.path if folder not in ("", os.getcwd())]
    try:
        from autograder.cli import main
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(main())
