"""Finds everything in a hand-in that could be one of the student's modules."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder import syntax
from autograder.parts import PARTS
from autograder.submission.notebook import Cell
from autograder.textfile import decode, unix_lines

LONGEST_SOURCE = 256_000
_PYTHON_FILE = re.compile(r"(.+?)((?:\.py)+(?: ?\(\d+\)|-\d+)?(?:\.txt)?|\.txt)", re.IGNORECASE)
_COPY_MARK = re.compile(r"(?: ?\(\d+\)|[-_ ]\d+|-[0-9a-f-]{36}|[-_ ]+copy)+$", re.IGNORECASE)
_CODING = re.compile(rb"\A(?:.*\n)?[ \t]*#.*coding[:=][ \t]*([-\w.]+)")
_PART_BY_LETTERS = {name.replace("_", ""): name for name in PARTS}


class Candidate(NamedTuple):
    module: str
    source: str
    path: str
    cell: int = 0  # Its number in a notebook; 0 for a file.
    note: str = ""
    by_content: bool = False  # Only what it defines says which part it is.

    @property
    def label(self) -> str:
        return f"{self.path} (cell {self.cell})" if self.cell else self.path

    @property
    def origin(self) -> str:
        """What to call it in a message about one of its lines."""
        return f"the {self.module} cell" if self.cell else PurePosixPath(self.path).name


def from_file(path: str, data: bytes) -> Candidate | None:
    name = PurePosixPath(path).name
    found = _PYTHON_FILE.fullmatch(name)
    if found is None:
        return None
    stem = _COPY_MARK.sub("", found[1]) or found[1]
    part = _PART_BY_LETTERS.get(re.sub(r"[-_ ]", "", stem.lower()))
    source, encoding = _decode_source(data)
    if found[2].lower() == ".txt" and not (part and _mentions(part, source)):
        return None
    note = "" if encoding == "utf-8" else f"{name} was read as {encoding}"
    is_exact = part is None and found[1].isidentifier()
    return Candidate(part or (found[1] if is_exact else stem), source, path, note=note)


def from_cells(path: str, cells: list[Cell]) -> list[Candidate]:
    return [Candidate(cell.module or "", cell.source, path, cell.number) for cell in cells]


def by_content(spare: list[Candidate], part: str) -> list[Candidate]:
    """Files with other names, and cells that lost their %%part line, that define this part."""
    main = PARTS[part].defines[0]
    return [
        candidate._replace(by_content=True)
        for candidate in spare
        if _mentions(part, candidate.source)
        and (
            isinstance(syntax.parse(candidate.source), SyntaxError)
            or any(main in syntax.bound_names(n) for n in syntax.body_of(candidate.source))
        )
    ]


def parts_defined(source: str) -> int:
    return sum(_mentions(part, source) for part in PARTS)


def _mentions(part: str, source: str) -> bool:
    return bool(re.search(rf"^(?:class|def) +{PARTS[part].defines[0]}\b", source, re.MULTILINE))


def _decode_source(data: bytes) -> tuple[str, str]:
    text, encoding, _ = decode(data)
    if encoding in ("cp1252", "latin-1") and (declared := _CODING.match(data)):
        try:
            text, encoding = data.decode(declared[1].decode()), declared[1].decode()
        except (LookupError, ValueError):
            encoding += " (its coding line does not fit)"
    return unix_lines(text).rstrip("\x1a"), encoding
