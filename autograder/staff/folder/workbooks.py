"""The cells of a workbook, as the text that a person sees: 80% is not 0.8."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from autograder.common.errors import UsageError

Rows = list[list[str]]
_MOST_ROWS, _MOST_COLUMNS = 50_000, 200
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def read_workbook(path: Path) -> list[Rows]:
    """The rows of each of its sheets."""
    reader = {".xls": _xls, ".ods": _ods}.get(path.suffix.lower(), _xlsx)
    try:
        return [_within_limits(path, rows) for rows in reader(path)]
    except (UsageError, ImportError, OSError):
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise UsageError(f"{path} cannot be read as a workbook: {error}.") from None


def _within_limits(path: Path, rows: Iterator[list[str]]) -> Rows:
    kept: Rows = []
    for number, row in enumerate(rows):
        if any(row):
            if number >= _MOST_ROWS or any(row[_MOST_COLUMNS:]):
                raise UsageError(f"{path} has over {_MOST_ROWS:,} rows or {_MOST_COLUMNS} columns.")
            kept += [[] for _ in range(number - len(kept))]
            kept.append(row[:_MOST_COLUMNS])
    return kept


def _text(value: object, number_format: str = "") -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).replace("_x000D_", "")
    # In a format, a % in quotes or after a backslash is only a sign to show.
    is_percentage = "%" in re.sub(r'"[^"]*"|\\.', "", number_format)
    return f"{value * 100:.12g}%" if is_percentage else f"{value:.15g}"


def _xlsx(path: Path) -> Iterator[Iterator[list[str]]]:
    from openpyxl import load_workbook

    data = path.read_bytes()
    warnings.filterwarnings("ignore", module="openpyxl")  # About features that we do not use.
    values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    formulas = load_workbook(io.BytesIO(data), read_only=True)

    def text(cell: Any, typed: Any) -> str:
        # A formula that no program has worked out yet is not an empty cell.
        if cell.value is None and typed.data_type == "f" and cell.data_type == "n":
            return str(typed.value)
        return _text(cell.value, cell.number_format or "")

    for sheet, as_typed in zip(values.worksheets, formulas.worksheets, strict=True):
        for each in (sheet, as_typed):
            each.reset_dimensions()  # Some programs state a wrong size.
        yield (list(map(text, *rows)) for rows in zip(sheet.rows, as_typed.rows, strict=True))


def _xls(path: Path) -> Iterator[Iterator[list[str]]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=path.read_bytes(), formatting_info=True)

    def text(cell: Any) -> str:
        if cell.ctype in (xlrd.XL_CELL_DATE, xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN):
            return str(cell)
        return _text(cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    for sheet in book.sheets():
        yield (list(map(text, row)) for row in sheet.get_rows())


def _ods(path: Path) -> Iterator[Iterator[list[str]]]:
    with zipfile.ZipFile(path) as archive:
        content = ElementTree.fromstring(archive.read("content.xml"))
    for table in content.iter(f"{_TABLE}table"):
        yield _ods_rows(table)


def _ods_rows(table: ElementTree.Element) -> Iterator[list[str]]:
    """A run of equal rows or cells is stored once. The last may reach the edge of the sheet."""
    for row in table.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        for cell in row:
            count = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            cells += [_ods_text(cell)] * min(count, _MOST_COLUMNS + 1)
        yield from [cells] * min(int(row.get(f"{_TABLE}number-rows-repeated", 1)), _MOST_ROWS + 1)


def _ods_text(cell: ElementTree.Element) -> str:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage"):
        return _text(float(cell.attrib[f"{_OFFICE}value"]), "%" if kind == "percentage" else "")
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " "
    return "\n".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p"))
