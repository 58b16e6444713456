"""cardlab's autograder. The command line is in `cli`; docs/contributing.md maps the rest."""

__version__ = "2.0.0"
