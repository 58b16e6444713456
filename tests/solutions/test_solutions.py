"""The reference solutions against figures from outside this project.

java_games.csv holds 500 games played by the Java lab's own logic on OpenJDK 17.
"""

import csv
import io
import math
import random
from collections import Counter
from contextlib import redirect_stdout
from functools import cache
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import blackjack
from blackjack.card import Card
from blackjack.deck import Deck
from blackjack.game import Game, Outcome, decide_winner
from blackjack.riffle import riffle_shuffle
from blackjack.simple_shuffle import simple_shuffle
from blackjack.twentyone import TwentyOneGame
from shared.default_lab import LAB
from support import ROOT


class JavaRandom:
    """java.util.Random, from its documentation."""

    def __init__(self):
        self.seed(0)

    def seed(self, seed):
        self.state = (seed ^ 0x5DEECE66D) % 2**48

    def bits31(self):
        self.state = (self.state * 0x5DEECE66D + 11) % 2**48
        return self.state >> 17

    def randrange(self, bound):
        if bound & (bound - 1) == 0:
            return bound * self.bits31() >> 31
        while (bits := self.bits31()) - bits % bound + bound - 1 >= 2**31:
            pass
        return bits % bound


def spelt(cards):
    return " ".join("A23456789TJQK"[c.get_rank() - 1] + "SHDC"[c.get_suit()] for c in cards)


def deck_of(items):
    deck = Deck()
    for item in reversed(items):
        deck.push(item)
    return deck


