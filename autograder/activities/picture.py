"""A picture as plain shapes. A browser draws it on a canvas, and a notebook with matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

INK = "#1b2430"
Point = tuple[float, float]
Frame = tuple[float, float, float, float]  # Left, top, width and height.


@dataclass
class Picture:
    """In pixels from the top left, on white. Colours are written "#rrggbb"."""

    width: float
    height: float
    shapes: list[dict[str, Any]] = field(default_factory=list)

    def box(self, frame: Frame, fill: str = "", outline: str = "", radius: float = 0) -> None:
        self._add("box", frame=frame, fill=fill, outline=outline, radius=radius)

    def line(self, points: Sequence[Point], colour: str = INK) -> None:
        self._add("line", points=list(points), colour=colour)

    def grid(self, frame: Frame, rows: Sequence[Sequence[str]]) -> None:
        """Fills the frame with rows of coloured cells."""
        self._add("grid", frame=frame, rows=rows)

    def text(
        self,
        text: str,
        at: Point,
        align: Literal["left", "center", "right"] = "center",
        colour: str = INK,
        size: float = 13,
        is_upright: bool = False,
    ) -> None:
        self._add(
            "text", text=text, at=at, align=align, colour=colour, size=size, isUpright=is_upright
        )

    def _add(self, kind: str, **details: Any) -> None:
        self.shapes.append({"kind": kind, **details})
