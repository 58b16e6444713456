"""A game of hit or stand, on the student's own card, scoring and shuffle."""

from typing import Any, TypedDict

from autograder.experiment.probes import Face
from autograder.experiment.trial import Trial
from autograder.plugin import Lab, probe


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


def table_after(trial: Trial, seed: int, moves: list[str]) -> Table:
    """Replaying from the seed leaves nothing to keep in the worker."""
    return trial.ask(_replayed, seed, moves, call="The game")
