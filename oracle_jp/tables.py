"""Moves Arrow tables into and out of the database in bulk."""

import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
lazy import oracledb

from oracle_jp.connection import Session
from oracle_jp.errors import JpError, translated
from oracle_jp.registry import quoted

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_$#]*")
_LONGEST_NAME, _LONGEST_TEXT, _MOST_COLUMNS = 128, 4000, 1000
_CELLS_IN_BATCH = 500_000


def fetch(session: Session, query: str, binds: Mapping[str, Any] | None = None) -> pa.Table:
    """A query's result, with its column names in lower case."""
    with translated():
        table = pa.table(session.connection.fetch_df_all(query, dict(binds or {}), arraysize=50_000))
    return table.rename_columns([name.lower() for name in table.column_names])


def column_names(headers: Iterable[str]) -> list[str]:
    """A name for each header: upper case if it is plain, so that SQL needs no quotes, and unlike the others."""
    names: dict[str, str] = {}
    for header in headers:
        text = " ".join(re.sub(r'["\x00-\x1f]', " ", header).split()) or "COLUMN"
        stem = text.upper() if _PLAIN_NAME.fullmatch(text) else text
        name = stem = stem.encode()[: _LONGEST_NAME - 5].decode(errors="ignore")
        copy = 1
        while name.upper() in names:
            copy += 1
            name = f"{stem}_{copy}"
        names[name.upper()] = name
    return list(names.values())


def table_name(name: str) -> str:
    """The dictionary's name for a table of the user's that is written as in SQL."""
    is_quoted = re.fullmatch(r'"[^"\x00-\x1f]+"', name)
    found = name[1:-1] if is_quoted else name.upper()
    if not (is_quoted or _PLAIN_NAME.fullmatch(name)) or len(found.encode()) > _LONGEST_NAME:
        raise JpError(f"table {name!r} is not a name; use letters, digits and _, or put it in double quotes")
    if re.match(r"JP(_|$)", found, re.IGNORECASE):
        raise JpError(f"table {name!r}: names that start with JP_ belong to the toolkit")
    return found


def check_free(session: Session, name: str, replace: bool) -> bool:
    """Returns whether there is a table to replace."""
    taken_by = session.value("select min(object_type) from user_objects where object_name = :name", {"name": name})
    if taken_by and not (replace and taken_by == "TABLE"):
        fix = ", or pass --replace" if taken_by == "TABLE" else ""
        raise JpError(f"there is already a {taken_by.lower()} named {name}; choose another name{fix}")
    return bool(taken_by)


def create(session: Session, name: str, table: pa.Table, replace: bool) -> None:
    """Makes a table of the user's. It gets its name only once it is whole."""
    with _scratch_table(session, _unique_name("LOAD"), table) as new:
        session.call("jp_scratch.hand_over", new, name, "Y" if check_free(session, name, replace) else "N")


def toolkit_copy(session: Session, label: str, table: pa.Table) -> AbstractContextManager[str]:
    """A table of the toolkit's. If a run reads it in the block, it lasts as long as that run's data."""
    name = _unique_name("FILE_" + re.sub(r"[^A-Za-z0-9]+", "_", label)[:40].upper())
    return _scratch_table(session, name, table, session.function("jp_install.storage_clause", str) or "")


@contextmanager
def _scratch_table(session: Session, name: str, table: pa.Table, storage: str = "") -> Iterator[str]:
    """If this process is killed, or the table cannot be released, a later session removes it."""
    # The definition of a wide table is longer than one text bind may be.
    definition = _definition(name, table) + storage
    pieces = [definition[start : start + 8000] for start in range(0, len(definition), 8000)]
    appended = " ".join(f"l_ddl := l_ddl || :p{number};" for number in range(len(pieces)))
    create_it = "jp_work.begin_call; jp_recovery.recover; jp_scratch.create_table(:name, l_ddl);"
    try:
        session.execute(f"declare l_ddl clob; begin {appended} {create_it} end;", [*pieces, name])
        _insert(session, name, table)
        yield name
    finally:
        with suppress(JpError):
            session.rollback()
            session.call("jp_scratch.release_table", name)


def _unique_name(purpose: str) -> str:
    return f"JP_{purpose}_{secrets.token_hex(5).upper()}"


def _definition(name: str, table: pa.Table) -> str:
    if table.num_columns > _MOST_COLUMNS:
        raise JpError(f"too many columns: {table.num_columns}, and Oracle's limit is {_MOST_COLUMNS}")
    columns = (f"{quoted(column)} {_column_type(table[column])}" for column in table.column_names)
    return f"create table {name} ({', '.join(columns)})"


def _column_type(values: pa.ChunkedArray) -> str:
    if pa.types.is_integer(values.type):
        return "number(18)"
    if pa.types.is_floating(values.type):
        return "binary_double"
    if pa.types.is_timestamp(values.type):
        return "timestamp"
    longest = pc.max(pc.binary_length(values)).as_py() or 0
    return "clob" if longest > _LONGEST_TEXT else f"varchar2({255 if longest <= 255 else _LONGEST_TEXT} char)"


def _insert(session: Session, name: str, table: pa.Table) -> None:
    if session.is_embedded:
        with translated():
            columns = [quoted(column) for column in table.column_names]
            session.connection.direct_path_load(session.connection.username, name, columns, table)
        return
    # Array inserts work in thick mode too, which a direct path load does not.
    binds = ", ".join(f":{number + 1}" for number in range(table.num_columns))
    for batch in table.to_batches(max(_CELLS_IN_BATCH // table.num_columns, 1)):
        with session.cursor() as cursor:
            cursor.setinputsizes(*(_bind_type(column) for column in batch.columns))
            rows = list(zip(*(column.to_pylist() for column in batch.columns), strict=True))
            cursor.executemany(f"insert into {name} values ({binds})", rows)
    session.commit()


def _bind_type(values: pa.Array) -> Any:
    return {
        "number(18)": oracledb.DB_TYPE_NUMBER,
        "binary_double": oracledb.DB_TYPE_BINARY_DOUBLE,
        "timestamp": oracledb.DB_TYPE_TIMESTAMP,
        "clob": oracledb.DB_TYPE_CLOB,
    }.get(_column_type(values))
