"""What an edit is about, so that a student is told what to think about, not what to type."""

import re
from collections import Counter
from difflib import SequenceMatcher
from keyword import iskeyword
from typing import NamedTuple

from autograder.source.edits.context import Edit

_TOKEN = re.compile(r"""\w+|"[^"]*"|'[^']*'|[<>=!+\-/]=|//|\S""")
# A name, with patterns for all the tokens that the edit removes, and for all that it adds.
_ASPECTS = (
    ("raise", "return|print|", r"raise\b.*"), ("yield", "return", "yield( from)?"),
    ("return", "print|", "return"), ("self", "", "self"), ("self", r"\w+", r"self \w+"),
    ("once", "if", "while"), ("repeats", "while", "if"), ("elif", "elif", "if"),
    ("if", "if", "elif"), ("leaves", "break|return.*", "continue|break"),
    ("compares", "==", "="), ("replaces", "=", "[-+]="), ("stored-result", r"\w+ =", ""),
    ("unstored-result", "", r"\w+ =|= \w+"), ("text", "'.*'", r"\w+( \w+)?"),
    ("needs-text", "", "str"), ("kind-of-value", "", "int|len|range|range len"),
    ("equal", "<=?", "<=?"),
    ("equal", ">=?", ">=?"), ("and-or", "and|or", "and|or"), ("plus-after", r"= \+", r"\+="),
)  # fmt: skip
_ABOUT_THE_WHOLE_CALL = ("order", "argument", "unused", "randint", "randrange")
_ABOUT_THE_WHOLE_LINE = ("delete", "swap", "syntax", "no-self", "early", "in-place", "borrowed")
_NEAR = {
    "field": "just after that line",
    "opening": "at the start of that function",
    "guard": "just before that line",
    "start": "just before that line",
    "swap": "at that line and the next",
}
_LONGEST_PIECE = 45


class Aspect(NamedTuple):
    name: str  # Empty if there is nothing sure to say.
    piece: str = ""  # Where on the student's line, such as "at `<`".


def aspect_of(edit: Edit, source: str) -> Aspect:
    before = "\n".join(source.split("\n")[edit.first - 1 : edit.last]).partition("  #")[0]
    old, new = _tokens(before), _tokens(edit.text.partition("  #")[0])
    removed, added = Counter(old) - Counter(new), Counter(new) - Counter(old)
    if edit.kind == "insert":
        name = "no-return" if edit.lines[-1].lstrip().startswith("return") else "insert"
        is_a_block = source.split("\n")[edit.line - 1].partition("#")[0].rstrip().endswith(":")
        if is_a_block and edit.line < edit.last:
            return Aspect(name, "after the end of that block")
        return Aspect(name, "just after that line")
    if edit.only_adds or edit.kind in _ABOUT_THE_WHOLE_LINE:
        return Aspect(edit.kind, _NEAR.get(edit.kind, ""))
    if old == new:
        return Aspect("indentation")
    gone, come = (" ".join(t for t in each if t not in "().,[]:") for each in (removed, added))
    names = (n for n, was, now in _ASPECTS if re.fullmatch(was, gone) and re.fullmatch(now, come))
    name = "order" if not (removed or added) else edit.kind or next(names, "")
    if [*removed] == [","] and not added and old[-1] == ",":
        name = "comma"
    name = name or _by_shape(old, new, removed, added)
    return Aspect(name, "" if name in _ABOUT_THE_WHOLE_CALL else _piece(before, old, new))


def _by_shape(old: list[str], new: list[str], removed: Counter[str], added: Counter[str]) -> str:
    moves_a_limit = all(t.isdigit() or t in ("+", "-", ",") for t in (*removed, *added))
    if moves_a_limit and "range" in old and "," in added:
        return "range-step"
    for function in ("randint", "randrange", "range"):
        if moves_a_limit and function in old:
            return function
    if removed:
        is_a_name = len(old) == len(new) and all(
            t.isidentifier() and not iskeyword(t) for t in (*removed, *added)
        )
        return "name" if is_a_name and removed.total() == 1 else ""
    if "list" in added or "copy" in added:
        return "same-list" if old[1:2] == ["="] and len(old) == 3 else ""
    fills_a_call = len(new) > len(old) and "( )" in " ".join(old) and "(" not in added
    if fills_a_call and " ".join(new).count("( )") < " ".join(old).count("( )"):
        return "argument"
    if "," in added and "(" not in added:
        return "argument"
    return "inside" if "." in added and added.total() == 2 else ""


def _tokens(text: str) -> list[str]:
    return [token.replace('"', "'") for token in _TOKEN.findall(text)]


def _piece(line: str, old: list[str], new: list[str]) -> str:
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changes = [change for change in changes if change[0] != "equal"]
    places = [at for _, i, j, _, _ in changes for at in range(i, j) if old[at] not in "()"]
    if places:
        spans = [found.span() for found in _TOKEN.finditer(line)]
        piece = line[spans[places[0]][0] : spans[places[-1]][1]]
        is_whole = piece.count("(") == piece.count(")") and piece.count("[") == piece.count("]")
        is_short = len(piece) <= _LONGEST_PIECE and "\n" not in piece and is_whole
        is_repeated = len(places) == 1 and old.count(old[places[0]]) > 1
        return f"at `{piece}`" if is_short and not is_repeated else ""
    at = changes[0][1]  # Something is only added here. Name the word that it touches.
    words = (word for word in old[max(at - 1, 0) : at + 1] if word.isidentifier() or word.isdigit())
    return next((f"next to `{w}`" for w in words if _is_telling(w, old)), "")


def _is_telling(word: str, line: list[str]) -> bool:
    return word != "self" and not iskeyword(word) and line.count(word) == 1
