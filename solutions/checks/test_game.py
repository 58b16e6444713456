"""Checks for decide_winner and Game. Decks are lists of ranks, top first."""

from autograder.plugin import Call, Lab, Plain, Report, Student, constant, points, probe

from .support import discipline
from .support.game import coin as game_coin
from .support.game import play as game_play
from .support.game.sessions import expect_sessions
from .support.game.table import COIN_HAND, Case, both_sides, call, new_game, tables
from .support.game.turns import expect_turns
from .support.game.winner import expect_winners
from .support.shuffle import shared as shuffling

TARGET = constant("TARGET_SCORE")


class Watched(Report):
    not_decks: list[Plain]
    has_dealt: bool


@probe
def watched(lab: Lab) -> Watched:
    game = new_game(lab, lab.cards([2, 3, 4, 5, 7, 4, 6, 5, 10, 9, 5, 4, 10, 10, 10]), {})
    hands = []
    with lab.chance.scripted(), lab.watch() as watch:
        for _ in range(2):
            lab.attempt(game.play_session)
            hands += [game.player, game.dealer]
        lab.attempt(game.play)
    report: Report = watch.report()
    return {
        **report,
        "not_decks": [lab.plain(hand) for hand in hands if not isinstance(hand, lab.Deck)],
        "has_dealt": len(game.main_deck) < 15,
    }


@points(1)
def test_winner_by_total(student: Student) -> None:
    """Below $TARGET_SCORE, the higher total wins, and equal totals are a tie"""
    expect_winners(student, range(TARGET))


@points(1)
def test_winner_on_21(student: Student) -> None:
    """A dealer with $TARGET_SCORE wins. If only the player has $TARGET_SCORE, the player wins"""
    expect_winners(student, range(TARGET, TARGET + 1))


@points(1)
def test_winner_when_bust(student: Student) -> None:
    """A player over $TARGET_SCORE always loses. Otherwise, a dealer over $TARGET_SCORE loses"""
    expect_winners(student, range(TARGET + 1, 2 * TARGET))


@points(2)
def test_player(student: Student) -> None:
    """The player draws with $PLAYER_DRAWS_UP_TO or less, and stands above $PLAYER_STANDS_ABOVE"""
    expect_turns(student, "player", "player")


@points(1)
def test_coin(student: Student) -> None:
    """Above $PLAYER_DRAWS_UP_TO and up to $PLAYER_STANDS_ABOVE, the player tosses a coin once"""
    expect_turns(student, "player", "coin")


@points(1)
def test_coin_is_fair(student: Student) -> None:
    """The coin is fair"""
    game_coin.expect_a_fair_coin(student)


@points(1)
def test_generator(student: Student) -> None:
    """The coin is tossed with the game's own generator"""
    case: Case = ("player", COIN_HAND, [10, 10, 10], True, [])
    shuffling.expect_given_generator(student, tables(student, [case])[0].used, call(*case))


@points(2)
def test_dealer(student: Student) -> None:
    """The dealer draws on $DEALER_DRAWS_ON, and stands on anything $ELSE_OR_HIGHER"""
    expect_turns(student, "dealer", "dealer")


@points(2)
def test_session(student: Student) -> None:
    """A session empties the hands, deals, plays both turns and counts its outcome"""
    expect_sessions(student, "sessions")
    expect_sessions(student, "sessions", who="second")


@points(1)
def test_running_out(student: Student) -> None:
    """When the cards run out, nothing is counted and the result is None"""
    expect_sessions(student, "short")


@points(1)
def test_hard_aces(student: Student) -> None:
    """Every total uses `soft_aces`"""
    expect_turns(student, "player", "hard_player", soft=False)
    expect_turns(student, "dealer", "hard_dealer", soft=False)
    expect_sessions(student, "hard_sessions", soft=False)


@points(1)
def test_table_is_shown(student: Student) -> None:
    """`show_table` is called after the first deal, and after each later card"""
    decks = ([13, 9, 12, 10, 5], [2, 3, 4, 5, 7, 4, 6, 5, 5, 10], [10, 9, 5, 4, 10, 10, 10])
    cases: list[Case] = [
        ("session", [], deck, True, side) for deck in decks for side in both_sides(student)
    ]
    for case, table in zip(cases, tables(student, cases), strict=True):
        dealt = len(case[2]) - len(table.left)
        shown = {sum(sizes) for sizes in table.shown if min(sizes) > 0}
        if missed := [count for count in range(2, max(dealt, 2) + 1) if count not in shown]:
            message = f"{call(*case)} did not show the table with {missed[0]} cards on it."
            mistake = "table-not-shown" if 2 in table.dealer and dealt > 3 else None
            aloud = Call(message, call(*case).code.replace("quiet=True", "quiet=False"))
            student.fail(message, mistake, call=aloud)


@points(1)
def test_play(student: Student) -> None:
    """`play` stops after the right number of sessions, or when a session cannot finish"""
    game_play.expect_its_sessions(student)


@points(1)
def test_tally(student: Student) -> None:
    """`play` prints the three counts at the end, unless `quiet` is True"""
    game_play.expect_a_tally(student)


@points(1)
def test_discipline(student: Student) -> None:
    """The hands are Decks, and only public operations are used"""
    report = student.run(watched, call="play_session()", allowance=2)
    if found := report["not_decks"]:
        student.fail(f"After play_session(), a hand is {found[0]}.", "hands-not-decks")
    discipline.keeps_out_of_stacks(student, report)
    if not report["has_dealt"]:
        student.fail("play_session() took no card from the main deck.")
