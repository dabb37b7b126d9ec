"""A database, and a session's transaction on it."""

import contextlib
import datetime
import functools
import re
import threading
import uuid
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar

import duckdb
lazy import pyarrow

from .catalog import Catalog, SchemaObject, physical
from .dynamic import DynamicSql
from .errors import OracleError, from_duckdb, not_modelled
from .plsql.packages import Packages
from .sql.calls import run_functions
from .sql.functions import CONSTANTS
from .sql.statements import BULK_ROWS, Statement
from .sql.values import quote

Row = tuple[Any, ...]
_SETTINGS: dict[str, Any] = {
    # Oracle promises no row order either.
    "preserve_insertion_order": False,
    # python-oracledb gives text as large_string.
    "arrow_large_buffer_size": True,
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}
# Every line of a run's log asks for the time, which is not worth a query.
_CLOCK = f"SELECT {CONSTANTS['SYSTIMESTAMP']}"
_JOIN_OPTIMISERS = "join_order,build_side_probe_side,partial_aggregate_pushdown"


class Database:
    """One DuckDB file, shared by the sessions that this process has on it."""

    _open: ClassVar[dict[Path, Database]] = {}
    _lock = threading.RLock()

    def __init__(self, path: Path | None, version: int) -> None:
        self.path = path
        self.sessions: list[Session] = []
        self.definition_lock = threading.RLock()
        is_new = path is not None and not path.exists()
        try:
            self.engine = duckdb.connect(path or ":memory:", config=_SETTINGS)
            self.catalog = Catalog(self.engine, version)
        except duckdb.Error as error:
            if "lock" in str(error).lower().split():
                raise OracleError(
                    "ORA-01102", f"{path} is in use by another process; one at a time can open it"
                ) from None
            if path and is_new:
                # A full disk leaves part of a header, which could never be opened.
                with contextlib.suppress(OSError):
                    path.unlink()
            raise OracleError("ORA-01157", f"cannot open {path} as an embedded database: {error}") from None

    @classmethod
    def attach(cls, path: Path | None, version: int) -> Session:
        with cls._lock:
            database = cls._open.get(path) if path else None
            if database is None:
                database = cls(path, version)
                if path:
                    cls._open[path] = database
            database.sessions.append(session := Session(database))
            return session

    def detach(self, session: Session) -> None:
        with self._lock:
            self.sessions.remove(session)
            if not self.sessions:
                self.engine.close()
                if self.path:
                    del self._open[self.path]


