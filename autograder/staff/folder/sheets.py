"""Spreadsheets. Delimited text is read whole, and can be written back the same way."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.common.errors import UsageError
from autograder.common.text_files import Decoded, decode, write_atomically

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
        return self.encode(self.preamble + self.text_of(self.rows))

    def encode(self, text: str) -> bytes:
        """The text in this file's encoding; or in UTF-8, if that would lose a letter or confuse
        Excel.
        """
        saved = self.saved_as
        is_newly_accented = (
            saved.text.isascii() and not text.isascii() and saved[1:] == ("utf_8", False)
        )
        if (
            is_newly_accented
            or text.encode(saved.encoding, "ignore").decode(saved.encoding) != text
        ):
            saved = Decoded("", "utf_8", has_bom=True)
        return saved.encode(text)


def new_sheet(rows: list[list[str]]) -> Sheet:
    """Excel needs a byte-order mark to show accents. Plain ASCII is spared it."""
    is_plain = all(cell.isascii() for row in rows for cell in row)
    return Sheet(rows, Decoded("", "utf_8", has_bom=not is_plain))


def read_sheet(path: Path, may_be_padded: bool = False) -> Sheet:
    """Read a CSV file. `may_be_padded` drops the spaces that a person types after a separator."""
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook. Save it as CSV.")
    saved = decode(data)
    stated = re.match(r'"?sep=(.)"?[^\r\n]*(\r\n|\r|\n)', saved.text)
    text = saved.text[stated.end() :] if stated else saved.text
    delimiter = stated[1] if stated else max(",;\t|", key=lambda each: _regularity(text, each))
    rows: list[list[str]] = []
    try:
        rows.extend(_reader(text, delimiter, strict=True, skipinitialspace=may_be_padded))
    except csv.Error as error:
        advice = "Is a quotation mark missing there?"
        raise UsageError(
            f"{path}, row {len(rows) + 1} cannot be read as CSV: {error}. {advice}"
        ) from None
    line_end = re.search(r"\r\n|\r|\n", text)
    first = next((line for line in text.splitlines() if line.strip(' \t,;"')), "")
    quotes_everything = bool(first) and not re.sub(r'"[^"]*"', "", first).strip(delimiter)
    preamble = stated[0] if stated else ""
    return Sheet(
        rows, saved, delimiter, line_end[0] if line_end else "\r\n", quotes_everything, preamble
    )


def _reader(text: str, delimiter: str, **options: Any) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, **options)


def _regularity(text: str, delimiter: str) -> int:
    """The right delimiter gives many rows of the same width, whatever a title or comment holds."""
    widths = Counter(len(row) for row in _reader(text[:100_000], delimiter))
    return max(((width - 1) * rows**2 for width, rows in widths.items()), default=0)


def write_sheet(path: Path, data: bytes) -> None:
    """On Windows, a spreadsheet program locks the file that it has open."""
    try:
        if not path.exists() or path.read_bytes() != data:
            write_atomically(path, data)
    except OSError as error:
        raise UsageError(
            f"{path} could not be written ({error.strerror}). If it is open in Excel or another "
            "program, close it. Then run the same command again: no mark is lost."
        ) from None


def number_in(cell: str) -> float:
    """The cell's number, with a decimal point or a decimal comma. NaN if it is no number."""
    text = unicodedata.normalize("NFKC", cell).strip()  # Full-width digits are digits.
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan


def number_text(number: float | None) -> str:
    return "" if number is None else f"{number:.2f}".rstrip("0").rstrip(".")
