"""Checks for read_deck and read_shoe. A face is [rank, suit]."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NoReturn, TypedDict

from autograder.plugin import Call, Lab, Plain, Raised, Report, Student, points, probe

from .support import discipline
from .support.cards import cards_text, face_name, face_text
from .support.rows import BadFileRow, FileRow


class Pile(TypedDict, total=False):
    instead: Plain  # What came back, if it was no Deck of Cards.
    faces: list[list[Plain]]
    face_up: bool
    distinct: bool


@probe
def saved(text: str) -> str:
    import os

    # Written over in place: emptying it first would wait for the disk, and on Windows
    # removing it fails while the grader is measuring it.
    with open("pile.txt", "r+b" if os.path.exists("pile.txt") else "wb", buffering=0) as file:
        file.truncate(file.write(text.encode()))
    return "pile.txt"


@probe
def look_at(lab: Lab, deck: Any) -> Pile:
    if not isinstance(deck, lab.Deck):
        return {"instead": lab.plain(deck)}
    cards = lab.items(deck)[::-1]
    if strays := [card for card in cards if not isinstance(card, lab.Card)]:
        return {"instead": f"a Deck that holds {lab.plain(strays[0])}"}
    return {
        "faces": [[lab.plain(card.get_rank()), lab.plain(card.get_suit())] for card in cards],
        "face_up": all(card.is_face_up() for card in cards),
        "distinct": len(set(map(lab.identity, cards))) == len(cards),
    }


@probe
def reading(lab: Lab, text: str, as_path: bool) -> Pile:
    from pathlib import Path

    name = saved(text)
    return look_at(lab, lab.read_deck(Path(name).absolute() if as_path else name))


@probe
def reading_twice(lab: Lab, text: str) -> list[int]:
    return [len(lab.read_deck(saved(text))) for _ in range(2)]


@probe
def reading_shoe(lab: Lab, text: str, packs: int) -> Pile:
    from pathlib import Path

    name = saved(text)
    return look_at(lab, lab.read_shoe(Path(name) if packs % 2 else name, packs))


@probe
def reading_named(lab: Lab, arguments: list[str]) -> Pile:
    return look_at(lab, lab.read_deck(*arguments))


@probe
def watched(lab: Lab, text: str) -> Report:
    name, read_deck, read_shoe = saved(text), lab.read_deck, lab.read_shoe
    with lab.watch() as watch:
        lab.attempt(read_deck, name)
        lab.attempt(read_shoe, name, 2)
    return watch.report()


def call(text: str, *_: object) -> Call:
    words = f"read_deck on a file with the text {text if len(text) < 60 else text[:50] + '...'!r}"
    return Call(words, writing(text), "read_deck('pile.txt')")


def writing(text: str) -> str:
    newline = ", newline=''" if "\r" in text else ""
    return f"Path('pile.txt').write_text({text!r}{newline})"


def faces_text(faces: Sequence[Sequence[Plain]]) -> str:
    names = [face_text(*face) for face in faces[:6]]
    return " ".join(names) + (f" ... ({len(faces)} cards)" if len(faces) > 6 else "") or "no cards"


def expect_deck(
    student: Student, described: str, seen: Pile | Raised, faces: list[list[int]]
) -> None:
    if isinstance(seen, Raised):
        raise student.explain(seen, described, diagnose(student))
    if "instead" in seen:
        is_container = seen["instead"] in ("a list", "a Stack object")
        name = (
            "missing-return"
            if seen["instead"] is None
            else "returns-list"
            if is_container
            else None
        )
        student.wrong(described, seen["instead"], "a Deck of Cards", name)
    if seen["faces"] != faces:
        got, right = faces_text(seen["faces"]), faces_text(faces)
        said = f"gave a deck with {got}; it should have {right} (bottom card first, as in the file)"
        if len(seen["faces"]) == len(faces) and seen["faces"] != faces[::-1]:
            pairs = zip(faces, seen["faces"], strict=False)
            for card, read in islice((pair for pair in pairs if pair[0] != pair[1]), 1):
                said = f"read {face_text(*card)} as the {face_name(*read)}; "
                said += f"it should be the {face_name(*card)}"
        student.fail(f"{described} {said}.", diagnose(student), call=described)
    if not seen["face_up"]:
        student.fail(
            f"{described} gave cards that are face down.", "cards-face-down", call=described
        )
    if not seen["distinct"]:
        student.fail(
            f"{described} put the same Card object in the deck twice.",
            "shoe-shares-cards",
            call=described,
        )


def expect_files(student: Student, table: str) -> None:
    rows = student.rows(table, FileRow)
    cases = [(row.text, False) for row in rows] + [(rows[0].text, True)]
    results = student.attempts(reading, cases, call)
    for case, seen, (_, faces, _) in zip(cases, results, [*rows, rows[0]], strict=False):
        described = f"{call(*case)}, with the file's name as a `Path`," if case[1] else call(*case)
        expect_deck(student, described, seen, faces)


def diagnose(student: Student) -> str | None:
    def faces_in(text: str) -> list[list[Plain]] | None:
        return (student.glance(reading, text, False) or {}).get("faces")

    king, seven = [13, 1], [7, 0]
    both = faces_in("HK\nS7\n")
    if len(both or ()) == 52:
        return "path-ignored"
    if both and (twice := student.glance(reading_twice, "HK\n")) and twice == [1, 2]:
        return "shared-state"
    if both == [seven, king]:
        return "reversed-order"
    suits = faces_in("S7\nH7\nD7\nC7\n") or []
    if [rank for rank, _ in suits] == [7] * 4 and [suit for _, suit in suits] != [0, 1, 2, 3]:
        return "suits-mixed-up"
    if both != [king, seven]:
        return "line-break-kept" if faces_in("HK") == [king] != faces_in("HK\n") else None
    if faces_in("H10\n") != [[10, 1]]:
        return "ten-read-as-one"
    if faces_in("HK\n\nS7\n") != both:
        return "blank-line-not-skipped"
    if faces_in("HK\n S7 \n") != both:
        return "line-break-kept"
    return "blank-line-not-skipped" if faces_in("HK\n  \nS7\n") != both else None


@points(2)
def test_order(student: Student) -> None:
    """The file's cards are pushed face up, in file order"""
    expect_files(student, "plain")


