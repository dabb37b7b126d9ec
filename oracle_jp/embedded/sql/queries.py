"""Queries."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..catalog import Schema, SchemaObject, physical
from ..datatypes import INTEGER, Type, common_type
from ..errors import OracleError, not_modelled
from ..parser import parse
from ..syntax import Node, name_path, sql_name
from . import aggregates, hints
from .expressions import ExpressionTranslator
from .scope import Scope, Source, Variables
from .values import Sql, as_number, comparable, string

Columns = list[tuple[str, Type]]
_SET_OPERATORS = {"UNION": "UNION", "MINUS": "EXCEPT", "INTERSECT": "INTERSECT"}
MOST_COLUMNS = 1000
# The aggregates of a query block must fit in one database block. This allows 36 bytes each in the usual 8 KB.
_MOST_GROUP_FUNCTIONS = 224


@dataclass
class Query:
    """DuckDB text whose columns are named c0, c1 and so on, with their Oracle names and types."""

    text: str
    columns: Columns


class Heading(str):
    """The name of a column that was given none."""


class NoVariables:
    """For DDL and the text of views."""

    def placeholder(self, token: str) -> Sql:
        raise OracleError("ORA-01027", "bind variables not allowed for data definition operations")

    def variable(self, node: Node) -> Sql | None:
        return None

    def declares(self, name: str) -> bool:
        return False


class QueryTranslator(ExpressionTranslator):
    def __init__(self, schema: Schema, variables: Variables) -> None:
        super().__init__(schema, variables)
        self.tables: set[str] = set()
        self.joins_as_written = False
        self._aliases = (f"t{number}" for number in itertools.count())
        self._ctes: dict[str, Query] = {}
        self._with_is_barred = False
        self._open_views: list[str] = []

    def subquery(self, node: Node, scope: Scope) -> tuple[str, list[Type]]:
        if node[2] and not (node[3] or node[4]):
            raise OracleError("ORA-00907", "a subquery takes ORDER BY only with FETCH FIRST", node.line)
        query = self.query(node, scope)
        return query.text, [column_type for _, column_type in query.columns]

    def query(self, node: Node, outer: Scope | None = None, *, takes_into: bool = False) -> Query:
        ctes, body, order, offset, limit = node
        visible_ctes = dict(self._ctes)
        prefix = self._with(ctes) if ctes else ""
        if body.data == "select":
            if body[3] and not takes_into:
                raise OracleError("ORA-01744", "inappropriate INTO", body.line)
            query = self._select(body, order, outer)
        else:
            query = self._set_expression(body, outer)
            if order:
                keys = [self._output_column(key[0], query.columns) or self._unknown("ORDER BY") for key in order]
                query.text = f"SELECT * FROM ({query.text}) {self.sort_keys(order, keys)}"
        if limit:
            query.text += f" LIMIT {self._row_count(limit[0]) if limit[0] else 1}"
        if offset:
            query.text += f" OFFSET {self._row_count(offset[0])}"
        elif body.data == "select" and re.search(r"\bNO_MERGE\b(?!\s*\()", body[0] or ""):
            # DuckDB moves nothing across an OFFSET.
            query.text += " OFFSET 0"
        self._ctes = visible_ctes
        return Query(prefix + query.text, query.columns)

    def _row_count(self, node: Node) -> str:
        return f"greatest(floor({as_number(self.value(node, Scope()))}), 0)::BIGINT"

    def _with(self, ctes: Node) -> str:
        if self._with_is_barred:
            raise OracleError("ORA-32034", "unsupported use of WITH clause", ctes.line)
        definitions = []
        for name, names, body in ctes:
            if f"dotted({name})" in repr(body):
                code = (
                    "ORA-32039" if names is None else "ORA-32040" if ", UNION, ALL" not in repr(body) else "ORA-03001"
                )
                raise OracleError(code, f"{name} is recursive, which the embedded runner does not model", name.line)
            query = self._barring_with(body, None)
            alias = next(self._aliases)
            self._ctes[sql_name(name, "ORA-00903")] = Query(alias, renamed(query.columns, names))
            definitions.append(f"{alias} AS ({query.text})")
        return f"WITH {', '.join(definitions)} "

    def _barring_with(self, node: Node, outer: Scope | None) -> Query:
        was_barred, self._with_is_barred = self._with_is_barred, True
        query = self.query(node, outer)
        self._with_is_barred = was_barred
        return query

    def _set_expression(self, node: Node, outer: Scope | None) -> Query:
        if node.data == "select":
            return self._select(node, None, outer)
        if node.data == "branch":
            return self._barring_with(node[0], outer)
        left, right = self._set_expression(node[0], outer), self._set_expression(node[-1], outer)
        if len(left.columns) != len(right.columns):
            raise OracleError("ORA-01789", "query block has incorrect number of result columns", node.line)
        columns = [
            (name, common_type([first, second], "ORA-01790"))
            for (name, first), (_, second) in zip(left.columns, right.columns, strict=True)
        ]
        operator = "UNION ALL" if node[2] == "ALL" else _SET_OPERATORS[node[1]]
        return Query(f"({left.text}) {operator} ({right.text})", columns)

    def _select(self, node: Node, order: Node | None, outer: Scope | None) -> Query:
        hint, distinct, items, _, sources, where, connect_by, group_by, having = node
        self.joins_as_written |= "LEADING" in (hint or "")
        scope = Scope([], outer)
        if connect_by:
            rows = self._levels(sources, connect_by, scope)
        else:
            rows = " CROSS JOIN ".join(self._joined(source, scope) for source in sources)
        hints.check_aliases(hint, [source.name for source in scope.sources])
        filters, most_rows = self.filters(where, scope)
        rows += filters
        if most_rows:
            # ROWNUM cuts the rows before they are grouped or sorted. Each source passes through as a struct.
            rows = f"(SELECT {', '.join(source.alias for source in scope.sources)} FROM {rows} LIMIT {most_rows})"
        if items.mentions("ROWNUM"):
            scope.sources.append(Source(None, "", [("ROWNUM", Sql("(row_number() OVER ())", INTEGER))]))
            if order or group_by:
                raise not_modelled("ROWNUM beside ORDER BY or GROUP BY", node.line)
        if not group_by and set(aggregates.outermost(items)) == {"aggregate", "subquery"}:
            raise OracleError("ORA-00937", "a subquery beside an aggregate is not a single-group function", node.line)
        if len(set(_group_functions(items))) > _MOST_GROUP_FUNCTIONS:
            raise not_modelled(f"over {_MOST_GROUP_FUNCTIONS} aggregates, which may not fit in a block (ORA-01467)")
        outputs = self._outputs(items, scope)
        listed = ", ".join(f"{value} AS c{position}" for position, (_, value) in enumerate(outputs))
        text = f"SELECT {distinct or ''} {listed} FROM {rows}"
        if distinct:
            comparable_columns(outputs)
        if group_by:
            # A number here is a constant, where DuckDB would take it for a position.
            keys = [comparable([key])[0] for key in self.values(group_by, scope)]
            text += " GROUP BY " + ", ".join(f"({key} + 0)" if key.text.isdigit() else key.text for key in keys)
        if having:
            text += f" HAVING {self.condition(having, scope)}"
        columns = [(name, value.type) for name, value in outputs]
        if order:
            keys = [
                self._output_column(key[0], columns) or self._sort_value(key[0], scope, outputs, distinct)
                for key in order
            ]
            text += " " + self.sort_keys(order, keys)
        return Query(text, columns)

    def _sort_value(self, node: Node, scope: Scope, outputs: list[tuple[str, Sql]], distinct: object) -> Sql:
        value = self.value(node, Scope(scope.sources, Scope([Source(None, "", outputs)], scope.outer)))
        if distinct and not any(output.text in value.text for _, output in outputs):
            raise OracleError("ORA-01791", "not a SELECTed expression", node.line)
        return value

    def _output_column(self, node: Node, columns: Columns) -> Sql | None:
        """The select-list entry that an ORDER BY key names by position or alias."""
        names = [name for name, _ in columns]
        if node.data == "number":
            position = int(node[0]) - 1 if node[0].isdigit() else -1
            if position not in range(len(columns)):
                raise OracleError(
                    "ORA-01785", "ORDER BY item must be the number of a SELECT-list expression", node.line
                )
        elif node.data == "name" and node[0] in names:
            if names.count(node[0]) > 1:
                raise OracleError("ORA-00960", f"ambiguous column naming in select list: {node[0]}", node.line)
            position = names.index(node[0])
        else:
            return None
        return Sql(str(position + 1), columns[position][1])

    def filters(self, where: Node | None, scope: Scope) -> tuple[str, str | None]:
        """A WHERE clause, and the limit that it puts on ROWNUM."""
        tests, most_rows = [], None
        for test in [] if where is None else where[0] if where[0].data == "all_of" else where:
            if test.data == "compare" and name_path(test[0]) == ["ROWNUM"] and test[1] in ("<", "<=", "="):
                if test[1] == "=" and repr(test[2]) != "number(1)":
                    raise not_modelled("ROWNUM = a value other than 1", test.line)
                most_rows = self._row_count(test[2]) + (" - 1" if test[1] == "<" else "")
            else:
                tests.append(self.condition(test, scope))
        return (" WHERE " + " AND ".join(tests) if tests else ""), most_rows

    def _outputs(self, items: Node, scope: Scope) -> list[tuple[str, Sql]]:
        outputs: list[tuple[str, Sql]] = []
        for item in items:
            if item == "*":
                outputs += [column for source in scope.sources for column in _all_columns(source)]
            elif item.data == "all_columns":
                found = [source for source in scope.sources if [source.name] == name_path(item[0])]
                outputs += _all_columns(found[0]) if found else [("", self._unknown(f"{item[0][-1]}.*"))]
            else:
                path = name_path(item[0])
                name = (
                    sql_name(item[1], "ORA-00923") if item[1] else str(path[-1]) if path else Heading(_heading(item[0]))
                )
                outputs.append((name, self.value(item[0], scope)))
        if len(outputs) > MOST_COLUMNS:
            raise OracleError("ORA-01792", f"maximum number of columns in a table or view is {MOST_COLUMNS}")
        return outputs

    # The FROM clause

    def _levels(self, sources: Node, connect_by: Node, scope: Scope) -> str:
        counts_levels = connect_by.data == "compare" and name_path(connect_by[0]) == ["LEVEL"] and connect_by[1] == "<="
        if not counts_levels or repr(sources) != "sources(source(dotted(DUAL), None, None))":
            raise not_modelled("CONNECT BY other than `from dual connect by level <= n`", connect_by.line)
        alias = next(self._aliases)
        scope.sources.append(Source(None, alias, [("LEVEL", Sql(f"{alias}.c0", INTEGER))]))
        return f"generate_series(1, greatest({self._row_count(connect_by[2])}, 1)) {alias}(c0)"

    def _joined(self, node: Node, scope: Scope) -> str:
        if node.data == "source":
            return self.source(node, scope)
        # An ON clause sees only its own join, not the sources before a comma.
        own = Scope([], scope.outer)
        left = self._joined(node[0], own)
        if node.data == "cross_join":
            text = f"({left} CROSS JOIN {self.source(node[1], own)})"
        else:
            text = f"({left} {node[1] or ''} JOIN {self.source(node[2], own)} ON {self.condition(node[3], own)})"
        scope.sources += own.sources
        return text

    def source(self, node: Node, scope: Scope) -> str:
        """Adds a table, view or inline view to the scope."""
        origin, unpivot, name = node
        alias = next(self._aliases)
        if origin.data == "query":
            query = self.query(origin, scope.outer)
            text, columns = f"({query.text})", _positional(alias, query.columns)
        elif len(origin.children) == 1 and origin[0] in self._ctes:
            text, columns = self._ctes[origin[0]].text, _positional(alias, self._ctes[origin[0]].columns)
        elif (relation := self.schema.relation(origin)).kind == "VIEW":
            query = self._view(relation)
            text, columns = f"({query.text})", _positional(alias, query.columns)
        else:
            text, columns = relation.location, self.table_columns(relation, alias)
        if unpivot:
            text, columns = self._unpivot(unpivot, f"{text} {alias}", alias, columns)
        own_name = str(origin[-1]) if origin.data == "dotted" else None
        scope.sources.append(Source(sql_name(name, "ORA-00933") if name else own_name, alias, columns))
        return f"{text} {alias}"

    def table_columns(self, table: SchemaObject, alias: str) -> list[tuple[str, Sql]]:
        self.tables.add(table.name)
        return [(column.name, Sql(f"{alias}.{physical(column.name)}", column.type)) for column in table.columns]

    def _view(self, view: SchemaObject) -> Query:
        if view.name in self._open_views:
            raise OracleError("ORA-01731", f"circular view definition encountered in {view.name}")
        around = self.variables, self._ctes, self._with_is_barred
        self.variables, self._ctes, self._with_is_barred = NoVariables(), {}, False
        self._open_views.append(view.name)
        try:
            names, body = view_parts(parse(view.text))
            query = self.query(body)
        except OracleError as error:
            raise OracleError("ORA-04063", f"view {view.name} has errors: {error}") from None
        self._open_views.pop()
        self.variables, self._ctes, self._with_is_barred = around
        return Query(query.text, renamed(query.columns, names))

    def _unpivot(
        self, node: Node, rows: str, alias: str, columns: list[tuple[str, Sql]]
    ) -> tuple[str, list[tuple[str, Sql]]]:
        keeps_nulls, value_name, label_name, *entries = node
        scope = Scope([Source(None, alias, columns)])
        values = self.values((Node("name", [entry[0]]) for entry in entries), scope)
        labels = [self.value(label, Scope()) if label else string(str(name)) for name, label in entries]
        if len({value.type.unconstrained().kind for value in values}) > 1:
            raise OracleError("ORA-01790", "the columns of an UNPIVOT must have the same datatype", node.line)
        folded = {entry[0] for entry in entries}
        outputs = [(name, column) for name, column in columns if name not in folded]
        for name, items in ((label_name, labels), (value_name, values)):
            unnested = Sql(f"unnest([{', '.join(map(str, items))}])", common_type([item.type for item in items]))
            outputs.append((sql_name(name), unnested))
        text = f"(SELECT {', '.join(f'{value} AS c{i}' for i, (_, value) in enumerate(outputs))} FROM {rows})"
        if not keeps_nulls:
            text = f"(SELECT * FROM {text} WHERE c{len(outputs) - 1} IS NOT NULL)"
        return text, _positional(alias, [(name, value.type) for name, value in outputs])


def view_parts(create_view: Node) -> tuple[Node | None, Node]:
    """The list of column names, if there is one, and the query."""
    return create_view[2], create_view[-1]


def renamed(columns: Columns, names: Node | None) -> Columns:
    if names is None:
        return columns
    if len(names.children) != len(columns):
        raise OracleError("ORA-01730", "invalid number of column names specified", names.line)
    return [(sql_name(name), column_type) for name, (_, column_type) in zip(names, columns, strict=True)]


def comparable_columns(outputs: list[tuple[str, Sql]]) -> None:
    for _, value in outputs:
        comparable([value])


def _all_columns(source: Source) -> list[tuple[str, Sql]]:
    """A star stands for the columns' names, so each must name one column."""
    for name, columns in source.by_name.items():
        if len(columns) > 1 and not isinstance(name, Heading):
            raise OracleError("ORA-00918", f"column {name} ambiguously defined")
    return source.columns


def _group_functions(node: Node) -> Iterator[str]:
    """The text of each aggregate or analytic call outside subqueries."""
    if node.data == "call" and node[0][-1] in aggregates.AGGREGATES | aggregates.ANALYTIC_ONLY:
        yield repr(node)
    elif node.data != "query":
        for child in node:
            if isinstance(child, Node):
                yield from _group_functions(child)


def _positional(alias: str, columns: Columns) -> list[tuple[str, Sql]]:
    return [(name, Sql(f"{alias}.c{position}", kind)) for position, (name, kind) in enumerate(columns)]


def _heading(node: object) -> str:
    """Oracle heads an unnamed column with its text. This one gives calls and sums that way, and the rest in outline."""
    if not isinstance(node, Node):
        return "" if node is None else str(node)
    if node.data == "call":
        return f"{_heading(node[0])}({','.join(map(_heading, node[2]))})"
    if node.data in ("name", "number", "chain", "sign"):
        return "".join(map(_heading, node))
    return f"{_heading(node[0])}.{node[1]}" if node.data == "member" else f"({node.data.upper()})"
