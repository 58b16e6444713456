"""Recognises a Stack's mistake by trying small experiments on the stack c, b, a (c on top)."""

from typing import Any

from autograder.checks.stack_steps import outcome, perform
from autograder.plugin import Raised, Student, probe

A, B, C = "'a'", "'b'", "'c'"
ERROR = "IndexError"
POP, PEEK, LEN, LIST = ((name, None) for name in ("pop", "peek", "len", "list"))
IS_EMPTY = ("is_empty", None)
FILL = [("push", "a"), ("push", "b"), ("push", "c")]

# The mistake; the operation that a failing sequence must involve; an experiment; its result.
SIGNATURES: list[tuple[str, str, list[Any], list[Any]]] = [
    ("first-in-first-out", "pop", [POP, POP, POP], [A, B, C]),
    ("pop-does-not-remove", "pop", [POP, POP], [C, C]),
    ("peek-removes", "peek", [PEEK, PEEK], [C, B]),
    ("is-empty-inverted", "is_empty", [IS_EMPTY], [True]),
    ("iterates-bottom-up", "list", [LIST, POP], [[A, B, C], C]),
    ("iteration-consumes", "list", [LIST, LIST], [[C, B, A], []]),
    ("iteration-skips-last", "list", [LIST, LEN], [[C, B], 3]),
    ("node-left-linked", "delete_at", [("delete_at", 2), LIST], [B, [C, B, A]]),
    ("positions-from-zero", "get_at", [("get_at", 0), ("get_at", 1)], [C, B]),
    ("positions-from-zero", "delete_at", [("delete_at", 0), ("delete_at", 1)], [C, A]),
    ("positions-from-bottom", "get_at", [("get_at", 1), ("get_at", 3), POP], [A, C, C]),
    ("positions-from-bottom", "delete_at", [("delete_at", 1), ("delete_at", 2)], [A, C]),
    ("last-position-refused", "get_at", [("get_at", 2), ("get_at", 3), LEN], [B, ERROR, 3]),
    ("last-position-refused", "delete_at", [("delete_at", 3), ("delete_at", 2)], [ERROR, B]),
]


@probe
def printed_by(lab: Any, operation: str, argument: Any) -> str:
    stack = lab.Stack()
    stack.push("needle")
    with lab.capture() as printed:
        getattr(stack, operation)(*([] if argument is None else [1]))
    return str(printed.getvalue())


def name_the_mistake(student: Student, steps: list[Any], got: Any) -> str | None:
    """`steps` ends with the one that went wrong."""
    operation, argument, expected = steps[-1]

    def gives(experiment: list[Any], start: list[Any] = FILL) -> list[Any]:
        results = student.glance(perform, [*start, *experiment]) or []
        return [outcome(result) for result in results[len(start) :]]

    if any(str(value).endswith(" object") for value in (got if isinstance(got, list) else [got])):
        return "returns-node"
    if isinstance(got, list) and len(got) == 50:
        return "endless-loop"
    for mistake, involved, experiment, result in SIGNATURES:
        if any(step[0] == involved for step in steps) and gives(experiment) == result:
            return mistake
    if got is None and expected not in (ERROR, "None") and _is_silent(gives, steps[-1]):
        prints = "needle" in (student.glance(printed_by, operation, argument) or "")
        return "prints-instead-of-returning" if prints else "missing-return"
    if about_items := _mistake_about_items(steps, gives):
        return about_items
    if expected == ERROR and _fills_properly(gives):
        if isinstance(got, Raised) and student.line_of(got).startswith(("raise", "assert")):
            return "wrong-exception"
        return "no-empty-guard" if argument is None else "bad-position-accepted"
    return _mistake_about_links(steps, gives)


def _is_silent(gives: Any, step: list[Any]) -> bool:
    """Does this operation give None even for a stack with items in it?"""
    return bool(gives([step[:2]]) == [None])


def _fills_properly(gives: Any) -> bool:
    return bool(gives([LEN, POP, POP, POP, LEN]) == [3, C, B, A, 0])


def _mistake_about_items(steps: list[Any], gives: Any) -> str | None:
    """If the same steps work with distinct letters, the trouble is in what the items are."""
    items = [step[1] for step in steps if step[0] == "push"]
    has_twins = any(items.count(item) > 1 for item in items)
    if all(items) and not has_twins:
        return None
    letters = iter("pqrstuvw" * 5)
    lettered = [("push", next(letters)) if step[0] == "push" else step for step in steps]
    pairs = zip(lettered, steps, strict=True)
    back = {repr(new[1]): repr(old[1]) for new, old in pairs if old[0] == "push"}
    results = [
        [back.get(each) for each in got] if isinstance(got, list) else back.get(str(got), got)
        for got in gives(lettered, [])
    ]
    if results[-1:] != [steps[-1][2]]:
        return None
    if not all(items):
        return "none-means-empty"
    return "deletes-by-value" if any(step[0] == "delete_at" for step in steps) else None


def _mistake_about_links(steps: list[Any], gives: Any) -> str | None:
    for change in (("delete_at", 1), ("delete_at", 2), ("delete_at", 3), POP, ("push", "d")):
        *_, items, size = gives([change, LIST, LEN]) or [None, None]
        is_changed = isinstance(items, list) and len(items) == (4 if change[0] == "push" else 2)
        if is_changed and isinstance(size, int) and size != len(items):
            return "size-not-updated"
    if ["delete_at", 1] in (list(step[:2]) for step in steps):
        others_work = gives([("delete_at", 2), LIST]) == [B, [C, A]]
        first = gives([("delete_at", 1), LIST]), gives([("delete_at", 1), LIST], FILL[:1])
        if others_work and _fills_properly(gives) and first != ([C, [B, A]], [A, []]):
            return "delete-first-fails"
    return None
