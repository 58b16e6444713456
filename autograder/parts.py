"""The nine parts: their order, prerequisites and points, and the names that each defines."""

from typing import NamedTuple

from autograder.errors import UsageError, suggestion


class Part(NamedTuple):
    name: str
    points: int
    needs: tuple[str, ...]
    defines: tuple[str, ...]  # Top-level names; the first identifies the part in a renamed file.
    todos: tuple[str, ...]  # The functions and methods that the student writes.


def _part(name: str, points: int, needs: str, defines: str, todos: str = "") -> Part:
    names = (tuple(words.split()) for words in (needs, defines, todos or defines))
    return Part(name, points, *names)


PARTS = {
    part.name: part
    for part in (
        _part("card", 10, "", "Card", "__init__ get_rank get_suit is_face_up set_face_up"),
        _part("scoring", 12, "card", "get_score"),
        _part("twentyone", 8, "card scoring", "shuffle_deck TwentyOneGame", "shuffle_deck"),
        _part(
            "stack", 14, "", "Stack",
            "__init__ push pop peek is_empty __len__ __iter__ get_at delete_at",
        ),
        _part("deck", 10, "card scoring stack", "Deck", "num_of_cards print_deck total combine"),
        _part("reader", 6, "deck", "read_deck read_shoe"),
        _part("simple_shuffle", 10, "deck", "simple_shuffle"),
        _part("fisher_yates", 12, "deck", "fisher_yates_shuffle"),
        _part(
            "game", 18, "deck", "Game Outcome decide_winner",
            "decide_winner play_player play_dealer play_session play",
        ),
    )
}  # fmt: skip
GIVEN_MODULES = ("__init__", "notation", "riffle")
HOME_OF = {name: part.name for part in PARTS.values() for name in part.defines}
HOME_OF["riffle_shuffle"] = "riffle"
QUESTIONS = (1, 2, 3, 4)


def part_named(name: str) -> Part:
    if name not in PARTS:
        raise UsageError(f"There is no part called {name!r}. {suggestion(name, PARTS)}")
    return PARTS[name]


def upstream(name: str) -> list[str]:
    """Every part that this one rests on, directly or not, in the assignment's order."""
    return with_upstream(*PARTS[name].needs)


def with_upstream(*names: str) -> list[str]:
    found = {*names, *(earlier for name in names for earlier in upstream(name))}
    return [part for part in PARTS if part in found]
