"""A student's modules with some edits made, and which of their lines those have changed."""

import difflib
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.source.edits import Edit
from autograder.source.program import Place


class Origin(NamedTuple):
    """Where a line of a patched module stands in the student's own."""

    module: str
    line: int
    added: int = 0  # Above 0 for a new line, which then stands beside that one.


class Change(NamedTuple):
    module: str
    edit: Edit
    source: str  # As it was just before this edit.
    origins: list[Origin]  # Of the lines of that source.
    touched: list[Origin]  # The lines that the edit counts as.

    @property
    def place(self) -> Place:
        """In the student's own module."""
        return self.module, self.origins[self.edit.line - 1].line


@dataclass(frozen=True)
class Patch:
    original: dict[str, str]
    sources: dict[str, str] = field(default_factory=dict)  # Only of the modules that are changed.
    changes: tuple[Change, ...] = ()
    _origins: dict[str, list[Origin]] = field(default_factory=dict)

    def source(self, module: str) -> str:
        return self.sources.get(module, self.original[module])

    @property
    def lines(self) -> list[Place]:
        """One for each line that is changed, removed or added. A new one has its neighbour's."""
        touched = {origin for change in self.changes for origin in change.touched}
        return [(origin.module, origin.line) for origin in sorted(touched)]

    @property
    def size(self) -> int:
        return len(self.lines)

    def with_edit(self, module: str, edit: Edit) -> "Patch":
        source = self.source(module)
        origins = self._origins.get(module) or [
            Origin(module, number) for number in range(1, source.count("\n") + 2)
        ]
        at, old = origins[edit.line - 1], origins[edit.first - 1 : edit.last]
        # Numbered so that no two edits add the same line.
        added = [
            at._replace(added=len(self.changes) * 100 + number)
            for number in range(1, len(edit.lines) - len(old) + 1)
        ]
        is_above = edit.lines[-1:] == source.split("\n")[edit.last - 1 : edit.last]
        new = [*added, *old] if is_above else [*old, *added][: len(edit.lines)]
        change = Change(module, edit, source, origins, added if edit.only_adds else [at, *added])
        return Patch(
            self.original,
            self.sources | {module: edit.applied(source)},
            (*self.changes, change),
            self._origins | {module: [*origins[: edit.first - 1], *new, *origins[edit.last :]]},
        )

    def without(self, dropped: Change) -> "Patch | None":
        """None if another edit builds on that one."""
        patch = Patch(self.original)
        for module, edit, source, origins, _ in (c for c in self.changes if c is not dropped):
            start = origins[edit.first - 1]
            now = patch._origins.get(module)
            if start.added or (now and start not in now):
                return None
            shift = (now.index(start) + 1 if now else start.line) - edit.first
            old = source.split("\n")[edit.first - 1 : edit.last]
            moved = edit.moved(shift)
            if patch.source(module).split("\n")[moved.first - 1 : moved.last] != old:
                return None
            patch = patch.with_edit(module, moved)
        return patch

    def as_diff(self, module: str, file_name: str) -> str:
        old, new = (_ended_lines(text) for text in (self.original[module], self.source(module)))
        return "".join(difflib.unified_diff(old, new, f"a/{file_name}", f"b/{file_name}"))


def _ended_lines(source: str) -> list[str]:
    *whole, last = source.split("\n")
    unended = [f"{last}\n\\ No newline at end of file\n"] if last else []
    return [*(f"{line}\n" for line in whole), *unended]
