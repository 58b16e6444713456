"""Judging decide_winner, on every pair of totals."""

from typing import Any

from autograder.checks.game_sessions import OUTCOMES
from autograder.plugin import Student, probe

PLAYER, DEALER, TIE = OUTCOMES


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
