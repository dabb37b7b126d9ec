"""Expressions and conditions."""

import datetime
from abc import ABC, abstractmethod
from decimal import Decimal
from typing import Any

from ..catalog import Schema, physical
from ..datatypes import (
    BOOLEAN,
    DATE,
    DOUBLE,
    INTEGER,
    LONGEST_SQL_TEXT,
    NUMBER,
    TIMESTAMP,
    Type,
    column_type,
    common_type,
)
from ..errors import OracleError, not_modelled
from ..syntax import Node, name_path, sql_name
from . import aggregates, calls, functions, vectors
from .scope import Scope, Variables
from .values import (
    SQL_NULL,
    Sql,
    arithmetic,
    as_number,
    as_text,
    comparable,
    concatenate,
    convert,
    divisor,
    quote,
    settled,
    strict,
    string,
)

_LONGEST_IN_LIST = 1000


def number_literal(text: str) -> Sql:
    if text.endswith("D"):
        return Sql(f"('{text[:-1]}'::DOUBLE)", DOUBLE, float(text[:-1]))
    value = Decimal(text)
    if value == value.to_integral_value() and value < 10**38:
        return Sql(str(int(value)), Type("integer", len(str(int(value)))), int(value))
    return Sql(f"('{text}'::DOUBLE)", NUMBER, float(text))


def moment_literal(kind: str, text: str) -> Sql:
    try:
        moment = datetime.datetime.fromisoformat(text)
    except ValueError:
        raise OracleError("ORA-01861", f"literal {text} does not match format string") from None
    return Sql(f"(TIMESTAMP '{moment}')", DATE if kind == "DATE" else TIMESTAMP, moment)


