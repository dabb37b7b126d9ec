"""Makes a file, an array or a data frame into a table that the procedures can read."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from oracle_jp import files, registry, tables
from oracle_jp.connection import Session
from oracle_jp.errors import JpError
from oracle_jp.files import Column, ReadOptions, Sheet

READ_OPTIONS = tuple(field.name for field in fields(ReadOptions))
_ROW_NUMBERS = "row_id"
_KEY_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|key|uuid|no\.|nr\.?|#)|id[\W_].*|unnamed: 0"
    r"|(customer|client|account|member|order|invoice|product|item|patient|employee|serial|case)"
    r"[ _]?(no|num|number|code))|.*[a-z](Id|ID)"
)
_PAIR_METRICS = ("distance", "similarity")
Notify = Callable[[str], object]


@dataclass(frozen=True)
class Source:
    """`table` and `options` are ready for PL/SQL. `keys` are those of a file or frame, in its order."""

    table: str
    label: str
    options: dict[str, Any]
    key_header: str | None = None
    keys: pa.ChunkedArray | None = None


@contextmanager
def opened(session: Session, source: Any, options: Mapping[str, Any], notify: Notify) -> Iterator[Source]:
    """A table or view as it is, or a copy of anything else, with `options` turned from headers to column names."""
    if is_table(source):
        if for_files := [name for name in READ_OPTIONS if name != "missing" and options.get(name) is not None]:
            raise JpError(f"{for_files[0]} is an option for files, and there is no file {source!r}")
        yield Source(source, source.replace('"', ""), dict(options))
        return
    sheet = _read(source, options, notify)
    key = _key_of(sheet, _named_key(sheet, options), notify)
    columns = _as_features(sheet, key, options, notify)
    table = _as_table(columns)
    names = dict(zip((column.header for column in columns), table.column_names, strict=True))
    renamed = dict(options, id=key.header)
    own_options = sum((method.options for method in registry.METHODS), registry.STABILITY_OPTIONS)
    for option in registry.SOURCE_ARGUMENTS + registry.SOURCE_OPTIONS + own_options:
        given = options.get(option.name) if option.name != "id" else key.header
        if given is not None and option.kind in ("column", "columns"):
            found = _find_all(columns, option.name, [given] if option.kind == "column" else given)
            renamed[option.name] = ", ".join(registry.quoted(names[column.header]) for column in found)
    with tables.toolkit_copy(session, sheet.label, table) as name:
        yield Source(name, sheet.label, renamed, key.header, key.values)


def load(session: Session, source: Any, table: str, options: Mapping[str, Any], overwrite: bool, notify: Notify) -> int:
    """Copies a file or frame into a table of the user's. A column that cannot be typed for sure stays text."""
    name = tables.table_name(table)
    tables.check_free(session, name, overwrite)
    sheet = _read(source, options, notify)
    key = _key_of(sheet, options.get("id"), notify)
    columns = [key if column.header == key.header else column.as_loaded() for column in sheet.columns]
    for column in columns:
        if column.doubt:
            notify(f"Loaded as text: {column.doubt}")
    rows = _as_table(columns)
    for column, column_name in zip(columns, rows.column_names, strict=True):
        if column_name.upper() != column.header.upper():
            notify(f"Column {column.header!r} is named {column_name}")
    tables.create(session, name, rows, overwrite)
    return int(rows.num_rows)


def is_table(source: Any) -> bool:
    return isinstance(source, str) and not _is_file(source)


def _is_file(source: str) -> bool:
    """A file that exists, or text that could only be a file's name."""
    looks_like_path = '"' not in source and (
        "/" in source or os.sep in source or source.lower().endswith(files.SUFFIXES)
    )
    return looks_like_path or os.path.isfile(source)


def _read(source: Any, options: Mapping[str, Any], notify: Notify) -> Sheet:
    if isinstance(source, str | os.PathLike):
        sheet = files.read(Path(source), ReadOptions(**{name: options.get(name) for name in READ_OPTIONS}))
    else:
        sheet = files.from_memory(source)
    for notice in sheet.notices:
        notify(notice)
    return sheet


def _named_key(sheet: Sheet, options: Mapping[str, Any]) -> Any:
    """--id, or its default where a key takes several rows, so that row numbers cannot stand in."""
    if str(options.get("metric")).lower() in _PAIR_METRICS:
        return _features(sheet, options)[0].header
    if options.get("id") is not None or options.get("item") is None:
        return options.get("id")
    item = _find(sheet.columns, "item", options["item"])
    others = [column.header for column in sheet.columns if column is not item]
    if key := next((header for header in others if len(others) == 1 or header.lower() == "id"), None):
        return key
    raise JpError("id is needed: name the column that says which set an item is in", 20005)


