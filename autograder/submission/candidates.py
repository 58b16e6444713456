"""Finds everything in a hand-in that could be one of the student's modules."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.assignment.folder import Assignment
from autograder.assignment.parts import Part
from autograder.common import syntax
from autograder.common.text_files import decode, unix_lines
from autograder.submission.notebook import Cell

LONGEST_SOURCE = 256_000
_PYTHON_FILE = re.compile(r"(.+?)((?:\.py)+(?: ?\(\d+\)|-\d+)?(?:\.txt)?|\.txt)", re.IGNORECASE)
_COPY_MARK = re.compile(
    r"(?: ?\(\d+\)|[-_ ]\d+|-[0-9a-f-]{36}|[-_ ]+copy\d*)+$|^copy of ", re.IGNORECASE
)


class Candidate(NamedTuple):
    module: str
    source: str
    path: str
    cell: int = 0  # Its number in a notebook; 0 for a file.
    note: str = ""
    by_content: bool = False  # Only what it defines says which part it is.
    run_order: int = 0

    @property
    def label(self) -> str:
        return f"{self.path} (cell {self.cell})" if self.cell else self.path

    @property
    def origin(self) -> str:
        """What to call it in a message about one of its lines."""
        return f"the {self.module} cell" if self.cell else PurePosixPath(self.path).name


def from_file(path: str, data: bytes, assignment: Assignment) -> Candidate | None:
    name = PurePosixPath(path).name
    found = _PYTHON_FILE.fullmatch(name)
    if found is None:
        return None
    stem = _COPY_MARK.sub("", found[1]) or found[1]
    by_letters = {name.replace("_", ""): name for name in assignment.parts}
    if found[1] in assignment.parts:  # A part's own name may end as a copy's does: task_1.
        stem = found[1]
    part = by_letters.get(re.sub(r"[-_ ]", "", stem.lower()))
    text, encoding, _ = decoded = decode(data)
    source = unix_lines(text).rstrip("\x1a")
    if found[2].lower() == ".txt" and not (part and _defines(assignment.parts[part], source)):
        return None
    note = "" if encoding == "utf_8" else f"{name} was read as {decoded.guess or encoding}"
    is_exact = part is None and found[1].isidentifier()
    return Candidate(part or (found[1] if is_exact else stem), source, path, note=note)


def from_cells(path: str, cells: list[Cell]) -> list[Candidate]:
    return [
        Candidate(cell.module or "", cell.source, path, cell.number, run_order=cell.run_order)
        for cell in cells
    ]


def by_content(spare: list[Candidate], part: Part) -> list[Candidate]:
    """Files with other names, and cells that lost their %%part line, that define this part."""
    return [
        candidate._replace(by_content=True)
        for candidate in spare
        if _defines(part, candidate.source)
    ]


def parts_defined(source: str, assignment: Assignment) -> int:
    return sum(_defines(part, source) for part in assignment.parts.values())


def _defines(part: Part, source: str) -> bool:
    name = part.defines[0]
    if name not in source:
        return False
    if isinstance(syntax.parse(source), SyntaxError):  # There is no tree to ask.
        return bool(re.search(rf"^(?:class|def) +{name}\b", source, re.MULTILINE))
    return any(getattr(node, "name", "") == name for node in syntax.body_of(source))
