"""The part of python-oracledb's interface that the driver uses."""

import contextlib
import datetime
import decimal
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

lazy import pyarrow

from . import datatypes, trace
from .catalog import SCHEMA, Schema
from .datatypes import Type
from .errors import DatabaseError, ErrorInfo, OracleError, from_python, not_modelled
from .parser import package_head, parse
from .placeholders import DML, check_bind_count, placeholders
from .plsql import runtime
from .plsql.packages import backtrace
from .session import Database, Row, Session
from .sql.statements import BULK_ROWS, Statement, insert_rows
from .syntax import Node

Parameters = Sequence[Any] | Mapping[str, Any] | None
_TYPES = {
    "int": datatypes.NUMBER,
    "float": datatypes.NUMBER,
    "Decimal": datatypes.NUMBER,
    "str": datatypes.TEXT,
    "bool": datatypes.BOOLEAN,
    "datetime": datatypes.TIMESTAMP,
    "date": datatypes.DATE,
    "NoneType": datatypes.NULL,
    "DB_TYPE_NUMBER": datatypes.NUMBER,
    "DB_TYPE_BINARY_DOUBLE": datatypes.DOUBLE,
    "DB_TYPE_VARCHAR": datatypes.TEXT,
    "DB_TYPE_CLOB": datatypes.CLOB,
    "DB_TYPE_DATE": datatypes.DATE,
    "DB_TYPE_TIMESTAMP": datatypes.TIMESTAMP,
}
_TYPE_CODES = {kind.kind: name for name, kind in _TYPES.items() if name.startswith("DB_")} | {
    "integer": "DB_TYPE_NUMBER"
}


def _bind_type(described: Any) -> Type:
    """From a Python class, one of oracledb's DB_TYPE constants, or the length of a text."""
    if isinstance(described, int):
        return datatypes.TEXT
    names = [each.__name__ for each in described.__mro__] if isinstance(described, type) else [described.name]
    for name in names:
        if name in _TYPES:
            return _TYPES[name]
    raise not_modelled(f"binding a {names[0]}")


def _inward(value: Any, kind: Type) -> Any:
    if kind.kind == "number":
        return runtime.to_number(value)
    if kind.kind == "double":
        return runtime.to_double(value)
    if type(value) is datetime.date:
        return datetime.datetime.combine(value, datetime.time())
    return None if value == "" else value


def _outward(number: Any) -> Any:
    """oracledb gives a whole NUMBER as an int and any other as a float."""
    return None if number is None else int(number) if number == int(number) else float(number)


class Variable:
    """An OUT bind."""

    def __init__(self, described: Any) -> None:
        self.type = _bind_type(described)
        self._described = described
        self._value: Any = None

    def getvalue(self, position: int = 0) -> Any:
        if self.type.kind != "number" or self._value is None:
            return self._value
        return self._described(self._value) if self._described in (int, float) else _outward(self._value)

    def setvalue(self, position: int, value: Any) -> None:
        self._value = value


class Description(NamedTuple):
    name: str
    type_code: str
    display_size: int | None
    internal_size: int | None
    precision: int | None
    scale: int | None
    null_ok: bool


