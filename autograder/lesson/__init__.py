"""What the notebooks import. Importing it also teaches Jupyter the %%part magic."""

from autograder.lesson.activities import (
    compare_outcomes,
    plot_landings,
    plot_return,
    plot_riffles,
    show_hand,
    show_shuffles,
    show_two_stacks,
)
from autograder.lesson.magic import register_magic
from autograder.lesson.work import check, hint, trace

__all__ = [
    "check",
    "compare_outcomes",
    "hint",
    "plot_landings",
    "plot_return",
    "plot_riffles",
    "show_hand",
    "show_shuffles",
    "show_two_stacks",
    "trace",
]

register_magic()