def _key_of(sheet: Sheet, wanted: Any, notify: Notify) -> Column:
    """The key column. Row numbers are added to the sheet if it has none."""
    headers = {column.header.lower() for column in sheet.columns}
    if wanted == _ROW_NUMBERS and wanted not in headers:
        return _numbered(sheet, wanted)
    if wanted is not None:
        return _find(sheet.columns, "id", wanted).as_key()
    # A name such as store_id makes a key only at the front; further on it mostly points at another table.
    named = [column for column in sheet.columns if column.header.lower() in ("id", _ROW_NUMBERS)]
    named += [column for column in sheet.columns[:1] if _KEY_NAME.fullmatch(column.header)]
    for column in named:
        key = column.as_key()
        if _is_unique(key.values):
            notify(f"The key is {key.header}")
            return key
    header = next(name for copy in range(len(headers) + 1) if (name := _ROW_NUMBERS + "_" * copy) not in headers)
    reason = f"{named[0].header} has repeats or gaps" if named else "There is no key column"
    notify(f"{reason}, so rows are numbered from 1 as {header}")
    return _numbered(sheet, header)


def _numbered(sheet: Sheet, header: str) -> Column:
    numbers = pa.chunked_array([pa.arange(1, len(sheet.columns[0].values) + 1)])
    sheet.columns.insert(0, Column(header, numbers))
    return sheet.columns[0]


def _is_unique(values: pa.ChunkedArray) -> bool:
    # Most keys rise, which is far quicker to see.
    rises = not values.null_count and pc.all(pc.less(values[:-1], values[1:])).as_py()
    return bool(rises or pc.count_distinct(values).as_py() == len(values))


def _features(sheet: Sheet, options: Mapping[str, Any]) -> list[Column]:
    listed = options.get("columns")
    chosen = sheet.columns if listed is None else _find_all(sheet.columns, "columns", listed)
    excluded = {column.header for column in _find_all(sheet.columns, "exclude", options.get("exclude"))}
    if not (features := [column for column in chosen if column.header not in excluded]):
        raise JpError("no column is left as a feature; at least one is needed beside the key", 20001)
    return features


def _as_features(sheet: Sheet, key: Column, options: Mapping[str, Any], notify: Notify) -> list[Column]:
    """The sheet's columns. One that cannot be typed for sure is an error, if it is to be a feature."""
    reads_text = str(options.get("metric")).lower() in registry.TEXT_METRICS or any(
        option.reads_text and options.get(option.name) is not None for option in registry.SOURCE_OPTIONS
    )
    features = [column.header for column in _features(sheet, options)]
    categories = {column.header for column in _find_all(sheet.columns, "categories", options.get("categories"))}
    # These are names and not amounts, so 1.10 and 1.1 differ.
    worded = {_find(sheet.columns, name, options[name]).header for name in ("item", "text") if options.get(name)}
    as_typed = {key.header, *worded}
    metric = str(options.get("metric")).lower()
    as_typed |= set(features[:2] if metric in _PAIR_METRICS else features if metric == "lcs" else ())
    columns = []
    for column in sheet.columns:
        if column.header in worded - {key.header} and pa.types.is_string(column.values.type):
            is_item = column.typed is not None and options.get("item") is not None
            columns.append(column.respelt(notify, spares_codes=True) if is_item else column)
        elif column.header in as_typed:
            columns.append(key if column.header == key.header else column.as_key())
        elif reads_text or column.header in categories or column.header not in features:
            columns.append(column.as_loaded())
        elif column.doubt:
            raise JpError(column.doubt)
        else:
            columns.append(column.respelt(notify) if column.typed is not None else column)
    return columns


def _as_table(columns: list[Column]) -> pa.Table:
    names = tables.column_names(column.header for column in columns)
    return pa.Table.from_arrays([column.values for column in columns], names=names)


def _find_all(columns: list[Column], argument: str, wanted: Any) -> list[Column]:
    if wanted is None:
        return []
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        wanted = next(csv.reader([re.sub("[\r\n]", " ", str(wanted))], skipinitialspace=True))
    return [_find(columns, argument, name) for name in wanted]


def _find(columns: list[Column], argument: str, wanted: Any) -> Column:
    name = files.clean_header(str(wanted))
    exact = [column for column in columns if column.header == name]
    found = exact or [column for column in columns if column.header.casefold() == name.strip('"').casefold()]
    if len(found) != 1:
        listed = ", ".join(column.header for column in columns[:12]) + (" and more" if len(columns) > 12 else "")
        raise JpError(f"{argument}: the source has no column {name!r}; it has {listed}", 20004)
    return found[0]