class Connection:
    username = SCHEMA

    def __init__(self, path: str | Path, version: int) -> None:
        self.version = f"{version}.0.0.0.0"
        self._session: Session | None = None
        try:
            if re.search(r"[\0\ud800-\udfff]", str(path)):
                raise OracleError("ORA-01157", f"cannot open {str(path)!r}: its name is not valid text")
            self._session = Database.attach(None if str(path) == ":memory:" else Path(path).resolve(), version)
        except OracleError as error:
            raise _client_error(error) from None
        except OSError as error:
            raise _client_error(OracleError("ORA-01157", f"cannot open {path}: {error.strerror}")) from None

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    @contextlib.contextmanager
    def call(self) -> Iterator[Session]:
        """One round trip to the database."""
        if (session := self._session) is None:
            raise DatabaseError(ErrorInfo(0, "DPY-1001", "DPY-1001: not connected to database"))
        writes, session.cancelled = session.writes, False
        try:
            with decimal.localcontext(prec=39, rounding=decimal.ROUND_HALF_UP):
                yield session
        except BaseException as error:
            session.undo_since(writes)
            if isinstance(error, OracleError):
                raise _client_error(error) from None
            if converted := from_python(error):
                raise _client_error(converted) from error
            raise

    def cursor(self) -> Cursor:
        return Cursor(self)

    def commit(self) -> None:
        with self.call() as session:
            session.commit()

    def rollback(self) -> None:
        with self.call() as session:
            session.rollback()

    def cancel(self) -> None:
        if self._session:
            self._session.cancel()

    def close(self) -> None:
        if self._session:
            self._session.close()
            self._session = None

    def direct_path_load(self, schema_name: str, table_name: str, column_names: Sequence[str], data: Any) -> None:
        """Loads an Arrow table and commits. A name is in upper case unless it is in double quotes."""

        def stored(name: str) -> Any:
            return parse(f"truncate table {name}")[0][0]

        data = pyarrow.table(data).rename_columns([f"c{position}" for position in range(len(column_names))])
        with self.call() as session:
            table = Schema(session.catalog).writable_table(Node("dotted", [stored(schema_name), stored(table_name)]))
            columns = table.columns_named([str(stored(name)) for name in column_names])
            types = [_arrow_type(field.type) for field in data.schema]
            values = (f"nullif(c{i}::VARCHAR, '') AS c{i}" if kind.is_text else f"c{i}" for i, kind in enumerate(types))
            sql = insert_rows(table, columns, f"SELECT {', '.join(values)} FROM {BULK_ROWS}", types)
            session.run_over(Statement(sql, (table.name,), table.name), data)
            session.commit()

    def fetch_df_all(self, statement: str, parameters: Parameters = None, arraysize: int | None = None) -> Any:
        with self.call() as session:
            values, types = _binds(statement, parameters, ())
            outcome = session.dynamic.execute(statement, values, types)
            if outcome.query is None or outcome.columns is None:
                raise OracleError("ORA-01003", "the statement does not return rows")
            table = session.arrow_table(outcome.query, values)
        # As in oracledb, a NUMBER arrives as a double unless its precision is declared and at most 18.
        arrays = [
            array.cast(pyarrow.int64() if kind.is_whole and (kind.size or 99) <= 18 else pyarrow.float64(), safe=False)
            if kind.is_numeric
            else array
            for array, (_, kind) in zip(table.columns, outcome.columns, strict=True)
        ]
        return pyarrow.table(arrays, names=[str(name) for name, _ in outcome.columns])


def _arrow_type(arrow_type: Any) -> Type:
    tests = {
        datatypes.INTEGER: pyarrow.types.is_integer,
        datatypes.DOUBLE: pyarrow.types.is_floating,
        datatypes.NUMBER: pyarrow.types.is_decimal,
        datatypes.TIMESTAMP: pyarrow.types.is_temporal,
        datatypes.NULL: pyarrow.types.is_null,
        Type("vector"): pyarrow.types.is_nested,
    }
    return next((kind for kind, test in tests.items() if test(arrow_type)), datatypes.TEXT)


def _client_error(error: OracleError) -> DatabaseError:
    trail = backtrace(error)
    message = f"{error}\n{trail}" if trail else f"{error} (line {error.line})" if error.line > 1 else str(error)
    if not error.full_code.startswith("ORA"):
        return DatabaseError(ErrorInfo(6550, "ORA-06550", f"ORA-06550: {message}"))
    return DatabaseError(ErrorInfo(error.code, error.full_code, message))


def _in_order(statement: str, parameters: Parameters) -> Sequence[Any]:
    if not isinstance(parameters, Mapping):
        return parameters or ()
    by_name, names = {name.upper(): value for name, value in parameters.items()}, placeholders(statement)
    check_bind_count(len(set(names)), len(by_name.keys() & set(names)))
    check_bind_count(len(set(names)), len(by_name))
    return [by_name[name] for name in names]


def _binds(statement: str, parameters: Parameters, declared: Sequence[Any]) -> tuple[list[Any], tuple[Type, ...]]:
    given = _in_order(statement, parameters)
    types = tuple(
        value.type if isinstance(value, Variable) else _bind_type(type(value) if described is None else described)
        for value, described in zip(given, itertools.chain(declared, itertools.repeat(None)), strict=False)
    )
    values = (value.getvalue() if isinstance(value, Variable) else value for value in given)
    return [_inward(value, kind) for value, kind in zip(values, types, strict=True)], types


