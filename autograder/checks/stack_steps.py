"""Running a sequence of steps on a Stack. A step is [operation, argument, what it should give]."""

from typing import Any

from autograder.plugin import Raised, probe

CHANGES = ("push", "pop", "delete_at")


@probe
def perform(lab: Any, steps: list[Any]) -> list[Any]:
    """What each step gave. An item comes back as its repr(), if it is the very one pushed."""
    lab.reset()
    stack, pushed, results = lab.Stack(), dict[int, str](), list[Any]()

    def item(value: Any) -> Any:
        return pushed.get(lab.identity(value)) or lab.plain(value)

    def pairs() -> int:
        return sum(len(lab.items(stack, 50)) for _ in zip(stack, range(50), strict=False))

    for operation, argument, *_ in steps:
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
            results.append(lab.raised(error))
    return results


def outcome(result: Any) -> Any:
    """A result as the tables write it."""
    return "IndexError" if isinstance(result, Raised) and result.is_a("IndexError") else result


def step_text(operation: str, argument: Any, *_: object) -> str:
    if operation == "pairs":
        return "Counting pairs with one `for` over the stack inside another"
    if operation in ("len", "list"):
        return f"{operation}(stack)"
    return (
        f"{operation}({argument!r})"
        if operation == "push" or argument is not None
        else f"{operation}()"
    )


def story(steps: list[Any]) -> str:
    """The last step, and what led up to it."""
    earlier = steps[:-1]
    if len(earlier) > 8:
        earlier = [step for step in earlier if step[0] in CHANGES]
    before = ", ".join(step_text(*step) for step in earlier if step[0] != "pairs")
    return f"{f'After {before}' if before else 'On a new stack'}: {step_text(*steps[-1])}"
