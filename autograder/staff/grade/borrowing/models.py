"""The solution and the assignment's accepted/ ones, renamed to fit one student's module."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.assignment.folder import Assignment
from autograder.common.text_files import read_text
from autograder.staff.grade.borrowing.lines import Function, Line, Names, functions_in
from autograder.staff.grade.borrowing.names import module_names, variable_names

_NEAREST = 40


@cache
def accepted_sources(assignment: Assignment, part: str) -> list[str]:
    paths = sorted(assignment.folder.glob(f"accepted/*/{part}.py"), key=lambda path: path.parts)
    return [read_text(path.read_bytes()) for path in paths]


class Version(NamedTuple):
    """A model's function, with the student's names."""

    model: int
    lines: list[Line]


class Models:
    def __init__(self, course: Course, part: str, source: str) -> None:
        assignment = course.assignment
        solved = assignment.table(course.texts_table)["solved"][part]
        self.sources = [solved, *accepted_sources(assignment, part)]
        self._source = source
        self._public = [
            name for each in assignment.parts.values() for name in (*each.defines, *each.todos)
        ]
        self._names: dict[int, Names] = {}

    def names(self, model: int) -> Names:
        if model not in self._names:
            self._names[model] = module_names(self.sources[model], self._source, self._public)
        return self._names[model]

    def versions_of(self, own: Function) -> list[Version]:
        """Those that are built most like the student's come first."""
        candidates: dict[object, tuple[int, Function]] = {}
        for model, source in enumerate(self.sources):
            for function in functions_in(source).values():
                if self._is_counterpart(model, function, own):
                    candidates.setdefault(function.shape, (model, function))
        nearest = sorted(
            candidates.values(), key=lambda each: _distance(each[1].features, own.features)
        )
        return [self.version(model, function, own) for model, function in nearest[:_NEAREST]]

    def version(self, model: int, function: Function, own: Function) -> Version:
        names = self.names(model) | variable_names(function, own)
        return Version(model, [line.renamed(names) for line in function.lines])

    def _is_counterpart(self, model: int, function: Function, own: Function) -> bool:
        if len(function.parameters) != len(own.parameters):
            return False
        if function.name == own.name or own.node.name in self._public:
            return function.name == own.name
        dot = "." if "." in own.name else ""
        return self.names(model).get(dot + function.node.name) == dot + own.node.name


def _distance(one: Counter[tuple[str, ...]], other: Counter[tuple[str, ...]]) -> int:
    return sum(abs(count - other.get(key, 0)) for key, count in one.items()) + sum(
        count for key, count in other.items() if key not in one
    )