class Cursor:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.arraysize = 100
        self.description: list[Description] | None = None
        self.rowcount = 0
        self.warning: ErrorInfo | None = None
        self._declared: Sequence[Any] = ()
        self._rows: Iterator[Row] = iter(())

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def close(self) -> None:
        self._rows = iter(())

    def var(self, described: Any, size: int = 0) -> Variable:
        return Variable(described)

    def setinputsizes(self, *described: Any) -> None:
        self._declared = described

    def execute(self, statement: str, parameters: Parameters = None, **named: Any) -> Cursor | None:
        declared, self._declared = self._declared, ()
        self.description, self.warning, self.rowcount = None, None, 0
        with self.connection.call() as session:
            kind = (package_head(statement) or parse(statement)).data
            if session.packages.state_was_discarded and kind == "anonymous":
                session.packages.state_was_discarded = False
                raise OracleError("ORA-04068", "existing state of packages has been discarded")
            given = _in_order(statement, named or parameters)
            values, types = _binds(statement, given, declared)
            outcome = session.dynamic.execute(statement, values, types)
            for variable, value in zip(given, values, strict=True):
                if isinstance(variable, Variable):
                    variable.setvalue(0, value)
            if outcome.has_compile_errors:
                self.warning = ErrorInfo(0, "DPY-7000", "DPY-7000: creation succeeded with compilation errors")
            if outcome.query is None or outcome.columns is None:
                self.rowcount = (session.rowcount or 0) if kind in DML else 0
                return None
            rows = session.rows(outcome.query, values)
            self._rows = iter(runtime.canonical(rows, runtime.number_positions(outcome.columns), _outward))
        self.description = [_describe(str(name), kind) for name, kind in outcome.columns]
        self.rowcount = len(rows)
        return self

    def executemany(self, statement: str, parameters: Sequence[Parameters]) -> None:
        declared, self._declared = self._declared, ()
        with self.connection.call() as session:
            rows = [_in_order(statement, row) for row in parameters]
            if not rows:
                return
            if parse(statement).data not in DML:
                raise not_modelled("executemany of anything but DML")
            check_bind_count(len(placeholders(statement)), len(rows[0]))
            trace.statement(statement)
            first_known = [
                next((value for value in column if value is not None), None) for column in zip(*rows, strict=True)
            ]
            types = _binds(statement, first_known, declared)[1]
            values = [[_inward(value, kind) for value, kind in zip(row, types, strict=True)] for row in rows]
            session.run_many(session.dynamic.translated(statement, types)[0], values)
            self.rowcount = session.rowcount or 0

    def callproc(
        self, name: str, parameters: Sequence[Any] | None = None, keyword_parameters: Mapping[str, Any] | None = None
    ) -> list[Any]:
        self._call("", name, [], parameters or (), keyword_parameters or {})
        return [each.getvalue() if isinstance(each, Variable) else each for each in parameters or ()]

    def callfunc(
        self,
        name: str,
        return_type: Any,
        parameters: Sequence[Any] | None = None,
        keyword_parameters: Mapping[str, Any] | None = None,
    ) -> Any:
        result = Variable(return_type)
        self._call(":0 := ", name, [result], parameters or (), keyword_parameters or {})
        return result.getvalue()

    def _call(
        self, prefix: str, name: str, result: list[Any], positional: Sequence[Any], named: Mapping[str, Any]
    ) -> None:
        labels = [""] * len(positional) + [f"{keyword} => " for keyword in named]
        arguments = ", ".join(f"{label}:{number}" for number, label in enumerate(labels, 1))
        self.execute(f"begin {prefix}{name}({arguments}); end;", [*result, *positional, *named.values()])

    def fetchall(self) -> list[Row]:
        return list(self._rows)


def _describe(name: str, kind: Type) -> Description:
    precision, scale = (kind.size, 0 if kind.is_whole else kind.scale) if kind.is_numeric else (None, None)
    size = kind.size if kind.is_text else None
    return Description(name, _TYPE_CODES.get(kind.kind, "DB_TYPE_VARCHAR"), size, size, precision, scale, True)
