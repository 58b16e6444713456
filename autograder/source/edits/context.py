"""What the makers of edits share: an edit, and the function that it is made in."""

import ast
import re
from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from autograder.assignment.description import PartEntry
from autograder.common import syntax
from autograder.common.syntax import functions_of, is_docstring
from autograder.source.facts import has_work, is_given, members_of_classes
from autograder.source.program import Program

LONGEST_LINE = 300
_MOST_VARIABLES, _MOST_NODES = 12, 1500


class Edit(NamedTuple):
    line: int  # The line to look at.
    first: int  # The lines from `first` to `last` become `text`.
    last: int
    text: str
    weight: float  # Above 2, the line itself shows that something is wrong.
    kind: str = ""

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n") if self.text else []

    @property
    def only_adds(self) -> bool:
        """Whether the lines that are there stay as they are."""
        return self.kind in ("insert", "opening", "guard", "start", "field", "import", "property")

    @property
    def is_evident(self) -> bool:
        return self.weight > 2

    def applied(self, source: str) -> str:
        lines = source.split("\n")
        return "\n".join([*lines[: self.first - 1], *self.lines, *lines[self.last :]])

    def moved(self, by: int) -> "Edit":
        return self._replace(line=self.line + by, first=self.first + by, last=self.last + by)


NO_EDIT = Edit(0, 0, 0, "", 0)


