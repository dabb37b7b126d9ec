"""Oracle's types, and the DuckDB types that hold them."""

from dataclasses import dataclass, replace

from .errors import OracleError, not_modelled
from .syntax import Node


@dataclass(frozen=True)
class Type:
    kind: str
    size: int | None = None
    scale: int | None = None
    in_characters: bool = False
    fields: tuple[tuple[str, Type], ...] = ()
    key: Type | None = None
    element: Type | None = None
    declared_as: str = ""

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("pls_integer", "integer", "number", "double")

    @property
    def is_whole(self) -> bool:
        return self.kind in ("pls_integer", "integer")

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "clob")

    @property
    def is_moment(self) -> bool:
        return self.kind in ("date", "timestamp")

    @property
    def is_composite(self) -> bool:
        return self.kind in ("record", "array")

    @property
    def duckdb(self) -> str:
        if self.is_whole:
            return "BIGINT" if self.size is None or 9 < self.size <= 18 else "INTEGER" if self.size <= 9 else "HUGEINT"
        if self.kind == "vector":
            return f"{'FLOAT' if self.scale == 32 else 'DOUBLE'}[{self.size or ''}]"
        return "FLOAT" if self == SINGLE else _DUCKDB_TYPES[self.kind]

    def unconstrained(self) -> Type:
        """The type of a parameter, which takes neither size nor scale from its declaration."""
        if self.kind in ("integer", "number"):
            return NUMBER
        return replace(self, size=None) if self.kind == "text" else self


PLS_INTEGER, INTEGER, NUMBER, DOUBLE = Type("pls_integer"), Type("integer"), Type("number"), Type("double")
TEXT, CLOB, BOOLEAN, NULL = Type("text"), Type("clob"), Type("boolean"), Type("null")
DATE, TIMESTAMP, INTERVAL, CURSOR = Type("date"), Type("timestamp"), Type("interval"), Type("cursor")
# As for a vector, the scale is the number of bits.
SINGLE = Type("double", scale=32)

_DUCKDB_TYPES = {
    "number": "DOUBLE",
    "double": "DOUBLE",
    "text": "VARCHAR",
    "clob": "VARCHAR",
    "null": "VARCHAR",
    "date": "TIMESTAMP",
    "timestamp": "TIMESTAMP",
    "interval": "INTERVAL",
    "boolean": "BOOLEAN",
}
_SQL_TYPES = {"INTEGER": INTEGER, "INT": INTEGER, "BINARY_DOUBLE": DOUBLE, "CLOB": CLOB, "DATE": DATE}
_PLSQL_TYPES = {"PLS_INTEGER": PLS_INTEGER, "BINARY_INTEGER": PLS_INTEGER, "BOOLEAN": BOOLEAN, "SYS_REFCURSOR": CURSOR}
LONGEST_SQL_TEXT, LONGEST_PLSQL_TEXT = 4000, 32767


def built_in_type(node: Node, *, plsql: bool, sized: bool = True, version: int = 19) -> Type | None:
    """The type that a `datatype` node names, if it is one of Oracle's own. Parameters are not `sized`."""
    name = ".".join(node[0])
    sizes = list(node[1] or [])
    if sizes and not sized:
        raise OracleError("PLS-00103", f"a parameter or result of type {name} takes no size", node.line)
    digits = [int(size) if size.isdigit() else None for size in sizes]
    if name == "NUMBER":
        precision, scale = [*digits, None, None][:2]
        if not sizes or scale:
            return Type("number", precision, scale)
        return Type("integer", precision)
    if name == "VARCHAR2" or (name == "CHAR" and digits == [1]):
        longest = LONGEST_PLSQL_TEXT if plsql else LONGEST_SQL_TEXT
        if sized and not (digits and digits[0] and digits[0] <= longest):
            code = "PLS-00215" if plsql else "ORA-00910" if sizes else "ORA-00906"
            raise OracleError(code, f"{name} needs a length from 1 to {longest}", node.line)
        return Type("text", digits[0] if digits else None, in_characters="CHAR" in sizes)
    if name == "TIMESTAMP":
        return TIMESTAMP
    if name == "VECTOR" and version >= 23:
        return Type("vector", digits[0] if digits else None, 32 if "FLOAT32" in sizes else 64)
    if name == "BINARY_FLOAT" and not plsql:
        return SINGLE
    if name in ("CHAR", "FLOAT", "BINARY_FLOAT", "SIMPLE_INTEGER", "RAW", "BLOB", "NVARCHAR2", "ROWID"):
        raise not_modelled(f"the type {name}", node.line)
    return None if sizes else _SQL_TYPES.get(name) or (_PLSQL_TYPES.get(name) if plsql else None)


def column_type(node: Node, version: int) -> Type:
    found = built_in_type(node, plsql=False, version=version) if node.data == "datatype" else None
    if found is None:
        raise OracleError("ORA-00902", f"invalid datatype {'.'.join(node[0])}", node.line)
    return found


def numeric_result(*types: Type) -> Type:
    """One BINARY_DOUBLE operand converts the others."""
    if any(each.kind == "double" for each in types):
        return DOUBLE
    return INTEGER if all(each.is_whole or each is NULL for each in types) else NUMBER


def common_type(types: list[Type], code: str = "ORA-00932") -> Type:
    """The type of a CASE, a COALESCE or a column of a set operation, whose branches must be of one family."""
    known = [each for each in types if each.kind != "null"]
    if not known or all(each == known[0] for each in known):
        return known[0] if known else NULL
    if all(each.is_numeric for each in known):
        return numeric_result(*known)
    if all(each.is_text for each in known):
        return CLOB if CLOB in known else TEXT
    if all(each.is_moment for each in known):
        return TIMESTAMP
    raise OracleError(code, f"inconsistent datatypes: {' and '.join(sorted({each.kind for each in known}))}")
