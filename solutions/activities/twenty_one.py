"""A game of hit or stand, on the student's own card, scoring and shuffle once those are written."""

import json
from typing import Any, TypedDict

from autograder.plugin import Lab, Turn, Work, constant, probe

from . import card_pictures
from .probes import Face


class Hand(TypedDict):
    cards: list[tuple[str, Face] | None]  # Each card's name and face. None if it lies face down.
    score: str


class Table(TypedDict):
    house: Hand
    you: Hand
    is_over: bool
    has_won: bool


@probe
def _replayed(lab: Lab, seed: int, moves: list[str]) -> Table:
    game = lab.TwentyOneGame(lab.chance.ordinary(seed))
    for move in moves:
        getattr(game, move)()

    def hand(cards: Any, score: Any) -> Any:
        faces = ((lab.plain(card.get_rank()), lab.plain(card.get_suit())) for card in cards)
        shown = [(str(c), f) if c.is_face_up() else None for c, f in zip(cards, faces, strict=True)]
        return {"cards": shown, "score": str(score)}

    return {
        "house": hand(game.get_house_cards(), game.get_house_score()),
        "you": hand(game.get_player_cards(), game.get_player_score()),
        "is_over": bool(game.is_over()),
        "has_won": bool(game.player_wins()),
    }


def play(work: Work, seed: int, moves: list[str]) -> Turn:
    program = work.program
    needed = program.assignment.with_upstream("twentyone")
    to_do = [part for part in needed if not program.is_started(part)]
    if to_do and program.course.can_play:
        deals = json.loads(constant("RECORDED_DEALS"))
        turn = _turn(deals[seed % len(deals)][" ".join(moves)], "A recorded deal")
        said = f"This deal is recorded. To play on your own code, first write {', '.join(to_do)}."
        return turn if moves else turn._replace(text=f"{said}\n{turn.text}")
    return _turn(work.trial("twentyone").ask(_replayed, seed, moves, call="The game"))


def _turn(table: Table, caption: str = "") -> Turn:
    hands = {"House": table["house"], "You": table["you"]}
    lines, drawn = [], []
    for who, hand in hands.items():
        names = ", ".join(card[0] if card else "(face down)" for card in hand["cards"])
        lines.append(f"  {who + ':':<7}{names}  = {hand['score']}")
        drawn.append((f"{who}: {hand['score']}", [card and card[1] for card in hand["cards"]]))
    if not table["is_over"]:
        return Turn("\n".join(lines), ("hit", "stand"), card_pictures.table(drawn, caption))
    is_a_tie = table["house"]["score"] == table["you"]["score"]
    ending = "You win!" if table["has_won"] else "A tie." if is_a_tie else "The house wins."
    return Turn("\n".join([*lines, ending]), (), card_pictures.table(drawn, ending))
