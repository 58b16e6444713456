"""Runs a piece of code on a student's part, and keeps all that a question could ask about."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from autograder.common import syntax
from autograder.sandbox.probes import Probe
from autograder.sandbox.replies import MALFORMED
from autograder.sandbox.runner import Request, Runner, Stopped
from autograder.sandbox.worker.lab import Lab
from autograder.source.program import Program

_MOST_EVENTS, _LONGEST_TEXT = 300, 80


class Value(NamedTuple):
    expression: str  # What has this value: `total`, `list(queue)` or `node.item`.
    kind: str  # "int", "list", or the name of another type.
    text: str
    items: tuple[str, ...]  # Those of a list; or all the members of an Enum.


class Change(NamedTuple):
    """What a variable holds once a line has run."""

    line: int
    time: int  # 1 for the first time that this line runs.
    before: Value | None
    after: Value


class Run(NamedTuple):
    code: str
    result: str  # The value of its last line, or "raises SomeError". Empty if it is too long.
    message: str  # That of the error.
    lines: tuple[tuple[int, ...], ...]  # The statements that started, for each one of the code.
    changes: tuple[Change, ...]
    draws: tuple[str, ...]  # What its random.Random gave.

    @property
    def counts(self) -> Counter[int]:
        return Counter(line for lines in self.lines for line in lines)


@Probe
def described(lab: Lab, name: str, value: Any) -> list[Any] | None:
    """The fields of a Value. None for what a person could not write down."""
    import enum

    kind = type(value)
    if isinstance(value, enum.Enum):
        return [name, kind.__name__, lab.short(value), [lab.short(each) for each in kind]]
    if value is None or kind in (int, bool, str, float):
        return [name, kind.__name__, lab.short(value), []]
    is_own = kind.__module__.partition(".")[0] not in ("builtins", "collections", "random")
    if kind in (list, tuple) or (is_own and hasattr(kind, "__iter__")):
        items = [described(lab, "", each) for each in lab.items(value, 8)]
        if len(items) == 8 or any(each is None or each[0] for each in items):
            return None
        texts = [each[2] for each in items if each]
        if kind is tuple:
            return [name, "tuple", f"({', '.join(texts)}{',' if len(texts) == 1 else ''})", []]
        return [name if kind is list else f"list({name})", "list", f"[{', '.join(texts)}]", texts]
    if not is_own:
        return None
    if not lab.short(value).startswith((f"{kind.__name__}(", "a ")):  # The lab has a name for it.
        return [name, kind.__name__, lab.short(value), []]
    plain = [(f, each) for f, each in lab.fields_of(value).items() if type(each) in (int, str)]
    is_a_node = len(plain) == 1 and len(lab.fields_of(value)) == 2 and "__" not in plain[0][0]
    return described(lab, f"{name}.{plain[0][0]}", plain[0][1]) if is_a_node else None


@Probe
def recorded(lab: Lab, code: str, shift: int, most: int) -> dict[str, Any]:
    """`shift` is added to each seed, to show what depends on the draws."""
    import builtins
    import types

    events: list[Any] = []
    draws: list[str] = []
    unordered: list[bool] = []
    is_looking = False  # Looking at a value may run the student's code too.

    def note(*event: Any) -> None:
        if not is_looking and len(events) <= most:
            events.append(event)

    def holds(line: int, name: str, read: Any, is_after: bool) -> None:
        nonlocal is_looking
        if is_looking or len(events) > most:
            return
        is_looking = True
        try:
            value = described(lab, name, read())
        except Exception:  # It has no value yet.
            value = None
        is_looking = False
        note(line, name, value, is_after)

    def goes_through(items: Any) -> Any:
        if isinstance(items, set | frozenset) and len(items) > 1:
            unordered.append(True)
        return items

    def generator(seed: int = 0) -> Any:
        real = lab.chance.real_module.Random(seed + shift)

        def drawing(method: Any) -> Any:
            def draw(*arguments: Any, **options: Any) -> Any:
                drawn = method(*arguments, **options)
                draws.append(lab.short(drawn))
                return drawn

            return draw

        public = (name for name in dir(real) if name.islower() and name[0] != "_")
        return types.SimpleNamespace(**{name: drawing(getattr(real, name)) for name in public})

    lab.reset()
    lab.chance.ordinary(shift)
    stand_in = types.SimpleNamespace(Random=generator)
    vars(builtins).update(
        __starts__=note, __holds__=holds, __goes_through__=goes_through, __random__=stand_in
    )
    message = ""
    try:
        with lab.capture():
            value = lab.run_example(f"random = __random__\n{code}")
        is_looking = True
        result = described(lab, "", value)
        text = result[2] if result and not result[0] else ""
    except (OSError, ImportError, NotImplementedError):  # It lacks something, so this is no answer.
        raise
    except Exception as error:
        text, message = f"raises {type(error).__name__}", str(error)[:200]
    return {
        "result": text,
        "message": message,
        "events": events,
        "draws": draws[:most],
        "unordered": bool(unordered),
    }


def runs_of(
    program: Program, runner: Runner, part: str, codes: Sequence[str], shift: int = 0
) -> list[Run | None]:
    """None for a run that does not end, or that nobody could follow. `program` counts its steps."""
    cases = [(_with_marks(code), shift, _MOST_EVENTS) for code in codes]
    try:
        seen = runner.run(Request(program, part, recorded, cases)) if cases else []
    except Stopped:
        seen = []
    runs = [_checked(code, each) for code, each in zip(codes, seen, strict=False)]
    return runs + [None] * (len(codes) - len(runs))


def _with_marks(code: str) -> str:
    """A start of line 0 is reported before each statement."""
    starts = {node.lineno for node in syntax.body_of(code)}
    lines = enumerate(code.split("\n"), 1)
    return "\n".join(f"__starts__(0)\n{line}" if n in starts else line for n, line in lines)


def _checked(code: str, seen: Any) -> Run | None:
    """Student code could have written any of this."""
    try:
        if len(seen["events"]) > _MOST_EVENTS or seen["unordered"]:
            return None
        lines: list[list[int]] = []
        changes, before, times = [], dict[tuple[int, str], Value | None](), Counter[int]()
        # Lines that start again before they end, as in recursion, have no clear second time.
        nested: set[int] = set()
        for line, *rest in seen["events"]:
            if line == 0:
                lines.append([])
            elif not rest:
                lines[-1].append(int(line))
                times[line] += 1
            elif not rest[2]:
                if (line, rest[0]) in before:
                    nested.add(line)
                before[line, rest[0]] = _value(rest[1])
            else:
                earlier = before.pop((line, rest[0]), None)
                if after := _value(rest[1]):
                    changes.append(Change(int(line), times[line], earlier, after))
        changes = [change for change in changes if change.line not in nested]
        result = str(seen["result"]) if _is_whole(str(seen["result"])) else ""
        draws = tuple(str(each)[:_LONGEST_TEXT] for each in seen["draws"])
        return Run(
            code,
            result,
            str(seen["message"])[:200],
            tuple(map(tuple, lines)),
            tuple(changes),
            draws,
        )
    except MALFORMED:
        return None


def _value(fields: Any) -> Value | None:
    if fields is None or not all(_is_whole(str(each)) for each in (*fields[:3], *fields[3])):
        return None
    return Value(str(fields[0]), str(fields[1]), str(fields[2]), tuple(map(str, fields[3][:12])))


def _is_whole(text: str) -> bool:
    return len(text) <= _LONGEST_TEXT and "..." not in text
