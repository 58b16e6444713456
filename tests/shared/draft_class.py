"""Turns a file of beginners' drafts into a class that `cardlab grade` can mark."""

import ast
import re
from pathlib import Path
from typing import NamedTuple

from autograder.common.text_files import read_toml
from autograder.wording.results import Result

from .default_lab import PARTS, our_module
from .submissions import write_student

_REGION = re.compile(r"\s*# (BEGIN|END) SOLUTION")
_FAULT = re.compile(r"\s*#!$")


class Label(NamedTuple):
    part: str
    kind: str
    fault: str
    lines: list[int]  # The faulty lines of <part>.py.
    fair_share: float | None  # What a tutor would give, of the part's marks.


class Marked(NamedTuple):
    label: Label
    share: float  # Of the part's marks.
    line: int | None  # The first failure's `where`. 0 if it is in another file.

    @property
    def is_right(self) -> bool:
        return self.line in self.label.lines

    @property
    def is_near_its_fair_mark(self) -> bool:
        return round(abs(self.share - (self.label.fair_share or 0)), 6) <= 1 / 5

    @property
    def is_wrong(self) -> bool:
        return self.line is not None and not self.is_right


def marked(label: Label, result: Result) -> Marked:
    (part,) = (each for each in result["parts"] if each["name"] == label.part)
    failures = (c for c in part["checks"] if c["status"] not in ("passed", "skipped"))
    where = next((check["where"] for check in failures), None)
    line = None
    if where:
        line = where["line"] if where["file"].endswith(f"{label.part}.py") else 0
    return Marked(label, part["score"] / part["max_score"], line)


def write_drafts(drafts: Path, folder: Path) -> dict[str, Label]:
    """One hand-in for each draft. Returns their labels, by student."""
    solutions = {part: our_module(part) for part in PARTS}
    labels = {}
    for number, draft in enumerate(read_toml(drafts)["draft"], 1):
        part, name = draft["part"], f"{number:03}-{draft['part']}"
        whole = {module: source.splitlines() for module, source in solutions.items()}
        whole[part] = _apply(draft["code"], solutions[part])
        kept = {
            m: [line for line in lines if not _REGION.match(line)] for m, lines in whole.items()
        }
        modules = {m: "".join(f"{_FAULT.sub('', line)}\n" for line in kept[m]) for m in kept}
        write_student(folder / name, modules)
        faulty = [at for at, line in enumerate(kept[part], 1) if _FAULT.search(line)]
        fair = draft["fair_mark"] / draft["out_of"] if "fair_mark" in draft else None
        labels[name] = Label(part, draft["kind"], draft["fault"], faulty, fair)
    return labels


def with_draft(code: str, solution: str) -> str:
    return "".join(f"{line}\n" for line in _apply(code, solution) if not _REGION.match(line))


def _apply(code: str, solution: str) -> list[str]:
    """Return the solution's lines with all that a student writes replaced by the draft."""
    lines, body = solution.splitlines(), ast.parse(solution).body
    marks = [at for at, line in enumerate(lines) if _REGION.match(line)]
    regions = list(zip(marks[::2], marks[1::2], strict=True))

    def student_work(nodes: list[ast.stmt]) -> list[range]:
        spans = (_span(node) for node in nodes if isinstance(node, ast.FunctionDef))
        return [s for s in spans if any(s.start < end and begin < s.stop for begin, end in regions)]

    owner = next((n for n in body if isinstance(n, ast.ClassDef) and student_work(n.body)), None)
    functions, methods = student_work(body), student_work(owner.body) if owner else []

    # A draft may hold a syntax error, so it is split as text.
    imports: list[str] = []
    top: list[str] = []
    in_class: list[str] = []
    for line in code.strip("\n").split("\n"):
        if in_class or (owner and re.match(rf"class {owner.name}\b", line)):
            in_class.append(line)
        else:
            (imports if re.match("(import|from) ", line) else top).append(line)
    text = "\n".join(top).strip("\n")
    top = text.split("\n") if text else []

    slots = [[line] for line in lines]
    for spans, new in ((functions, top), (methods, in_class[1:])):
        if spans:
            slots[spans[0].start] = new
            for at in range(spans[0].start + 1, spans[-1].stop):
                if not lines[at].strip() or any(at in span for span in spans):
                    slots[at] = []
    if owner:
        before = [*top, "", ""] if top and not functions else []
        slots[owner.lineno - 1] = before + (in_class[:1] or slots[owner.lineno - 1])
    heading = [n for n in body if isinstance(n, ast.Import | ast.ImportFrom)] or body[:1]
    slots[_span(heading[-1])[-1]] += imports
    return [line for slot in slots for line in slot]


def _span(node: ast.stmt) -> range:
    first = min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
    return range(first - 1, node.end_lineno or first)
