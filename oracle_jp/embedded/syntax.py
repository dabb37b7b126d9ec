"""Syntax trees, and Oracle's rules for names."""

from collections.abc import Iterator
from typing import Any

from .errors import OracleError


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


RESERVED_IN_BOTH = _words(
    """ALL ALTER AND ANY AS ASC BETWEEN BY CHECK CLUSTER COMPRESS CONNECT CREATE DEFAULT DESC DISTINCT DROP ELSE
    EXCLUSIVE FOR FROM GRANT GROUP HAVING IDENTIFIED IN INDEX INSERT INTERSECT INTO IS LIKE LOCK MINUS MODE
    NOCOMPRESS NOT NOWAIT NULL OF ON OPTION OR ORDER PUBLIC RESOURCE REVOKE SELECT SHARE SIZE START TABLE THEN
    TO UNION UNIQUE UPDATE VALUES VIEW WHERE WITH"""
)
RESERVED_IN_SQL = RESERVED_IN_BOTH | _words(
    """ACCESS ADD AUDIT CHAR COLUMN COLUMN_VALUE COMMENT CURRENT DATE DECIMAL DELETE EXISTS FILE FLOAT IMMEDIATE
    INCREMENT INITIAL INTEGER LEVEL LONG MAXEXTENTS MLSLABEL MODIFY NESTED_TABLE_ID NOAUDIT NUMBER OFFLINE
    ONLINE PCTFREE PRIOR PRIVILEGES RAW RENAME ROW ROWID ROWNUM ROWS SESSION SET SMALLINT SUCCESSFUL SYNONYM
    SYSDATE TRIGGER UID USER VALIDATE VARCHAR VARCHAR2 WHENEVER"""
)
RESERVED_IN_PLSQL = RESERVED_IN_BOTH | _words(
    """AT BEGIN CASE CLUSTERS COLAUTH COLUMNS CRASH CURSOR DECLARE END EXCEPTION FETCH FUNCTION GOTO IF INDEXES
    OVERLAPS PROCEDURE SQL SUBTYPE TABAUTH TYPE VIEWS WHEN"""
)


class Node:
    """A rule of grammar.lark. A child is a node, a token (a `str` with `type` and `line`), or None if left out."""

    __slots__ = ("children", "data")

    def __init__(self, data: str, children: list[Any]) -> None:
        self.data = str(data)
        self.children = children

    def __iter__(self) -> Iterator[Any]:
        return iter(self.children)

    def __getitem__(self, index: Any) -> Any:
        return self.children[index]

    def __repr__(self) -> str:
        """The same for two pieces of source that differ only in layout."""
        return f"{self.data}({', '.join(str(child) for child in self.children)})"

    @property
    def line(self) -> int:
        return next((line for child in self.children if child is not None and (line := child.line)), 0)

    def descendants(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += [child for child in node.children if isinstance(child, Node)]

    def mentions(self, name: str) -> bool:
        """Whether the bare name occurs here, outside any subquery."""
        if self.data == "name":
            return is_keyword(self[0], frozenset({name}))
        return self.data != "query" and any(isinstance(child, Node) and child.mentions(name) for child in self)


def is_keyword(token: Any, words: frozenset[str]) -> bool:
    """A name in double quotes keeps its quotes in `token.value`, and is never a keyword."""
    return token in words and not token.value.startswith('"')


def sql_name(token: Any, code: str = "ORA-00904") -> str:
    if is_keyword(token, RESERVED_IN_SQL):
        raise OracleError(code, f"{token} is a reserved word and cannot be a name", token.line)
    return str(token)


def plsql_name(token: Any) -> str:
    if is_keyword(token, RESERVED_IN_PLSQL):
        raise OracleError("PLS-00103", f"{token} is a reserved word and cannot be a name", token.line)
    return str(token)


def name_path(node: Node) -> list[Any] | None:
    """The parts of `a.b.c`, or None for any other expression."""
    if node.data == "name":
        return [node[0]]
    if node.data == "member" and (head := name_path(node[0])):
        return [*head, node[1]]
    return None