class ExpressionTranslator(ABC):
    """Each `_<rule>` method translates that rule of the grammar."""

    def __init__(self, schema: Schema, variables: Variables) -> None:
        self.schema = schema
        self.variables = variables

    @abstractmethod
    def subquery(self, node: Node, scope: Scope) -> tuple[str, list[Type]]:
        """A query's text and the types of its columns."""

    def translate(self, node: Node, scope: Scope) -> Sql:
        try:
            result: Sql = getattr(self, "_" + node.data)(node, scope)
        except OracleError as error:
            error.line = error.line or node.line
            raise
        return result

    def value(self, node: Node, scope: Scope) -> Sql:
        result = self.translate(node, scope)
        if result.type == BOOLEAN:
            raise OracleError("ORA-00907", "a condition is not a value in Oracle 19c's SQL", node.line)
        return result

    def condition(self, node: Node, scope: Scope) -> str:
        result = self.translate(node, scope)
        if result.type != BOOLEAN:
            raise OracleError("ORA-00920", "invalid relational operator: a value is not a condition", node.line)
        return result.text

    def values(self, nodes: Any, scope: Scope) -> list[Sql]:
        return [self.value(node, scope) for node in nodes]

    def sort_keys(self, node: Node, keys: list[Sql]) -> str:
        clauses = []
        for key, (_, direction, nulls) in zip(keys, node, strict=True):
            nulls = nulls or ("FIRST" if direction == "DESC" else "LAST")
            clauses.append(f"{comparable([key])[0]} {direction or 'ASC'} NULLS {nulls}")
        return "ORDER BY " + ", ".join(clauses)

    # Literals and references

    def _number(self, node: Node, scope: Scope) -> Sql:
        return number_literal(node[0])

    def _string(self, node: Node, scope: Scope) -> Sql:
        if len(node[0].encode()) > LONGEST_SQL_TEXT:
            raise OracleError("ORA-01704", "string literal too long")
        return string(str(node[0]))

    def _null(self, node: Node, scope: Scope) -> Sql:
        return SQL_NULL

    def _moment(self, node: Node, scope: Scope) -> Sql:
        return moment_literal(*node)

    def _interval(self, node: Node, scope: Scope) -> Sql:
        return functions.interval(string(str(node[0])), node[1])

    def _bind(self, node: Node, scope: Scope) -> Sql:
        return self.variables.placeholder(node[0])

    def _name(self, node: Node, scope: Scope) -> Sql:
        name = node[0]
        if column := scope.column(None, name):
            if self.variables.declares(name):
                raise OracleError("PLW-07999", f"the column {name} captures the variable of that name")
            if name not in ("LEVEL", "ROWNUM"):
                sql_name(name)
            return column
        if name == "ROWNUM":
            raise not_modelled("ROWNUM other than in a select list or as `rownum <= n`")
        return self.variables.variable(node) or functions.CONSTANTS.get(name) or self._unknown(name)

    def _member(self, node: Node, scope: Scope) -> Sql:
        path = name_path(node) or []
        if len(path) == 2 and (column := scope.column(path[0], path[1])):
            sql_name(path[1])
            return column
        if len(path) == 2 and path[1] == "NEXTVAL" and self.schema.find(path[0], "SEQUENCE"):
            return Sql(f"nextval({quote(physical(path[0]))})", INTEGER)
        return self.variables.variable(node) or self._unknown(".".join(path))

    def _attribute(self, node: Node, scope: Scope) -> Sql:
        raise OracleError("ORA-00911", f"%{node[1]} cannot be used in SQL")

    def _unknown(self, name: str) -> Sql:
        raise OracleError("ORA-00904", f"{name}: invalid identifier")

    # Operators

    def _sign(self, node: Node, scope: Scope) -> Sql:
        value = as_number(self.value(node[1], scope))
        if node[0] == "+":
            return value
        if value.literal is not None:
            return Sql(f"(-{value})", value.type, -value.literal)
        return strict(f"(-{value})", value.type, value)

    def _chain(self, node: Node, scope: Scope) -> Sql:
        parts = [self.value(node[0], scope)]
        for operator, operand in zip(node[1::2], self.values(node[2::2], scope), strict=True):
            if operator == "||":
                parts.append(operand)
                continue
            left = parts[0] if len(parts) == 1 else concatenate(parts)
            parts = [arithmetic(left, operator, operand)]
        return parts[0] if len(parts) == 1 else concatenate(parts)

    def _case(self, node: Node, scope: Scope) -> Sql:
        subject, whens, otherwise = node
        results = self.values((when[1] for when in whens), scope)
        fallback = self.value(otherwise, scope) if otherwise else SQL_NULL
        if subject is None:
            tests, head = [self.condition(when[0], scope) for when in whens], ""
        else:
            compared = self.values([subject, *(when[0] for when in whens)], scope)
            common_type([each.type for each in compared])
            head, *tests = map(str, compared)
        return functions.choice(list(zip(tests, results, strict=True)), fallback, head)

    def _cast(self, node: Node, scope: Scope) -> Sql:
        value, target = self.value(node[0], scope), column_type(node[1], self.schema.version)
        if target.kind == "text" and value.type.is_text:
            value = Sql(f"left({value}, {target.size})", value.type)
        return convert(value, target)

    def _extract(self, node: Node, scope: Scope) -> Sql:
        return functions.extract(node[0], self.value(node[1], scope))

    def _subquery(self, node: Node, scope: Scope) -> Sql:
        text, types = self.subquery(node[0], scope)
        if len(types) > 1:
            raise OracleError("ORA-00913", "too many values")
        return Sql(f"({text})", types[0])

    def _tuple(self, node: Node, scope: Scope) -> Sql:
        raise OracleError("ORA-01796", "a list of values can only be compared by IN (subquery)")

    # Conditions

    def _any_of(self, node: Node, scope: Scope) -> Sql:
        return Sql(f"({' OR '.join(self.condition(each, scope) for each in node)})", BOOLEAN)

    def _all_of(self, node: Node, scope: Scope) -> Sql:
        return Sql(f"({' AND '.join(self.condition(each, scope) for each in node)})", BOOLEAN)

    def _negate(self, node: Node, scope: Scope) -> Sql:
        return Sql(f"(NOT {self.condition(node[0], scope)})", BOOLEAN)

    def _compare(self, node: Node, scope: Scope) -> Sql:
        left, right = map(settled, comparable(self.values(node[::2], scope)))
        return Sql(f"({left} {node[1]} {right})", BOOLEAN)

    def _is_test(self, node: Node, scope: Scope) -> Sql:
        value, test = self.value(node[0], scope), node[2]
        text = f"{value} IS NULL" if test == "NULL" else f"is{test[:3].lower()}({as_number(value)}::DOUBLE)"
        return Sql(f"({node[1] or ''} {text})", BOOLEAN)

    def _between(self, node: Node, scope: Scope) -> Sql:
        value, low, high = map(settled, comparable(self.values([node[0], node[2], node[3]], scope)))
        return Sql(f"({value} {node[1] or ''} BETWEEN {low} AND {high})", BOOLEAN)

    def _like(self, node: Node, scope: Scope) -> Sql:
        value, pattern = map(as_text, self.values([node[0], node[2]], scope))
        escape = f" ESCAPE {self.value(node[3], scope)}" if node[3] else ""
        return Sql(f"({value} {node[1] or ''} LIKE {pattern}{escape})", BOOLEAN)

    def _in_list(self, node: Node, scope: Scope) -> Sql:
        if len(node[2].children) > _LONGEST_IN_LIST:
            raise OracleError("ORA-01795", f"maximum number of expressions in a list is {_LONGEST_IN_LIST}")
        value, *items = comparable(self.values([node[0], *node[2]], scope))
        return Sql(f"({value} {node[1] or ''} IN ({', '.join(map(str, items))}))", BOOLEAN)

    def _in_query(self, node: Node, scope: Scope) -> Sql:
        values = self.values(node[0] if node[0].data == "tuple" else [node[0]], scope)
        text, types = self.subquery(node[2], scope)
        if len(types) != len(values):
            raise OracleError("ORA-00913", "the subquery has too many or too few values")
        for value, found in zip(values, types, strict=True):
            common_type([value.type, found])
        return Sql(f"(({', '.join(map(str, values))}) {node[1] or ''} IN ({text}))", BOOLEAN)

    def _exists(self, node: Node, scope: Scope) -> Sql:
        return Sql(f"(EXISTS ({self.subquery(node[0], scope)[0]}))", BOOLEAN)

    # Functions

    def _call(self, node: Node, scope: Scope, over: str = "") -> Sql:
        callee, distinct, arguments, option = node
        name = ".".join(name_path(callee) or [])
        if name in aggregates.AGGREGATES or (over and name in aggregates.ANALYTIC_ONLY):
            every_row = name == "COUNT" and arguments.children == ["*"]
            values = [Sql("*", INTEGER)] if every_row else self._arguments_of(node, scope)
            return aggregates.aggregate(name, values, bool(distinct), over)
        if name in aggregates.ANALYTIC_ONLY:
            raise OracleError("ORA-30484", f"missing window specification for {name}")
        if over or distinct:
            raise not_modelled(f"the aggregate or analytic function {name}")
        if variable := self.variables.variable(node):
            return variable
        if "." in name and (package := self.schema.find(name.partition(".")[0], "PACKAGE")):
            return calls.packaged_function(package, name.partition(".")[2], bool(arguments.children))
        returning = option[0] if option and option.data == "returning" else None
        if name in vectors.NAMES and self.schema.version >= 23:
            return vectors.call(name, arguments, returning, lambda argument: self.value(argument, scope))
        if name in vectors.JSON_NAMES:
            return vectors.json_call(name, self._arguments_of(node, scope), returning)
        if name not in functions.FUNCTIONS:
            raise OracleError("ORA-00904", f"{name}: invalid identifier, or a function that the runner does not model")
        if name == "TRUNC" and (quotient := self._whole_quotient(arguments, scope)):
            return quotient
        values = self._arguments_of(node, scope)
        if option and option.data != "conversion_default":
            raise OracleError("ORA-00907", f"{name} takes no such clause")
        if option:
            default, *rest = self.values(option, scope)
            return functions.call(name, values + rest, default=default)
        return functions.call(name, values)

    def _arguments_of(self, call: Node, scope: Scope) -> list[Sql]:
        if any(not isinstance(each, Node) or each.data == "named" for each in call[2]):
            raise OracleError("ORA-00936", "missing expression")
        return self.values(call[2], scope)

    def _whole_quotient(self, arguments: Node, scope: Scope) -> Sql | None:
        """TRUNC(a / b) of two integers is exact in Oracle, which only integer division can match."""
        chain = arguments[0] if len(arguments.children) == 1 else None
        if not isinstance(chain, Node) or chain.data != "chain" or chain[-2] != "/":
            return None
        dividend = self._chain(Node("chain", chain[:-2]), scope)
        by = self.value(chain[-1], scope)
        if dividend.type.is_whole and by.type.is_whole:
            return strict(f"({dividend} // {divisor(by)})", INTEGER, dividend, by)
        return functions.call("TRUNC", [arithmetic(dividend, "/", by)])

    def _analytic(self, node: Node, scope: Scope) -> Sql:
        call, (partition, order, frame) = node
        if call.data != "call":
            raise OracleError("ORA-00923", "OVER must follow a function")
        if order is None and (frame or call[0][0] in aggregates.NEEDS_ORDER):
            raise OracleError("ORA-30485", "missing ORDER BY expression in the window specification")
        if order and call[1]:
            raise OracleError("ORA-30487", "ORDER BY not allowed here")
        clauses = []
        if partition:
            clauses.append("PARTITION BY " + ", ".join(map(str, self.values(partition, scope))))
        if order:
            clauses.append(self.sort_keys(order, self.values((key[0] for key in order), scope)))
        if frame:
            bounds = [self._frame_bound(bound, scope) for bound in frame[1:]]
            clauses.append(f"{frame[0]} {'BETWEEN' if len(bounds) == 2 else ''} {' AND '.join(bounds)}")
        return self._call(call, scope, f" OVER ({' '.join(clauses)})")

    def _frame_bound(self, bound: Node, scope: Scope) -> str:
        if bound[0] == "CURRENT":
            return "CURRENT ROW"
        return f"{self.value(bound[0], scope) if isinstance(bound[0], Node) else bound[0]} {bound[1]}"

    def _within_group(self, node: Node, scope: Scope) -> Sql:
        call, order, window = node
        if window or call.data != "call":
            raise not_modelled("WITHIN GROUP with OVER")
        keys = self.values((key[0] for key in order), scope)
        return aggregates.ordered_aggregate(
            call[0][0], self._arguments_of(call, scope), keys, self.sort_keys(order, keys), bool(call[1]), bool(call[3])
        )
