"""The schema's objects with their Oracle definitions, which DuckDB's own catalog cannot hold."""

import functools
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from .cache import digest
from .datatypes import DATE, INTEGER, TEXT, TIMESTAMP, Type
from .errors import OracleError
from .syntax import Node, sql_name

SCHEMA = "JP"
Key = tuple[str, str]


def physical(name: str) -> str:
    """A DuckDB name. DuckDB ignores case even in quotes, so unusual names are told apart by a checksum."""
    if re.fullmatch(r"[A-Z][A-Z0-9_]*", name):
        return f'"{name}"'
    return f'"{re.sub(r"[^A-Za-z0-9]", "_", name)}~{zlib.crc32(name.encode()):x}"'


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    nullable: bool = True
    in_key: bool = False


@dataclass(frozen=True)
class SchemaObject:
    name: str
    kind: str
    # The source of a view or package, the DuckDB columns of a temporary table, or the table of an index
    # or synonym.
    text: str = ""
    columns: tuple[Column, ...] = ()
    on_commit: str | None = None
    tablespace: str | None = None
    owner: str = SCHEMA

    @property
    def key(self) -> Key:
        return key_of(self.kind, self.name)

    @property
    def location(self) -> str:
        return ("sys." if self.owner == "SYS" else "") + physical(self.name)

    @functools.cached_property
    def fingerprint(self) -> str:
        return digest(f"{self.kind}{self.text}{self.columns}{self.on_commit}")

    def columns_named(self, names: list[str]) -> list[Column]:
        known = {column.name: column for column in self.columns}
        if unknown := [name for name in names if name not in known]:
            raise OracleError("ORA-00904", f"{unknown[0]}: invalid identifier in {self.name}")
        if len(set(names)) < len(names):
            raise OracleError("ORA-00957", "duplicate column name")
        return [known[name] for name in names]


def key_of(kind: str, name: str) -> Key:
    """Indexes and package bodies have namespaces of their own."""
    return (kind if kind in ("INDEX", "PACKAGE BODY") else "", name)


def _system_table(name: str, columns: str) -> SchemaObject:
    types = {"#": INTEGER, "@": TIMESTAMP, "%": DATE}
    described = tuple(Column(each.strip("#@%").upper(), types.get(each[-1], TEXT)) for each in columns.split())
    return SchemaObject(name, "TABLE", columns=described, owner="SYS")


_OBJECTS = _system_table("OBJ$", "name kind text on_commit tablespace created%")
_COLUMNS = _system_table(
    "COL$", "name kind position# column_name type_kind type_size# type_scale# in_chars# nullable# in_key#"
)
_ERRORS = _system_table("ERROR$", "name kind position# line# text")
_ARGUMENTS = _system_table("ARGUMENT$", "name kind subprogram argument position# type_kind direction defaulted")
_SYSTEM_TABLES = (
    _OBJECTS,
    _COLUMNS,
    _ERRORS,
    _ARGUMENTS,
    _system_table("REVOKED$", "privilege"),
    _system_table("JOB$", "name job_type action start_date@ repeat_interval enabled auto_drop comments"),
    _system_table("JOB_RUN$", "name started@ finished@ error_code# errors"),
)
_UNIT_HEAD = re.compile(r"^create (view|package body|package) (\S+)", re.M)


@functools.cache
def _supplied_objects() -> dict[Key, SchemaObject]:
    objects = list(_SYSTEM_TABLES)
    for script in sorted(Path(__file__).with_name("supplied").glob("*.sql")):
        for text in script.read_text(encoding="utf-8").split("\n/\n"):
            if head := _UNIT_HEAD.search(text):
                objects.append(SchemaObject(head[2].upper(), head[1].upper(), text, owner="SYS"))
    objects.append(_system_table("DUAL", "dummy"))
    return {each.key: each for each in objects}


