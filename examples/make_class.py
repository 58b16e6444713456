"""Writes examples/class: six invented students, made from the solutions with slips put in."""

import ast
from pathlib import Path

from autograder.assignment.course import Course
from autograder.assignment.resources import our_module
from autograder.common.archives import zipped
from autograder.staff.release.kit import Files, write_files
from autograder.staff.release.notebooks import notebook_bytes, notebooks

CLASS = Path(__file__).parent / "class"
_PARTS = "card scoring twentyone stack deck reader simple_shuffle fisher_yates game"
COURSE = Course(points={part: Course().points[part] for part in _PARTS.split()})
ONE_ACE = """
from blackjack.card import Card
TARGET_SCORE = 21

def get_score(hand, soft_aces=True):
    ranks = [card.get_rank() for card in hand if card.is_face_up()]
    total = sum(11 if rank == Card.ACE and soft_aces else min(rank, 10) for rank in ranks)
    if soft_aces and Card.ACE in ranks and total > TARGET_SCORE:
        total -= 10
    return total
"""
ANSWERS = {
    1: "The suits take turns, and I get the same order every time I run it.",
    2: "It keeps taking a random card out of those that are left, so no card is favoured.",
    3: "It is different each time. It is better because you cannot predict it.",
    4: "With Fisher-Yates the player won 41% of 9,000 sessions. With simple it jumps about.",
}


def module(part: str, old: str = "", new: str = "") -> str:
    """The solution without its docstrings, and with one thing changed."""
    tree = ast.parse(our_module(part))
    for node in ast.walk(tree):
        is_documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if is_documented and ast.get_docstring(node):  # type: ignore[arg-type]
            node.body = node.body[1:] or [ast.Pass()]  # type: ignore[attr-defined]
    source = ast.unparse(tree)
    if old not in source:
        raise ValueError(f"{part}.py no longer has {old!r}")
    return source.replace(old, new) + "\n"


def folder(prefix: str, **changed: str) -> Files:
    sources = {part: module(part) for part in COURSE.assigned} | changed
    return {f"{prefix}{name}.py": source.encode() for name, source in sources.items() if source}


def class_files() -> Files:
    written = "".join(f"## {number}.\n\n{answer}\n\n" for number, answer in ANSWERS.items())
    sattolo = module("twentyone", "randrange(i + 1)", "randrange(i)")
    in_notebook = {"scoring": ONE_ACE, "game": module("game", "<= DEALER_DRAWS_UP_TO", "<= 17")}
    books = notebooks(
        COURSE, "cardlab", lambda part: in_notebook.get(part) or module(part), ANSWERS.__getitem__
    )
    endless = module("simple_shuffle", "stack2.push(deck.pop())", "deck.peek()")
    half_done = folder(
        "dee-half-done/lab/", simple_shuffle=endless, fisher_yates="", game="", card=""
    )
    return {
        **folder("ada-finished/blackjack/"),
        "ada-finished/answers.md": written.encode(),
        "bo-zipped.zip": zipped(folder("blackjack/", scoring=ONE_ACE, twentyone=sattolo)),
        **{f"cy-notebooks/{name}": notebook_bytes(book) for name, book in books.items()},
        **half_done,
        "dee-half-done/lab/Card (1).py": module("card").encode(),
        **folder("eli-one-slip/", card=module("card", "rank <= Card.KING", "rank < Card.KING")),
        "fay-wrong-file/essay.rtf": b"{\\rtf1 An invented student's essay for another course.}\n",
    }


if __name__ == "__main__":
    write_files(CLASS, class_files())
