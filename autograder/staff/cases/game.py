"""Turns and sessions. Decks are lists of ranks, top first. Where the coin decides, both
endings are listed: first standing, then taking a card."""

from functools import partial
from itertools import combinations_with_replacement
from random import Random
from typing import Any

from autograder.staff.cases.scoring import RANKS, TARGET, Hand, score

# Four-card sessions without a coin, for building long games with a known tally.
_QUICK = {"PLAYER": [13, 9, 12, 10], "DEALER": [10, 13, 9, 10], "TIE": [10, 9, 9, 11]}


def winner(player: int, dealer: int) -> str:
    def strength(total: int) -> int:
        return total if total <= TARGET else 0

    if player > TARGET or dealer == TARGET or strength(dealer) > player:
        return "Outcome.DEALER"
    return "Outcome.TIE" if player == dealer else "Outcome.PLAYER"


def player_takes(hand: Hand, deck: Hand, soft: bool) -> list[int]:
    opening = max(2 - len(hand), 0)
    total = score([*hand, *deck[:opening]], soft)
    if total > 12:
        return [opening] if total >= 18 else [opening, opening + 1]
    return [_takes_to_reach(18, hand, deck, soft)]


def dealer_takes(hand: Hand, deck: Hand, soft: bool) -> list[int]:
    return [_takes_to_reach(17, hand, deck, soft)]


def _takes_to_reach(total: int, hand: Hand, deck: Hand, soft: bool) -> int:
    return next(n for n in range(len(deck)) if score([*hand, *deck[:n]], soft) >= total)


def endings(deck: Hand, soft: bool) -> list[list[Any]]:
    """For each side of the coin: [the player's count of cards, the dealer's, the outcome]."""
    found = []
    for taken in player_takes(deck[:1], deck[2:], soft):
        player, rest = [deck[0], *deck[2 : 2 + taken]], deck[2 + taken :]
        drawn = 0 if score(player, soft) > TARGET else dealer_takes(deck[1:2], rest, soft)[0]
        outcome = winner(score(player, soft), score([deck[1], *rest[:drawn]], soft))
        found.append([1 + taken, 1 + drawn, outcome])
    return found


def cases(rng: Random, public: bool) -> dict[str, Any]:
    games = [_game(rng, sessions, supply) for sessions, supply in _game_sizes(rng, public)]
    if public:
        tally = ["PLAYER"] * 3 + ["DEALER"] * 7 + ["TIE"] * 5
        return _public_play() | {
            "games": games,
            "winners": [[p, d, winner(p, d)] for p in range(2, 32) for d in range(2, 32)],
            "tally": [rank for outcome in tally for rank in _QUICK[outcome]],
        }
    # The public turns cover every start, so a random one can show no new mistake. A random
    # session could, so those are public ones in disguise: honest work gets the same marks.
    starts = [(_deck(rng)[: rng.randint(1, 2)], _deck(rng)) for _ in range(8)]
    starts += [([rng.randint(6, 8), rng.randint(7, 9)], _deck(rng)), ([1, 7], _deck(rng))]
    disguised = {
        name: [_disguised(row, rng) for row in rng.sample(rows, min(len(rows), 5))]
        for name, rows in _public_play().items()
    }
    return disguised | _turns(starts) | {"games": games}


def _public_play() -> dict[str, Any]:
    rng = Random("public play")
    deck = partial(_deck, rng)
    starts = [(list(pair), deck()) for pair in combinations_with_replacement(RANKS, 2)]
    starts += [([10, 2], deck(rank, 1)) for rank in range(1, 11)]
    starts += [([2, rank], deck(1, 10)) for rank in (2, 3, 4, 5)]
    starts += [([10, 3], deck(2, 2)), ([1, 2], deck(10, 2)), ([2, 2], deck(2, 2, 2, 2, 2, 2))]
    starts += [([first], deck(second)) for first in (1, 10) for second in (1, 2, 3, 6, 7, 8)]
    with_aces = [start for start in starts if 1 in (*start[0], start[1][0])]
    with_aces = with_aces[:10] + with_aces[-8:]
    starts += [([], deck(10, second)) for second in (2, 5, 9)]
    decks = [deck(*top) for top in (*_TELLING_SESSIONS, (1, 1, 7), (), (), (), ())]
    return _turns(starts) | {
        "hard_player": [_turn(player_takes, *start, False) for start in with_aces],
        "hard_dealer": [_turn(dealer_takes, *start, False) for start in with_aces],
        "sessions": [_session(cards, True) for cards in decks],
        "hard_sessions": [_session(cards, False) for cards in decks if 1 in cards[:4]],
        "short": [row for cards in decks[:6] for row in _cut_short(cards)],
    }