def test_every_java_game_is_reproduced():
    with Path(__file__).with_name("java_games.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 500
    game = TwentyOneGame(JavaRandom())
    for row in rows:
        game.new_game(int(row["seed"]))
        while not game.is_over() and game.get_player_score() < int(row["player_stands_at"]):
            game.hit()
        game.stand()
        assert [
            spelt(game.get_player_cards()),
            spelt(game.get_house_cards()),
            str(game.get_player_score()),
            str(game.get_house_score()),
            str(game.player_wins()).lower(),
        ] == list(row.values())[2:]
        assert game.hit() is None


@pytest.mark.parametrize(
    ("packs", "ours", "other"),
    [(1, 52, 8), (2, 12, 51), (3, 52, 20), (4, 90, 66), (6, 156, 155), (8, 138, 164)],
)
def test_perfect_shuffles_come_back(packs, ours, other):
    start = list(range(1, 52 * packs + 1))
    deck, returns = deck_of(start), []
    for times in range(1, ours + 1):
        simple_shuffle(deck)
        returns += [times] * (list(deck) == start)
        if (packs, times) == (1, 26):
            assert list(deck) == start[::-1]
    assert returns == [ours]

    out_shuffle, order, returns = (
        LAB.import_code("cases.piles")._interleavings(len(start))[1],
        start,
        [],
    )
    for times in range(1, other + 1):
        order = [order[number - 1] for number in out_shuffle]
        returns += [times] * (order == start)
    assert returns == [other]


class NeedsCard(Exception):
    pass


class NeedsCoin(Exception):
    pass


class Known:
    """A deck and a coin that give what has been decided so far, and then ask for more."""

    def __init__(self, values, coin=None):
        self.cards, self.coin = [Card(value, 0) for value in reversed(values)], coin

    def is_empty(self):
        return False

    def pop(self):
        if not self.cards:
            raise NeedsCard
        return self.cards.pop()

    def choice(self, sides):
        if self.coin is None:
            raise NeedsCoin
        return sides[self.coin]


def next_card(packs, gone):
    left = {v: packs * (16 if v == 10 else 4) - gone.count(v) for v in range(1, 11)}
    return [(v, count / (52 * packs - len(gone))) for v, count in left.items() if count > 0]


@cache
def total(values, soft):
    return deck_of([Card(value, 0) for value in values]).total(soft)


@cache
def dealer_draws(hand, soft):
    game = Game(Known([]), None, soft_aces=soft, quiet=True)
    game.dealer = deck_of([Card(value, 0) for value in hand])
    try:
        game.play_dealer()
    except NeedsCard:
        return True
    return False


@cache
def dealer_hands(soft):
    """Each hand that play_dealer can end on, with how many orders of its cards lead there."""
    ends, hands = Counter(), {(): 1}
    while hands:
        longer = Counter()
        for hand, orders in hands.items():
            if dealer_draws(hand, soft):
                longer.update({tuple(sorted((*hand, value))): orders for value in range(1, 11)})
            else:
                ends[hand] = orders
        hands = longer
    counts = np.array([[hand.count(value) for value in range(1, 11)] for hand in ends])
    return counts, np.array(list(ends.values())), np.array([total(hand, soft) for hand in ends])


def dealer_totals(packs, soft, gone=()):
    """The exact chance of each total that play_dealer ends on."""
    counts, orders, totals = dealer_hands(soft)
    left = [packs * (16 if value == 10 else 4) - gone.count(value) for value in range(1, 11)]
    ways = np.array([[float(math.perm(n, k)) for k in range(18)] for n in (*left, sum(left))])
    chances = orders * ways[range(10), counts].prod(axis=1) / ways[10, counts.sum(axis=1)]
    return {points: chance for points, chance in enumerate(np.bincount(totals, chances)) if chance}


def player_hands(packs, soft):
    """The exact chance of each hand that play_player ends on, by trying every deck."""
    ends, waiting = Counter(), [((), None, 1.0)]
    while waiting:
        cards, coin, chance = waiting.pop()
        known = Known(cards, coin)
        try:
            Game(known, known, soft_aces=soft, quiet=True).play_player()
            ends[tuple(sorted(cards))] += chance
        except NeedsCoin:
            waiting += [(cards, side, chance / 2) for side in (0, 1)]
        except NeedsCard:
            if chance > 1e-9:  # Together, the rarer decks move no figure's fifth place.
                waiting += [((*cards, v), coin, chance * p) for v, p in next_card(packs, cards)]
    return ends


def test_dealer_totals():
    ends = Counter()
    for points, chance in dealer_totals(1, True).items():
        ends[min(points, 22)] += chance
    expected = {17: 0.145830, 18: 0.138063, 19: 0.134820, 20: 0.175806, 21: 0.121895, 22: 0.283585}
    assert ends == pytest.approx(expected, abs=1e-6)
    bust = sum(chance for points, chance in dealer_totals(1, False).items() if points > 21)
    assert bust == pytest.approx(0.315131, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("packs", "soft", "expected"),
    [
        (1, True, (0.407371, 0.524196, 0.068433)),
        (1, False, (0.401357, 0.529694, 0.068950)),
        (6, True, (0.406257, 0.522995, 0.070747)),
    ],
)
def test_first_session(packs, soft, expected):
    """The player never sees the dealer's card, so it may as well be dealt after their turn."""
    outcomes = Counter()
    for hand, chance in player_hands(packs, soft).items():
        mine = total(hand, soft)
        for theirs, odds in (dealer_totals(packs, soft, hand) if mine <= 21 else {2: 1}).items():
            outcomes[decide_winner(mine, theirs)] += chance * odds
    assert [outcomes[outcome] for outcome in Outcome] == pytest.approx(expected, abs=1e-5)


def test_twentyone_wins_as_often_as_computed():
    game, wins, games = TwentyOneGame(random.Random(1)), 0, 8000
    for _ in range(games):
        game.new_game()
        while not game.is_over() and game.get_player_score() < 17:
            game.hit()
        game.stand()
        wins += game.player_wins()
    assert wins / games == pytest.approx(0.408824, abs=3 * math.sqrt(0.25 / games))


def test_riffle_follows_its_model_exactly():
    counts = Counter()
    for tosses in product((0.0, 0.9), repeat=4):
        deck = deck_of([1, 2, 3, 4])
        riffle_shuffle(deck, SimpleNamespace(random=iter(tosses).__next__))
        counts[tuple(deck)] += 1
    assert counts.pop((1, 2, 3, 4)) == 5
    assert list(counts.values()) == [1] * 11
    assert all(sum(o.index(n + 1) < o.index(n) for n in (1, 2, 3)) == 1 for o in counts)


def test_the_exams_names_work():
    deck = blackjack.readDeck(ROOT / "cards.txt")
    assert (deck.numOfCards, str(deck.peek())) == (52, "Ace of Spades")
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)) as screen:
        deck.printDeck()
    assert screen.buffer.getvalue().startswith(b"Ace of Spades, 2 of Spades")
