"""The experiment's charts."""

import colorsys
import math
from collections.abc import Callable, Sequence

from autograder.plugin import Picture

from .simulation import Journey, Rates

Frame = tuple[float, float, float, float]
_WIDTH = 840
# Told apart by shape, and by colours that colour-blind readers can separate.
_STYLES = {
    "none": ("#666666", "\u25a0"),
    "simple": ("#d55e00", "\u25cf"),
    "fisher-yates": ("#0072b2", "\u25c6"),
    "riffle": ("#009e73", "\u25b2"),
}


def _colour(hue: float, lightness: float, saturation: float) -> str:
    red, green, blue = (
        round(255 * n) for n in colorsys.hls_to_rgb(hue / 360, lightness, saturation)
    )
    return f"#{red:02x}{green:02x}{blue:02x}"


def _grid(picture: Picture, frame: Frame, rows: list[list[str]], across: str) -> None:
    left, top, width, height = frame
    picture.grid(frame, rows)
    picture.box(frame, outline="#999999")
    picture.text(across, (left + width / 2, top + height + 16))


def _axes(
    picture: Picture, frame: Frame, ticks: Sequence[int], most: float, unit: str
) -> Callable[[float, float], tuple[float, float]]:
    """Draws them, and returns a function that gives any point's place in the picture."""
    left, top, width, height = frame
    first, last = min(ticks) - 0.6, max(ticks) + 0.6

    def at(x: float, y: float) -> tuple[float, float]:
        return left + width * (x - first) / (last - first), top + height * (1 - y / most)

    for y in (quarter * most / 4 for quarter in range(5)):
        picture.line([at(first, y), at(last, y)], "#e3e3e3" if y else "#888888")
        picture.text(f"{y:g}{unit}", (left - 6, at(first, y)[1]), "right")
    for x in ticks:
        picture.text(str(x), (at(x, 0)[0], top + height + 14))
    return at


def returning(journey: Journey) -> Picture:
    picture, size = Picture(_WIDTH, 390), max(map(max, journey.orders))
    shades = [_colour(270 - 215 * n / size, 0.25 + 0.4 * n / size, 0.65) for n in range(size + 1)]
    rows = [[shades[began] for began in row] for row in zip(*journey.orders, strict=True)]
    picture.text("Dark cards began at the top, and light ones at the bottom", (_WIDTH / 2, 18))
    across = f"simple shuffles, from 0 to {len(journey.orders) - 1}"
    _grid(picture, (34, 36, _WIDTH - 54, 320), rows, across)
    picture.text("place in the deck, top first", (16, 196), is_upright=True)
    return picture


def landings(maps: Sequence[tuple[str, list[list[float]]]]) -> Picture:
    side = min(250, (_WIDTH - 40) // len(maps) - 14)
    picture = Picture(_WIDTH, side + 92)
    for number, (title, shares) in enumerate(maps):
        left = 34 + number * (side + 14)
        darkness = [[min(share * len(row) / 4, 1) for share in row] for row in shares]
        rows = [[_colour(215, 0.98 - 0.7 * each, 0.75) for each in row] for row in darkness]
        picture.text(title, (left + side / 2, 18))
        _grid(picture, (left, 34, side, side), rows, "ends at")
    picture.text("starts at, top first", (16, 34 + side / 2), is_upright=True)
    key = "White never happens. The darkest is four times the fair chance, or more."
    picture.text(key, (34, side + 76), "left")
    return picture


def riffles(distances: Sequence[float]) -> Picture:
    picture, (colour, marker) = Picture(_WIDTH, 300), _STYLES["riffle"]
    at = _axes(picture, (70, 20, _WIDTH - 100, 230), range(1, len(distances) + 1), 1, "")
    points = [at(number, distance) for number, distance in enumerate(distances, 1)]
    picture.line(points, colour)
    for point in points:
        picture.text(marker, point, colour=colour)
    picture.text("distance from fair (0 = fair)", (16, 135), is_upright=True)
    picture.text("riffles", (_WIDTH / 2, 286))
    return picture


def outcomes(results: Sequence[Rates]) -> Picture:
    picture, names = Picture(_WIDTH, 360), list(dict.fromkeys(row.shuffle for row in results))
    ticks = sorted({row.times for row in results})
    titles = {"player": "Player wins", "dealer": "Dealer wins", "tie": "Ties"}
    for panel, (outcome, title) in enumerate(titles.items()):
        left, rates = 70 + 262 * panel, [getattr(row, outcome) for row in results]
        most = 20 * math.ceil(5 * max(0.01, *(rate.high for rate in rates)))
        at = _axes(picture, (left, 36, 212, 250), ticks, most, "%")
        picture.text(title, (left + 106, 16), size=15)
        for row, rate in zip(results, rates, strict=True):
            colour, marker = _STYLES[row.shuffle]
            x = row.times + 0.16 * (names.index(row.shuffle) - (len(names) - 1) / 2)
            picture.line([at(x, 100 * rate.low), at(x, 100 * rate.high)], colour)
            picture.text(marker, at(x, 100 * rate.rate), colour=colour, size=10)
    picture.text("share of sessions, with 95% interval", (16, 160), is_upright=True)
    picture.text("shuffles before each game", (_WIDTH / 2, 320))
    for number, name in enumerate(names):
        colour, marker = _STYLES[name]
        picture.text(f"{marker} {name}", (240 + 120 * number, 344), colour=colour)
    return picture
