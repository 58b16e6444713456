"""What a failure says, and how marks pass from part to part."""

import random
import re
from dataclasses import replace

import pytest

from autograder.staff.cases import hidden_cases
from autograder.wording.results import checks_of
from corpus import REFERENCE, STARTERS, submission
from shared.default_lab import LAB, PARTS, course_with, work_of
from support import FULL_MARKS, QUICK, changed, failures, graded, mark, scores

FULL = {name: part.points for name, part in PARTS.items()}
BROKEN_CARD = changed("card", "return self._rank", "return self._suit")


def checked(changes, parts=()):
    return mark(work_of("invented", REFERENCE | changes), QUICK, parts)


@pytest.mark.parametrize(
    ("changes", "check", "message", "mistake"),
    [
        (
            changed("scoring", "total + 10 <= TARGET_SCORE", "total < 15"),
            "scoring.one_ace",
            "get_score([A, 2, 9]) returned 22; it should be 12.",
            None,
        ),
        (
            changed("twentyone", "randrange(i + 1)", "randrange(i)"),
            "twentyone.fair",
            "With 2 cards, only 1 of the 2 orders can appear. The order 1 2 never appears.",
            "never-stays-put",
        ),
        (
            changed("twentyone", "randrange(i + 1)", "randrange(len(cards))"),
            "twentyone.fair",
            "appears 2/9 of the time",
            "swap-with-any-card",
        ),
        (
            changed("stack", "return removed.item", "return removed"),
            "stack.delete_at",
            "After push('a'), push('b'): delete_at(2) returned a _Node object; it should be 'a'.",
            "returns-node",
        ),
        (
            changed("card", "return self._suit", "return self._siut"),
            "card.getters",
            "Did you mean `_suit` instead of `_siut`?\ncard.py, line",
            "misspelt-name",
        ),
        (
            changed("game", "<= DEALER_DRAWS_UP_TO", "<= 17"),
            "game.dealer",
            "took 1 card; it should take none.",
            "dealer-draws-on-17",
        ),
    ],
)
def test_a_failure_shows_the_smallest_call(changes, check, message, mistake):
    failure = failures(checked(changes, list(changes)))[check]
    assert message in failure["message"]
    assert failure["mistake"] == mistake
    assert not re.search(r"\w+/\w+\.py|Traceback", failure["message"])


def test_an_unrelated_exception_is_reported_as_what_it_is():
    changes = changed("scoring", "    total = 0\n", "    raise RuntimeError('boom')\n")
    failure = failures(checked(changes, ["scoring"]))["scoring.numbers"]
    assert (failure["status"], failure["mistake"]) == ("failed", None)
    said, line = failure["message"].splitlines()
    assert said == "get_score([2]) raised RuntimeError: boom."
    assert line.endswith(": raise RuntimeError('boom')")


def test_check_says_waiting_where_grade_follows_through():
    waiting = failures(checked(BROKEN_CARD))["scoring.numbers"]
    assert (waiting["status"], waiting["mistake"]) == ("waiting", None)
    assert waiting["message"].startswith("waiting on card")
    marks = scores(graded(BROKEN_CARD))
    assert marks["card"] < 10
    assert marks | {"card": 10} == FULL


def test_a_failure_that_never_touches_the_broken_part_is_not_waiting():
    changes = changed("scoring", "total + 10 <= TARGET_SCORE", "False")
    changes |= changed("twentyone", "(i + 1)", "(i)")
    changes |= changed("game", "return Outcome.TIE", "return Outcome.PLAYER")
    failed = failures(checked(changes))
    assert failed["twentyone.fair"]["mistake"] == "never-stays-put"
    assert failed["game.winner_by_total"]["mistake"] == "ties-go-to-player"
    assert failed["game.dealer"]["status"] == failed["deck.total"]["status"] == "waiting"


@pytest.mark.parametrize("lost", ["def broken(:\n", "", STARTERS["stack"]])
def test_a_lost_part_costs_only_itself(lost):
    assert scores(graded({"stack": lost})) == FULL | {"stack": 0}


def test_a_syntax_error_names_file_line_and_cause():
    failure = failures(checked({"stack": "class Stack:\n    def push(self)\n"}))["stack.peek"]
    assert failure["message"] == "SyntaxError: expected ':'\nstack.py, line 2: def push(self)"


def test_two_mistakes_cost_what_each_does_alone():
    late = changed("game", "<= DEALER_DRAWS_UP_TO", "<= 17")
    together = graded(BROKEN_CARD | late)
    assert scores(together) == scores(graded(late)) | {"card": scores(graded(BROKEN_CARD))["card"]}
    assert failures(together)["game.dealer"]["mistake"] == "dealer-draws-on-17"


def test_follow_through_keeps_the_students_helpers():
    stack = "class Stack:\n def size(self): return len(self)\n def peek(self): return 1 / 0"
    deck = "class Deck(Stack):\n num_of_cards = property(lambda self: self.size())"
    assert scores(graded(submission(stack=stack, deck=deck).modules))["deck"] == 10


