"""Recognises a random shuffle's mistake from its draws and the orders that it can reach."""

from autograder.plugin import Lab, Raised, Student, probe, queries

from ..fairness import Odds, odds_of
from .probes import GRID, Outcome, once, sampled, walked, with_twins

_SIZE = 8


@probe
def deletes_before_looking(lab: Lab) -> bool:
    deck, shuffle = lab.deck(lab.pack(3)), lab.fisher_yates_shuffle
    with lab.chance.scripted([1, 1, 1]), lab.watch() as watch:
        lab.attempt(shuffle, deck, lab.chance.rng)
    used = [operation for operation, _, _ in watch.report()["uses"] if operation.endswith("_at")]
    return used[:2] == ["delete_at", "get_at"]


@probe
def pushes_while_picking(lab: Lab) -> bool:
    deck, shuffle = lab.deck(lab.pack(4)), lab.fisher_yates_shuffle
    with lab.chance.scripted(), lab.watch(deck) as watch:
        lab.attempt(shuffle, deck, lab.chance.rng)
    report = watch.report()
    return report["fewest"] == 3 and any(use[0] == "delete_at" for use in report["uses"])


@probe
def writes_to_its_list(lab: Lab) -> bool:
    written = []

    class Logged(list[object]):
        def __setitem__(self, place: object, value: object) -> None:
            written.append(place)

    lab.shuffle_deck(Logged(lab.pack(4)), lab.chance.rng)
    return bool(written)


def name_the_mistake(student: Student) -> str | None:
    sizes = (0, _SIZE, 52, 104)
    runs = {n: run for n in sizes if (run := student.glance(once, student.part, n, []))}
    reply = student.glance(walked, student.part, 3, GRID)
    is_exact = reply is not None
    reply = reply or student.glance(sampled, student.part, 3, 300)
    if reply is None or len(runs) < len(sizes):
        return None
    odds, run = odds_of(reply, is_exact), runs[_SIZE]
    if "reseeded" in run["used"]:
        return "reseeds"
    if _has_a_size_built_in(runs):
        return "fixed-size"
    if None in odds.counts:
        return _crash(student, odds)
    if any(sorted(order) != [1, 2, 3] for order in odds.counts):
        return _lost_cards(student, odds, run)
    if not _is_fair(odds) or len(run["sizes"]) < _SIZE - 1:
        return _bias(student, odds, run, runs[52])
    twins = student.glance(with_twins, student.part)
    if twins and set(odds_of(twins, False).counts) != set(odds.counts):
        return "equal-cards-collide"
    if not _is_whole(runs[0], 0):
        return "empty-deck-fails"
    is_remainder = _has_one_wide_draw_each(runs[52], 52) and "continuous" not in run["used"]
    return "uneven-draw" if is_remainder else None


def _is_whole(run: Outcome, size: int) -> bool:
    return isinstance(run["order"], list) and sorted(run["order"]) == list(range(1, size + 1))


def _is_fair(odds: Odds) -> bool:
    return len(odds.counts) == 6 and odds.is_even(6)


def _has_a_size_built_in(runs: dict[int, Outcome]) -> bool:
    """A pack is shuffled properly, and a shoe gets no more draws, or no wider ones, than it."""
    pack, shoe = runs[52]["sizes"], runs[104]["sizes"]
    if not _is_whole(runs[52], 52) or len(pack) < 50:
        return False
    return (len(shoe) <= 53 and len(pack) <= 53) or max(pack) == max(shoe) == 52


def _crash(student: Student, odds: Odds) -> str | None:
    """Out of range means that the extreme draws raise IndexError, and others do not."""
    extremes = [student.glance(once, student.part, 3, [answer] * 3) for answer in (0, -1)]
    raised = [run["order"] for run in extremes if run and isinstance(run["order"], Raised)]
    if not raised or not raised[0].is_a("IndexError"):
        return None
    sources = student.program.sources
    calls = {n for m, line in raised[0].places for n in queries.calls_on_line(sources[m], line)}
    if "get_at" in calls and student.glance(deletes_before_looking):
        return None  # The position was right, until the card there was deleted.
    # Drawing 0 for the last card always fails, so there the stack's refusal is the sign.
    is_refused = bool(calls & {"get_at", "delete_at"})
    is_refused &= all(run and run["sizes"] for run in extremes)
    return "draw-out-of-range" if len(odds.counts) > 1 or is_refused else None


def _lost_cards(student: Student, odds: Odds, run: Outcome) -> str | None:
    if set(odds.counts) == {()}:
        return "deck-left-empty"
    if _is_whole(run, _SIZE) and max(map(len, odds.counts)) > 6:
        return "shared-state"  # Right the first time, and longer with every call.
    if not any(len(set(order)) < len(order) and 0 not in order for order in odds.counts):
        return None
    is_narrowing = len(set(run["sizes"])) > 1
    if student.part == "twentyone" and is_narrowing:
        return "swap-overwrites"
    return "draws-with-replacement" if "continuous" not in run["used"] else None


def _bias(student: Student, odds: Odds, run: Outcome, pack: Outcome) -> str | None:
    sizes, draws = run["sizes"], len(run["sizes"])
    if not draws:
        return None
    if isinstance(pack["order"], list) and pack["order"] == sorted(pack["order"]):
        is_untouched = student.part != "twentyone" or not student.glance(writes_to_its_list)
        return "not-in-place" if set(odds.counts) == {(1, 2, 3)} and is_untouched else None
    shares = sorted(count * 27 / odds.total for count in odds.counts.values())
    if set(sizes) == {_SIZE} or shares == [4, 4, 4, 5, 5, 5]:
        if student.part == "fisher_yates":
            return "picked-card-goes-back" if student.glance(pushes_while_picking) else None
        if draws in (_SIZE - 1, _SIZE):
            return "swap-with-any-card"
        return "random-pair-swaps" if draws % 2 == 0 and draws > _SIZE else None
    if set(odds.counts) == {(2, 3, 1), (3, 1, 2)}:
        return "never-stays-put"
    real_choices = sorted(size for size in sizes if size > 1)
    if real_choices == list(range(_SIZE + 1 - draws, _SIZE + 1)) and draws < _SIZE - 1:
        is_half = student.part == "fisher_yates" and draws == _SIZE // 2
        return "shrinking-loop" if is_half else "stops-early"
    if real_choices == list(range(2, _SIZE)):
        is_a_step_short = student.part == "twentyone" and draws == _SIZE - 2
        return "stops-early" if is_a_step_short else "position-never-drawn"
    is_uneven = len(odds.counts) == 6 and _has_one_wide_draw_each(run, _SIZE)
    return "uneven-draw" if is_uneven else None


def _has_one_wide_draw_each(run: Outcome, size: int) -> bool:
    return len(run["sizes"]) in (size - 1, size) and len(set(run["sizes"])) == 1
