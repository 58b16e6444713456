"""A function as a list of lines of code, so that two can be compared whatever their layout."""

import ast
import io
import re
import tokenize
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from autograder.common import syntax

_WORD = re.compile(
    r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\.?[^\W\d]\w*|[\d.]+|[-+*/<>=!]+|\S"""
)
_LAYOUT = (tokenize.NL, tokenize.COMMENT, tokenize.ENDMARKER)
PUNCTUATION = frozenset("()[]{},:")
Names = dict[str, str]  # What each of some words is to be called.


@dataclass(frozen=True)
class Line:
    """One statement, or the head of a block. It may take up several lines of its file."""

    text: str  # On one line, and without its margin or a comment.
    depth: int  # 0 for the function's own block.
    first: int = 0
    last: int = 0

    @cached_property
    def words(self) -> tuple[str, ...]:
        """A name that follows a dot has that dot."""
        return tuple(word.replace('"', "'") for word in _WORD.findall(self.text))

    @property
    def opens_a_block(self) -> bool:
        return self.text.endswith(":")

    def renamed(self, names: Names) -> "Line":
        def new_word(found: re.Match[str]) -> str:
            word, before = found[0], self.text[: found.start()]
            if word[0] in "'\"" and before.endswith("f"):
                return re.sub(
                    r"\{[^{}]*\}", lambda inner: Line(inner[0], 0).renamed(names).text, word
                )
            is_a_keyword_argument = before.count("(") > before.count(")") and re.match(
                r"=(?!=)", self.text[found.end() :]
            )
            return word if is_a_keyword_argument else names.get(word, word)

        if not any(word in names or "{" in word for word in self.words):
            return self
        return Line(_WORD.sub(new_word, self.text), self.depth, self.first, self.last)


@dataclass(frozen=True, eq=False)
class Function:
    name: str  # With its class, as in Account.deposit.
    node: ast.FunctionDef
    lines: list[Line]  # Of its body, without the docstring.

    @cached_property
    def parameters(self) -> list[str]:
        return [each.arg for each in self.node.args.args]

    @cached_property
    def variables(self) -> list[str]:
        """Those that it makes itself."""
        found = []
        for node in ast.walk(self.node):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found.append(node.id)
            elif isinstance(node, ast.arg):
                found.append(node.arg)
        return [name for name in dict.fromkeys(found) if name not in self.parameters]

    @cached_property
    def shape(self) -> tuple[tuple[str, ...], ...]:
        """Its lines, with no names of its own choosing."""
        blanks = dict.fromkeys(self.variables, "_")
        blanks |= {name: f"#{at}" for at, name in enumerate(self.parameters)}
        return tuple(
            (str(line.depth), *(blanks.get(word, word) for word in line.words))
            for line in self.lines
        )

    @cached_property
    def features(self) -> Counter[tuple[str, ...]]:
        """Two functions that share many of these are built alike."""
        found = Counter(self.shape)
        for depth, *words in self.shape:
            found[depth, words[0]] += 1
            found.update(pairwise(words))
        return found


@lru_cache(maxsize=1024)
def functions_in(source: str) -> dict[str, Function]:
    """By name. One whose body stands on its `def` line is left out."""
    body = syntax.body_of(source)
    lines = _lines_of(source) if body else []
    found = {}
    for owner, node in syntax.functions_of(body):
        ignored = {n.lineno for n in syntax.all_statements(node.body) if syntax.is_docstring(n)}
        inside = [each for each in lines if node.lineno < each.first <= (node.end_lineno or 0)]
        own = [
            Line(line.text, line.depth - inside[0].depth, line.first, line.last)
            for line in inside
            if line.first not in ignored
        ]
        if own and not syntax.is_too_deep(node):
            name = f"{owner.name}.{node.name}" if owner else node.name
            found[name] = Function(name, node, own)
    return found


def _lines_of(source: str) -> list[Line]:
    physical, lines = source.split("\n"), []
    pieces: dict[int, tuple[int, int]] = {}  # Where the present line's code is, on each row.
    depth = 0
    for kind, _, (row, column), (end_row, end), _ in tokenize.generate_tokens(
        io.StringIO(source).readline
    ):
        if kind in (tokenize.INDENT, tokenize.DEDENT):
            depth += 1 if kind == tokenize.INDENT else -1
        elif kind == tokenize.NEWLINE and pieces:
            text = " ".join(physical[n - 1][start:stop] for n, (start, stop) in pieces.items())
            lines.append(Line(text, depth, min(pieces), row))
            pieces = {}
        elif kind not in (*_LAYOUT, tokenize.NEWLINE):
            start = pieces.get(row, (column, 0))[0]
            pieces[row] = start, end if end_row == row else len(physical[row - 1])
    return lines