def _deck(rng: Random, *top: int) -> list[int]:
    return [*top, *(rng.choice((1, 2, 3, *RANKS)) for _ in range(8)), *[10] * 5]


def _turns(starts: list[tuple[list[int], list[int]]]) -> dict[str, Any]:
    player = _simplest_first([_turn(player_takes, *start, True) for start in starts])
    dealer = _simplest_first([_turn(dealer_takes, *start, True) for start in starts if start[0]])
    return {
        "player": [turn for turn in player if len(turn[2]) == 1],
        "coin": [turn for turn in player if len(turn[2]) == 2],
        "dealer": dealer,
    }


def _simplest_first(turns: list[list[Any]]) -> list[list[Any]]:
    return sorted(turns, key=lambda turn: (len(turn[1]), 1 in turn[0], -len(turn[0])))


def _disguised(row: list[Any], rng: Random) -> list[Any]:
    """The same play, with other tens and pictures. A row ends with what is expected."""
    *piles, expected = row
    return [*([rng.randint(10, 13) if r >= 10 else r for r in pile] for pile in piles), expected]


_TELLING_SESSIONS = (
    (13, 9, 12, 10),  # Both stand on two cards.
    (10, 9, 2, 10),  # The player is bust.
    (2, 3, 4, 5, 8, 4, 6, 7),  # Both draw several cards.
    (10, 9, 5, 5, 6, 10),  # The coin decides.
    (10, 9, 6, 10, 10),  # The coin can bust the player.
    (1, 10, 13, 5, 4),  # The player has 21, and the dealer plays on.
    (13, 9, 12, 8),
    (10, 10, 3, 5, 4, 4),  # The dealer is ahead below 17, and draws all the same.
    (10, 10, 10, 6, 2),
    (10, 13, 8, 9),
    (10, 9, 9, 11),
    (10, 10, 9, 6, 10),  # The dealer is bust.
    (1, 10, 13, 1),  # 21 all.
    (5, 10, 6, 10, 6, 5),  # 21 all, from three cards each.
    (10, 10, 2, 9, 9),  # A three-card 21 wins.
    (10, 10, 8, 8),
    (10, 10, 10, 10),
    (10, 1, 9, 6),  # A soft 17.
    (1, 10, 8, 7, 5, 10),
)


def _turn(takes: Any, hand: list[int], deck: list[int], soft: bool) -> list[Any]:
    """[hand, deck, how many cards may be taken]. The deck has two to spare, to show overdrawing."""
    counts = takes(hand, deck, soft)
    return [hand, deck[: counts[-1] + 2], counts]


def _session(deck: list[int], soft: bool) -> list[Any]:
    found = endings(deck, soft)
    return [deck[: max(mine + theirs for mine, theirs, _ in found) + 3], found]


def _cut_short(deck: list[int]) -> list[list[Any]]:
    """The same session from every shorter deck. An ending that needs more cards is None."""
    found = endings(deck, True)
    longest = max(mine + theirs for mine, theirs, _ in found)
    return [
        [deck[:size], [ending if sum(ending[:2]) <= size else None for ending in found]]
        for size in range(longest + 1)
    ]


def _game_sizes(rng: Random, public: bool) -> list[tuple[int, int]]:
    """Pairs of: sessions asked for, and sessions that the deck can supply."""
    if public:
        return [(1, 3), (3, 5), (0, 2), (12, 14), (5, 2), (2, 0)]
    return [(rng.randint(4, 9), 11)]


def _game(rng: Random, sessions: int, supply: int) -> list[Any]:
    """[deck, sessions, the three counts]. Two odd cards start a session that cannot finish."""
    outcomes = rng.sample(list(_QUICK) * (supply // 3 + 1), supply)
    deck = [rank for outcome in outcomes for rank in _QUICK[outcome]] + [10, 10]
    return [deck, sessions, [outcomes[:sessions].count(name) for name in _QUICK]]
