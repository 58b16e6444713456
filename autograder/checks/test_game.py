"""Checks for decide_winner and Game. Decks are lists of ranks, top first."""

import re
from collections import Counter
from typing import Any

from autograder.checks import discipline, fairness, shuffling
from autograder.checks.game_sessions import OUTCOMES, expect_sessions
from autograder.checks.game_table import both_sides, call, new_game, tables
from autograder.checks.game_turns import expect_turns
from autograder.plugin import Raised, Student, points, probe

PLAYER, DEALER, TIE = OUTCOMES
_COIN_GRID, _COIN_SAMPLES = 200, 20_000


@probe
def winners(lab: Any, pairs: list[Any]) -> list[Any]:
    names = {lab.identity(member): lab.plain(member) for member in lab.Outcome}
    results = []
    for player, dealer, _ in pairs:
        lab.doing = f"decide_winner({player}, {dealer})"
        result = lab.decide_winner(player, dealer)
        results.append(names.get(lab.identity(result)) or lab.plain(result))
    return results


@probe
def printed_by_decision(lab: Any) -> str:
    with lab.capture() as printed:
        lab.decide_winner(20, 18)
    return str(printed.getvalue())


@probe
def tosses(lab: Any, second: int, grid: int, samples: int) -> Any:
    cards = lab.cards([10, second, 10, 10, 10])

    def trial() -> int:
        game = new_game(lab, cards[2:], {})
        game.player.push(cards[0])
        game.player.push(cards[1])
        game.play_player()
        return len(game.player) - 2

    return lab.chance.sample(trial, samples) if samples else lab.chance.walk(trial, grid)


@probe
def two_sessions(lab: Any) -> Any:
    """With nothing but sevens, every session turns on the coin."""
    cards = lab.cards([7] * 12)

    def trial() -> Any:
        game = new_game(lab, cards, {})
        return tuple(game.play_session() and len(game.player) for _ in range(2))

    return lab.chance.walk(trial, 2) or lab.chance.sample(trial, 60)


@probe
def whole_game(lab: Any, deck: list[int], options: dict[str, Any]) -> dict[str, Any]:
    """Plays it, keeping only what is printed after the last session."""
    game, results = new_game(lab, lab.cards(deck), options), list[Any]()
    play_session = game.play_session

    def recorded() -> Any:
        results.append(play_session())
        print("\0")
        return results[-1]

    game.play_session = recorded
    with lab.capture() as printed, lab.chance.scripted() as run:
        game.play()
    return {
        "counts": [lab.plain(n) for n in (game.player_wins, game.dealer_wins, game.ties)],
        "unfinished": sum(result is None for result in results),
        "outcomes": [sum(result is outcome for result in results) for outcome in lab.Outcome],
        "left": len(game.main_deck),
        "ending": printed.getvalue().rpartition("\0")[2][-5000:],
        "shuffled": "library" in run.used or len(run.sizes) >= len(deck) - 1 > 4,
    }


@probe
def watched(lab: Any) -> dict[str, Any]:
    game = new_game(lab, lab.cards([2, 3, 4, 5, 7, 4, 6, 5, 10, 9, 5, 4, 10, 10, 10]), {})
    hands = []
    with lab.chance.scripted(), lab.watch() as watch:
        for _ in range(2):
            lab.attempt(game.play_session)
            hands += [game.player, game.dealer]
        lab.attempt(game.play)
    return {
        **watch.report(),
        "not_decks": [lab.plain(hand) for hand in hands if not isinstance(hand, lab.Deck)],
        "has_dealt": len(game.main_deck) < 15,
    }


def expect_winners(student: Student, wanted: Any) -> None:
    rows = [row for row in student.public("winners") if wanted(max(row[:2]))]
    seen = student.run(winners, rows)
    wrong = [(row, got) for row, got in zip(rows, seen, strict=True) if got != row[2]]
    if wrong:
        # The totals nearest to a real game's make the clearest example.
        (player, dealer, right), got = min(
            wrong, key=lambda w: abs(w[0][0] - 20) + abs(w[0][1] - 20)
        )
        mistake = winner_mistake(student, player, dealer, got)
        student.wrong(f"decide_winner({player}, {dealer})", got, right, mistake)


