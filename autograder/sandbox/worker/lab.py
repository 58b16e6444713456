"""The `lab` argument of a probe: the student's classes and functions, and ways to observe them."""

import ast
import builtins
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from importlib import import_module
from itertools import count, islice, repeat
from pathlib import Path
from types import CodeType, FrameType, FunctionType, MethodType
from typing import Any, TypedDict

from . import comparable, slips, testing, values
from .chance import Chance
from .console import Console, SleptTooLong
from .loader import BrokenModule, Compiled, Loader, place_of, student_frames
from .loops import loops
from .observer import EXAMPLE, Observer, Outlines, TooManyLines
from .snapshot import Snapshot
from .steps import StepCounter
from .watch import Watch, fields_of, identity

Plain = int | bool | str | None
_MOST_EXCEPTIONS = 50


class _AlwaysSent(TypedDict):
    part: str
    probe: int  # Its number, among those that were sent.
    cases: Sequence[Sequence[object]]
    most_steps: int  # Above 0 only for a change that is being tried.


class Message(_AlwaysSent, total=False):
    """A request. The worker keeps a program, helpers and probes, so each is sent only once."""

    number: int
    most_rounds: int  # 0 for no limit. Without it, loops are not watched at all.
    observe: tuple[Outlines, list[str], str]
    code: tuple[CodeType, ...]
    program: Compiled
    unchanged: list[str]
    package: str
    homes: dict[str, str]
    helpers: CodeType


class MissingName(Exception):
    """Raised when a probe asks for a class or function that the student's module lacks."""


@lru_cache(maxsize=500)
def _compiled_example(code: str) -> tuple[list[str], CodeType, CodeType | None]:
    """The names that it needs, its statements, and its last line if that is an expression."""
    tree = ast.parse(code)
    used = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in used if isinstance(node.ctx, ast.Store)}
    last = None
    if tree.body and isinstance(ending := tree.body[-1], ast.Expr):
        last = compile(ast.Expression(ending.value), EXAMPLE, "eval")
        tree.body.pop()
    return sorted({node.id for node in used} - own), compile(tree, EXAMPLE, "exec"), last


