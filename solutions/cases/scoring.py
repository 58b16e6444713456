"""Hands and their scores. A hand is a list of ranks; a negative rank lies face down."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, product
from random import Random
from typing import Any

from autograder.plugin import Tables, constant, solution

Hand = Sequence[int]
ACE, TARGET = 1, constant("TARGET_SCORE")
RANKS = range(1, 14)
SOLVED = solution()
_CARDS = {sign * rank: SOLVED.Card(rank, 0, sign > 0) for rank in RANKS for sign in (1, -1)}


def cards_of(hand: Hand) -> list[Any]:
    return [_CARDS[rank] for rank in hand]


def score(hand: Hand, soft: bool = True) -> int:
    return int(SOLVED.get_score(cards_of(hand), soft))


def _with_limit(hand: Hand, limit: int, most_high_aces: int = 1) -> int:
    """As a student would score it whose limit is wrong."""
    room = max(limit - _low(hand), 0) // 10
    return _low(hand) + 10 * min(room, hand.count(ACE), most_high_aces)


def _low(hand: Hand) -> int:
    return sum(min(rank, 10) for rank in hand if rank > 0)


def scoring_cases(rng: Random, public: bool) -> Tables:
    if public:
        hands = [list(hand) for size in range(6) for hand in _playable(size, rng)]
        hands += [hand[::-1] for hand in hands if ACE in hand and hand[-1] != ACE]
        hands += [[a, ACE, b] for a, b in product((2, 5, 6, 10), repeat=2)]
    else:
        hands = [_random_hand(rng, rng.randint(3, 6), top) for top in (10, 13) * 40]
        hands += [[*hand[:2], ACE, *hand[2:]] for hand in hands[:30]]
        hands += [[ACE, *hand] for hand in hands[-15:]]
        hands = [_until_bust(hand) for hand in hands]
    long = [_random_hand(rng, rng.randint(6, 12), rng.choice((2, 3, 5))) for _ in range(40)]
    if public:
        long += [[ACE] * size for size in (11, 12, 21, 22)]
        long += [[rank for rank in RANKS for _ in range(copies)] for copies in (4, 8)]
    hands.sort(key=lambda hand: len(hand) or 2.5)  # An empty hand makes a poor first example.
    aceless = [hand for hand in hands if ACE not in hand]
    groups = {
        "numbers": [hand for hand in aceless if max(hand, default=0) <= 10],
        "pictures": [hand for hand in aceless if max(hand, default=0) > 10],
        "one_ace": [hand for hand in hands if hand.count(ACE) == 1],
        "several_aces": [hand for hand in hands if hand.count(ACE) > 1],
        "face_down": _face_down_hands(rng, public),
        "long": sorted(long, key=len),
    }
    tables: Tables = {name: _table(group, True) for name, group in groups.items()}
    short = [hand for hand in hands if len(hand) <= 3 or not public or score(hand) != _low(hand)]
    tables["hard_aces"] = _table([hand for hand in short if ACE in hand] + [[7], [12, 9]], False)
    return tables | ({"signatures": _signatures()} if public else {})


def _table(hands: list[list[int]], soft: bool) -> Tables:
    scores = [score(hand, soft) for hand in hands]
    low = [[at, _low(hand)] for at, hand in enumerate(hands) if _low(hand) != scores[at]]
    return {"hands": hands, "scores": scores, "low": low}  # Where an ace as 1 gives another score.


def _face_down_hands(rng: Random, public: bool) -> list[list[int]]:
    """What lies face up is kept easy, so that a mistake about aces is not paid for here too."""
    number, picture = (5, 13) if public else (rng.randint(2, 8), rng.randint(10, 12))
    ranks = (number, -number, ACE, -ACE, 10, -picture)
    hands = [list(hand) for size in (2, 3) for hand in product(ranks, repeat=size)]
    easy = [hand for hand in hands if hand.count(ACE) <= 1 and _high(hand) < TARGET]
    return [hand for hand in easy if min(hand) < 0]


def _playable(size: int, rng: Random) -> list[Hand]:
    """Hands that were not yet bust before their last card: all of them up to three cards, and
    beyond that one for each total and number of aces, with and without a picture."""
    hands: list[Hand] = list(combinations_with_replacement(RANKS, size))
    hands = [hand for hand in hands if _low(hand[:-1]) <= TARGET]
    mixed = rng.sample(hands, len(hands))
    kinds = {(_low(hand), hand.count(ACE), max(hand, default=0) > 10): hand for hand in mixed}
    return hands if size <= 3 else sorted(kinds.values(), key=tuple)


def _until_bust(hand: list[int]) -> list[int]:
    return hand if _low(hand[:-1]) <= TARGET else _until_bust(hand[:-1])


def _random_hand(rng: Random, size: int, highest: int) -> list[int]:
    return [rng.randint(1, highest) for _ in range(size)]


def _signatures() -> Tables:
    """What each known mistake scores, on hands that leave the other rules out of it."""
    plain = [list(hand) for size in (1, 2, 3) for hand in product((2, 9, 11, 12, 13), repeat=size)]
    down = [list(hand) for size in (1, 2, 3) for hand in product((4, 7, -1, -3), repeat=size)]
    aces = [list(hand) for size in (1, 2, 3) for hand in product((1, 2, 5, 9, 10), repeat=size)]
    aces = [hand for hand in aces if ACE in hand]
    aces += [[1, 2, 9, 10], [2, 9, 10, 1], [1, 1, 10, 10], [1, 1, 1, 1], [1, 1, 1, 9], [1, 5, 6]]
    if TARGET > 21:  # The same hands, brought as near to the target.
        aces += [[*[2] * ((TARGET - 21) // 2), *hand] for hand in aces]
    return {
        "plain": _signature(plain, _PLAIN_MISTAKES),
        "face_down": _signature(down, _FACE_DOWN_MISTAKES),
        "aces": _signature(aces, _ACE_MISTAKES),
    }


Mistakes = list[tuple[str, Callable[[Hand], int]]]


def _signature(hands: list[list[int]], mistakes: Mistakes) -> Tables:
    wrong = [[name, [scorer(hand) for hand in hands]] for name, scorer in mistakes]
    return {**_table(hands, True), "mistakes": wrong}


def _high(hand: Hand) -> int:
    return _low(hand) + 10 * hand.count(ACE)


def _one_by_one(hand: Hand) -> int:
    total = 0
    for rank in hand:
        total += 11 if rank == ACE and total + 11 <= TARGET else min(rank, 10)
    return total


def _before_face_down(hand: Hand) -> Hand:
    return hand[: next((place for place, rank in enumerate(hand) if rank < 0), len(hand))]


def _raised_for_any_ace(hand: Hand) -> int:
    return _low(hand) + (10 if -ACE in hand and _low(hand) + 10 <= TARGET else 0)


_PLAIN_MISTAKES: Mistakes = [
    ("pictures-count-rank", sum),
    ("returns-inside-loop", lambda hand: _low(hand[:1])),
    ("last-card-only", lambda hand: _low(hand[-1:])),
]
_FACE_DOWN_MISTAKES: Mistakes = [
    ("face-down-counted", lambda hand: score([abs(rank) for rank in hand])),
    ("face-down-ace-counted", _raised_for_any_ace),
    ("face-down-ace-counted", lambda hand: score([ACE if r == -ACE else r for r in hand])),
    ("stops-at-face-down", lambda hand: score(_before_face_down(hand))),
]
_ACE_MISTAKES: Mistakes = [
    ("ace-always-eleven", _high),
    ("ace-always-one", _low),
    ("only-one-ace-lowered", lambda hand: _high(hand) - (10 if _high(hand) > TARGET else 0)),
    ("all-aces-lowered", lambda hand: _high(hand) if _high(hand) <= TARGET else _low(hand)),
    ("ace-fixed-too-early", _one_by_one),
    ("ace-fixed-too-early", lambda hand: _one_by_one(hand[::-1])),
    ("no-room-for-later-aces", lambda hand: _one_by_one(sorted(hand, reverse=True))),
    ("aces-high-when-bust", lambda hand: _high(hand) if _low(hand) > TARGET else score(hand)),
    ("aces-high-when-bust", lambda hand: score(hand) + (10 if _low(hand) > TARGET else 0)),
    ("target-off-by-one", lambda hand: _with_limit(hand, TARGET - 1)),
    ("target-off-by-one", lambda hand: _with_limit(hand, TARGET + 1)),
    ("target-off-by-one", lambda hand: _with_limit(hand, TARGET + 1, most_high_aces=2)),
]
