"""What the notebooks import. Importing it also teaches Jupyter %%part and %%warmup."""

from autograder.lesson.activities import (
    compare_outcomes,
    plot_landings,
    plot_return,
    plot_riffles,
    show_hand,
    show_shuffles,
    show_two_stacks,
)
from autograder.lesson.commands import check, hint, restore, submit, trace
from autograder.lesson.magic import register_magic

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
