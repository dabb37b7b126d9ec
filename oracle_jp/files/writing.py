"""Writes results as CSV, TSV, Parquet or xlsx. A file appears only once it is whole."""

import csv
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
lazy import pyarrow.csv as arrow_csv
lazy import pyarrow.parquet as pq
lazy from openpyxl import Workbook
lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

from oracle_jp.errors import JpError
from oracle_jp.files.sheet import all_match
from oracle_jp.spreadsheet import FORMULA, as_text

_MOST_SHEET_ROWS = 1_048_575


def check_target(
    path: str | os.PathLike[str], force: bool, *, replaces_labels: bool, replaces_mark: str | None = None
) -> None:
    """Refuses, before any work is done, a path that cannot be written or holds something else.

    A file with `replaces_mark` near its top is an earlier one of the same sort.
    """
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise JpError(f"path is {path!r}; it must be the name of a file")
    path = Path(path)
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise JpError(f"cannot write {path}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}")
        if path.exists() and not path.is_file():
            return
        if not os.access(path.resolve().parent, os.W_OK):
            raise JpError(f"cannot write {path}: its folder is read-only")
        if force or not path.exists():
            return
        with path.open("rb") as file:
            top = file.read(2000).decode(errors="replace")
    except OSError as error:
        raise JpError(f"cannot write {path}: {error.strerror}") from None
    header = next(csv.reader(io.StringIO(top.replace("\t", ","), newline="")), [])
    is_earlier = (replaces_mark and replaces_mark in top) or (replaces_labels and header[1:] == ["cluster_id"])
    if top and not is_earlier:
        raise JpError(f"{path} exists; choose another name, or pass --force to replace it")


def write(table: pa.Table, path: str | os.PathLike[str]) -> None:
    suffix = Path(path).suffix.lower()
    with whole_file(path) as file:
        if suffix in (".parquet", ".pq"):
            pq.write_table(table, file)
        elif suffix == ".xlsx":
            _write_workbook(table, file)
        else:
            write_delimited(table, file, "\t" if suffix in (".tsv", ".tab") else ",")


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    path = Path(path)
    is_stream = path.exists() and not path.is_file()
    target = path if is_stream else path.resolve()
    partial = target if is_stream else target.with_name(f".{target.name[:50]}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        if not is_stream:
            partial.replace(target)
    except OSError as error:
        raise JpError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        if not is_stream:
            partial.unlink(missing_ok=True)


def write_delimited(table: pa.Table, file: BinaryIO, delimiter: str = ",") -> None:
    header = io.StringIO()
    csv.writer(header, delimiter=delimiter, lineterminator="\n").writerow(map(as_text, table.column_names))
    file.write(header.getvalue().encode())
    needs_quotes = False
    for place, column in enumerate(table.columns):
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            needs_quotes = needs_quotes or not all_match(column, '^[^"\r\n,;\t]*$')
            if pc.any(pc.match_substring_regex(column, FORMULA)).as_py():
                table = table.set_column(
                    place, table.field(place), pa.array(map(as_text, column.to_pylist()), column.type)
                )
    style = "needed" if needs_quotes else "none"
    arrow_csv.write_csv(
        table, file, arrow_csv.WriteOptions(include_header=False, delimiter=delimiter, quoting_style=style)
    )


def _write_workbook(table: pa.Table, file: BinaryIO) -> None:
    if table.num_rows > _MOST_SHEET_ROWS:
        raise JpError(f"a sheet holds {_MOST_SHEET_ROWS:,} rows and there are {table.num_rows:,}; write CSV or Parquet")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def cell(value: Any) -> Any:
        # A spreadsheet keeps 15 digits of a number.
        if not isinstance(value, str) and not (isinstance(value, int) and abs(value) >= 10**15):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", str(value)))
        text.data_type = "s"
        return text

    rows: Iterable[Iterable[Any]] = zip(*(column.to_pylist() for column in table.columns), strict=True)
    for row in (table.column_names, *rows):
        sheet.append([cell(value) for value in row])
    workbook.save(file)
