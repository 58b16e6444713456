"""Draws pictures with matplotlib, for a notebook or a file."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from autograder.activities.picture import Picture
from autograder.common.errors import UsageError

_DPI = 100
_POINTS_IN_A_PIXEL = 72 / _DPI


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise UsageError("Pictures need matplotlib: python -m pip install matplotlib")


def save_pictures(pictures: Sequence[Picture], target: Path | IO[bytes]) -> None:
    """One below the other. A path's ending chooses the format, and anything else gets PNG."""
    require_matplotlib()
    from matplotlib.figure import Figure

    width, height = max(p.width for p in pictures), sum(p.height for p in pictures)
    figure, below = Figure((width / _DPI, height / _DPI), dpi=_DPI), height
    for picture in pictures:
        below -= picture.height
        axes = figure.add_axes((0, below / height, picture.width / width, picture.height / height))
        axes.set_axis_off()
        for order, shape in enumerate(picture.shapes):
            _draw(axes, shape).set_zorder(order)
        axes.set(xlim=(0, picture.width), ylim=(picture.height, 0))
    figure.savefig(target)


def _draw(axes: Any, shape: dict[str, Any]) -> Any:
    from matplotlib.colors import to_rgba_array
    from matplotlib.patches import FancyBboxPatch

    if shape["kind"] == "line":
        xs, ys = zip(*shape["points"], strict=True)
        return axes.plot(xs, ys, color=shape["colour"], linewidth=_POINTS_IN_A_PIXEL)[0]
    if shape["kind"] == "text":
        return axes.text(
            *shape["at"],
            shape["text"],
            ha=shape["align"],
            va="center",
            color=shape["colour"],
            fontsize=shape["size"] * _POINTS_IN_A_PIXEL,
            rotation=90 if shape["isUpright"] else 0,
            parse_math=False,
        )
    left, top, width, height = shape["frame"]
    if shape["kind"] == "grid":
        colours = [to_rgba_array(row) for row in shape["rows"]]
        edges = (left, left + width, top + height, top)
        return axes.imshow(colours, extent=edges, aspect="auto", interpolation="nearest")
    box = FancyBboxPatch(
        (left, top),
        width,
        height,
        f"round,pad=0,rounding_size={shape['radius']}",
        facecolor=shape["fill"] or "none",
        edgecolor=shape["outline"] or "none",
        linewidth=_POINTS_IN_A_PIXEL,
    )
    return axes.add_patch(box)
