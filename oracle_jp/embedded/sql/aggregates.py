"""Aggregate and analytic functions."""

from collections.abc import Iterator

from ..datatypes import DOUBLE, INTEGER, LONGEST_SQL_TEXT, NUMBER, common_type, numeric_result
from ..errors import OracleError, not_modelled
from ..syntax import Node
from .values import Sql, as_number, as_text, comparable, text_result, within_text_limit

_STATISTICS = {"AVG", "MEDIAN", "STDDEV_POP", "STDDEV_SAMP", "VAR_POP", "VAR_SAMP", "COVAR_POP", "CORR"}
_RANKINGS = {"ROW_NUMBER", "RANK", "DENSE_RANK", "NTILE"}
_OFFSETS = {"LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE"}
_ORDERED = {"LISTAGG", "PERCENTILE_CONT", "PERCENTILE_DISC"}
ANALYTIC_ONLY = _RANKINGS | _OFFSETS
NEEDS_ORDER = _RANKINGS | {"LAG", "LEAD"}
AGGREGATES = _STATISTICS | _ORDERED | {"COUNT", "SUM", "MIN", "MAX", "STDDEV", "VARIANCE"}
_ARGUMENT_COUNTS = {
    **dict.fromkeys(("ROW_NUMBER", "RANK", "DENSE_RANK"), (0,)),
    **dict.fromkeys(("COVAR_POP", "CORR"), (2,)),
    **dict.fromkeys(("LAG", "LEAD"), (1, 2, 3)),
    "LISTAGG": (1, 2),
}


def aggregate(name: str, arguments: list[Sql], distinct: bool, over: str) -> Sql:
    """`over` is the translated window, or empty."""
    _check_count(name, arguments)
    if name in _ORDERED:
        raise not_modelled(f"{name} without WITHIN GROUP")
    if name in ("MIN", "MAX"):
        arguments = comparable(arguments)
    elif name != "COUNT" and name not in _OFFSETS:
        arguments = [as_number(each) for each in arguments]

    def applied(function: str) -> str:
        return f"{function}({'DISTINCT ' if distinct else ''}{', '.join(map(str, arguments))}){over}"

    if name == "COUNT" or name in _RANKINGS:
        return Sql(applied(name), INTEGER)
    first = arguments[0].type
    if name == "SUM":
        return Sql(f"({applied(name)}::BIGINT)" if first.is_whole else applied(name), numeric_result(first))
    if name in ("MIN", "MAX") or name in _OFFSETS:
        return Sql(applied(name), common_type([first, *(each.type for each in arguments[2:])]))
    result = DOUBLE if any(each.type == DOUBLE for each in arguments) else NUMBER
    if name in ("STDDEV", "VARIANCE"):
        return Sql(f"CASE WHEN {applied('COUNT')} = 1 THEN 0 ELSE {applied(name)} END", result)
    return Sql(applied(name), result)


def ordered_aggregate(name: str, arguments: list[Sql], keys: list[Sql], order: str, distinct: bool, cut: bool) -> Sql:
    """A function with WITHIN GROUP. `cut` stands for ON OVERFLOW TRUNCATE."""
    _check_count(name, arguments)
    if name not in _ORDERED:
        raise not_modelled(f"{name} with WITHIN GROUP")
    if name == "PERCENTILE_CONT" and not keys[0].type.is_numeric:
        raise not_modelled(f"{name} of a {keys[0].type.kind}")
    if name != "LISTAGG":
        result = keys[0].type if name == "PERCENTILE_DISC" or keys[0].type == DOUBLE else NUMBER
        return Sql(f"{name}({arguments[0]}) WITHIN GROUP ({order})", result)
    separator = as_text(arguments[1]) if len(arguments) > 1 else "''"
    text = f"string_agg({'DISTINCT ' if distinct else ''}{as_text(arguments[0])}, {separator} {order})"
    if not cut:
        return within_text_limit(text)
    shortened = f"left({text}, {LONGEST_SQL_TEXT // 4 - 1}) || '...'"
    return text_result(f"CASE WHEN strlen({text}) > {LONGEST_SQL_TEXT} THEN {shortened} ELSE {text} END")


def outermost(node: Node) -> Iterator[str]:
    """Says "aggregate" or "subquery" for each of those that is not inside another."""
    if node.data == "subquery":
        yield "subquery"
    elif node.data == "within_group" or (node.data == "call" and node[0][-1] in AGGREGATES):
        yield "aggregate"
    else:
        for child in node[0] if node.data == "analytic" else node:
            if isinstance(child, Node) and child.data != "query":
                yield from outermost(child)


def _check_count(name: str, arguments: list[Sql]) -> None:
    if len(arguments) not in _ARGUMENT_COUNTS.get(name, (1,)):
        raise OracleError("ORA-00909", f"invalid number of arguments to {name}")
