"""Checks for Deck. Cards are numbered from 1 at the top."""

from collections.abc import Callable
from typing import Any, TypedDict

from autograder.plugin import Call, Lab, Plain, Raised, Report, Student, points, probe

from .support import discipline, examples
from .support.aces import counts_aces_as_one
from .support.cards import cards_text, hand_text
from .support.rows import DEEPER_THAN_RECURSION, TotalRow

Order = tuple[int, ...]


class Printout(TypedDict):
    names: list[str]
    printed: str
    returns_text: bool
    after: Order | None  # None if a card was turned over.


class Use(Report):
    stores: list[str]  # Fields outside the stack that hold cards.
    works: bool


@probe
def counts(lab: Lab, size: int) -> list[tuple[str, Plain]]:
    """num_of_cards, with what it should be, after each way of changing a deck."""
    deck, seen = lab.deck(lab.pack(size)), []
    steps: dict[str, Callable[[], object]] = {
        "": lambda: None,
        ", after two more pushes": lambda: [deck.push(card) for card in lab.pack(2)],
        ", after two more pushes and a pop": lambda: deck.pop(),
        ", after two more pushes, a pop and a delete_at": lambda: deck.delete_at(size + 1),
    }
    for name, step in steps.items():
        lab.doing = f"Changing a deck of {size}, to test `num_of_cards`," if name else ""
        step()
        lab.doing = ""
        seen.append((name, lab.plain(deck.num_of_cards)))
    return seen


@probe
def some_face_down(lab: Lab, size: int) -> list[Any]:
    cards = lab.pack(size)
    for card in cards[2::5]:
        card.set_face_up(False)
    return cards


@probe
def printing(lab: Lab, size: int) -> Printout:
    cards = some_face_down(lab, size)
    deck, ways_up = lab.deck(cards), [card.is_face_up() for card in cards]
    names = [str(card) for card in cards]
    with lab.capture() as printed:
        returned = deck.print_deck()
    is_unturned = ways_up == [card.is_face_up() for card in cards]
    return {
        "names": names,
        "printed": printed.getvalue(),
        "returns_text": isinstance(returned, str | list),
        "after": lab.order(deck, cards) if is_unturned else None,
    }


@probe
def printing_many(lab: Lab, size: int) -> None:
    lab.deck(lab.pack(size)).print_deck()


@probe
def totals(
    lab: Lab, ranks: list[int], options: dict[str, bool]
) -> tuple[Plain, Order | None, Plain]:
    cards = lab.cards(ranks)
    deck = lab.deck(cards)
    total = lab.plain(deck.total(**options))
    is_same_way_up = [bool(card.is_face_up()) for card in cards] == [rank > 0 for rank in ranks]
    after = lab.order(deck, cards) if is_same_way_up else None
    deck.push(lab.cards([10])[0])
    return total, after, lab.plain(deck.total(soft_aces=False))


@probe
def combining(lab: Lab, theirs: int, mine: int) -> tuple[list[int], int, int, int, int, bool]:
    cards = some_face_down(lab, mine + theirs)
    ways_up = [card.is_face_up() for card in cards[:50]]
    deck, other = lab.deck(cards[:mine]), lab.deck(cards[mine:])
    deck.combine(other)
    seen = sorted(lab.order(deck, cards)), len(deck), len(lab.items(other)), len(other)
    other.push(lab.pack(1)[0])
    return *seen, len(deck) - seen[1], ways_up != [card.is_face_up() for card in cards[:50]]


@probe
def in_use(lab: Lab) -> Use:
    """Every method in turn, under watch, and then a search for cards kept outside the stack."""
    cards = lab.pack(7)
    deck, other = lab.deck(cards[:4]), lab.deck(cards[4:])
    with lab.watch() as watch, lab.capture() as printed:
        lab.deck(cards[:1]).pop()
        count, total = lab.attempt(lambda: deck.num_of_cards), lab.attempt(lambda: deck.total())
        lab.attempt(lambda: deck.print_deck())
        lab.attempt(lambda: deck.combine(other))

    def holds_cards(value: Any, depth: int) -> bool:
        if isinstance(value, dict):
            value = [*value, *value.values()]
        if isinstance(value, lab.Card) or not depth or not hasattr(value, "__len__"):
            return False
        inside = [] if isinstance(value, str | type) else lab.items(value)
        found = sum(isinstance(each, lab.Card) for each in inside)
        return found > 1 or any(holds_cards(each, depth - 1) for each in inside)

    added = {**vars(lab.Deck), **lab.fields_of(deck)}
    added = {name: added[name] for name in added.keys() - lab.fields_of(lab.Stack()).keys()}
    report: Report = watch.report()
    return {
        **report,
        "stores": sorted(name for name, value in added.items() if holds_cards(value, 2)),
        "works": count == 4 or total == 20 or bool(printed.getvalue()) or len(deck) == 7,
    }


