"""Gives a part's hints one at a time, remembering in the student's folder how far they are."""

import json
import textwrap
from contextlib import suppress
from pathlib import Path

from autograder.assignment import catalogue
from autograder.common.text_files import write_atomically

_STATE = ".cardlab-hints.json"


def next_hint(part: str, folder: Path) -> str:
    """All the hints seen so far, and one more."""
    hints, seen = catalogue.hints(part), dict[str, int]()
    with suppress(OSError, ValueError, TypeError, AttributeError):
        seen = {name: int(n) for name, n in json.loads((folder / _STATE).read_bytes()).items()}
    seen[part] = min(max(seen.get(part, 0), 0) + 1, len(hints))
    with suppress(OSError):  # In a read-only folder, the first hint is still worth giving.
        write_atomically(folder / _STATE, json.dumps(seen))
    indented = textwrap.TextWrapper(78, "  ", "  ")
    shown = [
        f"Hint {number} of {len(hints)} for {part}:\n{indented.fill(hint)}"
        for number, hint in enumerate(hints[: seen[part]], 1)
    ]
    return "\n\n".join(shown + (["Ask again for the next."] if seen[part] < len(hints) else []))
