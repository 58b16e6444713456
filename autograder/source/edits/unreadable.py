"""Edits for a module that Python cannot read. There is no tree, so these work on the text."""

import re
from collections.abc import Callable, Iterator

from autograder.source.edits.context import LONGEST_LINE, Edit

# What other languages, or a slip of the finger, put in place of Python's own spelling.
_HABITS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"^(\s*)(>>>|\.\.\.) ?", r"\1"),
    (r"\|\|", " or "), (r"&&", " and "), (r"!(?!=)", " not "), (r"\+\+;?", " += 1"),
    (r"--;?", " -= 1"), (r"\belse\s*if\b|\belsif\b", "elif"), (r"\belse\b(?=\s*[^:\s])", "elif"),
    (r"\belif\s*:", "else:"), (r"\belse\b.+:", "else:"), ("=<", "<="), ("=>", ">="),
    ("<>|=!", "!="), ("===", "=="), ("!==", "!="), (r"([-+<>=!]) =", r"\1="),
    (r"(?<![-+=!<>])=(?!=)", "=="), (r"\s*[;{]?\s*$", ":"),
    (r"\bprint (.*)", r"print(\1)"), (r"\bnew ", ""), (r"\bthrow( new)?\b", "raise"),
    (r"\bcatch\b", "except"), (r"^(\s*)//", r"\1#"), (r"^(\s*)(int|var|let|bool) ", r"\1"),
    (r"^(\s*)(?=\w+\(.*\):)", r"\1def "), ("[\u201c\u201d]", '"'), ("[\u2018\u2019]", "'"),
    ("\xa0", " "), (r"\t", "    "),
    (r"\b(AND|OR|NOT|If|Else|Elif|For|While|Return|Def)\b", lambda word: word[0].lower()),
    (r"(\w+)( *[<>=!]=? *[\w.]+ +(?:and|or)) +(?=[<>=!])", r"\1\2 \1 "),
    (r"\bis not in\b", "not in"), (r"\bis in\b", "in"),
    (r"\bthen\b:?", ":"), (r"\(\) *=(?!=)", " ="), (r"\bfor (\w+) (?:of|:) ", r"for \1 in "),
)  # fmt: skip
_TOKEN = re.compile(r"\w+|[^\w\s]")
_MARKS = (")", "]", "(", ",", ":", '"', "'", "[", "}", ".", "+", "=", " in ", "()")


def syntax_edits(source: str, error: SyntaxError) -> Iterator[Edit]:
    """Python may notice a slip only on the line below it."""
    lines = source.split("\n")
    blamed = min(error.lineno or 1, len(lines))
    filled = [n for n in range(blamed - 1, 0, -1) if lines[n - 1].partition("#")[0].strip()]
    for number, share in zip([blamed, *filled[:2]], (1, 0.4, 0.1), strict=False):
        line = re.sub(r"\s+#[^'\"]*$", "", lines[number - 1])
        for text, weight in _repairs(line) if len(line) <= LONGEST_LINE else ():
            if text != line:
                yield Edit(number, number, number, text, weight * share, "syntax")


def _repairs(line: str) -> Iterator[tuple[str, float]]:
    for pattern, meant in _HABITS:
        yield re.sub(pattern, meant, line, count=0 if "$" not in pattern else 1), 5
        yield re.sub(pattern, meant, line, count=1), 4
    margin = len(line) - len(line.lstrip())
    for width in sorted(
        range(max(margin - 8, 0), margin + 9), key=lambda w: (w % 4, abs(w - margin))
    ):
        yield " " * width + line.lstrip(), 3 if width % 4 == 0 else 0.5
    tokens = list(_TOKEN.finditer(line))[::-1]
    for place, token in enumerate(tokens):
        before, after = line[: token.start()], line[token.end() :]
        yield (
            before + after.lstrip("" if before.strip() else " "),
            2 if token[0] in "()[]{}:;,." else 1,
        )
        for order, mark in enumerate(_MARKS):
            yield before + token[0] + mark + after, 2 / (1 + order) / (1 + place / 20)
            if not token[0].isalnum():
                yield before + mark + after, 1 / (1 + order)
        for keyword in ("return", "while", "elif", "else", "raise", "class", "for", "def"):
            if len({*keyword} ^ {*token[0]}) <= 1 < len(token[0]):
                yield before + keyword + after, 3
    yield "", 0.8
