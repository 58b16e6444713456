"""Writes examples/class: six invented students, with slips put in. Eli has copied from Ada.

The code is from the benchmarks' model-written class. Run: python -m examples.make_class
"""

import ast
from pathlib import Path

from autograder.common.archives import zipped
from autograder.staff.release.kit import Files, write_files
from autograder.staff.release.notebooks import notebook_bytes, notebooks
from tests.shared.copies import HONEST, honest_students
from tests.shared.default_lab import course_with, our_module

CLASS = Path(__file__).parent / "class"
_PARTS = "card scoring twentyone stack deck reader simple_shuffle fisher_yates game"
COURSE = course_with(points={part: course_with().points[part] for part in _PARTS.split()})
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
ADAS_STACK = """
from collections.abc import Iterator
from typing import Any

class Link:
    def __init__(self, item, below=None):
        self.item, self.below = item, below

class Stack:
    def __init__(self) -> None:
        self._top, self._count = None, 0

    def push(self, item: Any) -> None:
        self._count += 1
        self._top = Link(item, below=self._top)

    def pop(self) -> Any:
        return self.delete_at(1)

    def peek(self) -> Any:
        return self.get_at(1)

    def is_empty(self) -> bool:
        return self._count == 0

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        node = self._top
        while node is not None:
            yield node.item
            node = node.below

    def get_at(self, position: int) -> Any:
        return self._link_at(position).item

    def delete_at(self, position: int) -> Any:
        link = self._link_at(position)
        if link is self._top:
            self._top = link.below
        else:
            self._link_at(position - 1).below = link.below
        self._count -= 1
        return link.item

    def _link_at(self, position):
        node = self._top
        for _ in range(position - 1):
            if node is None:
                break
            node = node.below
        if node is None or position < 1:
            raise IndexError(f"there is no item {position}")
        return node
"""
ANSWERS = {
    1: "The suits take turns, and I get the same order every time I run it.",
    2: "It keeps taking a random card out of those that are left, so no card is favoured.",
    3: "It is different each time. It is better because you cannot predict it.",
    4: "With Fisher-Yates the player won 41% of 9,000 sessions. With simple it jumps about.",
}


def module(source: str, old: str = "", new: str = "") -> str:
    """Without its docstrings, and with one thing changed."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        is_documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if is_documented and ast.get_docstring(node):  # type: ignore[arg-type]
            node.body = node.body[1:] or [ast.Pass()]  # type: ignore[attr-defined]
    source = ast.unparse(tree)
    if old not in source:
        raise ValueError(f"The code no longer has {old!r}")
    return source.replace(old, new) + "\n"


def folder(prefix: str, modules: dict[str, str]) -> Files:
    return {f"{prefix}{name}.py": module(text).encode() for name, text in modules.items() if text}


def class_files() -> Files:
    others = honest_students(HONEST)
    ada = others["b8"] | {part: our_module(part) for part in ("card", "scoring")}
    ada["stack"] = ADAS_STACK
    sattolo = module(our_module("twentyone"), "randrange(i + 1)", "randrange(i)")
    bo = others["a6"] | {"scoring": ONE_ACE, "twentyone": sattolo}
    cy = others["b2"] | {"scoring": ONE_ACE}
    cy["game"] = module(cy["game"], "<= DEALER_DRAWS_UP_TO", "<= 17")
    endless = module(our_module("simple_shuffle"), "stack2.push(deck.pop())", "deck.peek()")
    dee = others["c3"] | {"simple_shuffle": endless, "fisher_yates": "", "game": "", "card": ""}
    eli = ada | {
        "card": module(ada["card"], "rank <= Card.KING", "rank < Card.KING"),
        "stack": ADAS_STACK.replace("Link", "Box").replace("link", "box").replace("_count", "_n"),
    }
    written = "".join(f"## {number}.\n\n{answer}\n\n" for number, answer in ANSWERS.items())
    books = notebooks(COURSE, "cardlab", lambda part: module(cy[part]), ANSWERS.__getitem__)
    return {
        **folder("ada-finished/blackjack/", ada),
        "ada-finished/answers.md": written.encode(),
        "bo-zipped.zip": zipped(folder("blackjack/", bo)),
        **{f"cy-notebooks/{name}": notebook_bytes(book) for name, book in books.items()},
        **folder("dee-half-done/lab/", dee),
        "dee-half-done/lab/Card (1).py": module(others["c3"]["card"]).encode(),
        **folder("eli-one-slip/", eli),
        "fay-wrong-file/essay.rtf": b"{\\rtf1 An invented student's essay for another course.}\n",
    }


if __name__ == "__main__":
    write_files(CLASS, class_files())
