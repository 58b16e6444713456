"""Turns and sessions. Decks are lists of ranks, top first. Where the coin decides, both
endings are listed: first standing, then taking a card."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement, groupby
from pathlib import Path
from random import Random
from typing import Any

from autograder.plugin import Tables, read_toml

from ..checks.support.rows import Ending, GameRow, SessionRow, TurnRow
from .scoring import RANKS, SOLVED, TARGET, Hand, cards_of

_TOSSES = 16  # Enough to see both sides of the coin.
# Four-card sessions without a coin, for building long games. The player wins, loses and ties.
_QUICK = ([13, 9, 12, 10], [10, 13, 9, 10], [10, 9, 9, 11])


def winner(player: int, dealer: int) -> str:
    return str(SOLVED.decide_winner(player, dealer))


def _games(deck: Hand, soft: bool = True, sessions: int = 1) -> Iterator[Any]:
    """The solution's Game on this deck, for each of several tosses, or once if it draws nothing."""
    for seed in range(_TOSSES):
        main_deck, rng = SOLVED.Deck(), Random(seed)
        for card in cards_of(deck[::-1]):
            main_deck.push(card)
        yield SOLVED.Game(main_deck, rng, sessions, soft, quiet=True)
        if rng.random() == Random(seed).random():
            return


def _takes(who: str, hand: Hand, deck: Hand, soft: bool) -> list[int]:
    counts = set()
    for game in _games(deck, soft):
        for card in cards_of(hand):
            getattr(game, who).push(card)
        getattr(game, f"play_{who}")()
        counts.add(len(deck) - len(game.main_deck))
    return sorted(counts)


player_takes, dealer_takes = partial(_takes, "player"), partial(_takes, "dealer")


def endings(deck: Hand, soft: bool) -> list[Ending]:
    """One for each side of the coin."""
    found = set()
    for game in _games(deck, soft):
        outcome = str(game.play_session())
        found.add(Ending(len(game.player), len(game.dealer), outcome))
    return sorted(found)


def game_cases(rng: Random, public: bool) -> Tables:
    games = [_game(rng, sessions, supply) for sessions, supply in _game_sizes(rng, public)]
    if public:
        totals = range(2, TARGET + 11)
        return _public_play() | {
            "games": games,
            "winners": [[p, d, winner(p, d)] for p in totals for d in totals],
            "tally": _QUICK[0] * 3 + _QUICK[1] * 7 + _QUICK[2] * 5,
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


def _public_play() -> Tables:
    rng = Random("public play")
    deck = partial(_deck, rng)
    starts = [(list(pair), deck()) for pair in combinations_with_replacement(RANKS, 2)]
    # A picture plays as a ten does, so each pair of values needs only one start.
    with_aces = starts[:10]
    alike = groupby(sorted(starts, key=_values), _values)
    starts = [Random(str(value)).choice(list(group)) for value, group in alike]
    starts += [([10, 2], deck(rank, 1)) for rank in range(1, 11)]
    starts += [([2, rank], deck(1, 10)) for rank in (2, 3, 4, 5)]
    starts += [([10, 3], deck(2, 2)), ([1, 2], deck(10, 2)), ([2, 2], deck(2, 2, 2, 2, 2, 2))]
    starts += [([first], deck(second)) for first in (1, 10) for second in (1, 2, 3, 6, 7, 8)]
    with_aces += [start for start in starts if 1 in (*start[0], start[1][0])][-8:]
    starts += [([], deck(10, second)) for second in (2, 5, 9)]
    decks = [deck(*top) for top in read_toml(Path(__file__).with_name("sessions.toml"))["sessions"]]
    return _turns(starts) | {
        "hard_player": [_turn(player_takes, *start, False) for start in with_aces],
        "hard_dealer": [_turn(dealer_takes, *start, False) for start in with_aces],
        "sessions": [_session(cards, True) for cards in decks],
        "hard_sessions": [_session(cards, False) for cards in decks if 1 in cards[:4]],
        "short": [row for cards in decks[:6] for row in _cut_short(cards)],
    }


def _values(start: tuple[list[int], list[int]]) -> list[int]:
    return [min(rank, 10) for rank in start[0]]


def _deck(rng: Random, *top: int) -> list[int]:
    return [*top, *(rng.choice((1, 2, 3, *RANKS)) for _ in range(8)), *[10] * 5]


def _turns(starts: list[tuple[list[int], list[int]]]) -> Tables:
    player = _simplest_first([_turn(player_takes, *start, True) for start in starts])
    dealer = _simplest_first([_turn(dealer_takes, *start, True) for start in starts if start[0]])
    return {
        "player": [turn for turn in player if len(turn.allowed) == 1],
        "coin": [turn for turn in player if len(turn.allowed) == 2],
        "dealer": dealer,
    }


def _simplest_first(turns: list[TurnRow]) -> list[TurnRow]:
    return sorted(turns, key=lambda turn: (len(turn.deck), 1 in turn.hand, -len(turn.hand)))


def _disguised(row: list[Any], rng: Random) -> list[Any]:
    """The same play, with other tens and pictures. A row ends with what is expected."""
    *piles, expected = row
    return [*([rng.randint(10, 13) if r >= 10 else r for r in pile] for pile in piles), expected]


def _turn(takes: Callable[..., list[int]], hand: list[int], deck: list[int], soft: bool) -> TurnRow:
    """The deck has two to spare, to show overdrawing."""
    counts = takes(hand, deck, soft)
    return TurnRow(hand, deck[: counts[-1] + 2], counts)


def _session(deck: list[int], soft: bool) -> SessionRow:
    found = endings(deck, soft)
    return SessionRow(deck[: max(mine + theirs for mine, theirs, _ in found) + 3], found)


def _cut_short(deck: list[int]) -> list[SessionRow]:
    """The same session from every shorter deck. An ending that needs more cards is None."""
    found = endings(deck, True)
    longest = max(mine + theirs for mine, theirs, _ in found)
    return [
        SessionRow(deck[:size], [ending if sum(ending[:2]) <= size else None for ending in found])
        for size in range(longest, -1, -1)
    ]


def _game_sizes(rng: Random, public: bool) -> list[tuple[int, int]]:
    """Pairs of: sessions asked for, and sessions that the deck can supply."""
    if public:
        return [(1, 3), (3, 5), (0, 2), (12, 14), (5, 2), (2, 0)]
    return [(rng.randint(4, 9), 11)]


def _game(rng: Random, sessions: int, supply: int) -> GameRow:
    """Two odd cards start a session that cannot finish."""
    chosen = rng.sample(_QUICK * (supply // 3 + 1), supply)
    deck = [rank for session in chosen for rank in session] + [10, 10]
    game = next(_games(deck, sessions=sessions))
    game.play()
    return GameRow(deck, sessions, [game.player_wins, game.dealer_wins, game.ties])
