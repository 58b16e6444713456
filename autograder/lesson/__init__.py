"""What the notebooks import. Importing it also teaches Jupyter %%part and %%warmup."""

from autograder.student.notebook.activities import (
    compare_outcomes,
    plot_landings,
    plot_return,
    plot_riffles,
    show_hand,
    show_shuffles,
    show_two_stacks,
)
from autograder.student.notebook.commands import check, hint, restore, submit, trace
from autograder.student.notebook.magic import register_magic

__all__ = [
    "check",
    "compare_outcomes",
    "hint",
    "plot_landings",
    "plot_return",
    "plot_riffles",
    "restore",
    "show_hand",
    "show_shuffles",
    "show_two_stacks",
    "submit",
    "trace",
]

register_magic()
