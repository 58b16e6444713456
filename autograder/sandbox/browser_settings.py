"""What the page tells the runner about the browser."""

from collections.abc import Callable

memory_in_use: Callable[[], int] = int  # In bytes.
is_shallow = False  # It is set once the same code has ended Python, by deep recursion.