class Session:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.catalog = database.catalog
        self.id = uuid.uuid4().hex[:12].upper()
        self.engine = self._connect()
        # An error aborts DuckDB's transaction, so checks and PL/SQL's built-in functions run outside it.
        self._scratch = self._connect()
        self._parsed = functools.lru_cache(maxsize=1024)(self._scratch.extract_statements)
        self._remembered = functools.lru_cache(maxsize=1024, typed=True)(self._evaluate)
        self.packages = Packages(self)
        self.dynamic = DynamicSql(self)
        self.decimal_mark = "."
        self._nls = {"NLS_SORT": "BINARY", "NLS_COMP": "BINARY"}
        self.rowcount: int | None = None
        self.cancelled = False
        self.temporary_tables: set[str] = set()
        self.writes = 0
        self._first_pending_write: int | None = None
        self._new_temporary_tables: set[str] = set()
        self._appended: set[str] = set()
        self._work_was_lost = False
        self._joins_as_written = False

    def _connect(self) -> duckdb.DuckDBPyConnection:
        engine = self.database.engine.cursor()
        # Without verify_parallelism, one thread scans any table of under 122,880 rows, whatever is joined to it.
        engine.execute("SET enable_progress_bar = false; SET max_expression_depth = 5000; PRAGMA verify_parallelism")
        return engine

    def close(self) -> None:
        self.engine.close()
        self._scratch.close()
        self.database.detach(self)

    def cancel(self) -> None:
        self.cancelled = True
        self.engine.interrupt()

    def set_decimal_mark(self, mark: str) -> None:
        self.decimal_mark = mark
        for engine in (self.engine, self._scratch):
            engine.execute(f"SET VARIABLE decimal_mark = {quote(mark)}")

    def set_nls(self, name: str, value: str) -> None:
        """SQL ignores case if NLS_SORT and NLS_COMP both ask for that. PL/SQL's own comparisons never do."""
        self._nls[name] = value
        ignores_case = (self._nls["NLS_SORT"], self._nls["NLS_COMP"]) == ("BINARY_CI", "LINGUISTIC")
        self.engine.execute(f"SET SESSION default_collation = '{'nocase' * ignores_case}'")
        for engine in (self.engine, self._scratch):
            engine.execute(f"SET VARIABLE {name} = {quote(value)}")

    # Statements

    def run(self, statement: Statement, binds: Sequence[Any] = ()) -> None:
        with self._executing(statement):
            if statement.guard:
                self._execute(statement.guard, binds).fetchall()
            self.rowcount = self._execute(statement.sql, binds).fetchall()[0][0]

    def run_many(self, statement: Statement, rows: Sequence[Sequence[Any]]) -> None:
        if statement.bulk_sql and len(rows) > 4 and rows[0]:
            columns = zip(*rows, strict=True)
            try:
                arrays = {
                    f"b{number}": pyarrow.array(_plain_column(column)) for number, column in enumerate(columns, 1)
                }
            except OverflowError, pyarrow.ArrowInvalid:
                pass  # Arrow has no type for a whole number this large, so the rows go one by one.
            else:
                self.run_over(statement._replace(sql=statement.bulk_sql), pyarrow.table(arrays))
                return
        total = 0
        for row in rows:
            self.run(statement, row)
            total += self.rowcount or 0
        self.rowcount = total

    def run_over(self, statement: Statement, arrow_table: Any) -> None:
        """Runs a statement that reads BULK_ROWS."""
        with self._executing(statement):
            self.engine.register(BULK_ROWS, arrow_table)
            self.rowcount = self.engine.execute(statement.sql).fetchall()[0][0]
            self.engine.unregister(BULK_ROWS)

    def rows(self, statement: Statement, binds: Sequence[Any] = ()) -> list[Row]:
        with self._executing(statement):
            rows = self._execute(statement.sql, binds).fetchall()
        self.rowcount = len(rows)
        return rows

    def arrow_table(self, statement: Statement, binds: Sequence[Any]) -> Any:
        with self._executing(statement):
            # Not through execute(), whose Arrow result loses ORDER BY when insertion order is not preserved.
            return self.engine.sql(statement.sql, params=_parameters(statement.sql, binds)).to_arrow_table()

    def evaluate(self, sql: str, binds: Sequence[Any]) -> Any:
        if sql == _CLOCK:
            return datetime.datetime.now(datetime.UTC).replace(tzinfo=None)
        is_volatile = any(word in sql for word in ("now()", "nextval(", "getvariable("))
        return (self._evaluate if is_volatile else self._remembered)(sql, *binds)

    def _evaluate(self, sql: str, *binds: Any) -> Any:
        try:
            return self._scratch.execute(self._parsed(sql)[0], _parameters(sql, binds)).fetchall()[0][0]
        except duckdb.Error as error:
            raise from_duckdb(error) from None

    def check(self, sql: str) -> None:
        """Has DuckDB bind a statement without running it, which finds errors of grouping."""
        self._evaluate("EXPLAIN " + sql, *[None] * max(_parameter_numbers(sql), default=0))

    def execute_natively(self, sql: str) -> None:
        with self._executing(Statement(sql, ())):
            self.engine.execute(sql)

    def _execute(self, sql: str, binds: Sequence[Any] = ()) -> duckdb.DuckDBPyConnection:
        return self.engine.execute(self._parsed(sql)[0], _parameters(sql, binds))

    @contextlib.contextmanager
    def _executing(self, statement: Statement) -> Iterator[None]:
        self._check_alive()
        if self.cancelled:
            self.cancelled = False
            raise OracleError("ORA-01013", "user requested cancel of current operation")
        if self.catalog.version < 23 and (appended := self._appended.intersection(statement.tables)):
            raise OracleError(
                "ORA-12838", f"cannot read/modify {appended.pop()} after a direct-path insert; commit first"
            )
        had_work = self._first_pending_write is not None
        try:
            run_functions(self, statement.sql)
            self._order_joins(statement.joins_as_written)
            if statement.writes:
                self._begin()
                self._make_temporary_table(statement.writes)
            yield
        except duckdb.Error as error:
            self.cancelled = False
            self.rollback()
            self._work_was_lost = had_work
            raise from_duckdb(error) from None
        if statement.appends and statement.writes:
            self._appended.add(statement.writes)

    def _order_joins(self, as_written: bool) -> None:
        """The setting is the whole database's, which can cost another session time but not change its results."""
        if as_written != self._joins_as_written:
            self._execute(f"SET disabled_optimizers = '{_JOIN_OPTIMISERS * as_written}'")
            self._joins_as_written = as_written

    # Temporary tables. Until a session writes to one, it reads the empty pattern.

    def _make_temporary_table(self, name: str) -> None:
        table = self.catalog.objects.get(("", name))
        if table and table.on_commit and name not in self.temporary_tables:
            self._execute(f"CREATE TEMPORARY TABLE {table.location} ({table.text})")
            self.temporary_tables.add(name)
            self._new_temporary_tables.add(name)

    def discard_temporary_table(self, name: str) -> None:
        if name in self.temporary_tables:
            try:
                self._execute(f"DROP TABLE temp.{physical(name)}")
            except duckdb.Error as error:
                self.cancelled = False
                raise from_duckdb(error) from None
            self.temporary_tables.remove(name)

    # Transactions

    def _begin(self) -> None:
        if self._first_pending_write is None:
            self.engine.begin()
            self._first_pending_write = self.writes
        self.writes += 1

    def _check_alive(self) -> None:
        if self._work_was_lost:
            raise not_modelled("undoing part of a transaction: after that error, roll back before going on")

    def commit(self) -> None:
        self._check_alive()
        if self._first_pending_write is not None:
            try:
                self.engine.commit()
            except duckdb.Error as error:
                self.rollback()
                raise from_duckdb(error) from None
            self._end_transaction()

    def rollback(self) -> None:
        if self._first_pending_write is not None:
            # A commit that fails has already ended the transaction.
            with contextlib.suppress(duckdb.TransactionException, duckdb.FatalException):
                self.engine.rollback()
            self.temporary_tables -= self._new_temporary_tables
            self._end_transaction()
        self._work_was_lost = False

    def _end_transaction(self) -> None:
        self._first_pending_write = None
        self._new_temporary_tables.clear()
        self._appended.clear()
        for name in list(self.temporary_tables):
            if self.catalog.objects["", name].on_commit == "DELETE":
                self.discard_temporary_table(name)

    def undo_since(self, writes: int) -> None:
        """An error that reaches the client undoes that call's uncommitted work, and only that."""
        if self._first_pending_write is not None and self.writes > writes:
            had_earlier_work = self._first_pending_write < writes
            self.rollback()
            self._work_was_lost = had_earlier_work

    # Definitions

    def defining(self, entry: SchemaObject) -> contextlib.AbstractContextManager[duckdb.DuckDBPyConnection]:
        replaced = self.catalog.objects.get(entry.key)
        return self.changing([replaced] if replaced else [], [entry])

    @contextlib.contextmanager
    def changing(self, old: list[SchemaObject], new: list[SchemaObject]) -> Iterator[duckdb.DuckDBPyConnection]:
        """Changes the catalog, in one transaction with whatever the caller does in DuckDB."""
        try:
            self._begin()
            for entry in old:
                self.catalog.erase(self.engine, entry)
            for entry in new:
                self.catalog.write(self.engine, entry)
            yield self.engine
            self.commit()
        except BaseException as error:
            self.rollback()
            raise from_duckdb(error) if isinstance(error, duckdb.Error) else error from None
        gone = {entry.key for entry in old}
        kept = {key: entry for key, entry in self.catalog.objects.items() if key not in gone}
        self.catalog.objects = kept | {entry.key: entry for entry in new}
        if old or any(entry.kind == "PACKAGE BODY" for entry in new):
            for session in self.database.sessions:
                session.packages.forget_stale(replaced_by_other=session is not self)


@functools.lru_cache(maxsize=4096)
def _parameter_numbers(sql: str) -> frozenset[int]:
    outside_literals = "".join(sql.split("'")[::2])
    return frozenset(map(int, re.findall(r"\(\$(\d+)", outside_literals)))


def _parameters(sql: str, binds: Sequence[Any]) -> dict[str, Any] | None:
    return {str(number): _plain(binds[number - 1]) for number in _parameter_numbers(sql)} if binds else None


def _plain_column(values: Sequence[Any]) -> Sequence[Any]:
    return list(map(_plain, values)) if Decimal in set(map(type, values)) else values


def _plain(value: Any) -> Any:
    if type(value) is Decimal:
        value = int(value) if value == value.to_integral_value() else float(value)
    # DuckDB's widest whole number has 38 digits.
    return float(value) if type(value) is int and abs(value) >= 10**38 else value
