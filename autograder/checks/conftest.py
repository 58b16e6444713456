"""Gives the checks their `student` fixture, in `check`, `grade` and plain `pytest` alike."""

from autograder.plugin import pytest_configure, pytest_pyfunc_call, student

__all__ = ["pytest_configure", "pytest_pyfunc_call", "student"]
