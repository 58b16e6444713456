"""The experiment's work, as probes."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, TypedDict

from autograder.plugin import Lab, Plain, probe

Face = tuple[Plain, Plain]  # A rank and a suit.
Orders = Sequence[Sequence[int]]
Played = tuple[list[int], str]  # A game's three counts, and what it printed.


class Setup(TypedDict):
    file: str
    packs: int
    sessions: int
    soft_aces: bool
    seed: int
    show: bool


@probe
def shoe_of(lab: Lab, setup: Setup) -> list[Any]:
    """The shoe's cards, top first, as the student's reader gives them."""
    with open("cards.txt", "w") as file:
        file.write(setup["file"])
    return list(lab.items(lab.read_shoe("cards.txt", setup["packs"]), 6000))


@probe
def shuffle_named(lab: Lab, name: str, rng: Random) -> Callable[[Any], None]:
    if name == "simple":
        return lab.simple_shuffle
    if name == "none":
        return lambda deck: None
    shuffle = lab.riffle_shuffle if name == "riffle" else lab.fisher_yates_shuffle
    return lambda deck: shuffle(deck, rng)


@probe
def orders(
    lab: Lab, setup: Setup, name: str, times: int, until_back: bool
) -> tuple[list[Face], Orders]:
    """The cards' faces, and their order at the start and after each shuffle."""
    cards = shoe_of(lab, setup)
    deck, numbers = lab.deck(cards), lab.numbering(cards)
    shuffle, seen = shuffle_named(lab, name, lab.chance.ordinary(setup["seed"])), [numbers(deck)]
    for _ in range(times):
        shuffle(deck)
        seen.append(numbers(deck))
        if sorted(seen[-1]) != list(seen[0]):
            raise ValueError("the shuffle did not give back the same cards")
        if until_back and seen[-1] == seen[0]:
            break
    return [(lab.plain(c.get_rank()), lab.plain(c.get_suit())) for c in cards], seen


@probe
def journey(lab: Lab, setup: Setup, name: str, most: int) -> tuple[bool, Orders]:
    """A picture needs no more than a hundred or so of a shoe's places."""
    _, seen = orders(lab, setup, name, most, True)
    return seen[-1] == seen[0], [order[:: len(order) // 105 + 1] for order in seen]


@probe
def landings(lab: Lab, setup: Setup, name: str, times: int, trials: int) -> list[list[int]]:
    """How often each card ends in each place. A large shoe is counted in 104 bands."""
    cards = shoe_of(lab, setup)
    bands, numbers = min(len(cards), 104), lab.numbering(cards)
    band_of = [place * bands // len(cards) for place in range(len(cards))]
    shuffle = shuffle_named(lab, name, lab.chance.ordinary(setup["seed"]))
    counts = [[0] * bands for _ in range(bands)]
    for _ in range(trials):
        deck = lab.deck(cards)
        for _ in range(times):
            shuffle(deck)
        for band, number in zip(band_of, numbers(deck), strict=True):
            counts[band_of[number - 1]][band] += 1
    return counts


@probe
def games(lab: Lab, setup: Setup, name: str, times: int, first: int, count: int) -> list[Played]:
    """Each game's three counts, and what it printed if the deals are to be shown."""
    cards, results = shoe_of(lab, setup), []
    for number in range(first, first + count):
        # A seed for each game makes the results the same however the games are shared out.
        rng = lab.chance.ordinary(f"{setup['seed']} {number}")
        deck, shuffle = lab.deck(cards), shuffle_named(lab, name, rng)
        for _ in range(times):
            shuffle(deck)
        game = lab.Game(deck, rng, setup["sessions"], setup["soft_aces"], not setup["show"])
        with lab.capture() as printed:
            game.play()
        counts = [int(n) for n in (game.player_wins, game.dealer_wins, game.ties)]
        results.append((counts, printed.getvalue() if setup["show"] else ""))
    return results


@probe
def hand_as_made(lab: Lab, ranks: list[int], scored: bool) -> tuple[list[tuple[Face, bool]], Plain]:
    cards = lab.cards(ranks)
    faces = [
        ((lab.plain(c.get_rank()), lab.plain(c.get_suit())), bool(c.is_face_up())) for c in cards
    ]
    return faces, lab.plain(lab.get_score(cards)) if scored else None


@probe
def moves_of_simple_shuffle(lab: Lab, size: int) -> list[list[tuple[int, ...]]]:
    cards = lab.pack(size)
    piles, steps, push = [lab.deck(cards)], list[Any](), lab.Stack.push

    def note() -> None:
        if len(steps) < 60:
            steps.append([lab.order(pile, cards) for pile in piles])

    def noted_push(stack: Any, item: Any) -> None:
        push(stack, item)
        if not any(stack is pile for pile in piles):
            piles.append(stack)
        note()

    note()
    shuffle, lab.Stack.push = lab.simple_shuffle, noted_push
    shuffle(piles[0])
    return steps
