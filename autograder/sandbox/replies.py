"""What a worker can say, checked for shape: student code could have written any of it."""

import json
from dataclasses import dataclass, field
from typing import Any

from autograder.source.program import Place


@dataclass(frozen=True)
class Raised:
    """An exception in the worker. It stands in a probe's results where a value would."""

    kinds: list[str]  # Its class, then that class's ancestors.
    text: str
    places: list[Place] = field(compare=False)  # The lines that led to it, innermost last.
    slip: tuple[str, str] | None
    doing: str
    is_missing_resource: bool = False  # A package, a file, or a name that this Python lacks.
    # The exception itself, when the code ran in this process.
    original: BaseException | None = field(default=None, compare=False)

    def is_a(self, kind: str) -> bool:
        return kind in self.kinds

    def __str__(self) -> str:
        return f"{self.kinds[0]}: {self.text}".removesuffix(": ")


@dataclass
class Progress:
    """The worker's latest word on a request that it has not finished."""

    places: list[Place] = field(default_factory=list)
    importing: Place | None = None
    case: int | None = None
    doing: str = ""
    printed: int = 0
    asked: int = 0
    is_endless: bool = False  # The worker has recognised an endless loop.
    is_still: bool = False  # It is at the same instruction as before.
    cpu: float = 0  # By its own count, for systems that do not tell us.

    def update(self, message: dict[str, Any]) -> None:
        if "importing" in message:
            self.importing = place(message["importing"]) if message["importing"] else None
        elif "at" not in message:
            self.doing = str(message["doing"])[:500]
        else:
            self.places = [place(pair) for pair in message["at"]]
            self.case, self.doing = int(message["case"]), str(message["doing"])[:500]
            self.printed, self.asked = int(message["printed"]), int(message["asked"])
            self.is_endless, self.is_still = "endless" in message, bool(message["still"])
            self.cpu = float(message["cpu"])


def place(pair: Any) -> Place:
    module, line = pair
    return str(module)[:100], int(line)


def revive(value: dict[str, Any]) -> Any:
    if "$raised" not in value:
        return value
    raised = value["$raised"]
    return Raised(
        [str(kind)[:60] for kind in raised["kinds"]] or ["Exception"],
        str(raised["text"])[:300],
        [place(pair) for pair in raised["places"]],
        (str(raised["slip"][0]), str(raised["slip"][1])[:200]) if raised["slip"] else None,
        str(raised["doing"])[:500],
        bool(raised["missing_resource"]),
    )


_DECODER = json.JSONDecoder(object_hook=revive)
MALFORMED = (ValueError, TypeError, LookupError, RecursionError, OverflowError)


def read_message(line: bytes | bytearray) -> dict[str, Any]:
    """Raises one of MALFORMED for anything but a message."""
    message = _DECODER.decode(line.decode())
    if not isinstance(message, dict):
        raise TypeError("not a message")
    return message