class Lab:
    """Its other attributes are the student's own names, and the functions of lab.py."""

    fields_of, identity = staticmethod(fields_of), staticmethod(identity)
    short, is_a, Watch = staticmethod(values.short), staticmethod(values.is_a), Watch

    def __init__(self, console: Console, send: Callable[..., None]) -> None:
        self.doing = ""  # A probe may name its present step here, for the failure message.
        self.notes: list[Any] | None = None  # For probes to keep things in, as they run.
        self.started: float | None = None
        self.capture = console.capture
        self.chance = Chance()
        self.chance.take_over()
        self._console, self._send = console, send
        self._probes: dict[int, FunctionType] = {}
        self._homes: dict[str, str] = {}
        self.part, self._case, self._is_trial = "", 0, False
        self._helpers: dict[str, Any] = {}
        self._observer: Observer | None = None
        self._program: Compiled = {}

    def __getattr__(self, name: str) -> Any:
        if name not in self._homes:
            raise NameError(f"a probe asked for lab.{name}, which does not exist")
        module = self._import(self._homes[name])
        if name not in vars(module):
            raise MissingName(f"{self._homes[name]}.py does not define {name}")
        vars(self)[name] = vars(module)[name]
        return vars(module)[name]

    def items(self, container: Any, most: int = 2500) -> list[Any]:
        """What it holds. An iteration that never ends is cut short."""
        return list(islice(container, most))

    def numbering(self, items: list[Any]) -> Callable[[Any], tuple[int, ...]]:
        """A function that numbers what a container holds by its places in `items`, from 1.

        Anything else is numbered 0.
        """
        numbers = dict(zip(map(identity, items), count(1)))
        most, zeros = 2 * len(items) + 20, repeat(0)
        return lambda held: tuple(map(numbers.get, map(identity, islice(held, most)), zeros))

    def order(self, container: Any, items: list[Any]) -> tuple[int, ...]:
        return self.numbering(items)(container)

    def comparable(self, value: Any) -> Any:
        return comparable.as_data(value)

    def plain(self, value: Any) -> Plain:
        """An int, a bool or None as itself, and anything else as words, so it equals nothing."""
        kind = type(value)
        if value is None or kind is bool or (kind is int and value.bit_length() < 64):
            return value
        if issubclass(kind, Enum) and not issubclass(kind, int):
            return f"{kind.__name__}.{value._name_}"
        if issubclass(kind, int):
            return self.plain(int.__add__(value, 0)) if kind is not int else "a huge number"
        if kind in (str, float):
            return repr(value)[:80]
        if kind is type:
            return f"the class {value.__name__[:40]} itself"
        if kind in (MethodType, FunctionType):
            return "a method"
        article = "an" if kind.__name__[0] in "AEIOaeio" else "a"
        return f"{article} {kind.__name__[:40]}" + (
            "" if kind.__module__ == "builtins" else " object"
        )

    def attempt(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call it, and return the plain result or a record of what it raised."""
        try:
            return self.plain(function(*arguments))
        except (NotImplementedError, MissingName):
            raise
        except Exception as error:
            return self.raised(error)

    def reset(self) -> None:
        """Undo whatever the student's code has done to its own globals and classes."""
        self._snapshot.restore()

    def progress(self) -> dict[str, Any]:
        return {
            "case": self._case,
            "doing": self.doing,
            "printed": self._console.screen.written,
            "asked": self._console.asked,
        }

    def answer(self, request: Message) -> list[Any]:
        """Run a probe on each of its cases, and return what each gave or raised."""
        self._console.asked = self._console.screen.written = self._case = 0
        self.doing, self.started, self.part = "", time.monotonic(), request["part"]
        if "program" in request:
            kept = {name: self._program[name] for name in request.get("unchanged", ())}
            self._load(request["package"], kept | request["program"], request["homes"])
        if "helpers" in request:
            self._take_helpers(request["helpers"])
        names = {"__builtins__": builtins, "Any": Any}
        for code in request.get("code", ()):  # Its helpers, and last of all the probe itself.
            names[code.co_name] = self._probes[request["probe"]] = FunctionType(code, names)
        probe = self._probes[request["probe"]]
        self._is_trial, steps = request["most_steps"] > 0, StepCounter(request["most_steps"])
        is_limited = "most_rounds" in request  # A debugger has no limits.
        loops.watch(self._stop_loop if is_limited else None, request.get("most_rounds", 0))
        if "observe" in request:
            return [self._observed(probe, request["cases"][0], *request["observe"])]
        self.reset()
        self.chance.restart()
        results: list[Any] = []
        exceptions = 0
        for self._case, arguments in enumerate(request["cases"]):
            try:
                results.append(probe(self, *arguments))
            except BaseException as error:
                results.append(self.raised(error))
                exceptions += 1
                is_costly = isinstance(
                    error, MemoryError | RecursionError | SleptTooLong | TooManyLines
                )
                if is_costly or exceptions == _MOST_EXCEPTIONS:
                    break
        self.started = None
        if self._is_trial:
            self._send(steps=steps.taken)
        return results

    def run_example(self, code: str) -> Any:
        """Run what a student could type, and return the value of its last line."""
        wanted, statements, last = _compiled_example(code)
        names = {name: getattr(self, name) for name in wanted if name in self._homes}
        names |= {"random": self.chance.real_module, "Path": Path}
        names = {"__builtins__": vars(builtins) | names}  # Out of sight of a trace.
        exec(statements, names)
        return eval(last, names) if last else None

    def run_tests(
        self, sent: bytes, files: dict[str, str], left_out: list[str], explains: bool, rounds: int
    ) -> dict[str, testing.TestEnding] | None:
        """Run a student's tests, each with a limit of `rounds` for its loops.

        Returns None if pytest has not been sent yet.
        """

        def starting(test: str) -> None:
            self.doing = test
            loops.watch(self._stop_loop, rounds)
            testing.allow_rounds(rounds)
            self.chance.restart()
            self._send(doing=test)

        if not testing.has_pytest(sent):
            return None
        return testing.run_tests(files, left_out, explains, starting)

    def _observed(
        self, probe: FunctionType, case: Any, outlines: Outlines, focus: list[str], mode: str
    ) -> Any:
        def call() -> Any:
            self.reset()
            self.chance.restart()
            return probe(self, *case)

        for module in focus:  # What it prints on import is no part of the call.
            with suppress(ImportError):
                self._import(module)
        self._observer = Observer(self._console, outlines, focus)
        try:
            return self._observer.observe(call, mode)
        finally:
            self._observer, self.started = None, None

    def _stop_loop(self, frame: FrameType) -> None:
        if self._observer and sys.gettrace():  # It counts lines for itself.
            return
        if not self._is_trial:  # The runner ends the request, even if the code catches everything.
            places = [place_of(each) for each in student_frames(frame)[-5:]]
            self._send(endless=True, at=places, still=False, cpu=0, **self.progress())
        raise TooManyLines

    def raised(self, error: BaseException) -> dict[str, Any]:
        if self._observer:
            self._observer.last_error = error
        if isinstance(error, MemoryError):
            slips.release_memory(error)
        # While edits are being tried, nobody will read an explanation.
        return {"$raised": {**slips.describe(error, not self._is_trial), "doing": self.doing}}

    def _take_helpers(self, code: CodeType) -> None:
        """Each function of the assignment's lab.py becomes a method."""
        names: dict[str, Any] = {"__name__": "lab"}
        exec(code, names)
        for name in self._helpers:
            vars(self).pop(name, None)
        self._helpers = {
            name: MethodType(each, self)
            for name, each in names.items()
            if isinstance(each, FunctionType) and each.__module__ == "lab"
        }
        vars(self).update(self._helpers)
        values.display.containers = names.get("CONTAINERS", ())
        values.display.opened = names.get("OPENED", ())
        values.display.describe = self._helpers.get("describe", lambda _: None)

    def _load(self, package: str, program: Compiled, homes: dict[str, str]) -> None:
        for name in self._homes:
            vars(self).pop(name, None)
        self._program, self._homes, self._snapshot = program, homes, Snapshot()
        self._loader = Loader(
            package, program, self._left_out, lambda place: self._send(importing=place)
        )
        self._loader.install()

    def _import(self, name: str) -> Any:
        module = import_module(f"{Loader.package}.{name}")
        while self._loader.newly_loaded:
            self._snapshot.add(self._loader.newly_loaded.pop())
        return module

    def _left_out(self, module: str, line: int, error: BaseException) -> None:
        if not isinstance(error, BrokenModule):
            self._send(left_out=(module, line), because=self.raised(error))
