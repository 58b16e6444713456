"""Judging decide_winner, on every pair of totals."""

from autograder.plugin import Call, Input, Lab, Plain, Student, constant, probe

from ..rows import WinnerRow
from .sessions import OUTCOMES

PLAYER, DEALER, TIE = OUTCOMES
TARGET = constant("TARGET_SCORE")


@probe
def winners(lab: Lab, pairs: list[tuple[int, int]]) -> list[Plain]:
    names = {lab.identity(member): lab.plain(member) for member in lab.Outcome}
    decide, identity, results = lab.decide_winner, lab.identity, []
    for player, dealer in pairs:
        lab.doing = f"decide_winner({player}, {dealer})"
        result = decide(player, dealer)
        results.append(names.get(identity(result)) or lab.plain(result))
    return results


@probe
def printed_by_decision(lab: Lab) -> str:
    with lab.capture() as printed:
        lab.decide_winner(20, 18)
    return str(printed.getvalue())


def described(row: WinnerRow) -> Input:
    player, dealer, _ = row
    traits = {
        "two equal totals": player == dealer,
        f"two totals over {TARGET}": min(player, dealer) > TARGET,
        f"a total of exactly {TARGET}": TARGET in (player, dealer),
        f"a player's total over {TARGET}": player > TARGET,
        f"a dealer's total over {TARGET}": dealer > TARGET,
    }
    shared = [trait for trait, is_true in traits.items() if is_true]
    return Input(f"decide_winner({player}, {dealer})", shared)


def expect_winners(student: Student, highest: range) -> None:
    """On the pairs whose higher total is in this range."""
    rows = [r for r in student.public("winners") if (r[0] if r[0] > r[1] else r[1]) in highest]
    first = min(rows, key=lambda row: abs(row[0] - 20) + abs(row[1] - 18))
    usual = f"decide_winner({first[0]}, {first[1]})"
    student.run(winners, [first[:2]], call=Call(usual, usual))  # A crash gets an ordinary example.
    seen = student.run(winners, [row[:2] for row in rows])
    student.tried(rows, [got == row[2] for row, got in zip(rows, seen, strict=True)], described)
    wrong = [(WinnerRow(*row), got) for row, got in zip(rows, seen, strict=True) if got != row[2]]
    if wrong:
        # The totals nearest to a real game's make the clearest example.
        (player, dealer, right), got = min(
            wrong, key=lambda w: abs(w[0].player - 20) + abs(w[0].dealer - 20)
        )
        mistake = winner_mistake(student, player, dealer, got)
        call = f"decide_winner({player}, {dealer})"
        student.wrong(Call(call, call), got, right, mistake)


def winner_mistake(student: Student, player: int, dealer: int, got: Plain) -> str | None:
    def decides(*pairs: tuple[int, int]) -> list[Plain] | None:
        return student.glance(winners, pairs)

    if got is None:
        prints = decides((20, 18)) == [None] and bool(student.glance(printed_by_decision) or "")
        return "prints-instead-of-returning" if prints else "missing-return"
    if got not in OUTCOMES:
        return "not-an-outcome"
    if decides((20, 18), (18, 20)) != [PLAYER, DEALER]:
        return None
    if player > TARGET:
        return "tie-before-bust" if got == TIE else "bust-player-wins"
    if decides((TARGET, 20)) == [DEALER] or decides((20, TARGET)) == [PLAYER]:
        return "twenty-one-is-bust" if TARGET in (player, dealer) else None
    if dealer > TARGET:
        return "dealer-bust-ignored" if decides((20, TARGET + 4)) == [DEALER] else None
    if player == dealer == TARGET:
        return "dealer-21-not-decisive"
    ties = {PLAYER: "ties-go-to-player", DEALER: "ties-go-to-dealer"}
    return ties.get(str(got)) if player == dealer else None
