"""Cards and stacks as HTML, with inline styles so that they look right in any notebook."""

from collections.abc import Sequence

from autograder.checks.words import RANK_LABELS
from autograder.experiment.simulation import Face
from autograder.report.html import Html, tag

_SYMBOLS = "\u2660\u2665\u2666\u2663"
_INKS = ("#111111", "#c1121f", "#1d4ed8", "#166534")  # Four colours show a pattern at a glance.
_CARD = "display:inline-block;text-align:center;border:1px solid #999;font-family:sans-serif;"
_SIZES = {
    "large": "width:48px;line-height:68px;font-size:19px;border-radius:6px;margin:3px;",
    "small": "width:25px;line-height:22px;font-size:11px;border-radius:3px;margin:1px;",
}
_FRAME = "border:1px solid #ccc;border-radius:6px;padding:5px;margin:3px"
_BACK = "background:repeating-linear-gradient(45deg,#345,#345 4px,#567 4px,#567 8px)"


def card(face: Face, size: str = "large", face_up: bool = True) -> Html:
    rank, suit = face
    if not face_up or rank not in range(1, 14) or suit not in range(4):
        return tag("span", "\xa0", style=_CARD + _SIZES[size] + _BACK, title="face down")
    style = f"{_CARD}{_SIZES[size]}background:#fff;color:{_INKS[suit]}"
    return tag("span", RANK_LABELS[rank - 1] + _SYMBOLS[suit] + "\ufe0e", style=style)


def hand(cards: Sequence[tuple[Face, bool]], caption: str) -> Html:
    shown = [card(face, face_up=face_up) for face, face_up in cards]
    return tag("div", *shown, tag("span", caption, style="margin-left:1em"))


def decks(labels: Sequence[str], orders: Sequence[Sequence[Face]]) -> Html:
    rows = (
        tag(
            "div",
            tag("b", label, style="flex:0 0 5em"),
            tag("div", *(card(face, "small") for face in order), style="max-width:760px"),
            style="display:flex;align-items:center;margin:8px 0",
        )
        for label, order in zip(labels, orders, strict=True)
    )
    return tag("div", *rows)


def stack_steps(steps: Sequence[Sequence[Sequence[int]]]) -> Html:
    """Each step is its piles, the deck first; each pile is its cards' ranks, top first."""
    names = ["deck", *(f"s{number}" for number in range(1, max(map(len, steps))))]
    height = 26 * max(len(pile) for piles in steps for pile in piles) + 20

    def pile(name: str, ranks: Sequence[int]) -> Html:
        label = tag("div", name, style="font-size:10px;border-top:2px solid #888;width:29px")
        cards = (card((rank, 0), "small") for rank in ranks)
        column = "display:flex;flex-direction:column;justify-content:flex-end;text-align:center"
        return tag("div", *cards, label, style=f"{column};height:{height}px;margin:0 2px")

    frames = (
        tag(
            "div",
            tag("div", f"move {number}" if number else "start", style="font-size:11px"),
            tag("div", *map(pile, names, [*piles, *[[]] * len(names)]), style="display:flex"),
            style=_FRAME,
        )
        for number, piles in enumerate(steps)
    )
    return tag("div", *frames, style="display:flex;flex-wrap:wrap")
