"""Cases for the parts that need little modelling: card, deck, reader and the shuffles."""

from itertools import product, zip_longest
from random import Random

from autograder.plugin import Tables

from ..checks.support.cards import face_text
from ..checks.support.rows import DEEPER_THAN_RECURSION, CardRow, OrderRow, TotalRow
from .scoring import SOLVED, score


def _card(rank: int, suit: int) -> CardRow:
    made = SOLVED.Card(rank, suit)
    return CardRow(rank, suit, made.get_rank(), made.get_suit())


def card_cases(rng: Random, public: bool) -> Tables:
    if public:
        bad_ranks, bad_suits = [0, 14, -1, 15, -13, 26, 99, 5000], [4, -1, 5, -3, 13, 99, 5000]
    else:
        bad_ranks = bad_suits = [sign * rng.randint(16, 4999) for sign in (1, -1, 1, -1)]
    tables = {
        "bad_rank": [_card(rank, 0) for rank in bad_ranks],
        "bad_suit": [_card(1, suit) for suit in bad_suits],
        "both": [_card(rank, 1 + rank % 3) for rank in bad_ranks[:3]]
        + [_card(2 + suit % 11, suit) for suit in bad_suits[:3]]
        + [_card(rank, suit) for rank, suit in product(bad_ranks[:2], bad_suits[:2])],
    }
    # Always answering ACE and SPADES corrects nothing.
    tables["bad_rank"].append(_card(5, 0))
    tables["bad_suit"].append(_card(1, 1))
    valid = [_card(r, s) for r in (5, *range(1, 14)) for s in (1, 2, 3, 0)]
    return tables | ({"valid": valid} if public else {})


def twentyone_cases(rng: Random, public: bool) -> Tables:
    if public:
        return {"sizes": [3, 2, 1, 0, 4, 5, 52, 104, DEEPER_THAN_RECURSION]}
    return {"sizes": [rng.randint(7, 30)]}


fisher_yates_cases = twentyone_cases


def deck_cases(rng: Random, public: bool) -> Tables:
    hands = [[rng.choice((1, 1, -1, -9, *range(1, 14))) for _ in range(n)] for n in (2, 3, 3, 4, 6)]
    sizes = [rng.randint(4, 30), rng.randint(4, 30)]
    pairs = [sizes]
    if public:
        hands = [[13, 9], [7], [], [1, 5], [1, 5, 8], [13, 1, 1], [-9, 4], [-1, 4], [5, 5], *hands]
        sizes = [3, 2, 1, 0, 52, 104]
        pairs = [[1, 2], [1, 1], [2, 3], [0, 1], [1, 0], [0, 0], [52, 52]]
        pairs.append([1, DEEPER_THAN_RECURSION])
    totals = [TotalRow(hand, score(hand), score(hand, soft=False)) for hand in hands]
    return {"sizes": sizes, "totals": totals, "pairs": pairs}


def reader_cases(rng: Random, public: bool) -> Tables:
    pack = [[rank, suit] for suit in (1, 2, 3, 0) for rank in range(13, 0, -1)]
    some = rng.sample([face for face in pack if 1 < face[0] < 10], 5)
    plain = [rng.choices(pack, k=14)]
    if public:
        some = [[13, 1], [7, 0], [1, 3], [12, 2], [4, 1]]
        plain = [[[13, 1]], [[10, 1]], some[:2], [some[0], some[1], some[0]], pack + some]
    first, second = (face_text(*face) for face in some[:2])
    untidy = [
        f"{first}\n{second}",
        f"{first}\n\n{second}\n",
        f"\n{first}\n{second}\n\n\n",
        f"  {first}\n{second}  \n",
        f"{first}\n   \n{second}\n",
        f"{first}\r\n\r\n {second} \r\n",
    ]
    untidy = untidy if public else ["\n" * rng.randint(1, 3) + f" {first}\r\n\n{second}"]
    bad_lines = ["HX", "X5", "H", "H99", "H14", "H0", "HKK", "D5x", "H4+4", "hello"]
    if not public:
        bad_lines = [f"S{rng.randint(40, 98)}", f"{rng.choice('BEFGMPRVWXYZ')}5"]
    # No line number here appears in a bad line, or in what parse_card says about one.
    bad = [[f"{_file(some[:2])}{line}\n{first}\n", 3] for line in bad_lines]
    for blanks in (1, 7) if public else (rng.randint(8, 30),):
        bad.append([_file(some[:3]) + "\n" * blanks + _file(some[3:]) + "HX\n", 6 + blanks])
    packs = [1, 2, 3, 6] if public else [rng.randint(4, 9)]
    empty = [["", []], ["\n \n", []]] if public else []
    tables = {
        "plain": [[_file(faces), faces] for faces in plain],
        "untidy": [[text, some[:2]] for text in untidy] + empty,
        "bad": bad,
        "shoes": [[_file(some), some, count] for count in packs],
    }
    return tables | ({"course_file": pack} if public else {})


def _file(faces: list[list[int]]) -> str:
    return "".join(f"{face_text(*face)}\n" for face in faces)


def simple_shuffle_cases(rng: Random, public: bool) -> Tables:
    groups = {
        "even": [2 * rng.randint(8, 25)],
        "odd": [rng.choice([*range(17, 51, 2), 53])],  # 51 is public.
        "shoes": [rng.randint(54, 103)],
    }
    if public:
        groups = {
            "even": [4, 2, 6, 8, 10, 12, 52],
            "odd": [5, 3, 7, 9, 11, 13, 51],
            "tiny": [1, 0, 4],
            "shoes": [104, 105, DEEPER_THAN_RECURSION],
        }
    return {
        name: [OrderRow(size, _interleavings(size)) for size in sizes]
        for name, sizes in groups.items()
    }


def _interleavings(size: int) -> list[list[int]]:
    orders: list[list[int]] = []
    for cut in (size // 2, (size + 1) // 2):
        upper, lower = range(cut, 0, -1), range(size, cut, -1)  # Each as it comes off its stack.
        for halves in ((upper, lower), (lower, upper)):
            order = [card for pair in zip_longest(*halves) for card in pair if card][::-1]
            orders += [] if order in orders else [order]
    return orders
