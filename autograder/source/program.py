"""A submission made ready to run: its modules and our given ones, compiled for a worker."""

import copy
from collections.abc import Container
from dataclasses import replace
from functools import cached_property

from autograder.assignment.course import Course
from autograder.assignment.parts import Part
from autograder.source import compiling
from autograder.source.queries import imported_names
from autograder.submission import Submission
from autograder.submission.started import is_started

Place = tuple[str, int]  # A module and a line in it.
Compiled = dict[str, list[compiling.Statement] | None]  # None stands for a syntax error.
STUDENT_INIT = "_student_init"  # Where a worker looks for the student's own __init__.py.


def program_of(submission: Submission, course: Course, helpers: Container[str] = ()) -> "Program":
    """The submission, ready to run. `helpers` are kept even if no part imports them yet."""
    return Program(submission.modules, course, submission.origins, submission.data, helpers=helpers)


def solution_of(course: Course) -> "Program":
    """Every part, solved. Only staff have these."""
    solved = course.assignment.table(course.texts_table)["solved"]
    whole = replace(course, points=dict.fromkeys(course.assignment.parts, 1), provided=())
    return Program({name: solved[name] for name in whole.assigned}, whole)


class Program:
    """`parts` differs from the assignment's only for a warm-up."""

    is_trial = False  # It is a change that we are trying, and not what the student wrote.
    _is_counted = False

    def __init__(
        self,
        modules: dict[str, str],
        course: Course,
        origins: dict[str, str] | None = None,
        data: dict[str, bytes] | None = None,
        parts: dict[str, Part] | None = None,
        helpers: Container[str] = (),
    ) -> None:
        self._modules, self._given = modules, course.given_modules()
        self._origins, self._constants = origins or {}, dict[str, int]()
        self.course, self.assignment, self.data = course, course.assignment, data or {}
        self.parts = parts or course.assignment.parts
        self.sources = _in_use(modules, self._given, self.parts, helpers)

    @property
    def homes(self) -> dict[str, str]:
        """The module of each name that a check may ask for."""
        own = {name: part.name for part in self.parts.values() for name in part.defines}
        return self.assignment.homes | own

    @cached_property
    def compiled(self) -> Compiled:
        return {name: compiling.compile_for_a_worker(*self.recipe(name)) for name in self.sources}

    def recipe(self, module: str) -> tuple[str, str, dict[str, int], bool]:
        """How to compile it: the arguments of compile_for_a_worker."""
        source = self.sources[module]
        is_affected = module not in self._given and any(name in source for name in self._constants)
        constants = self._constants if is_affected else {}
        return self.course.path_of(module), source, constants, self._is_counted

    def with_constants(self, part: str, values: dict[str, int]) -> "Program":
        """One part, the parts that it needs, and other values for some of its constants."""
        kept = self.assignment.with_upstream(part)
        now = self._modules | {
            name: text
            for name, text in self.sources.items()
            if name in self._modules and name not in self._given
        }
        modules = {n: text for n, text in now.items() if n in kept or n not in self.parts}
        changed = Program(modules, self.course, self._origins, self.data)
        changed._constants, changed.is_trial = values, self.is_trial
        return changed

    def with_modules(self, replacements: dict[str, str]) -> "Program":
        modules = self._modules | replacements
        return Program(modules, self.course, self._origins, self.data, self.parts)

    def as_trial(self, changed: dict[str, str]) -> "Program":
        """For trying changes quickly. Its code counts its steps."""
        trial = copy.copy(self)
        trial.sources, trial.is_trial, trial._is_counted = self.sources | changed, True, True
        trial.compiled = dict(self.compiled) if self._is_counted else {}
        for module in changed if self._is_counted else trial.sources:
            trial.compiled[module] = compiling.compile_for_a_worker(*trial.recipe(module))
        return trial

    def own_sources(self, part: str) -> dict[str, str]:
        """A part's module, and the student's helper modules."""
        others = {*self.assignment.parts, *self.assignment.given} - {part}
        return {name: source for name, source in self.sources.items() if name not in others}

    def rests_on(self, part: str) -> list[str]:
        """The parts that this one needs, and any other earlier ones that it imports."""
        earlier = list(self.parts)[: list(self.parts).index(part)]
        imported = imported_names(self.sources.get(part, ""))
        return self.assignment.with_upstream(
            *self.parts[part].needs, *imported.intersection(earlier)
        )

    def modules_used_by(self, module: str) -> list[str]:
        helpers = imported_names(self.sources.get(module, "")) & (self.sources.keys() - {module})
        return [*(self.rests_on(module) if module in self.parts else ()), *sorted(helpers)]

    def is_started(self, part: str) -> bool:
        return self.is_trial or is_started(self.parts[part], self.sources.get(part, ""))

    def syntax_error(self, module: str) -> SyntaxError | None:
        if self.compiled.get(module, ()) is not None:
            return None
        statements = compiling.compile_module(self.course.path_of(module), self.sources[module])
        return statements if isinstance(statements, SyntaxError) else None

    def is_students(self, module: str) -> bool:
        return module in self.sources and module not in self._given

    def origin(self, module: str) -> str:
        return self._origins.get(module, f"{module}.py")

    def quote(self, place: Place) -> str:
        """Show a line as `account.py, line 7: return self._balance`."""
        return f"{self.origin(place[0])}, line {place[1]}: {self.line(place)}".removesuffix(": ")

    def line(self, place: Place) -> str:
        module, number = place
        lines = self.sources.get(module, "").split("\n")
        return lines[number - 1].strip()[:160] if 0 < number <= len(lines) else ""

    def own_place(self, places: list[Place], part: str = "") -> Place | None:
        """The innermost of these in the part, or else the innermost that the student wrote."""
        written = [place for place in reversed(places) if self.is_students(place[0])]
        inside = [place for place in written if part and place[0] in self.own_sources(part)]
        return next(iter(inside or written), None)


def _in_use(
    modules: dict[str, str], given: dict[str, str], parts: dict[str, Part], wanted: Container[str]
) -> dict[str, str]:
    """Leave out stray files that no part imports, unless they are `wanted`."""
    used = {name: source for name, source in modules.items() if name in parts}
    if modules.get("__init__", "").strip() not in ("", given["__init__"].strip()):
        used[STUDENT_INIT] = modules["__init__"]
    spare = {n: source for n, source in modules.items() if n not in parts and n not in given}

    def take(names: Container[str]) -> list[str]:
        taken = {name: spare.pop(name) for name in [*spare] if name.rpartition(".")[2] in names}
        used.update(taken)
        return list(taken.values())

    take(wanted)
    waiting = list(used.values())
    while waiting and spare:
        waiting += take(imported_names(waiting.pop()))
    return used | given
