"""SQL inside PL/SQL: static, dynamic and through cursors."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..catalog import Schema
from ..datatypes import BOOLEAN, CLOB, CURSOR, PLS_INTEGER, Type
from ..errors import OracleError, not_modelled
from ..placeholders import check_bind_count, placeholders
from ..sql.queries import Columns
from ..sql.statements import Statement, parameter, translate
from ..sql.values import Sql
from ..syntax import Node, name_path
from .expressions import ExpressionCompiler
from .operators import convert, temporary
from .runtime import number_positions
from .symbols import UNKNOWN, Names, Package, Py, Subprogram, Variable


class _Captured:
    """The PL/SQL values that one static statement uses, which become its binds."""

    def __init__(self, compiler: ExpressionCompiler) -> None:
        self._compiler = compiler
        self._by_source: dict[str, Sql] = {}
        self.code: list[str] = []
        self.references: list[Node] = []

    def placeholder(self, token: str) -> Sql:
        return self._bind(Node("bind", [token]))

    def declares(self, name: str) -> bool:
        return isinstance(self._compiler.names.find(name), Variable)

    def variable(self, node: Node) -> Sql | None:
        head = node
        while head.data != "name" and not (head.data == "member" and self._compiler.symbol(name_path(head))):
            head = head[0]
        symbol = self._compiler.symbol(name_path(head))
        if isinstance(symbol, Subprogram):
            if not symbol.is_public:
                raise OracleError("PLS-00231", f"function {head[-1]} may not be used in SQL")
            raise not_modelled(f"a call to {head[-1]} from SQL; put its result in a variable")
        if not isinstance(symbol, Variable):
            return None
        callee = node[0] if node.data == "call" else node
        if callee.data == "member" and callee is not head and self._compiler.expression(callee[0]).type.key:
            raise OracleError("PLS-00425", f"the collection method {callee[1]} cannot be used in SQL")
        return self._bind(node)

    def _bind(self, node: Node) -> Sql:
        if repr(node) not in self._by_source:
            value = self._compiler.expression(node)
            _check_sql_type(value)
            self.code.append(value.code)
            self.references.append(node)
            bind = parameter(len(self.code), value.type)
            self._by_source[repr(node)] = replace(bind, literal=value.literal if value.type.is_text else None)
        return self._by_source[repr(node)]


def _check_sql_type(value: Py) -> None:
    if value.type in (BOOLEAN, CURSOR) or value.type.is_composite:
        raise OracleError("PLS-00457", f"expressions have to be of SQL types, not {value.type.kind}")


class SqlCompiler(ExpressionCompiler):
    def __init__(
        self, schema: Schema, find_package: Callable[[str], Package | None], check_sql: Callable[[str], None]
    ) -> None:
        super().__init__(schema, find_package)
        self._check_sql = check_sql
        # Tables that a direct-path insert on the way to this statement may have left uncommitted.
        self.appended: frozenset[str] = frozenset()

    def _static(self, node: Node, *, takes_into: bool = False) -> tuple[str, _Captured, Columns]:
        captured = _Captured(self)
        statement, columns = translate(node, self.schema, captured, takes_into=takes_into)
        self._check_sql(statement.sql)
        self._follow_appends(statement)
        return self.constant(statement), captured, columns

    def _follow_appends(self, statement: Statement) -> None:
        if touched := self.appended.intersection(statement.tables):
            raise OracleError(
                "ORA-12838", f"cannot read/modify {min(touched)} after a direct-path insert; commit first"
            )
        if statement.appends and statement.writes:
            self.appended |= {statement.writes}

    def static_rows(self, query: Node, *, takes_into: bool = False) -> tuple[str, Columns]:
        statement, captured, columns = self._static(query, takes_into=takes_into)
        return f"select(session, {statement}, [{', '.join(captured.code)}], {number_positions(columns)})", columns

    def query_statement(self, node: Node) -> None:
        into = node[1][3] if node[1].data == "select" else None
        if into is None:
            raise OracleError("PLS-00428", "an INTO clause is expected in this SELECT statement")
        rows, columns = self.static_rows(node, takes_into=True)
        if len(columns) != self._width(into):
            code = "ORA-00913" if len(columns) < self._width(into) else "ORA-00947"
            raise OracleError(code, f"{len(columns)} values are selected into {self._width(into)}")
        self._receive(into, rows, [kind for _, kind in columns])

    def dml_statement(self, node: Node) -> None:
        statement, captured, _ = self._static(node)
        self.writer.line(f"session.run({statement}, [{', '.join(captured.code)}])")

    insert_statement = update_statement = delete_statement = merge_statement = dml_statement

    def transaction_statement(self, node: Node) -> None:
        self.appended = frozenset()
        self.writer.line(f"session.{node[0].lower()}()")

    def forall_statement(self, node: Node) -> None:
        name, low, high, dml = node
        bounds = f"{self.typed(low, PLS_INTEGER)}, {self.typed(high, PLS_INTEGER)}"
        index, rows, outer = temporary(), temporary(), self.names
        self.names = Names(outer, {name: Variable(Py(index, PLS_INTEGER, never_null=True), self.frame, True)})
        try:
            statement, captured, _ = self._static(dml)
        finally:
            self.names = outer
        indexed = [reference for reference in captured.references if reference.mentions(name)]
        if not indexed:
            raise OracleError("PLS-00435", "DML statement without BULK In-BIND cannot be used inside FORALL")
        if any(
            reference.data == "name" or any(each.data == "chain" for each in reference.descendants())
            for reference in indexed
        ):
            raise OracleError("PLS-00430", f"FORALL iteration variable {name} is allowed only as a whole subscript")
        self.writer.line(f"{rows} = []")
        self.writer.line(
            f"for {index} in loop_range(session, {bounds}, False): {rows}.append([{', '.join(captured.code)}])"
        )
        self.writer.line(f"session.run_many({statement}, {rows})")

    # Dynamic SQL

    def execute_statement(self, node: Node) -> None:
        text, into, using = node
        values, call = self._dynamic(text, using, self._width(into) if into else None)
        if into:
            self._receive(into, call, [UNKNOWN] * self._width(into))
        else:
            self.writer.line(call)
        for position, (_, writes, target) in enumerate(using or ()):
            if writes:
                self.assign(target, Py(f"{values}[{position}]", UNKNOWN))
        self.appended = frozenset()

    def _dynamic(self, node: Node, using: Node | None, width: int | None) -> tuple[str, str]:
        text, passed = self.typed(node, CLOB), [self.expression(each[2]) for each in using or ()]
        if any(each[2].data == "null" for each in using or ()):
            raise OracleError("PLS-00457", "expressions have to be of SQL types, and a bare NULL has none")
        if text.literal is not None:
            check_bind_count(len(placeholders(text.literal)), len(passed))
        elif node.data == "chain":
            # The pieces that are computed can only add placeholders.
            written = "".join(piece[0] if piece.data == "string" else " " for piece in node[::2])
            names = set(re.findall(r":(\w+)", "".join(written.split("'")[::2])))
            check_bind_count(max(len(names), len(passed)), len(passed))
        values = temporary()
        self.writer.line(f"{values} = [{', '.join(map(str, passed))}]")
        types = self.constant(tuple(each.type for each in passed))
        return values, f"execute_immediate(session, {text}, {values}, {types}, {width})"

    # Cursors

    def open_statement(self, node: Node) -> None:
        cursor, source, using = node
        source = source[0] if source.data == "subquery" else source
        rows = self.static_rows(source)[0] if source.data == "query" else self._dynamic(source, using, 0)[1]
        self.assign(cursor, Py(f"Cursor({rows})", CURSOR))

    def fetch_statement(self, node: Node) -> None:
        cursor, into, limit = node
        if limit and not into[0]:
            raise OracleError("PLS-00439", "a LIMIT clause must be used within a BULK FETCH")
        count = self.typed(limit, PLS_INTEGER) if limit else None if into[0] else 1
        rows, types = temporary(), [UNKNOWN] * self._width(into)
        self.writer.line(f"{rows} = opened({self.typed(cursor, CURSOR)}).fetch({count}, {len(types)})")
        with self.writer.block(f"if {rows} or {bool(into[0])}"):
            self._receive(into, rows, types)

    def close_statement(self, node: Node) -> None:
        self.writer.line(f"opened({self.typed(node[0], CURSOR)}).rows = None")

    # INTO

    def _received_types(self, into: Node) -> list[Type]:
        types = [self.place(target).type for target in into[1:]]
        if any(bool(kind.element) != bool(into[0]) for kind in types):
            raise OracleError("PLS-00497", "cannot mix between single row and multi-row (BULK) in INTO list")
        if any(kind.key and kind.key.is_text for kind in types):
            raise OracleError("PLS-00657", "bulk SQL with associative arrays with VARCHAR2 key is not supported")
        return [kind.element or kind for kind in types]

    def _width(self, into: Node) -> int:
        types = self._received_types(into)
        if len(types) > 1 and any(kind.fields for kind in types):
            raise OracleError("PLS-00494", "coercion into multiple record targets not supported")
        return len(types[0].fields or types)

    def _receive(self, into: Node, rows: str, column_types: list[Type]) -> None:
        is_bulk, *targets = into
        held, row = temporary(), temporary()
        cells: list[Any] = [Py(f"{row}[{position}]", kind) for position, kind in enumerate(column_types)]
        self.writer.line(f"{held} = {rows}" if is_bulk else f"{row} = only_row({rows})")
        for target, kind, cell in zip(targets, self._received_types(into), cells, strict=False):
            if kind.fields:
                fields = (convert(each, field).code for each, (_, field) in zip(cells, kind.fields, strict=True))
                value = Py(f"[{', '.join(fields)}]", kind)
            else:
                value = convert(cell, kind)
            if is_bulk:
                self.writer.line(f"{self.place(target)}.replace(dict(enumerate([{value} for {row} in {held}], 1)))")
            else:
                self.assign(target, value)