@points(1)
def test_untidy(student: Student) -> None:
    """Blank lines, spaces and Windows line endings are ignored"""
    expect_files(student, "untidy")


@points(1)
def test_errors(student: Student) -> None:
    """A bad line raises ValueError with its number; a missing file raises FileNotFoundError"""
    rows = student.rows("bad", BadFileRow)
    results = student.attempts(reading, [(text, False) for text, _ in rows], call)
    for (text, number), seen in zip(rows, results, strict=False):
        if not isinstance(seen, Raised) or not seen.is_a("ValueError"):
            words = f"{call(text)}, where line {number} is not a card,"
            refuse_bad_line(student, call(text).saying(words), seen)
        if str(number) not in re.findall("[0-9]+", seen.text):
            (lower,) = student.attempts(reading, [(f"HK\n{text}", False)], call)
            follows = isinstance(lower, Raised) and lower.text != seen.text
            student.fail(
                f"{call(text)} raised {seen}. The message should say line {number}.",
                diagnose(student) or ("line-number-off" if follows else "no-line-number"),
                call=call(text),
            )
    described = Call("read_deck('missing.txt')", "read_deck('missing.txt')")
    (seen,) = student.attempts(reading_named, [[["missing.txt"]]], lambda _: described)
    if not isinstance(seen, Raised) or not seen.is_a("FileNotFoundError"):
        happened = f"raised {seen}" if isinstance(seen, Raised) else "raised nothing"
        message = f"{described} {happened}; it should raise FileNotFoundError."
        student.fail(message, "missing-file-hidden", call=described)


def refuse_bad_line(student: Student, described: Call, seen: Pile | Raised) -> NoReturn:
    good = student.glance(reading, "HK\nS7\n", False) or {}
    mistake = diagnose(student)
    if mistake is None and good.get("faces") == [[13, 1], [7, 0]]:
        sum_seen = student.glance(reading, "HK\nH4+4\n", False) or {}
        if sum_seen.get("faces") == [[13, 1], [8, 1]]:
            mistake = "uses-eval"
        else:
            mistake = (
                "wrong-error-for-bad-line" if isinstance(seen, Raised) else "bad-line-accepted"
            )
    if isinstance(seen, Raised):
        failure = student.explain(
            seen, described.saying(f"{described} should raise ValueError, but"), mistake
        )
        failure.mistake = mistake if mistake == "uses-eval" else failure.mistake
        raise failure
    student.fail(
        f"{described} raised nothing; it should raise ValueError.", mistake, call=described
    )


@points(1)
def test_shoe(student: Student) -> None:
    """`read_shoe` gives the right number of packs, and every card is a separate object"""

    def shoe_call(text: str, packs: int) -> Call:
        words = f"read_shoe on a file of 5 cards, with packs={packs},"
        return Call(words, writing(text), f"read_shoe('pile.txt', {packs})")

    for text, faces, packs in student.rows("shoes", FileRow):
        (seen,) = student.attempts(reading_shoe, [(text, packs)], shoe_call)
        if isinstance(seen, dict) and "faces" in seen:
            seen["faces"].sort(key=str)
            count, remainder = divmod(len(seen["faces"]), len(faces))
            if len(seen["faces"]) == 52 * packs:
                gave = f"gave {52 * packs} cards, which is what cards.txt would give"
                student.fail(f"{shoe_call(text, packs)} {gave}.", "path-ignored")
            if count != packs and not remainder:
                message = f"{shoe_call(text, packs)} gave {cards_text(len(seen['faces']))}"
                student.fail(
                    f"{message}; it should give {packs * len(faces)}.",
                    "wrong-pack-count",
                    call=shoe_call(text, packs),
                )
        wanted = sorted(faces * packs, key=str)
        expect_deck(student, shoe_call(text, packs), seen, wanted)
    for packs in (0, -1):
        (seen,) = student.attempts(reading_shoe, [(text, packs)], shoe_call)
        if not isinstance(seen, Raised) or not seen.is_a("ValueError"):
            student.fail(
                f"{shoe_call(text, packs)} should raise ValueError.",
                "packs-not-checked",
                call=shoe_call(text, packs),
            )


@points(1)
def test_course_file(student: Student) -> None:
    """With no path, cards.txt is read. Only public operations are used"""
    discipline.keeps_out_of_stacks(student, student.run(watched, "HK\nS7\n", call=call("HK\nS7\n")))
    (seen,) = student.attempts(reading_named, [[[]]], lambda _: Call("read_deck()", "read_deck()"))
    pack = student.public("course_file")
    expect_deck(student, Call("read_deck()", "read_deck()"), seen, pack)
