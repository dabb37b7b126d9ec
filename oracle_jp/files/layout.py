"""Finds the table in a grid of text: under titles, above a total, and among empty rows and columns."""

import re
from dataclasses import dataclass, field
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from oracle_jp.errors import JpError
from oracle_jp.files import values
from oracle_jp.files.sheet import ReadOptions, Sheet, check_width, distinct_headers

HEAD_ROWS = 60
_NUMBER = re.compile(r"[-+]?(\d++[.,]?\d*+|[.,]\d+)([eE][-+]?\d+)?")
_TOTAL = re.compile(r"(grand )?(totals?|totale|sum|summe|gesamt):?", re.IGNORECASE)


@dataclass
class Start:
    """`first_row` counts the rows above the data. `headers` is empty if there are none."""

    headers: list[str]
    first_row: int
    notices: list[str] = field(default_factory=list)


def find_start(head: list[list[str]], header_row: int | None) -> Start:
    head = [[cell.strip() for cell in row] for row in head]
    filled = [place for place, row in enumerate(head) if any(row)]
    if not filled:
        raise JpError("the file is empty")
    counts = {place: sum(map(bool, head[place])) for place in filled}
    check_width(fullest := max(counts.values()))
    if header_row is not None:
        if header_row > len(head):
            raise JpError(f"header row is {header_row}; it must be from 0, for none, to {len(head)}")
        return Start(head[header_row - 1] if header_row else [], header_row)

    # Titles and notes fill fewer cells than the table does. A header may lack one name, as row names have none.
    full = [place for place in filled if counts[place] >= fullest - (fullest > 2)]
    number_places = _number_places([head[place] for place in full[1:]])
    first_data = next((place for place in full if _is_data(head[place], number_places)), full[0] + 1)
    if first_data == filled[0]:
        return _without_header(head[first_data], first_data)
    above = [place for place in filled if place < first_data]
    place = max(above, key=counts.__getitem__)
    # Notes that are as wide as the table stand apart from it, and hold no numbers where it does.
    for later in above:
        is_header = counts[later] >= counts[place] and not any(map(_is_number, head[later]))
        if later > place and later - 1 not in counts and is_header:
            place = later
    if counts[place] * 2 < fullest:
        raise JpError(f"row {first_data + 1} holds numbers and no row above it names the columns; pass --header-row")
    skipped = [f"Skipped {place} rows above the header; --header-row overrides that"] if place > filled[0] else []
    return Start(head[place], place + 1, skipped)


def _number_places(rows: list[list[str]]) -> list[int]:
    """The columns that mostly hold numbers."""
    width = max(map(len, rows), default=0)
    columns = [[row[place] for row in rows if place < len(row) and row[place]] for place in range(width)]
    return [place for place, cells in enumerate(columns) if sum(map(_is_number, cells)) * 2 > len(cells)]


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _is_data(row: list[str], number_places: list[int]) -> bool:
    cells = [row[place] for place in number_places if place < len(row) and row[place]]
    if not cells or not all(map(_is_number, cells)):
        return False
    # Columns named by year, or 0, 1, 2 as pandas writes them.
    first = int(cells[0]) if cells[0].isdecimal() and len(cells[0]) <= 4 else -1
    is_counting = cells == [str(first + step) for step in range(len(cells))] and len(cells) > 1
    return not (is_counting and (first == 0 or 1800 < first < 2200))


def _without_header(row: list[str], place: int) -> Start:
    if not any(_is_number(cell) and not cell.lstrip("+-").isdecimal() for cell in row):
        raise JpError(
            f"row {place + 1} may be a header or data; pass --header-row {place + 1}, or --header-row 0 for none"
        )
    return Start([], place, ["There is no header, so the columns are named x1, x2 and so on"])


def columns_of(rows: list[list[str]], width: int) -> list[pa.ChunkedArray]:
    return [pa.chunked_array([[row[place] for row in rows]], pa.string()) for place in range(width)]


def typed_sheet(
    label: str, start: Start, columns: list[pa.ChunkedArray], options: ReadOptions, usual_decimal: str | None
) -> Sheet:
    columns = [values.trimmed(column) for column in columns]
    if _starts_with_dashes(columns):
        columns = [column[1:] for column in columns]
        start.notices.append("Left out the row of dashes under the header")
    headers = _fitted(start.headers, columns)
    kept = [(header, column) for header, column in zip(headers, columns, strict=True) if header or _has_values(column)]
    if not kept:
        raise JpError("the file is empty below its header row")
    if start.headers and not kept[0][0]:
        # pandas and R write row names under no header.
        kept[0] = ("row_id", kept[0][1])
    headers, columns = distinct_headers(header for header, _ in kept), [column for _, column in kept]
    if all(column.null_count for column in columns):
        columns = _without_empty_rows(columns)
    if _ends_in_total(columns):
        columns = [column[:-1] for column in columns]
        start.notices.append("Left out the last row, which totals the others")
    return Sheet(label, values.typed_columns(headers, columns, options, usual_decimal), start.notices)


def _without_empty_rows(columns: list[pa.ChunkedArray]) -> list[pa.ChunkedArray]:
    has_value = reduce(pc.or_, map(pc.is_valid, columns))
    # Within a single column an empty row is how a gap is written, and dropping it would renumber the rows below.
    is_double_spaced = not pc.any(pc.and_(has_value[:-1], has_value[1:])).as_py()
    if len(columns) == 1 and not is_double_spaced:
        places = pc.indices_nonzero(has_value)
        return [columns[0][places[0].as_py() : places[-1].as_py() + 1]]
    return [column.filter(has_value) for column in columns]


def _starts_with_dashes(columns: list[pa.ChunkedArray]) -> bool:
    """A rule under the header, or a row of units that has none to give."""
    first_row = [column[0].as_py() or "" for column in columns if len(column)]
    return len(first_row) > 1 and any(first_row) and not "".join(first_row).strip("-")


def _has_values(column: pa.ChunkedArray) -> bool:
    return bool(column.null_count < len(column))


def _fitted(headers: list[str], columns: list[pa.ChunkedArray]) -> list[str]:
    """One header for each column."""
    width = len(columns)
    has_more_data = headers and any(map(_has_values, columns[len(headers) :]))
    if has_more_data or any(headers[width:]):
        raise JpError(
            f"the header has {len(headers)} fields and the rows have {width};"
            " check the file, or pass --delimiter or --header-row"
        )
    return (headers + [""] * width)[:width]


def _ends_in_total(columns: list[pa.ChunkedArray]) -> bool:
    """Whether the last row says that it is a total, and is one."""
    if len(columns[0]) < 3 or not any(_TOTAL.fullmatch(column[-1].as_py() or "") for column in columns):
        return False
    for column in columns:
        for mark in ".,":
            numbers = values.numbers(column, mark)
            if numbers is not None and (total := numbers[-1].as_py()) is not None:
                added = pc.sum(numbers[:-1], min_count=0).as_py()
                if abs(added - total) <= 1e-3 * abs(total):
                    return True
    return False
