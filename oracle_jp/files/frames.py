"""Reads data whose columns have types already: Parquet, arrays and data frames."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
lazy import numpy as np
lazy import pyarrow.parquet as pq

from oracle_jp.errors import JpError
from oracle_jp.files.sheet import (
    Column,
    Sheet,
    check_width,
    distinct_headers,
    in_calendar,
    most_unpacked,
    whole_if_possible,
)

_UNPACKED_CELLS = 100_000_000


def from_memory(source: Any) -> Sheet:
    """Takes a data frame or Arrow table, a mapping of columns, or an array, whose columns become x1, x2 and so on."""
    try:
        if isinstance(source, Mapping):
            table = pa.table({str(name): values for name, values in source.items()})
        elif hasattr(source, "columns") and hasattr(source, "__arrow_c_stream__"):
            table = pa.table(source)
        else:
            table = _from_array(source)
        return _from_arrow(table, "data")
    except (ValueError, TypeError, OverflowError, pa.ArrowException) as error:
        cause = error if isinstance(error, UnicodeError) else error.args[0]
        raise JpError(f"the {type(source).__name__} cannot be read as a table: {cause}") from None


def from_parquet(path: Path, label: str) -> Sheet:
    if path.is_file():
        about = pq.read_metadata(path)
        check_width(about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        cells = sum(group.column(place).num_values for group in groups for place in range(group.num_columns))
        if cells > (most := most_unpacked(path, _UNPACKED_CELLS)):
            raise JpError(f"it unpacks to {cells:,} cells, and the limit for a file of its size is {most:,}")
    return _from_arrow(pq.read_table(path), label)


def _from_arrow(table: pa.Table, label: str) -> Sheet:
    named = list(zip(table.column_names, table.columns, strict=True))
    # A pandas index is no feature. One that has a name comes first, where it can be found as the key.
    for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, str):
            named = [pair for pair in named if pair[0] == index] + [pair for pair in named if pair[0] != index]
            named = [pair for pair in named if not pair[0].startswith("__index_level_")]
        elif index["name"] and len(range(index["start"], index["stop"], index["step"])) == len(table):
            named.insert(
                0, (str(index["name"]), pa.chunked_array([pa.arange(index["start"], index["stop"], index["step"])]))
            )
    flat = [pair for name, values in named for pair in _flattened(name, values)]
    if not flat:
        raise JpError("the source has no columns")
    check_width(len(flat))
    headers = distinct_headers(name for name, _ in flat)
    return Sheet(label, [_column(header, values) for header, (_, values) in zip(headers, flat, strict=True)])


def _from_array(source: Any) -> pa.Table:
    array = np.ma.filled(source.astype(float), np.nan) if np.ma.isMaskedArray(source) else np.asarray(source)
    if array.dtype.names:
        return pa.table({name: array[name] for name in array.dtype.names})
    if array.ndim not in (1, 2):
        raise ValueError(f"it has {array.ndim} dimensions, and rows by columns are needed")
    columns = array.T if array.ndim == 2 else [array]
    check_width(len(columns))
    return pa.table({f"x{number}": np.ascontiguousarray(values) for number, values in enumerate(columns, 1)})


def _flattened(name: str, values: pa.ChunkedArray) -> list[tuple[str, pa.ChunkedArray]]:
    """A column of lists of one length, such as embeddings, becomes name_1, name_2 and so on."""
    if hasattr(values.type, "value_field"):
        lengths = pc.min_max(pc.list_value_length(values)).as_py()
        if lengths["min"] and lengths["min"] == lengths["max"]:
            check_width(lengths["min"])
            return [(f"{name}_{place + 1}", pc.list_element(values, place)) for place in range(lengths["min"])]
    return [(name, values)]


def _column(header: str, values: pa.ChunkedArray) -> Column:
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    kind = values.type
    if pa.types.is_floating(kind) or pa.types.is_null(kind) or (pa.types.is_decimal(kind) and kind.scale > 0):
        return Column(header, values.cast(pa.float64()))
    if (
        pa.types.is_integer(kind)
        or pa.types.is_boolean(kind)
        or pa.types.is_decimal(kind)
        or pa.types.is_duration(kind)
    ):
        numbers = whole_if_possible(values)
        return Column(header, numbers, None if pa.types.is_integer(numbers.type) else values.cast(pa.string()))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        dates = values.cast(pa.timestamp("us"), safe=False)
        if not in_calendar(dates):
            raise JpError(f"column {header} holds a date outside the years 1 to 9999")
        return Column(header, dates)
    try:
        text = values.cast(pa.string())
        text.validate(full=True)
    except pa.ArrowException:
        text = pa.chunked_array([[None if value is None else str(value) for value in values.to_pylist()]], pa.string())
        return Column(
            header, text, doubt=f"column {header} holds {kind}, which is no feature; leave it out with --exclude"
        )
    # To Oracle, empty text is NULL.
    return Column(header, pc.if_else(pc.equal(text, ""), None, text))
