"""What `quiz` and `oral` run. Each piece is short enough to follow on paper."""

from random import Random

from autograder.plugin import constant

_NAMED = {1: "Card.ACE", 11: "Card.JACK", 12: "Card.QUEEN", 13: "Card.KING"}
_TARGET = constant("TARGET_SCORE")
_LOW, _HIGH = constant("PLAYER_DRAWS_UP_TO"), constant("PLAYER_STANDS_ABOVE")
_DEALER = constant("DEALER_DRAWS_UP_TO")


def _card(rank: int) -> str:
    """A negative rank lies face down."""
    return f"Card({_NAMED.get(abs(rank), abs(rank))}, Card.CLUBS{', False' if rank < 0 else ''})"


def _pushes(name: str, ranks: list[int]) -> str:
    """The first rank ends on top."""
    loop = f"for rank in {ranks[::-1]}:  # The {ranks[0]} will be on top."
    return f"{loop}\n    {name}.push(Card(rank, Card.CLUBS))"


def _deck(name: str, ranks: list[int]) -> str:
    return f"{name} = Deck()\n{_pushes(name, ranks)}"


def _in_a_row(rng: Random, size: int) -> list[int]:
    first = rng.randint(2, 11 - size)
    return list(range(first, first + size))


def card_quiz(rng: Random) -> list[str]:
    good, suit = rng.randint(4, 12), rng.randint(1, 2)
    ranks = [(0, suit), (1, suit), (13, suit), (14, suit), (rng.randint(15, 40), 3), (good, 4)]
    suits = [(good, -1), (good, 3), (good, 4), (rng.randint(14, 20), 2), (0, rng.randint(4, 9))]
    return [
        *(f"Card({each[0]}, {each[1]}).get_rank()" for each in ranks),
        *(f"Card({each[0]}, {each[1]}).get_suit()" for each in suits),
    ]


def scoring_quiz(rng: Random) -> list[str]:
    low, high, picture = rng.randint(2, 5), rng.randint(6, 9), rng.randint(11, 13)
    hands = [
        [1, high], [1, picture], [1, 1], [picture, low], [10, high], [1, high, picture],
        [low, -picture, high], [-1, high], [picture, 1, 1], [high, 1, 11 - high], [low, 1, low],
    ]  # fmt: skip
    lists = [f"hand = [{', '.join(map(_card, hand))}]" for hand in hands]
    hard = [f"{each}\nget_score(hand, soft_aces=False)" for each in lists[:2]]
    return [*(f"{each}\nget_score(hand)" for each in lists), *hard]


def twentyone_quiz(rng: Random) -> list[str]:
    return [
        f"cards = [Card(rank, Card.CLUBS) for rank in {_in_a_row(rng, size)}]\n"
        f"shuffle_deck(cards, random.Random({rng.randint(1, 99)}))\ncards"
        for size in (1, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5)
    ]


def stack_quiz(rng: Random) -> list[str]:
    first = rng.randrange(ord("a"), ord("s"))
    items = ", ".join(f'"{chr(first + place)}"' for place in range(4))
    endings = [f"stack.get_at({position})" for position in range(6)]
    endings += [f"stack.delete_at({position})\nlist(stack)" for position in (1, 2, 3, 4)]
    endings += ["stack.delete_at(3)", "stack.delete_at(2)\nlen(stack)", "stack.pop()\nstack.peek()"]
    endings += ["stack.pop()\nlen(stack)"]
    filled = f"stack = Stack()\nfor letter in [{items}]:\n    stack.push(letter)"
    a, b, c = (f'stack.push("{chr(first + place)}")' for place in range(3))
    by_hand = [
        f"{a}\n{b}\nstack.pop()\n{c}\nlist(stack)",
        f"{b}\n{c}\n{a}\nstack.pop()\nstack.pop()",
    ]
    return [
        *(f"{filled}\n{each}" for each in endings),
        *(f"stack = Stack()\n{each}" for each in by_hand),
    ]


def deck_quiz(rng: Random) -> list[str]:
    calls = []
    for held, added in ((1, 2), (2, 3), (1, 3), (2, 2), (3, 1), (1, 4), (2, 4)):
        ranks = _in_a_row(rng, held + added)
        decks = f"{_deck('deck', ranks[:held])}\n{_deck('other', ranks[held:])}"
        calls.append(f"{decks}\ndeck.combine(other)\nlist(deck)")
    hand = f"deck = Deck()\ndeck.push({_card(1)})\ndeck.push({_card(rng.randint(3, 9))})"
    return [
        *calls,
        f"{hand}\ndeck.total()",
        f"{hand}\ndeck.total(False)",
        f"{hand}\ndeck.num_of_cards",
    ]


def reader_quiz(rng: Random) -> list[str]:
    a, b, c = (f"{rng.choice('HDCS')}{rank}" for rank in rng.sample(range(2, 10), 3))

    def written(*lines: str) -> str:
        text = "".join(f"{line}\\n" for line in lines)
        return f'Path("pile.txt").write_text("{text}")  # A file of {len(lines)} lines.'

    files = [(a, b, c), (b, "", c), (c, "XX", a), (c, a), (b, a, "", c)]
    decks = [f'{written(*lines)}\nlist(read_deck("pile.txt"))' for lines in files]
    return [*decks, *(f'{written(a, b)}\nlen(read_shoe("pile.txt", {n}))' for n in range(4))]


def simple_shuffle_quiz(rng: Random) -> list[str]:
    sizes = (2, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6)
    return [f"{_deck('deck', _in_a_row(rng, n))}\nsimple_shuffle(deck)\nlist(deck)" for n in sizes]


def fisher_yates_quiz(rng: Random) -> list[str]:
    return [
        f"{_deck('deck', _in_a_row(rng, size))}\n"
        f"fisher_yates_shuffle(deck, random.Random({rng.randint(1, 99)}))\nlist(deck)"
        for size in (2, 3, 3, 3, 3, 4, 4, 4, 4, 5)
    ]


def game_quiz(rng: Random) -> list[str]:
    low, over = rng.randint(_TARGET - 5, _TARGET - 2), rng.randint(_TARGET + 1, _TARGET + 4)
    totals = [
        (_TARGET, _TARGET),
        (over, over),
        (low, over),
        (low, low),
        (_TARGET, low),
        (low, low + 1),
    ]

    def turn(who: str, total: int, coming: list[int]) -> str:
        first = min(total - 2, 10)
        return (
            f"{_deck('deck', coming)}\ngame = Game(deck, random.Random(1), quiet=True)\n"
            f"game.{who}.push({_card(first)})\ngame.{who}.push({_card(min(total - first, 10))})\n"
            f"game.play_{who}()\nlen(game.{who})"
        )

    small = rng.sample([2, 3, 4], 3)
    # No player starts in the middle range, where a coin would decide.
    turns = [("dealer", _DEALER), ("dealer", _DEALER - 4), ("dealer", _DEALER - 7)]
    turns += [("player", _LOW), ("player", _LOW - 3), ("player", _HIGH + 1)]
    return [
        *(f"decide_winner({player}, {dealer})" for player, dealer in totals),
        *(turn(who, total, [*small, 9]) for who, total in turns),
    ]
