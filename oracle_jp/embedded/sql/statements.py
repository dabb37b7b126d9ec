"""Whole queries and DML statements, ready to run."""

from typing import Any, NamedTuple

from ..catalog import Column, Schema, SchemaObject, physical
from ..datatypes import Type
from ..errors import OracleError
from ..syntax import Node, sql_name
from . import hints
from .queries import Columns, QueryTranslator
from .scope import Scope, Source, Variables
from .values import Sql, convert, raising

BULK_ROWS = "bulk_binds"


class Statement(NamedTuple):
    """Made of plain values, so that its repr can stand in compiled PL/SQL."""

    sql: str
    tables: tuple[str, ...]
    writes: str | None = None
    appends: bool = False
    # A query that raises whatever Oracle would raise and DuckDB would let pass.
    guard: str | None = None
    # For INSERT ... VALUES: the same statement over a table of binds, one row for each execution.
    bulk_sql: str | None = None
    # A LEADING hint takes the order of joins out of the optimiser's hands.
    joins_as_written: bool = False


def parameter(number: int, kind: Type) -> Sql:
    """A NUMBER keeps the type of its value, so that a whole one stays exact."""
    return Sql(f"(${number})" if kind.kind in ("number", "null") else f"(${number}::{kind.duckdb})", kind, is_bind=True)


def translate(
    node: Node, schema: Schema, variables: Variables, *, takes_into: bool = False
) -> tuple[Statement, Columns]:
    translator = StatementTranslator(schema, variables)
    if node.data == "query":
        query = translator.query(node, takes_into=takes_into)
        statement, columns = Statement(query.text, ()), query.columns
    else:
        statement, columns = getattr(translator, node.data)(node), []
    tables = tuple(sorted(translator.tables))
    return statement._replace(tables=tables, joins_as_written=translator.joins_as_written), columns


def insert_rows(table: SchemaObject, columns: list[Column], rows: str, types: list[Type]) -> str:
    """Inserts a query whose columns are c0, c1 and so on."""
    if len(types) != len(columns):
        code, text = ("ORA-00913", "too many") if len(types) > len(columns) else ("ORA-00947", "not enough")
        raise OracleError(code, f"{text} values for {table.name}")
    values = [
        convert(Sql(f"c{position}", kind), column.type, f"{table.name}.{column.name}").text
        for position, (column, kind) in enumerate(zip(columns, types, strict=True))
    ]
    names = ", ".join(physical(column.name) for column in columns)
    return f"INSERT INTO {table.location} ({names}) SELECT {', '.join(values)} FROM ({rows})"


class StatementTranslator(QueryTranslator):
    def _target(self, name: Node, alias: Any) -> tuple[SchemaObject, Scope]:
        table = self.schema.writable_table(name)
        own_name = sql_name(alias, "ORA-00933") if alias else table.name
        return table, Scope([Source(own_name, "target", self.table_columns(table, "target"))])

    def insert(self, node: Node) -> Statement:
        hint, name, names, rows = node
        table, _ = self._target(name, None)
        columns = table.columns_named([sql_name(each) for each in names]) if names else list(table.columns)
        if rows.data == "query":
            query = self.query(rows)
            text = insert_rows(table, columns, query.text, [kind for _, kind in query.columns])
            return Statement(text, (), table.name, _appends(hint))
        values = self.values(rows, Scope())
        listed = "SELECT " + ", ".join(f"{value} AS c{position}" for position, value in enumerate(values))
        types = [value.type for value in values]
        bulk = insert_rows(table, columns, f"{_binds_as_columns(listed)} FROM {BULK_ROWS}", types)
        return Statement(insert_rows(table, columns, listed, types), (), table.name, bulk_sql=bulk)

    def update(self, node: Node) -> Statement:
        name, alias, assignments, where = node
        table, scope = self._target(name, alias)
        text = f"UPDATE {table.location} target SET {self._assignments(assignments, table, scope)}"
        return Statement(text + self._chosen_rows(table, where, scope), (), table.name)

    def delete(self, node: Node) -> Statement:
        name, alias, where = node
        table, scope = self._target(name, alias)
        return Statement(f"DELETE FROM {table.location} target{self._chosen_rows(table, where, scope)}", (), table.name)

    def merge(self, node: Node) -> Statement:
        hint, name, alias, source, on, *actions = node
        table, scope = self._target(name, alias)
        rows = self.source(source, scope)
        hints.check_aliases(hint, [each.name for each in scope.sources])
        match = self.condition(on, scope)
        text, guard = f"MERGE INTO {table.location} target USING {rows} ON {match}", None
        for action in actions:
            if action.data == "merge_update":
                for column in self._columns([each[0] for each in action[0]], table, scope):
                    if f"target.{physical(column.name)}" in match:
                        raise OracleError("ORA-38104", f"{column.name} is in the ON clause and cannot be updated")
                test = self.condition(action[1][0], scope) if action[1] else "true"
                text += f" WHEN MATCHED AND {test} THEN UPDATE SET {self._assignments(action[0], table, scope)}"
                guard = (
                    f"SELECT {raising('ORA-30926', 'unable to get a stable set of rows in the source tables')} "
                    f"FROM {table.location} target JOIN {rows} ON {match} AND {test} "
                    "GROUP BY target.rowid HAVING count(*) > 1"
                )
            else:
                text += self._merge_insert(action, table, scope)
        return Statement(text, (), table.name, _appends(hint), guard)

    def _merge_insert(self, node: Node, table: SchemaObject, scope: Scope) -> str:
        source_only = Scope(scope.sources[1:])
        columns, values = self._columns(node[0], table, scope), self.values(node[1], source_only)
        if len(columns) != len(values):
            raise OracleError("ORA-00947", "the numbers of columns and values differ", node.line)
        test = self.condition(node[2][0], source_only) if node[2] else "true"
        names = ", ".join(physical(column.name) for column in columns)
        stored = ", ".join(
            convert(value, each.type, each.name).text for value, each in zip(values, columns, strict=True)
        )
        return f" WHEN NOT MATCHED AND {test} THEN INSERT ({names}) VALUES ({stored})"

    def _columns(self, names: Any, table: SchemaObject, scope: Scope) -> list[Column]:
        for name in names:
            if name[:-1] not in ([], [scope.sources[0].name]):
                raise OracleError("ORA-00904", f"{'.'.join(name)}: invalid identifier", name.line)
        return table.columns_named([sql_name(name[-1]) for name in names])

    def _assignments(self, node: Node, table: SchemaObject, scope: Scope) -> str:
        columns = self._columns([each[0] for each in node], table, scope)
        values = self.values((each[2] for each in node), scope)
        return ", ".join(
            f"{physical(column.name)} = {convert(value, column.type, column.name)}"
            for column, value in zip(columns, values, strict=True)
        )

    def _chosen_rows(self, table: SchemaObject, where: Node | None, scope: Scope) -> str:
        filters, most_rows = self.filters(where, scope)
        if most_rows is None:
            return filters
        return f" WHERE rowid IN (SELECT rowid FROM {table.location} target{filters} LIMIT {most_rows})"


def _appends(hint: str | None) -> bool:
    return hint is not None and "APPEND" in hint.replace("NOAPPEND", "")


def _binds_as_columns(text: str) -> str:
    # Pieces at odd positions are inside string literals.
    pieces = text.split("'")
    pieces[::2] = [piece.replace("($", f"({BULK_ROWS}.b") for piece in pieces[::2]]
    return "'".join(pieces)
