"""`simulate`, and the arithmetic behind it."""

import json
import math
import random

import pytest

from corpus import STARTERS
from shared.default_lab import LAB
from support import changed, module_files, written

simulation, arithmetic = (LAB.import_code(f"activities.{n}") for n in ("simulation", "statistics"))


def simulated(cardlab, *options):
    return json.loads(cardlab("simulate", "--json", *options))["results"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [((), (0.407371, 0.524196, 0.068433)), (("--hard-aces",), (0.401357, 0.529694, 0.068950))],
)
def test_first_sessions_agree_with_the_exact_figures(cardlab, options, expected):
    setting = ("--shuffle", "fisher-yates", "--sessions", 1, "--games", 12_000)
    (row,) = simulated(cardlab, "--reference", *setting, *options)
    for outcome, chance in zip(("player", "dealer", "tie"), expected, strict=True):
        error = math.sqrt(chance * (1 - chance) / row["sessions"])
        assert row[outcome]["rate"] == pytest.approx(chance, abs=3 * error)
        assert row[outcome]["high"] - row[outcome]["rate"] == pytest.approx(1.96 * error, rel=0.1)


def test_riffle_distances_match_bayer_and_diaconis():
    published = [1, 1, 1, 1, 0.924, 0.614, 0.334, 0.167, 0.085, 0.043]
    assert arithmetic.riffle_distances(52, 10) == pytest.approx(published, abs=6e-4)


def test_intervals_hold_when_a_games_sessions_all_go_together():
    rng, covered = random.Random(1), 0
    for _ in range(400):
        rate = arithmetic.rate_over_games([10 * (rng.random() < 0.4) for _ in range(60)], [10] * 60)
        covered += rate.low <= 0.4 <= rate.high
    assert 0.92 < covered / 400 < 0.98
    assert arithmetic.rate_over_games([3], [10])[2:] == (0, 1)


def test_a_seed_decides_the_results_however_they_are_shared_out(cardlab, monkeypatch):
    options = ("--reference", "--shuffle", "riffle", "--times", 7, "--games", 120)
    first = simulated(cardlab, *options)
    monkeypatch.setattr(simulation, "usable_cores", lambda: 1)
    monkeypatch.setattr(simulation, "_CARD_MOVES_IN_A_BATCH", 999)
    assert first == simulated(cardlab, *options) != simulated(cardlab, *options, "--seed", 1)


def test_the_default_prints_decks_and_compares_everything(cardlab, tmp_path):
    written(tmp_path, module_files())
    printed = cardlab("simulate", "--games", 5, "--plot", "pictures/all.png")
    assert printed.count("after 4") == 2
    assert "After 52 simple shuffles, every card is back" in printed
    assert printed.count("\nriffle ") == 4
    assert (tmp_path / "pictures/all.png").read_bytes().startswith(b"\x89PNG")


def test_staff_with_no_work_at_hand_get_the_solutions(cardlab):
    printed = cardlab("simulate", "--shuffle", "none", "--games", 2)
    assert "this runs the solutions" in printed
    assert "\nnone " in printed


def test_any_deck_file_and_every_deal(cardlab, tmp_path):
    written(
        tmp_path,
        {"mine.csv": "Rank;Suit\n8;Clubs\nQueen;Clubs\n9;Clubs\nKing;Clubs".encode("utf-16")},
    )
    printed = cardlab(
        "simulate", "--reference", "--deck", "mine.csv", "--shuffle", "none", "--games", 1, "--show"
    )
    assert "Player (20): Queen of Clubs, King of Clubs" in printed
    assert "Player 1, dealer 0, ties 0" in printed


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"game": STARTERS["game"]}, "Still to do: game."),
        (changed("game", "<= DEALER_DRAWS_UP_TO", "<= sixteen"), "NameError"),
        (changed("simple_shuffle", "deck.push(stack2.pop())", "stack2.pop()"), "same cards"),
    ],
)
def test_unfinished_code_gets_a_sentence(cardlab, tmp_path, changes, said):
    written(tmp_path, module_files(changes))
    assert said in cardlab("simulate", "--games", 2, expect=1)
