"""A source's cells as the references see them: trimmed, and with gaps marked."""

import csv
import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oracle_jp.registry import quoted
from oracle_jp.validation.model import Mismatch, Real, Stored, Whole

_ELEMENT = re.compile(r"(.+)\[(\d+)]")


def option(stored: Stored, name: str) -> str | None:
    """One of the source's options."""
    options = stored.fetch("select options from jp_dataset_data where dataset_id = :dataset_id")["options"][0].as_py()
    for found, value in re.findall(r'(\w+)\s*=\s*("(?:[^"]|"")*"|[^,]*)', options or ""):
        if found.lower() == name:
            return str(value[1:-1].replace('""', '"') if value.startswith('"') else value.strip())
    return None


def markers(stored: Stored) -> list[str]:
    return [each.strip() for each in next(csv.reader([option(stored, "missing") or ""], skipinitialspace=True))]


def feature_columns(stored: Stored) -> list[pa.ChunkedArray]:
    names = stored.run.features()["column_name"].to_pylist()
    columns = stored.run.session.rows(
        "select column_name from all_tab_columns where owner = :1 and table_name = :2",
        [stored.info["source_owner"], stored.info["source_name"]],
    )
    # V[1] is the first element of the VECTOR column V. Each vector is read once, as text such as [1.5,2].
    elements = {name: parts for name in names if (name,) not in columns and (parts := _ELEMENT.fullmatch(name))}
    vectors = {parts[1]: f"from_vector({quoted(parts[1])} returning clob)" for parts in elements.values()}
    selected = {name: quoted(name) for name in names if name not in elements} | vectors
    found = dict(zip(selected, stored.source(list(selected.values())).columns, strict=True))
    lists = {vector: pc.split_pattern(pc.utf8_trim(found[vector], "[]"), ",") for vector in vectors}
    for name, parts in elements.items():
        found[name] = pc.list_element(lists[parts[1]], int(parts[2]) - 1).cast(pa.float64())
    return [found[name] for name in names]


def as_values(column: pa.ChunkedArray, gaps: list[str]) -> list[Any]:
    """For comparing. A gap is None."""
    absent = {"", *gaps, *(float(gap) for gap in gaps if _is_number(gap))}
    cells = (cell.strip(" ") if isinstance(cell, str) else cell for cell in column.to_pylist())
    return [None if cell in absent else cell for cell in cells]


def as_numbers(column: pa.ChunkedArray, gaps: list[str]) -> Real:
    """A gap is NaN, and a date is days since 1970."""
    numbers: Real
    if pa.types.is_timestamp(column.type):
        numbers = (column.to_numpy().astype("datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "D")
        return numbers
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        cells = as_values(column, gaps)
        if stray := next((cell for cell in cells if cell is not None and not _is_number(cell)), None):
            raise Mismatch(f"the source now holds {stray!r} among its numbers")
        return np.array([np.nan if cell is None else float(cell) for cell in cells])
    numbers = column.cast(pa.float64(), safe=False).to_numpy()
    return np.where(np.isin(numbers, [float(gap) for gap in gaps if _is_number(gap)]), np.nan, numbers)


def rounded(stored: Stored, scaled: Real) -> Real:
    grain = float(option(stored, "grain") or 0)
    return np.floor(scaled / grain + 0.5) * grain if grain else scaled


def points_of(stored: Stored, contents: Sequence[Hashable | None]) -> tuple[Whole, Whole]:
    """The point of each row, and a row of each point. Equal contents are one point, and None is skipped.

    Points keep the run's own numbers, as their order depends on how the database writes and rounds values.
    """
    stored_points = stored.rows["point"].to_pylist()
    point_of: dict[Hashable, int] = {}
    row_of: dict[int, int] = {}
    for row, content in enumerate(contents):
        if content is not None and content not in point_of:
            point_of[content] = stored_points[row]
            if row_of.setdefault(stored_points[row], row) != row or stored_points[row] < 0:
                raise Mismatch(f"row {stored.key_of_row(row)} is not where its values put it; has the source changed?")
    points = np.array([-1 if content is None else point_of[content] for content in contents], dtype=np.int64)
    return points, np.array([row_of[point] for point in sorted(row_of)], dtype=np.int64)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text))
