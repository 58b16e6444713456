"""Who has which answer open, so that two markers are not sent to the same one."""

import getpass
import time
from typing import NamedTuple

_SILENCE_SECONDS = 180  # A page reports in more often, even from a tab in the background.


class Open(NamedTuple):
    topic: str
    student: str
    who: str
    heard_at: float


class Windows:
    def __init__(self) -> None:
        self._open: dict[str, Open] = {}
        self._names: dict[str, str] = {}

    def usual_name(self, window: str) -> str:
        """Until the marker types one. No two windows get the same."""
        count = len(self._names) + 1
        return self._names.setdefault(window, _user() + (f" {count}" if count > 1 else ""))

    def note(self, window: str, who: str, topic: str, student: str) -> None:
        if window:
            self._open[window] = Open(topic, student, who, time.monotonic())

    def close(self, window: str) -> None:
        self._open.pop(window, None)

    def taken(self, topic: str, window: str) -> dict[str, str]:
        """The students whom other windows have open, each with the marker's name."""
        since = time.monotonic() - _SILENCE_SECONDS
        return {
            each.student: each.who
            for other, each in self._open.items()
            if other != window and each.topic == topic and each.heard_at > since
        }


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "marker"
