"""Delimited text as spreadsheets save it, read whole and written back the same way."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

from autograder.common.errors import UsageError
from autograder.common.text_files import Decoded, decode

_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")


@dataclass
class Sheet:
    rows: list[list[str]]  # Blank rows too, so that row numbers match the spreadsheet's.
    saved_as: Decoded
    delimiter: str = ","
    line_end: str = "\r\n"
    quotes_everything: bool = False
    preamble: str = ""

    def text_of(self, rows: list[list[str]]) -> str:
        text = io.StringIO()
        quoting = csv.QUOTE_ALL if self.quotes_everything else csv.QUOTE_MINIMAL
        options = {"delimiter": self.delimiter, "lineterminator": self.line_end}
        csv.writer(text, quoting=quoting, **options).writerows(rows)  # type: ignore[arg-type]
        return text.getvalue()

    def encoding_warnings(self, name: str) -> list[str]:
        if not self.saved_as.guess:
            return []
        words = [word for word in re.findall(r"[^\s,;]+", self.saved_as.text) if not word.isascii()]
        return [
            f"{name} does not say which encoding it is in, and was read as {self.saved_as.guess} "
            f"({self.saved_as.encoding}). If these words look wrong, save it as CSV UTF-8: "
            + " ".join(list(dict.fromkeys(words))[:6])
        ]

    def to_bytes(self) -> bytes:
        return self.saved_as.encode(self.preamble + self.text_of(self.rows))


def new_sheet(rows: list[list[str]]) -> Sheet:
    """Excel needs a byte-order mark to show accents. Plain ASCII is spared it."""
    is_plain = all(cell.isascii() for row in rows for cell in row)
    return Sheet(rows, Decoded("", "utf_8", has_bom=not is_plain))


def read_sheet(path: Path) -> Sheet:
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook. Save it as CSV.")
    saved = decode(data)
    stated = re.match(r'"?sep=(.)"?[^\r\n]*(\r\n|\r|\n)', saved.text)
    text = saved.text[stated.end() :] if stated else saved.text
    lines = [line for line in text.splitlines() if line.strip(' \t,;"')][:5] or [""]
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines]
    # The header has a delimiter between all its columns, and no decimal commas.
    heading = next((line for line in bare if sum(map(line.count, ",;\t")) > 0), "")
    delimiter = stated[1] if stated else max(",;\t", key=heading.count)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error as error:
        raise UsageError(f"{path} cannot be read as CSV: {error}.") from None
    line_end = re.search(r"\r\n|\r|\n", text)
    quotes_everything = not bare[0].strip(delimiter) and bool(lines[0])
    preamble = stated[0] if stated else ""
    return Sheet(
        rows, saved, delimiter, line_end[0] if line_end else "\r\n", quotes_everything, preamble
    )


def number_in(cell: str) -> float:
    """With a decimal point or a decimal comma. NaN if the cell is no number."""
    text = cell.strip()
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan


def number_text(number: float | None) -> str:
    return "" if number is None else f"{number:.2f}".rstrip("0").rstrip(".")
