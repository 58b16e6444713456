"""A few deals, with every way to play each, for students who have written no code yet."""

import json
from collections.abc import Callable
from random import Random
from typing import Any

from autograder.plugin import solution

Table = dict[str, Any]  # As activities/twenty_one.py has it.
_SOLVED = solution()


def _game_after(seed: int, moves: list[str]) -> Any:
    game = _SOLVED.TwentyOneGame(Random(seed))
    for move in moves:
        getattr(game, move)()
    return game


def _hand(cards: list[Any], score: int) -> Table:
    shown = [(str(c), (c.get_rank(), c.get_suit())) if c.is_face_up() else None for c in cards]
    return {"cards": shown, "score": str(score)}


def _tables(seed: int, moves: list[str]) -> dict[str, Table]:
    """By the moves that lead to each."""
    game = _game_after(seed, moves)
    found = {
        " ".join(moves): {
            "house": _hand(game.get_house_cards(), game.get_house_score()),
            "you": _hand(game.get_player_cards(), game.get_player_score()),
            "is_over": game.is_over(),
            "has_won": game.player_wins(),
        }
    }
    for move in () if game.is_over() else ("hit", "stand"):
        found |= _tables(seed, [*moves, move])
    return found


def _first_deal(is_wanted: Callable[[list[int], int], bool], winning: list[str]) -> int:
    """`is_wanted` gets the ranks and the score of the player's first two cards."""
    for seed in range(1, 2000):
        game = _game_after(seed, [])
        ranks = [card.get_rank() for card in game.get_player_cards()]
        if is_wanted(ranks, game.get_player_score()) and _game_after(seed, winning).player_wins():
            return seed
    return 1  # These rules have no such deal, and any other will do.


def recorded_deals() -> str:
    """A low hand, one with an ace, and a high one. Each can be won."""
    seeds = [
        _first_deal(lambda ranks, score: score < 12, ["hit", "stand"]),
        _first_deal(lambda ranks, score: 1 in ranks and score < 18, ["hit", "hit", "stand"]),
        _first_deal(lambda ranks, score: 1 not in ranks and score == 19, ["stand"]),
    ]
    return json.dumps([_tables(seed, []) for seed in seeds])


def worked_deal() -> str:
    """One more, told as a table for the first lesson."""
    seed = _first_deal(lambda ranks, score: max(ranks) > 10 and score == 13, ["hit", "stand"])
    tables, rows = _tables(seed, []), ["| | Your hand | The house |", "|---|---|---|"]
    for moves, label in (("", "The deal"), ("hit", "You hit"), ("hit stand", "You stand")):
        if moves in tables:
            hands = (tables[moves][who] for who in ("you", "house"))
            rows.append(f"| {label} | {' | '.join(map(_in_words, hands))} |")
    ending = "You win it." if tables.get("hit stand", {}).get("has_won") else ""
    return "\n".join([f"Here is one deal. {ending}".strip(), "", *rows])


def _in_words(hand: Table) -> str:
    names = (card[0] if card else "a hidden card" for card in hand["cards"])
    return f"{', '.join(names)}: **{hand['score']}**"
