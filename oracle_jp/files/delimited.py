"""Reads CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from oracle_jp.errors import JpError
from oracle_jp.files import layout
from oracle_jp.files.sheet import UNPACKED_BYTES, ReadOptions, Sheet, check_width, most_unpacked

# In a tie the comma loses, because it also stands inside numbers.
_DELIMITERS = "\t;|,"
# A spreadsheet may save this many fields, most of them empty.
_WIDEST_SHEET = 16_384
_NOT_A_ROW = re.compile(r"[\s,;|]*|```\w*|\x1a")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def read(path: Path, label: str, options: ReadOptions) -> Sheet:
    text = _text_of(path, options.encoding or "utf-8")
    csv.field_size_limit(2**31 - 1)
    hint = re.match(r'"?sep=(.)"?[\r\n]', text)
    delimiter = _checked(options.delimiter or (hint[1] if hint else _delimiter_of(text)))
    head, ends = _head(text, delimiter, layout.HEAD_ROWS + (options.header_row or 0))
    if hint:
        head[0] = []
    start = layout.find_start(head, options.header_row)
    body = text[ends[start.first_row - 1] :] if start.first_row else text
    widths = Counter(len(row) for row in head[start.first_row :] if row)
    width = widths.most_common(1)[0][0] if widths else len(start.headers)
    if width > _WIDEST_SHEET:
        check_width(width)
    columns = _columns(body, delimiter, width, start.first_row)
    return layout.typed_sheet(label, start, columns, options, usual_decimal=None if delimiter == ";" else ".")


def _text_of(path: Path, encoding: str) -> str:
    with path.open("rb") as file:
        compression = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}.get(path.suffix.lower())
        data = _unpacked(pa.input_stream(file, compression=compression), path) if compression else file.read()
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise JpError(f"line {line} is not {encoding} text; pass --encoding, such as cp1252 or utf-16") from None
    except LookupError, UnicodeError:
        raise JpError(f"encoding is {encoding!r}; it must be a name such as utf-8, cp1252 or utf-16") from None


def _unpacked(stream: pa.NativeFile, path: Path) -> bytearray:
    data, most = bytearray(), most_unpacked(path, UNPACKED_BYTES)
    while block := stream.read(1 << 23):
        data += block
        if len(data) > most:
            raise JpError(f"it unpacks to over {most:,} bytes, the limit for a file of its size; unpack it first")
    return data


def _checked(delimiter: str) -> str:
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n\0':
        raise JpError(f"delimiter is {delimiter!r}; it must be one ASCII character, or tab")
    return delimiter


def _head(text: str, delimiter: str, count: int) -> tuple[list[list[str]], list[int]]:
    """The first rows, and where in the text each ends."""
    end = 0

    def lines() -> Iterable[str]:
        nonlocal end
        for line in _LINE.finditer(text):
            end = line.end()
            yield line[0]

    rows, ends = [], []
    for row in islice(csv.reader(lines(), delimiter=delimiter, skipinitialspace=True), count):
        rows.append([] if _NOT_A_ROW.fullmatch("".join(row)) else row)
        ends.append(end)
    return rows, ends


def _delimiter_of(text: str) -> str:
    """The one that cuts the greatest share of the rows into the same number of fields."""

    def agreeing_rows(delimiter: str) -> float:
        widths = Counter(len(row) for row in _head(text[:1_000_000], delimiter, layout.HEAD_ROWS)[0] if row)
        counts = [count for width, count in widths.items() if width > 1 and count * 2 > widths[1]]
        return max(counts) / widths.total() if counts else 0

    best = max(_DELIMITERS, key=agreeing_rows)
    if agreeing_rows(best):
        return best
    is_spaced_numbers = re.match(r"(?:[^\r\n]*[\r\n]+)?(?: *[-+.\deE]+(?: +[-+.\deE]+)+ *[\r\n]+){2}", text[:100_000])
    return " " if is_spaced_numbers else best


def _columns(body: str, delimiter: str, width: int, rows_before: int) -> list[pa.ChunkedArray]:
    # Arrow is quick, but lets an open quote swallow the rest of the file, and takes no blank before a quote.
    quotes = body.count('"') if '"' in body else 0
    if body and delimiter != " " and quotes % 2 == 0 and not (quotes and f'{delimiter} "' in body):
        names = [str(place) for place in range(width)]

        def skip_if_blank(row: Any) -> str:
            return "skip" if _NOT_A_ROW.fullmatch(row.text) else "error"

        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(body.encode()),
                pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 23),
                pyarrow.csv.ParseOptions(
                    delimiter=delimiter,
                    newlines_in_values=quotes > 0,
                    ignore_empty_lines=width > 1,
                    invalid_row_handler=skip_if_blank,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
            )
            return list(table.columns)
        except pa.ArrowInvalid:
            pass
    return layout.columns_of(_rows_one_by_one(body, delimiter, width, rows_before), width)


def _rows_one_by_one(body: str, delimiter: str, width: int, rows_before: int) -> list[list[str]]:
    """Slower, but can say which line is at fault."""
    reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    line = rows_before + 1
    try:
        for row in reader:
            if not _NOT_A_ROW.fullmatch("".join(row)):
                if len(row) < width or any(cell.strip() for cell in row[width:]):
                    shown = delimiter.join(row)[:60]
                    raise JpError(f"line {line} has {len(row)} fields and the others have {width}: {shown!r}")
                rows.append(row[:width])
            elif width == 1:
                rows.append([""])
            line = rows_before + reader.line_num + 1
    except csv.Error:
        raise JpError(f"line {line} has a double quote that is not closed, or text after a closing one") from None
    return rows