@probe
def value_of(lab: Lab, code: str) -> Plain:
    return lab.plain(lab.run_example(code))


@probe
def scores_singly(lab: Lab) -> bool:
    sizes, names = [], lab.Deck.total.__globals__
    own = names["get_score"]

    def noting(hand: Any, *rest: Any, **options: Any) -> Any:
        sizes.append(len(hand))
        return own(hand, *rest, **options)

    names["get_score"] = noting
    lab.deck(lab.cards([1, 5, 8])).total()
    return sizes == [1, 1, 1]


@probe
def is_a_stack(lab: Lab) -> bool:
    return issubclass(lab.Deck, lab.Stack)


def on_deck(what: str, size: int) -> Call:
    code = examples.numbered_deck("deck", size), f"deck.{what}"
    return Call(f"{what} on a deck of {cards_text(size)}", *code)


def combine_call(theirs: int, mine: int) -> Call:
    decks = examples.numbered_deck("deck", mine), examples.numbered_deck("other", theirs)
    words = f"Combining {cards_text(theirs)} into a deck of {cards_text(mine)}"
    return Call(words, *decks, "deck.combine(other)")


def is_in_order(order: Order | None, size: int) -> bool:
    return order is not None and list(order) == list(range(1, size + 1))


def fail_for_a_change(student: Student, call: Call, after: Order | None, size: int) -> None:
    how = ""
    if after is not None and not after:
        how = "It is now empty."
    elif is_in_order(after and after[::-1], size):
        how = "Its cards are now in the opposite order."
    student.fail(f"{call} changed the deck. {how}".strip(), "looking-changes-deck", call=call)


def appear_in_order(names: list[str], text: str) -> bool:
    """A layout may break a line anywhere."""
    position, text = 0, "".join(text.split())
    for name in ("".join(name.split()) for name in names):
        if (position := text.find(name, position)) < 0:
            return False
        position += len(name)
    return True


def watch_it(student: Student) -> Use:
    if not student.recall(is_a_stack):
        student.fail("`Deck` is not a subclass of `Stack`.", "not-a-stack")
    return student.recall(in_use, call="Using a deck", allowance=2)


def does_something(student: Student, report: Use) -> None:
    if not report["works"]:
        student.fail("None of the methods that you write in `Deck` works yet.")


@points(1)
def test_count(student: Student) -> None:
    """`num_of_cards` is a property that always gives the size of the deck"""
    cases = [[size] for size in student.cases("sizes")]
    seen = student.each(counts, cases, lambda size: on_deck("num_of_cards", size))
    for (size,), steps in zip(cases, seen, strict=True):
        for (when, got), extra in zip(steps, (0, 2, 1, 0), strict=True):
            if got == "a method":
                student.fail("`deck.num_of_cards` is a method, not a number.", "not-a-property")
            if got != size + extra:
                is_stale = type(got) is int and (when or got == steps[1][1])
                mistake = "missing-return" if got is None else "stale-count" if is_stale else None
                call = on_deck("num_of_cards", size)
                student.wrong(call + when if when else call, got, size + extra, mistake)


@points(2)
def test_printing(student: Student) -> None:
    """`print_deck` prints every card, top first, and changes nothing"""
    cases = [[size] for size in student.cases("sizes")]
    results = student.each(printing, cases, lambda size: on_deck("print_deck()", size))
    for (size,), seen in zip(cases, results, strict=True):
        call, names, text = on_deck("print_deck()", size), seen["names"], seen["printed"]
        if not is_in_order(seen["after"], size):
            fail_for_a_change(student, call, seen["after"], size)
        if not appear_in_order(names, text):
            mistake = "prints-bottom-first" if appear_in_order(names[::-1], text) else None
            if seen["returns_text"] and not text:
                mistake = "returns-instead-of-printing"
            wanted = ", then ".join(names[:3]) + (", and so on" if size > 3 else "")
            student.fail(
                f"{call} printed {text[:80]!r}; it should show {wanted}.", mistake, call=call
            )
    if cases[0] == student.public("sizes")[:1]:  # Once: it is deeper than recursion can go.
        size = DEEPER_THAN_RECURSION
        student.run(printing_many, size, call=on_deck("print_deck()", size), allowance=3)