class Catalog:
    """Shared by the sessions of one database. Changes are written in the transaction of the DDL that makes them."""

    def __init__(self, engine: duckdb.DuckDBPyConnection, version: int) -> None:
        self.version = version
        try:
            self.objects = _supplied_objects() | self._read(engine)
        except duckdb.CatalogException:
            engine.execute("BEGIN; CREATE SCHEMA sys; CREATE VIEW sys.dual AS SELECT 'X' AS dummy")
            for table in _SYSTEM_TABLES:
                columns = ", ".join(f"{physical(column.name)} {column.type.duckdb}" for column in table.columns)
                engine.execute(f"CREATE TABLE {table.location} ({columns})")
            engine.commit()
            self.objects = dict(_supplied_objects())

    def _read(self, engine: duckdb.DuckDBPyConnection) -> dict[Key, SchemaObject]:
        columns: dict[Key, list[Column]] = {}
        for row in engine.execute(f"SELECT * FROM {_COLUMNS.location} ORDER BY position").fetchall():
            name, kind, _, column, type_kind, size, scale, in_characters, nullable, in_key = row
            described = Column(column, Type(type_kind, size, scale, bool(in_characters)), bool(nullable), bool(in_key))
            columns.setdefault((kind, name), []).append(described)
        found = (
            SchemaObject(name, kind, text, tuple(columns.get((kind, name), ())), on_commit, tablespace)
            for name, kind, text, on_commit, tablespace, _ in engine.execute(f"FROM {_OBJECTS.location}").fetchall()
        )
        return {each.key: each for each in found}

    def erase(self, engine: duckdb.DuckDBPyConnection, entry: SchemaObject) -> None:
        details = {"TABLE": [_COLUMNS], "VIEW": [_COLUMNS], "PACKAGE": [_ERRORS, _ARGUMENTS], "PACKAGE BODY": [_ERRORS]}
        for table in (_OBJECTS, *details.get(entry.kind, [])):
            engine.execute(f"DELETE FROM {table.location} WHERE name = ? AND kind = ?", [entry.name, entry.kind])

    def write(self, engine: duckdb.DuckDBPyConnection, entry: SchemaObject) -> None:
        engine.execute(
            f"INSERT INTO {_OBJECTS.location} VALUES (?, ?, ?, ?, ?, make_timestamp(epoch_us(now())))",
            [entry.name, entry.kind, entry.text, entry.on_commit, entry.tablespace],
        )
        columns = [
            (
                position,
                each.name,
                each.type.kind,
                each.type.size,
                each.type.scale,
                +each.type.in_characters,
                +each.nullable,
                +each.in_key,
            )
            for position, each in enumerate(entry.columns, 1)
        ]
        self._write_details(engine, _COLUMNS, entry, columns)

    def write_compilation(
        self, engine: duckdb.DuckDBPyConnection, unit: SchemaObject, errors: list[OracleError], arguments: list[Any]
    ) -> None:
        self._write_details(engine, _ERRORS, unit, [(n, error.line, str(error)) for n, error in enumerate(errors, 1)])
        self._write_details(engine, _ARGUMENTS, unit, arguments)

    def _write_details(
        self, engine: duckdb.DuckDBPyConnection, table: SchemaObject, entry: SchemaObject, rows: list[Any]
    ) -> None:
        if rows:
            # One JSON text is much quicker to pass than a bind for each value.
            fields = ", ".join(f"item[{position + 1}]" for position in range(len(rows[0])))
            items = "SELECT unnest(from_json(?, '[[\"VARCHAR\"]]')) AS item"
            engine.execute(
                f"INSERT INTO {table.location} SELECT ?, ?, {fields} FROM ({items})",
                [entry.name, entry.kind, json.dumps(rows)],
            )

    def fingerprint(self, key: Key) -> str | None:
        found = self.objects.get(key)
        return found.fingerprint if found else None

    def still_holds(self, used: dict[Key, str | None]) -> bool:
        return all(self.fingerprint(key) == fingerprint for key, fingerprint in used.items())


class Schema:
    """The catalog as one compilation sees it. It notes what was looked up, which tells when the result goes stale."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.version = catalog.version
        self.used: dict[Key, str | None] = {}

    def find(self, name: str, *kinds: str) -> SchemaObject | None:
        key = key_of(kinds[0], str(name))
        self.used[key] = self.catalog.fingerprint(key)
        found = self.catalog.objects.get(key)
        return found if found and found.kind in kinds else None

    def relation(self, dotted: Node) -> SchemaObject:
        found = self.find(sql_name(dotted[-1], "ORA-00903"), "TABLE", "VIEW", "SYNONYM")
        if found and found.kind == "SYNONYM":
            found = self.find(found.text, "TABLE", "VIEW")
        if found is None or dotted[:-1] not in ([], [found.owner]):
            raise OracleError("ORA-00942", f"table or view {'.'.join(dotted)} does not exist", dotted.line)
        return found

    def writable_table(self, dotted: Node) -> SchemaObject:
        found = self.relation(dotted)
        if found.kind != "TABLE" or (found.owner == "SYS" and not found.name.startswith("JOB")):
            raise OracleError("ORA-01031", f"insufficient privileges to change {found.name}", dotted.line)
        return found
