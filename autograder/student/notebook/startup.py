"""Jupyter runs this in each new kernel, so that %%part is known straight after a restart."""

from importlib import import_module as _import_module

_import_module("autograder.lesson")