def winner_mistake(student: Student, player: int, dealer: int, got: Any) -> str | None:
    def decides(*pairs: tuple[int, int]) -> Any:
        return student.glance(winners, [(*pair, None) for pair in pairs])

    if got is None:
        prints = decides((20, 18)) == [None] and student.glance(printed_by_decision)
        return "prints-instead-of-returning" if prints else "missing-return"
    if got not in OUTCOMES:
        return "not-an-outcome"
    if decides((20, 18), (18, 20)) != [PLAYER, DEALER]:
        return None
    if player > 21:
        return "tie-before-bust" if got == TIE else "bust-player-wins"
    if decides((21, 20)) == [DEALER] or decides((20, 21)) == [PLAYER]:
        return "twenty-one-is-bust" if 21 in (player, dealer) else None
    if dealer > 21:
        return "dealer-bust-ignored" if decides((20, 25)) == [DEALER] else None
    if player == dealer == 21:
        return "dealer-21-not-decisive"
    ties = {PLAYER: "ties-go-to-player", DEALER: "ties-go-to-dealer"}
    return ties.get(got) if player == dealer else None


@points(1)
def test_winner_by_total(student: Student) -> None:
    """Below 21 the higher total wins, and equal totals tie"""
    expect_winners(student, lambda highest: highest < 21)


@points(1)
def test_winner_on_21(student: Student) -> None:
    """A dealer on 21 wins, and so does a player who is alone on 21"""
    expect_winners(student, lambda highest: highest == 21)


@points(1)
def test_winner_when_bust(student: Student) -> None:
    """A bust player always loses; otherwise a bust dealer does"""
    expect_winners(student, lambda highest: highest > 21)


@points(2)
def test_player(student: Student) -> None:
    """The player stands on 18 or more, and from 12 or less draws to above 17"""
    expect_turns(student, "player", "player")


@points(1)
def test_coin(student: Student) -> None:
    """On 13 to 17 the player tosses once, to stand or take one more"""
    expect_turns(student, "player", "coin")


@points(1)
def test_coin_is_fair(student: Student) -> None:
    """The coin is fair"""
    for second in (5, 3, 4, 6, 7):
        described = f"play_player(), holding 10, {second},"
        odds = coin_odds(student, second, described)
        if not odds.is_even(2):
            mistake = "unfair-coin" if set(odds.counts) == {0, 1} else None
            if second == 5 and (set(odds.counts) == {0} or stands_on_twenty(student, odds)):
                mistake = "coin-not-tossed"
            message = f"{described} stands with chance {odds.share(0)}; it should be 1/2."
            student.fail(message, "reseeds" if "reseeded" in odds.used else mistake)
    pairs = student.glance(two_sessions) or {"counts": [], "used": []}
    if set(fairness.odds_of(pairs, is_exact=False).counts) == {(2, 2), (3, 3)}:
        student.fail("A second session always repeats the first one's toss.", "coin-not-tossed")


def stands_on_twenty(student: Student, odds: fairness.Odds) -> bool:
    """Always one card on 15 is the coin's fault only if 20 does not take one as well."""
    return set(odds.counts) == {1} and set(coin_odds(student, 10, "play_player()").counts) == {0}


def coin_odds(student: Student, second: int, described: str) -> fairness.Odds:
    # One total is looked at closely. The others need only show that they toss that same coin.
    grid, samples = (_COIN_GRID, _COIN_SAMPLES) if second == 5 else (20, 1000)
    return fairness.measure(
        lambda: student.run(tosses, second, grid, 0, call=described, allowance=3),
        lambda: student.run(tosses, second, 0, samples, call=described, allowance=5),
        outcomes=2,
    )


@points(1)
def test_generator(student: Student) -> None:
    """The coin is tossed with the game's own generator"""
    case: Any = ("player", [10, 5], [10, 10, 10], True, [])
    shuffling.expect_given_generator(student, tables(student, [case])[0].used, call(*case))


@points(2)
def test_dealer(student: Student) -> None:
    """The dealer draws on 16 or less, and stands on any 17"""
    expect_turns(student, "dealer", "dealer")


@points(2)
def test_session(student: Student) -> None:
    """A session discards, deals, plays both turns and counts its outcome"""
    expect_sessions(student, "sessions")
    expect_sessions(student, "sessions", who="second")


@points(1)
def test_running_out(student: Student) -> None:
    """When the cards run out, nothing is counted and the result is None"""
    expect_sessions(student, "short")


@points(1)
def test_hard_aces(student: Student) -> None:
    """Every total follows soft_aces"""
    expect_turns(student, "player", "hard_player", soft=False)
    expect_turns(student, "dealer", "hard_dealer", soft=False)
    expect_sessions(student, "hard_sessions", soft=False)


