"""Recognises a Stack's mistake by trying small experiments on the stack c, b, a (c on top)."""

from collections.abc import Callable, Sequence
from pathlib import Path

from autograder.plugin import Lab, Raised, Student, probe, read_toml

from ..rows import Step
from .steps import outcome, perform

A, B, C = "'a'", "'b'", "'c'"
ERROR = "IndexError"
POP, LEN, LIST = ((operation, None) for operation in ("pop", "len", "list"))
FILL = [("push", "a"), ("push", "b"), ("push", "c")]
Actions = Sequence[tuple[str, object]]  # Steps without what they should give.
Gives = Callable[..., list[object]]
_SIGNATURES = read_toml(Path(__file__).with_name("signatures.toml"))["signatures"]


@probe
def printed_by(lab: Lab, operation: str, argument: object) -> str:
    stack = lab.Stack()
    stack.push("needle")
    with lab.capture() as printed:
        getattr(stack, operation)(*([] if argument is None else [1]))
    return str(printed.getvalue())


def name_the_mistake(student: Student, steps: list[Step], got: object) -> str | None:
    """`steps` ends with the one that went wrong."""
    operation, argument, expected = steps[-1]

    def gives(experiment: Actions, start: Actions = FILL) -> list[object]:
        results = student.glance(perform, [*start, *experiment]) or []
        return [outcome(result) for result in results[len(start) :]]

    if any(str(value).endswith(" object") for value in (got if isinstance(got, list) else [got])):
        return "returns-node"
    if isinstance(got, list) and len(got) == 50:
        return "endless-loop"
    for row in _SIGNATURES:
        if isinstance(got, Raised) and not row.get("can_raise"):
            continue
        # It must explain the step that went wrong, which may be an earlier step's doing.
        involved = steps if row.get("lasts") else steps[-1:]
        is_involved = any(step.operation == row["involves"] for step in involved)
        if is_involved and gives([Step(*step)[:2] for step in row["steps"]]) == row["results"]:
            return row["mistake"]
    if got is None and expected not in (ERROR, "None") and gives([steps[-1][:2]]) == [None]:
        prints = "needle" in (student.glance(printed_by, operation, argument) or "")
        return "prints-instead-of-returning" if prints else "missing-return"
    if about_items := _mistake_about_items(steps, gives):
        return about_items
    if expected == ERROR and _fills_properly(gives):
        if argument is None and gives([(operation, None)], []) == [ERROR]:
            return None  # It does guard an empty stack, so this one was not really empty.
        if isinstance(got, Raised) and student.raised_on_purpose(got):
            return "wrong-exception"
        return "no-empty-guard" if argument is None else "bad-position-accepted"
    return _mistake_about_links(steps, gives)


def _fills_properly(gives: Gives) -> bool:
    return gives([LEN, POP, POP, POP, LEN]) == [3, C, B, A, 0]


def _mistake_about_items(steps: list[Step], gives: Gives) -> str | None:
    """If the same steps work with distinct letters, the trouble is in what the items are."""
    items = [step.argument for step in steps if step.operation == "push"]
    has_twins = any(items.count(item) > 1 for item in items)
    if all(items) and not has_twins:
        return None
    letters = iter("pqrstuvw" * 5)
    lettered = [("push", next(letters)) if step.operation == "push" else step[:2] for step in steps]
    pairs = zip(lettered, steps, strict=True)
    back = {repr(new[1]): repr(old[1]) for new, old in pairs if old[0] == "push"}
    results = [
        [back.get(each) for each in got] if isinstance(got, list) else back.get(str(got), got)
        for got in gives(lettered, [])
    ]
    if results[-1:] != [steps[-1].expected]:
        return None
    if not all(items):
        return "none-means-empty"
    return "deletes-by-value" if any(step.operation == "delete_at" for step in steps) else None


def _mistake_about_links(steps: list[Step], gives: Gives) -> str | None:
    for change in (("delete_at", 1), ("delete_at", 2), ("delete_at", 3), POP, ("push", "d")):
        *_, items, size = gives([change, LIST, LEN]) or [None, None]
        count = 4 if change[0] == "push" else 2
        if isinstance(items, list) and isinstance(size, int) and len(items) == count != size:
            return "size-not-updated"
    if ["delete_at", 1] in (list(step[:2]) for step in steps):
        others_work = gives([("delete_at", 2), LIST]) == [B, [C, A]]
        first = gives([("delete_at", 1), LIST]), gives([("delete_at", 1), LIST], FILL[:1])
        if others_work and _fills_properly(gives) and first != ([C, [B, A]], [A, []]):
            return "delete-first-fails"
    return None