@points(2.5)
def test_total(student: Student) -> None:
    """`total` gives the score, uses `soft_aces`, and changes nothing"""
    rows = student.rows("totals", TotalRow)
    if counts_aces_as_one(student):
        rows = [row._replace(soft=row.hard) for row in rows]
    cases = [(hand, options) for options in ({}, {"soft_aces": False}) for hand, _, _ in rows]
    expected = [(row.hard if is_hard else row.soft, *row[1:]) for is_hard in (0, 1) for row in rows]

    def call(hand: list[int], options: dict[str, bool]) -> Call:
        total = f"total({'soft_aces=False' if options else ''})"
        return Call(
            f"{total} on a deck of {hand_text(hand)}", examples.deck("deck", hand), f"deck.{total}"
        )

    seen = student.each(totals, cases, call)
    for case, (got, after, later), (right, soft, hard) in zip(cases, seen, expected, strict=True):
        if not is_in_order(after, len(case[0])):
            fail_for_a_change(student, call(*case), after, len(case[0]))
        if got != right:
            mistake = "soft-aces-not-passed" if got == soft else None
            if not mistake and got == hard + 10 * case[0].count(1) != right:
                mistake = "cards-scored-one-by-one" if student.glance(scores_singly) else None
            if type(got) is int and not mistake:
                why = f"it should be {right}, the score of all of its cards as one hand"
                student.fail(f"{call(*case)} returned {got}; {why}.", call=call(*case))
            student.wrong(call(*case), got, right, "missing-return" if got is None else mistake)
        if later != hard + 10 and (case[1] or 1 not in case[0]):
            student.wrong(f"After {call(*case)} and pushing a 10, total()", later, hard + 10)
    for change, total in (
        ("deck.pop(); deck.push(Card(9, 0))", 12),
        ("deck.peek().set_face_up(False)", 3),
    ):
        words = f"On a deck of 4, 3, after total() and then {change}: total()"
        again = Call(
            words, examples.deck("deck", [4, 3]), f"deck.total(); {change}", "deck.total()"
        )
        if (got := student.run(value_of, again.code, call=again)) != total:
            student.wrong(again, got, total, "total-remembered" if got == 7 else None)


@points(2.5)
def test_combine(student: Student) -> None:
    """`combine` moves every card to this deck, and leaves the other deck empty"""
    cases = [(theirs, mine) for mine, theirs in student.cases("pairs")]
    for (theirs, mine), seen in zip(
        cases, student.by_size(combining, cases, combine_call), strict=False
    ):
        call = combine_call(theirs, mine)
        if isinstance(seen, Raised):
            raise student.explain(seen, call)
        cards, size, left, left_by_len, grew, turned = seen
        if 0 in cards or turned:
            fault = (
                "turned a card over"
                if turned
                else "pushed something that is not a Card from the other deck"
            )
            student.fail(f"{call} {fault}.", call=call)
        has_all = cards == list(range(1, mine + theirs + 1))
        if not has_all or size != mine + theirs:
            four = student.glance(combining, 4, 1)
            is_short = four is not None and 1 < len(four[0]) < 5 and four[0][0] == 1
            is_short |= mine < len(cards) < mine + theirs
            message = f"{call} left this deck with {cards_text(size)}; "
            message += f"it should hold every card from both decks ({mine + theirs} in total)."
            student.fail(message, "combine-loses-cards" if is_short else None, call=call)
        if left or left_by_len:
            remaining = cards_text(left or left_by_len)
            message = f"{call} left {remaining} in the other deck; that deck should be empty."
            student.fail(message, "combine-copies" if left else None, call=call)
        if grew:
            student.fail(f"{call} connected the two decks: a push on one now changes both.")


@points(1)
def test_one_store(student: Student) -> None:
    """A Deck is a Stack, and keeps its cards nowhere else"""
    report = watch_it(student)
    if stores := report["stores"]:
        student.fail(f"Cards are also kept in the deck's field `{stores[0]}`.", "second-store")
    does_something(student, report)


@points(1, style=True)
def test_public_operations(student: Student) -> None:
    """Only Stack's public operations are used"""
    report = watch_it(student)
    discipline.keeps_out_of_stacks(student, report)
    does_something(student, report)
