"""Arrays of numbers: as JSON, and as the VECTOR type that only a database opened as version 23 knows."""

import re
from collections.abc import Callable

from ..datatypes import CLOB, DOUBLE, INTEGER, TEXT, Type
from ..errors import OracleError, not_modelled
from ..syntax import Node
from .values import Sql

NAMES = frozenset({"VECTOR_DISTANCE", "TO_VECTOR", "FROM_VECTOR", "VECTOR_DIMENSION_COUNT", "VECTOR_NORM", "JSON"})
JSON_NAMES = frozenset({"JSON_ARRAY", "JSON_VALUE"})
_DISTANCES = {
    "EUCLIDEAN": "{0}_distance({1}, {2})",
    "EUCLIDEAN_SQUARED": "pow({0}_distance({1}, {2}), 2)",
    "COSINE": "{0}_cosine_distance({1}, {2})",
    "DOT": "{0}_negative_inner_product({1}, {2})",
}


def call(name: str, arguments: Node, returning: str | None, translate: Callable[[Node], Sql]) -> Sql:
    first = translate(arguments[0])
    if name == "TO_VECTOR":
        size = translate(arguments[1]).literal if len(arguments.children) > 1 else None
        result = Type("vector", size, 64 if "FLOAT64" in repr(arguments[2:]) else 32)
        return Sql(f"({first}::{result.duckdb})", result)
    if name == "JSON":
        # The only JSON here is an array of numbers, which is held as a vector is.
        return Sql(f"({first}::DOUBLE[])", Type("vector", None, 64))
    if first.type.kind != "vector":
        raise OracleError("ORA-00932", f"inconsistent datatypes: {name} takes a vector")
    family = "array" if first.type.size else "list"
    if name == "VECTOR_DIMENSION_COUNT":
        return Sql(f"len({first})", INTEGER)
    if name == "VECTOR_NORM":
        return Sql(f"sqrt({family}_inner_product({first}, {first})::DOUBLE)", DOUBLE)
    if name == "FROM_VECTOR":
        return Sql(f"replace({first}::VARCHAR, ' ', '')", CLOB if returning == "CLOB" else TEXT)
    metric = arguments[2][0] if len(arguments.children) > 2 else "COSINE"
    if metric not in _DISTANCES:
        raise not_modelled(f"the vector distance {metric}")
    return Sql(f"({_DISTANCES[metric].format(family, first, translate(arguments[1]))}::DOUBLE)", DOUBLE)


def json_call(name: str, arguments: list[Sql], returning: str | None) -> Sql:
    if name == "JSON_ARRAY" and returning == "CLOB" and all(each.type.is_numeric for each in arguments):
        numbers = f"list_filter([{', '.join(map(str, arguments))}], lambda number: number IS NOT NULL)"
        return Sql(f"replace({numbers}::VARCHAR, ' ', '')", CLOB)
    element = re.fullmatch(r"\$\[(\d+)\]", str(arguments[-1].literal)) if len(arguments) == 2 else None
    if name == "JSON_VALUE" and returning == "BINARY_DOUBLE" and element:
        return Sql(f"list_extract(TRY_CAST({arguments[0]} AS DOUBLE[]), {int(element[1]) + 1})", DOUBLE)
    raise not_modelled(f"{name} of anything but an array of numbers")