def test_follow_through_runs_helpers_that_use_the_students_own_fields():
    stack = REFERENCE["stack"].replace("_size", "_count").replace("_top", "_head")
    stack = stack.replace("        return item\n", "") + (
        "    @property\n    def size(self): return self._count\n"
        "    def clear(self): self._head, self._count = None, 0\n"
    )
    changes = {"stack": stack} | changed("simple_shuffle", "len(deck)", "deck.size")
    changes |= changed(
        "game",
        "self.player, self.dealer = Deck(), Deck()",
        "self.player.clear(); self.dealer.clear()",
    )
    assert scores(graded(changes)) | {"stack": 14} == FULL


def test_follow_through_reaches_past_a_syntax_error():
    deck = changed("deck", '"Deck") -> None:', '"Deck") -> None')["deck"]
    deck += "    def deal_to(self, hand): hand.push(self.pop())\n"
    game = REFERENCE["game"].replace(
        "hand.push(self.main_deck.pop())", "self.main_deck.deal_to(hand)"
    )
    game = game.replace("blackjack.scoring", "blackjack.twentyone")
    marks = scores(graded({"deck": deck, "game": game, "twentyone": "def ("}))
    assert marks == FULL | {"deck": 5, "twentyone": 0}  # The missing colon is a slip.


def test_staff_are_told_when_follow_through_cannot_decide():
    card = REFERENCE["card"].replace("_rank", "_r").replace("get_r(", "get_rank(")
    changes = changed("scoring", "card.get_rank()", "card._r")
    result = graded(changes | {"card": card.replace("<= Card.KING", "< Card.KING")})
    assert result["attention"][0].startswith("scoring may fail only because")


def test_nothing_from_a_retry_is_shown():
    spy = (
        "def get_score(hand, soft_aces=True):\n"
        "    names = ' '.join(Card.__init__.__code__.co_names)\n"
        "    try: open('/' + names)\n"
        "    except OSError: raise ValueError(names)\n"
    )
    result = graded({**submission(scoring=spy).modules, "card": "class Card: pass"})
    assert scores(result)["scoring"] == 0
    assert "_face_up" not in str([result["parts"][1:], result["notes"], result["attention"]])


def test_hard_coding_the_public_cases_passes_check_but_not_grade():
    known = {
        size: orders[0] for t in LAB.table("cases.simple_shuffle").values() for size, orders in t
    }
    cheat = (
        f"KNOWN = {known}\n"
        "def simple_shuffle(deck):\n"
        "    cards = [deck.pop() for _ in range(len(deck))]\n"
        "    for n in reversed(KNOWN.get(len(cards), [])): deck.push(cards[n - 1])\n"
    )
    assert set(failures(checked({"simple_shuffle": cheat}))) == {"simple_shuffle.discipline"}
    caught = failures(graded({"simple_shuffle": cheat})).values()
    assert [check["id"] for check in caught if check["hidden"]] == [
        f"simple_shuffle.{name}" for name in ("even", "odd", "shoes")
    ]


def test_no_seed_makes_a_hidden_shuffle_that_is_also_public():
    public = {size for table in LAB.table("cases.simple_shuffle").values() for size, _ in table}
    for seed in range(100):
        hidden = LAB.import_code("cases.piles").simple_shuffle_cases(
            random.Random(seed), public=False
        )
        assert public.isdisjoint(size for table in hidden.values() for size, _ in table)


def test_hidden_cases_follow_the_seed():
    assert hidden_cases(LAB, "a") == hidden_cases.__wrapped__(LAB, "a")
    assert all(
        hidden_cases(LAB, "a")[part] != hidden_cases(LAB, "b")[part] for part in ("scoring", "game")
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_seed_passes_the_solutions(seed):
    assert failures(graded(course=course_with(seed=f"term {seed}"))) == {}


def test_the_same_submission_always_gets_the_same_result():
    unseeded = changed("fisher_yates", "rng.randint(1, len(deck))", "random.randint(1, 2)")
    assert graded(unseeded) == graded(unseeded)


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("twentyone", "generator.randrange", "random.randrange"),
        ("fisher_yates", "rng.randint", "random.SystemRandom().randint"),
        ("game", "self.rng.choice", "random.choice"),
    ],
)
def test_the_random_module_costs_one_small_check(part, old, new):
    result = graded(changed(part, old, new), replace(QUICK, slip_credit=0))
    assert [(id, check["mistake"]) for id, check in failures(result).items()] == [
        (f"{part}.generator", "random-module")
    ]
    assert result["score"] == FULL_MARKS - 1


def test_given_code_costs_nothing():
    changes = changed("deck", "def printDeck", "def gone")
    changes |= changed("game", "if self.quiet:\n            return", "raise ValueError")
    changes |= changed("twentyone", "self._over = False", "1 / 0")
    changes |= {"notation": "broken(", "__init__": "raise SystemExit"}
    assert graded(changes)["score"] == FULL_MARKS


def test_a_half_done_part_is_to_do_not_failed():
    stack = "class Stack:\n    def get_at(self, position):\n        raise NotImplementedError"
    result = mark(submission(stack=stack), QUICK, ["stack"])
    assert {check["status"] for check in checks_of(result)} == {"passed", "todo"}
