"""What student code gets in place of a screen, a keyboard and a clock to wait on."""

import builtins
import io
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

MOST_CAPTURED_BYTES = 200_000


class AskedForInput(EOFError):
    """Raised by input(): nobody is at the keyboard."""


class SleptTooLong(BaseException):
    """Raised by a long time.sleep(), instead of waiting for it."""


class _Screen(io.BufferedIOBase):
    def __init__(self) -> None:
        self.written = 0
        self.kept: bytearray | None = None
        # For a worker that nothing can measure from outside.
        self.most: float = math.inf
        self.when_full: Callable[[], None] = lambda: None

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.written += len(data)
        if self.written > self.most:
            self.when_full()
        if self.kept is not None:
            self.kept += data
            del self.kept[:-MOST_CAPTURED_BYTES]
        return len(data)

    def close(self) -> None:
        """Stay open, for code that wraps sys.stdout.buffer and drops the old wrapper."""


class Console:
    def __init__(self) -> None:
        self.screen = _Screen()
        self.asked = 0
        self._stream = _text(self.screen)

    def take_over(self, longest_sleep: float) -> None:
        def ask(*_: object) -> str:
            self.asked += 1
            raise AskedForInput("input() was called")

        def sleep(seconds: float) -> None:
            # A dramatic pause is no mistake, so it is skipped.
            if seconds >= longest_sleep:
                raise SleptTooLong(f"{seconds:g}")

        sys.stdin = io.StringIO()
        sys.stdout, sys.stderr = _text(self.screen), _text(_Screen())
        vars(builtins).update(input=ask, exit=sys.exit, quit=sys.exit)
        vars(time)["sleep"] = sleep
        sys.breakpointhook = lambda *_, **__: None

    @contextmanager
    def capture(self, errors_too: bool = False) -> Iterator[io.StringIO]:
        """Collect what is printed. The text is there once the block has ended."""
        text, previous = io.StringIO(), sys.stdout
        _flush(previous)
        errors, outer, kept = sys.stderr, self.screen.kept, bytearray()
        sys.stdout, sys.stderr = self._stream, self._stream if errors_too else errors
        self.screen.kept = kept
        try:
            yield text
        finally:
            _flush(previous)
            sys.stdout, sys.stderr, self.screen.kept = previous, errors, outer
            if outer is not None:
                outer += kept
            text.write(kept.decode("utf-8", "replace"))


def _text(screen: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(screen, "utf-8", "backslashreplace", newline="\n", write_through=True)


def _flush(stream: Any) -> None:
    with suppress(AttributeError, ValueError):
        stream.flush()