class Scope:
    """One function; or, for a module or a class, what it holds outside its functions.

    Edits are made only for what starts on one of the lines in `focus`.
    """

    def __init__(
        self,
        program: Program,
        module: str,
        part: str,
        node: ast.AST,
        owner: ast.ClassDef | None,
        focus: Container[int],
    ) -> None:
        self.program, self.module, self.part = program, module, program.parts[part]
        self.node, self.owner = node, owner
        self.function = node if isinstance(node, ast.FunctionDef) else None
        self.lines = program.sources[module].split("\n")
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes, self._focus = list(self._walk(node)), focus
        in_focus = (n for n in self.nodes if self.is_in_focus(getattr(n, "lineno", 0)))
        self.nodes_in_focus = list(islice(in_focus, _MOST_NODES))

    def is_in_focus(self, line: int) -> bool:
        return line > 0 and line in self._focus and len(self.lines[line - 1]) <= LONGEST_LINE

    def _walk(self, node: ast.AST) -> Iterator[ast.AST]:
        hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
        for child in ast.iter_child_nodes(node):
            is_apart = not self.function and isinstance(child, ast.FunctionDef | ast.ClassDef)
            if not (is_apart or child in hints or is_docstring(child) or is_main_block(child)):
                self.parents[child] = node
                yield child
                yield from self._walk(child)

    @cached_property
    def blocks(self) -> list[tuple[ast.AST, list[ast.stmt]]]:
        """Each list of statements, with what holds it."""
        found = []
        for node in (self.node, *(n for n in self.nodes if isinstance(n, ast.stmt))):
            for block in syntax.blocks_of(node):
                if kept := [each for each in block if each in self.parents]:
                    found.append((self.parents[kept[0]], kept))
        return found

    @cached_property
    def all_variables(self) -> list[str]:
        stored = (
            n.id for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        )
        given = (n.arg for n in self.nodes if isinstance(n, ast.arg))
        return [name for name in dict.fromkeys([*given, *stored]) if name not in ("self", "_")]

    @cached_property
    def variables(self) -> list[str]:
        """Those that an edit may bring in."""
        if len(self.all_variables) <= _MOST_VARIABLES:
            return self.all_variables
        near = {getattr(node, "id", getattr(node, "arg", "")) for node in self.nodes_in_focus}
        near.update(self.parameters)
        likeliest = sorted(self.all_variables, key=lambda n: n not in near or not self.reads[n])
        return likeliest[:_MOST_VARIABLES]

    @cached_property
    def parameters(self) -> list[str]:
        given = self.function.args.args if self.function else []
        return [each.arg for each in given if each.arg != "self"]

    @cached_property
    def reads(self) -> Counter[str]:
        names = (node for node in self.nodes if isinstance(node, ast.Name))
        return Counter(name.id for name in names if isinstance(name.ctx, ast.Load))

    @cached_property
    def top_level_names(self) -> list[str]:
        body = syntax.body_of(self.program.sources[self.module])
        found = [name for node in body for name in syntax.bound_names(node)]
        for node in (*body, *self.nodes):
            if isinstance(node, ast.Import | ast.ImportFrom):
                found += [(each.asname or each.name).partition(".")[0] for each in node.names]
            elif isinstance(node, ast.FunctionDef | ast.ExceptHandler) and node.name:
                found.append(node.name)
        return list(dict.fromkeys(found))

    @cached_property
    def unused(self) -> list[str]:
        """Variables that are never read: most likely, one was meant somewhere."""
        loops = (node for node in self.nodes if isinstance(node, ast.For))
        counting = {self.text(loop.target) for loop in loops if "range(" in self.text(loop.iter)}
        return [name for name in self.variables if not self.reads[name] and name not in counting][
            :4
        ]

    @cached_property
    def truth_values(self) -> list[str]:
        """Variables that may hold True or False. A count that is 1 or 0 only looks like one."""
        found = [name for name in self.parameters if not self.reads[name]]
        for node in self.nodes:
            match node:
                case ast.Assign(
                    [ast.Name(name)], ast.Compare() | ast.BoolOp() | ast.Constant(bool())
                ):
                    found.append(name)
                case ast.arg(name, ast.Name("bool")):
                    found.append(name)
        return [name for name in self.variables if name in found]

    @cached_property
    def counters(self) -> list[str]:
        """Variables that a loop counts with."""
        counting = (
            node.target
            for node in self.nodes
            if isinstance(node, ast.AugAssign)
            or (isinstance(node, ast.For) and "range(" in self.text(node.iter))
        )
        names = dict.fromkeys(each.id for each in counting if isinstance(each, ast.Name))
        return [name for name in names if name in self.variables]

    @cached_property
    def indices(self) -> list[int]:
        """The places in a pair, if this function takes anything apart with square brackets."""
        return [0, 1] if re.search(r"[\w\]]\[\w+\]", self.code) else []

    @cached_property
    def code(self) -> str:
        """The text of the function's body."""
        body = self.function.body if self.function else []
        return "\n".join(ast.unparse(node) for node in body if not is_docstring(node))

    @cached_property
    def entry(self) -> PartEntry:
        """What assignment.toml says of this part. A warm-up has nothing there."""
        entries = self.program.assignment.description.part
        return next((e for e in entries if e.name == self.part.name), PartEntry(self.part.name, 0))

    @cached_property
    def own_classes(self) -> list[ast.ClassDef]:
        body = syntax.body_of(self.program.sources[self.module])
        return [node for node in body if isinstance(node, ast.ClassDef)]

    def text(self, node: ast.AST) -> str:
        first, start, last, end = _span(node)
        return (
            self.lines[first - 1].encode()[start:end].decode(errors="ignore")
            if first == last
            else ast.unparse(node)
        )

    def is_in_f_string(self, node: ast.AST) -> bool:
        """Before Python 3.12, positions there are not to be trusted."""
        while node in self.parents:
            if isinstance(node := self.parents[node], ast.JoinedStr):
                return True
        return False

    def margin(self, node: ast.stmt) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def replace(self, node: ast.AST, text: str, weight: float, kind: str = "") -> Edit:
        first, start, last, end = _span(node)
        before, after = self.lines[first - 1].encode()[:start], self.lines[last - 1].encode()[end:]
        if text == self.text(node):
            return NO_EDIT
        return Edit(first, first, last, before.decode() + text + after.decode(), weight, kind)

    def rewrite(self, line: int, text: str, weight: float, kind: str = "") -> Edit:
        return (
            Edit(line, line, line, text, weight, kind) if text != self.lines[line - 1] else NO_EDIT
        )

    def may_edit(self, edit: Edit) -> bool:
        """Whether the edit is allowed. A line that came with the starter is right as it is."""
        line = self.lines[edit.line - 1]
        if edit is NO_EDIT or len(line) > LONGEST_LINE:
            return False
        name = getattr(self.node, "name", "")
        return edit.only_adds or not is_given(self.program, self.module, name, line)


def scopes_in(program: Program, module: str, part: str, focus: Container[int]) -> Iterator[Scope]:
    tree = syntax.parse(program.sources[module])
    assert isinstance(tree, ast.Module)
    yield Scope(program, module, part, tree, None, focus)
    for top in tree.body:
        if isinstance(top, ast.ClassDef):
            yield Scope(program, module, part, top, top, focus)
    for owner, function in functions_of(tree.body):
        lines = range(function.lineno, (function.end_lineno or function.lineno) + 1)
        if any(line in focus for line in lines) and has_work(function):
            yield Scope(program, module, part, function, owner, focus)


def is_main_block(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "__name__" in syntax.text_of(node.test)


def helper_fields(scope: Scope) -> list[str]:
    """The fields of the student's own small classes, such as a node."""
    source = scope.program.sources[scope.module]
    return [
        field
        for name, members in members_of_classes(scope.program).items()
        if f"class {name}" in source and name not in scope.part.defines
        for field, kind in members.items()
        if kind == "field"
    ]


def _span(node: ast.AST) -> tuple[int, int, int, int]:
    names = ("lineno", "col_offset", "end_lineno", "end_col_offset")
    first, start, last, end = (getattr(node, name) for name in names)
    return first, start, last, end
