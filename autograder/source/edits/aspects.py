"""What an edit is about, so that a student is told what to think about, not what to type."""

import re
from collections import Counter

from autograder.source.edits.context import Edit

_TOKEN = re.compile(r"""\w+|"[^"]*"|'[^']*'|[<>=!+\-/]=|//|\S""")
# The first that an added or removed token matches.
_ASPECTS = (
    ("raise", r"raise"), ("yield", r"yield"), ("return", r"return"), ("self", r"self"),
    ("flow", r"if|elif|else|while|break|continue"), ("logic", r"and|or|not"),
    ("comparison", r"[<>]=?|[=!]=|is|in"), ("update", r"[-+]?="),
    ("kind-of-value", r"str|int|len|list|range|iter|reversed"), ("number", r"\d+|[-+*/%]|//"),
    ("text", r"""["'].*"""), ("name", r"\w+"),
)  # fmt: skip


def aspect_of(edit: Edit, source: str) -> str:
    old = _TOKEN.findall("\n".join(source.split("\n")[edit.first - 1 : edit.last]))
    new = _TOKEN.findall(edit.text)
    added, removed = Counter(new) - Counter(old), Counter(old) - Counter(new)
    if edit.kind == "insert":
        return "no-return" if "return" in added else "insert"
    if edit.kind:
        return edit.kind
    changed = [token for token in added + removed if token not in "().,[]:"]
    if not changed:
        return "indentation" if old == new else "brackets" if added or removed else "order"
    if "=" in removed and not added:
        return "stored-result"
    if added["self"] == 0:  # A whole expression may have gone, and its `self` with it.
        changed = [token for token in changed if token != "self" or len(changed) == 1]
    return next((name for name, p in _ASPECTS for t in changed if re.fullmatch(p, t)), "")
