"""Lets plain `pytest` run the checks in this folder."""

from autograder.plugin import (
    pytest_configure,
    pytest_pycollect_makemodule,
    pytest_pyfunc_call,
    student,
)

__all__ = ["pytest_configure", "pytest_pycollect_makemodule", "pytest_pyfunc_call", "student"]
