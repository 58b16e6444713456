"""A game of hit or stand, on the student's own card, scoring and shuffle."""

from typing import Any, TypedDict

from autograder.plugin import Lab, Turn, Work, probe

from . import card_pictures
from .probes import Face


class Hand(TypedDict):
    cards: list[tuple[str, Face] | None]  # Each card's name and face. None if it lies face down.
    score: str


class Table(TypedDict):
    house: Hand
    you: Hand
    ending: str  # Empty while the game goes on.


@probe
def _replayed(lab: Lab, seed: int, moves: list[str]) -> Table:
    game = lab.TwentyOneGame(lab.chance.ordinary(seed))
    for move in moves:
        getattr(game, move)()

    def hand(cards: Any, score: Any) -> Any:
        faces = ((lab.plain(card.get_rank()), lab.plain(card.get_suit())) for card in cards)
        shown = [(str(c), f) if c.is_face_up() else None for c, f in zip(cards, faces, strict=True)]
        return {"cards": shown, "score": str(score)}

    yours, theirs = game.get_player_score(), game.get_house_score()
    ending = (
        "You win!" if game.player_wins() else "A tie." if yours == theirs else "The house wins."
    )
    return {
        "house": hand(game.get_house_cards(), theirs),
        "you": hand(game.get_player_cards(), yours),
        "ending": ending if game.is_over() else "",
    }


def play(work: Work, seed: int, moves: list[str]) -> Turn:
    table = work.trial("twentyone").ask(_replayed, seed, moves, call="The game")
    hands = {"House": table["house"], "You": table["you"]}
    lines, drawn = [], []
    for who, hand in hands.items():
        names = ", ".join(card[0] if card else "(face down)" for card in hand["cards"])
        lines.append(f"  {who + ':':<7}{names}  = {hand['score']}")
        drawn.append((f"{who}: {hand['score']}", [card and card[1] for card in hand["cards"]]))
    picture = card_pictures.table(drawn, table["ending"])
    if table["ending"]:
        return Turn("\n".join([*lines, table["ending"]]), (), picture)
    return Turn("\n".join(lines), ("hit", "stand"), picture)
