"""Reads one sheet of a spreadsheet."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from oracle_jp.errors import JpError
from oracle_jp.files import layout
from oracle_jp.files.sheet import UNPACKED_BYTES, ReadOptions, Sheet, most_unpacked

_UNPACKED_CELLS = 10_000_000


def read(path: Path, label: str, options: ReadOptions) -> Sheet:
    try:
        _check_packing(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            names = workbook.sheet_names
            if not names:
                raise JpError("the workbook has no sheet")
            name = options.sheet or _first_table(workbook)
            if name not in names:
                raise JpError(f"there is no sheet {name!r}; it has {', '.join(names)}")
            cells = _cells_of(workbook.get_sheet_by_name(name, load_merged_cells=False), path)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise JpError(f"it cannot be read as a workbook: {error}") from None
    # As text, so that numbers that were stored as text and those that were not are typed by one rule.
    rows = [[_text(cell) for cell in row] for row in cells]
    start = layout.find_start(rows[: layout.HEAD_ROWS + (options.header_row or 0)], options.header_row)
    columns = layout.columns_of(rows[start.first_row :], len(rows[0]))
    sheet = layout.typed_sheet(label, start, columns, options, usual_decimal=".")
    if len(names) > 1 and not options.sheet:
        sheet.notices.append(f"Read the sheet {name!r}; --sheet chooses another")
    return sheet


def _check_packing(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
            if size > (most := most_unpacked(path, UNPACKED_BYTES)):
                raise JpError(f"it unpacks to {size:,} bytes, and the limit for a file of its size is {most:,}")
            # This also finds a part that is larger than it claims to be.
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"its part {damaged} is damaged")


def _cells_of(sheet: CalamineSheet, path: Path) -> list[list[Any]]:
    rows, columns = (place + 1 for place in sheet.end or (0, 0))
    if rows * columns > (most := most_unpacked(path, _UNPACKED_CELLS)):
        raise JpError(
            f"sheet {sheet.name!r} spans {rows:,} rows and {columns:,} columns, and the limit for a file of its size"
            f" is {most:,} cells; delete any stray cell far from the table"
        )
    return sheet.to_python(skip_empty_area=False)


def _first_table(workbook: CalamineWorkbook) -> str:
    """Passes over a cover or a few lines of notes."""
    sizes = {}
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.width > 1 and sheet.height > 10:
            return name
        sizes[name] = sheet.width * sheet.height
    return max(sizes, key=sizes.__getitem__)


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18 else str(cell)
