"""The game and the experiment. The terminal, the notebook and the browser all use these."""

from .command import simulate, simulate_options
from .shown import (
    compare_outcomes,
    plot_landings,
    plot_return,
    plot_riffles,
    show_hand,
    show_shuffles,
    show_two_stacks,
)
from .twenty_one import play

__all__ = [
    "compare_outcomes", "play", "plot_landings", "plot_return", "plot_riffles", "show_hand",
    "show_shuffles", "show_two_stacks", "simulate", "simulate_options",
]  # fmt: skip
