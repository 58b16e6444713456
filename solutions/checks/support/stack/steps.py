"""Running a sequence of steps on a Stack."""

from typing import Any

from autograder.plugin import Call, Lab, Raised, probe

from ..rows import Step

CHANGES = ("push", "pop", "delete_at")
_MOST_IN_A_SENTENCE = 4


@probe
def perform(lab: Lab, steps: list[list[Any]]) -> list[object]:
    """What each step gave. An item comes back as its repr(), if it is the very one pushed."""
    lab.reset()
    stack, pushed, results = lab.Stack(), dict[int, str](), list[object]()

    def item(value: object) -> object:
        return pushed.get(lab.identity(value)) or lab.plain(value)

    def pairs() -> int:
        return sum(len(lab.items(stack, 50)) for _ in zip(stack, range(50), strict=False))

    for step in steps:
        operation, argument = step[0], step[1]
        try:
            if operation == "push":
                pushed[lab.identity(argument)] = repr(argument)
                stack.push(argument)
                results.append(None)
            elif operation == "list":
                results.append([item(value) for value in lab.items(stack, 50)])
            elif operation == "pairs":
                results.append(pairs())
            elif operation == "len":
                results.append(len(stack))
            elif operation == "is_empty":
                results.append(lab.plain(stack.is_empty()))
            else:
                method = getattr(stack, operation)
                results.append(item(method() if argument is None else method(argument)))
        except (NotImplementedError, MemoryError):
            raise
        except Exception as error:
            is_expected = isinstance(error, IndexError) and step[-1] == "IndexError"
            results.append("IndexError" if is_expected else lab.raised(error))
    return results


def as_steps(rows: list[list[Any]]) -> list[Step]:
    return [Step(*cells) for cells in rows]


def outcome(result: object) -> object:
    """A result as the tables write it."""
    return "IndexError" if isinstance(result, Raised) and result.is_a("IndexError") else result


def step_text(operation: str, argument: object, *_: object) -> str:
    if operation == "pairs":
        return "Counting pairs with two `for` loops over the stack, one inside the other,"
    if operation in ("len", "list"):
        return f"{operation}(stack)"
    return (
        f"{operation}({argument!r})"
        if operation == "push" or argument is not None
        else f"{operation}()"
    )


def story(steps: list[Step]) -> Call:
    """The last step, and what led up to it."""
    earlier = steps[:-1]
    if len(earlier) > 8:
        earlier = [step for step in earlier if step.operation in CHANGES]
    setup = [_typed(step) for step in earlier if step.expected != "IndexError"]
    code = "stack = Stack()", "; ".join(setup), _typed(steps[-1])
    if len(earlier) > _MOST_IN_A_SENTENCE:
        calls = ["stack = Stack()", *map(_typed, earlier), _typed(steps[-1])]
        return Call(f"After the calls below, {step_text(*steps[-1])}", *code, steps=calls)
    before = ", ".join(step_text(*step) for step in earlier if step.operation != "pairs")
    words = f"{f'After {before}' if before else 'On a new stack'}: {step_text(*steps[-1])}"
    return Call(words, *code)


def _typed(step: Step) -> str:
    if step.operation == "pairs":
        return "len([(a, b) for a in stack for b in stack])"
    return step_text(*step) if step.operation in ("len", "list") else f"stack.{step_text(*step)}"
