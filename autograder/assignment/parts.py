"""The list of parts. Everything else that is true of a part is found by its name."""

from typing import NamedTuple

from autograder.common.errors import UsageError, suggestion


class Part(NamedTuple):
    name: str
    points: int
    needs: tuple[str, ...]
    defines: tuple[str, ...]  # Top-level names; the first identifies the part in a renamed file.
    todos: tuple[str, ...]  # The functions and methods that the student writes.
    given: tuple[str, ...]  # Those of `defines` that come already written.


def part(
    name: str, points: int, needs: str = "", *, defines: str, todos: str = "", given: str = ""
) -> Part:
    """Names are separated by spaces. `todos` is needed only where they differ from `defines`."""
    names = (needs, f"{defines} {given}", todos or defines, given)
    return Part(name, points, *(tuple(words.split()) for words in names))


# In the order of work: a part may need only those above it.
_PARTS = [
    part("card", 10, defines="Card", todos="__init__ get_rank get_suit is_face_up set_face_up"),
    part("scoring", 12, "card", defines="get_score"),
    part("twentyone", 8, "card scoring", defines="shuffle_deck", given="TwentyOneGame"),
    part(
        "stack",
        14,
        defines="Stack",
        todos="__init__ push pop peek is_empty __len__ __iter__ get_at delete_at",
    ),
    part(
        "deck",
        10,
        "card scoring stack",
        defines="Deck",
        todos="num_of_cards print_deck total combine",
    ),
    part("reader", 6, "deck", defines="read_deck read_shoe"),
    part("simple_shuffle", 10, "deck", defines="simple_shuffle"),
    part("fisher_yates", 12, "deck", defines="fisher_yates_shuffle"),
    part(
        "game",
        18,
        "deck",
        defines="Game decide_winner",
        todos="decide_winner play_player play_dealer play_session play",
        given="Outcome",
    ),
]
PARTS = {each.name: each for each in _PARTS}
GIVEN_MODULES = ("__init__", "notation", "riffle")
HOME_OF = {name: each.name for each in _PARTS for name in each.defines}
HOME_OF["riffle_shuffle"] = "riffle"
TESTED = ("scoring", "stack", "simple_shuffle")  # The parts that students write tests for.
TESTS = "tests"  # What those tests are called, when they are marked as a part.
QUESTIONS = (1, 2, 3, 4)


def part_named(name: str) -> Part:
    if name not in PARTS:
        raise UsageError(f"There is no part called {name!r}. {suggestion(name, PARTS)}")
    return PARTS[name]


def with_upstream(*names: str) -> list[str]:
    """These parts and all that they need, directly or not, in the assignment's order."""
    found = {*names, *(earlier for name in names for earlier in upstream(name))}
    return [name for name in PARTS if name in found]


def upstream(name: str) -> list[str]:
    return with_upstream(*PARTS[name].needs)
