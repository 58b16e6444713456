"""Judging play(): how many sessions it plays, and the tally that it prints."""

import re
from collections import Counter
from typing import Any, TypedDict

from autograder.plugin import Call, Lab, Plain, Student, counted, probe

from ..cards import cards_text
from ..rows import GameRow
from .table import game_code, new_game


class Played(TypedDict):
    counts: list[Plain]
    unfinished: int  # Sessions that gave None.
    outcomes: list[int]
    left: int
    ending: str
    shuffled: bool


@probe
def whole_game(lab: Lab, deck: list[int], options: dict[str, object]) -> Played:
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


def call(deck: list[int], sessions: int, quiet: bool) -> Call:
    supply = counted(len(deck) // 4, "session")
    words = f"play(), with sessions={sessions} and enough cards for {supply},"
    code = game_code(deck, f"sessions={sessions}, quiet={quiet}"), "game.play()"
    return Call(words, *code) if len(deck) <= 24 else Call(words)


def expect_its_sessions(student: Student) -> None:
    for deck, sessions, counts in student.rows("games", GameRow):
        supply = len(deck) // 4
        described = call(deck, sessions, quiet=True)
        options = {"sessions": sessions, "quiet": True}
        seen = student.run(whole_game, deck, options, call=described)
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
                f"left {cards_text(seen['left'])}; it should count {counts} and leave {left}.",
                "game-shuffles" if seen["shuffled"] else mistake,
                call=described,
            )
        if sessions > supply and seen["unfinished"] > 1:
            student.fail(
                f"{described} continued after a session returned None.",
                "plays-on-after-none",
                call=described,
            )


def expect_a_tally(student: Student) -> None:
    full = student.public("tally")
    for deck, sessions in ((full, len(full) // 4), (full, 99), ([], 3)):
        described = call(deck, sessions, quiet=False)
        cases: list[tuple[list[int], object]] = [
            (deck, {"sessions": sessions, "quiet": quiet}) for quiet in (False, True)
        ]
        loud, quiet = student.each(whole_game, cases, lambda *_, d=described: d)
        counts = Counter(map(str, loud["counts"]))
        if deck and not any(loud["counts"]):
            student.fail(f"{described} counted nothing, so it has no results to print.")
        if not counts <= numbers_in(loud["ending"].splitlines()):
            message = f"{described} ended by printing {loud['ending'].strip()[-80:]!r}"
            is_inverted = counts <= numbers_in(quiet["ending"].splitlines())
            mistake = "quiet-ignored" if is_inverted else "tally-missing"
            if sessions > len(deck) // 4:  # It did print one, when the cards lasted.
                short = call(deck[:4], 2, False)
                student.fail(
                    "When the cards run out, `play()` does not print the three counts.",
                    "tally-skipped",
                    call=short,
                )
            student.fail(
                f"{message}; it should print its three counts, {loud['counts']}.",
                mistake,
                call=call(deck[:8], 2, False),
            )
        # Lines that both games print are debugging. The tally must be among the rest.
        only_loud = Counter(loud["ending"].splitlines()) - Counter(quiet["ending"].splitlines())
        if not counts <= numbers_in(list(only_loud)):
            student.fail(
                "With `quiet=True`, `play()` still printed the three counts.",
                "quiet-ignored",
                call=call(deck[:8], 2, True),
            )


def numbers_in(lines: list[str]) -> Counter[str]:
    text = re.sub(r"\x1b\[[0-9;]*m", " ", " ".join(lines))
    return Counter(number.lstrip("0") or "0" for number in re.findall("[0-9]+", text))