@points(1)
def test_table_is_shown(student: Student) -> None:
    """show_table is called after the opening deal, and after each later draw"""
    decks = ([13, 9, 12, 10, 5], [2, 3, 4, 5, 7, 4, 6, 5, 5, 10], [10, 9, 5, 4, 10, 10, 10])
    cases: list[Any] = [
        ("session", [], deck, True, side) for deck in decks for side in both_sides(student)
    ]
    for case, table in zip(cases, tables(student, cases), strict=True):
        dealt = len(case[2]) - len(table.left)
        shown = {sum(sizes) for sizes in table.shown if min(sizes) > 0}
        if missed := [count for count in range(2, max(dealt, 2) + 1) if count not in shown]:
            message = f"{call(*case)} did not show the table with {missed[0]} cards on it."
            student.fail(message, "table-not-shown" if 2 in table.dealer and dealt > 3 else None)


@points(1)
def test_play(student: Student) -> None:
    """play stops after its sessions, or at the first that cannot finish"""
    for deck, sessions, counts in student.cases("games"):
        supply = len(deck) // 4
        described = f"play(), with sessions={sessions} and cards for {supply},"
        options = {"sessions": sessions, "quiet": True}
        (seen,) = student.attempts(whole_game, [(deck, options)], lambda *_, d=described: d)
        if isinstance(seen, Raised):
            raise student.explain(seen, described)
        left = len(deck) - 4 * sessions if sessions <= supply else seen["left"]
        if seen["counts"] != counts or seen["left"] != left or seen["shuffled"]:
            played = len(deck[seen["left"] :]) // 4
            is_miscount = played > sessions or (played < sessions and not seen["unfinished"])
            mistake = (
                "wrong-session-count" if is_miscount and played == sum(seen["outcomes"]) else None
            )
            if seen["outcomes"] == counts != seen["counts"]:
                mistake = "outcome-miscounted"
            student.fail(
                f"{described} counted {seen['counts']} in [player_wins, dealer_wins, ties] and "
                f"left {seen['left']} cards; it should count {counts} and leave {left}.",
                "game-shuffles" if seen["shuffled"] else mistake,
            )
        if sessions > supply and seen["unfinished"] > 1:
            student.fail(f"{described} went on after a session gave None.", "plays-on-after-none")


@points(1)
def test_tally(student: Student) -> None:
    """play ends by printing the three counts, unless it is quiet"""
    full = student.public("tally")
    for deck, sessions in ((full, len(full) // 4), (full, 99), ([], 3)):
        described = f"play(), with sessions={sessions} and cards for {len(deck) // 4},"
        cases: list[Any] = [
            (deck, {"sessions": sessions, "quiet": quiet}) for quiet in (False, True)
        ]
        loud, quiet = student.each(whole_game, cases, lambda *_, d=described: d)
        counts = Counter(map(str, loud["counts"]))
        if deck and not any(loud["counts"]):
            student.fail(f"{described} counted nothing, so it has no tally to print.")
        if not counts <= numbers_in(loud["ending"].splitlines()):
            message = f"{described} ended by printing {loud['ending'].strip()[-80:]!r}"
            is_inverted = counts <= numbers_in(quiet["ending"].splitlines())
            mistake = "quiet-ignored" if is_inverted else "tally-missing"
            student.fail(f"{message}; its counts were {loud['counts']}.", mistake)
        # Lines that both games print are debugging. The tally must be among the rest.
        only_loud = Counter(loud["ending"].splitlines()) - Counter(quiet["ending"].splitlines())
        if not counts <= numbers_in(list(only_loud)):
            student.fail(f"{described} printed its tally although it was quiet.", "quiet-ignored")


def numbers_in(lines: list[str]) -> Counter[str]:
    text = re.sub(r"\x1b\[[0-9;]*m", " ", " ".join(lines))
    return Counter(number.lstrip("0") or "0" for number in re.findall("[0-9]+", text))


@points(1)
def test_discipline(student: Student) -> None:
    """The hands are Decks, and only public operations are used"""
    report = student.run(watched, call="play_session()", allowance=2)
    for found in report["not_decks"]:
        student.fail(f"After play_session(), a hand is {found}.", "hands-not-decks")
    discipline.keeps_out_of_stacks(student, report)
    if not report["has_dealt"]:
        student.fail("play_session() took no card from the main deck.")
