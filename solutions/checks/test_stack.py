"""Checks for Stack. They judge behaviour only."""

from typing import Any

from autograder.plugin import Call, Lab, Plain, Raised, Student, points, probe

from .support.rows import Step
from .support.stack.mistakes import name_the_mistake
from .support.stack.steps import as_steps, perform, story

_NOT_ABOUT_POP = ("peek", "size", "iteration", "get_at", "delete_at", "positions")


@probe
def two_stacks(lab: Lab) -> list[object]:
    first = lab.Stack()
    first.push("a")
    second = lab.Stack()
    sizes = [len(first), len(second)]
    second.push("b")
    return [*sizes, len(first), lab.attempt(first.pop), lab.attempt(second.pop)]


@probe
def large(lab: Lab, size: int) -> list[tuple[str, Plain]]:
    lab.reset()
    stack = lab.Stack()
    lab.doing = f"Pushing {size:,} items"
    for number in range(size):
        stack.push(number)
    steps = {
        "len(stack)": lambda: len(stack),
        "The sum of list(stack)": lambda: sum(
            n for n in lab.items(stack, size + 1) if type(n) is int
        ),
        f"get_at({size})": lambda: stack.get_at(size),
        f"get_at({size // 2})": lambda: stack.get_at(size // 2),
        f"delete_at({size})": lambda: stack.delete_at(size),
        f"Next, delete_at({size // 2})": lambda: stack.delete_at(size // 2),
        "Next, pop()": stack.pop,
        "Next, len(stack)": lambda: len(stack),
    }
    results = []
    for name, step in steps.items():
        lab.doing = f"After pushing the numbers 0 to {size - 1}: {name}"
        results.append((lab.doing, lab.plain(step())))
    return results


def expect_steps(student: Student, table: str) -> None:
    sequences = student.cases(table)

    def call(cells: list[list[Any]]) -> Call:
        whole = story(as_steps(cells))
        return whole.saying(f"One of the steps here ({whole})")

    failures, shares = [], []
    seen = student.each(perform, [[steps] for steps in sequences], call)
    for steps, results in zip(sequences, seen, strict=True):
        wrong = [n for n, step in enumerate(steps) if results[n] != step[-1]]
        if wrong and table in _NOT_ABOUT_POP and pop_gives_wrong_items(student):
            wrong = [n for n in wrong if steps[n][0] != "pop" or isinstance(results[n], Raised)]
        if wrong:
            failures.append((as_steps(steps[: wrong[0] + 1]), results[wrong[0]]))
        shares.append(wrong[0] / len(steps) if wrong else 1)
    student.tried(sequences, shares)
    if not failures:
        return
    steps, got = min(
        failures, key=lambda failure: (is_empty_throughout(failure[0]), len(failure[0]))
    )
    mistake, expected = name_the_mistake(student, steps, got), steps[-1].expected
    if expected == "IndexError" and not isinstance(got, Raised):
        message = f"{story(steps)} returned {got}; it should raise IndexError."
        student.fail(message, mistake, call=story(steps))
    if expected == "IndexError":
        student.wrong(
            story(steps).saying(f"{story(steps)} should raise IndexError, but"),
            got,
            expected,
            mistake,
        )
    student.wrong(story(steps), shown(got), shown(expected), mistake)


def pop_gives_wrong_items(student: Student) -> bool:
    """Other checks use pop only to see what is left, and should not charge for this again."""
    steps = [["push", "a"], ["push", "b"], ["pop", None], ["pop", None]]
    return not {"'a'", "'b'"} & set(map(str, student.recall(perform, steps)))


def is_empty_throughout(steps: list[Step]) -> bool:
    """Such a failure makes a poor example, if there is another."""
    return all(step.operation != "push" for step in steps)


def shown(result: object) -> object:
    if not isinstance(result, list):
        return result
    return f"[{', '.join(map(str, result if len(result) < 50 else [*result[:5], '...']))}]"


@points(2)
def test_push_and_pop(student: Student) -> None:
    """`pop` returns the items in the opposite order to `push`"""
    expect_steps(student, "push_pop")


@points(1)
def test_peek(student: Student) -> None:
    """`peek` returns the top item and leaves it there"""
    expect_steps(student, "peek")


@points(1)
def test_size(student: Student) -> None:
    """`len` and `is_empty` are right after every `push` and `pop`"""
    expect_steps(student, "size")


@points(1)
def test_empty(student: Student) -> None:
    """`pop` and `peek` raise IndexError on an empty stack"""
    expect_steps(student, "empty")


@points(1)
def test_iteration(student: Student) -> None:
    """A loop over the stack goes from top to bottom and changes nothing"""
    expect_steps(student, "iteration")


@points(1)
def test_get_at(student: Student) -> None:
    """`get_at` counts from 1 at the top"""
    expect_steps(student, "get_at")


@points(2)
def test_delete_at(student: Student) -> None:
    """`delete_at` removes and returns the item at any position"""
    expect_steps(student, "delete_at")


@points(1)
def test_bad_positions(student: Student) -> None:
    """A position that does not exist raises IndexError and changes nothing"""
    expect_steps(student, "positions")


@points(1)
def test_any_item(student: Student) -> None:
    """Any item can be stored, including None and repeated items"""
    expect_steps(student, "any_item")


@points(1)
def test_independent(student: Student) -> None:
    """Two stacks share nothing"""
    code = (
        "one, other = Stack(), Stack()",
        "one.push('a'); other.push('b')",
        "list(one), list(other)",
    )
    seen = student.run(two_stacks, call=(using := Call("Using two stacks", *code)))
    if seen[:3] != [1, 0, 1] or seen[3] == "'b'":
        works_alone = student.glance(perform, [["len", None], ["push", "a"], ["len", None]])
        student.fail(
            "We pushed 'a' on one stack and 'b' on another. Each should hold only its own item.",
            "shared-state" if works_alone == [0, None, 1] else None,
            call=using,
        )


@points(1)
def test_mixed(student: Student) -> None:
    """The operations work together, in any order"""
    expect_steps(student, "mixed")


@points(1)
def test_large(student: Student) -> None:
    """The stack works with 5,000 items"""
    for size in (6, 5000):  # A plain hang shows up, cheaply, at the small size.
        half = size // 2
        expected = [size, size * (size - 1) // 2, 0, half, 0, half, size - 1, size - 3]
        seen = student.run(large, size, allowance=1 + size / 1500)
        for (call, got), right in zip(seen, expected, strict=True):
            if got != right:
                student.wrong(call, got, right)
