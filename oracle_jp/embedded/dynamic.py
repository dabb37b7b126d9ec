"""Text that arrives at run time, from a client or from EXECUTE IMMEDIATE."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import trace
from .catalog import Key, Schema
from .datatypes import Type
from .ddl import Definition
from .errors import OracleError, not_modelled
from .parser import package_head, parse
from .placeholders import DML, check_bind_count, placeholders
from .sql.queries import Columns
from .sql.statements import Statement, parameter, translate
from .sql.values import Sql
from .syntax import Node

if TYPE_CHECKING:
    from .session import Session

_MOST_CACHED = 2000
_PARAMETERS = {
    "NLS_NUMERIC_CHARACTERS": (".,", ",."),
    "NLS_SORT": ("BINARY", "BINARY_CI"),
    "NLS_COMP": ("BINARY", "LINGUISTIC"),
    "NLS_LENGTH_SEMANTICS": ("BYTE",),
}


@dataclass
class Outcome:
    """A query is left for the caller to fetch, as rows or as Arrow."""

    query: Statement | None = None
    columns: Columns | None = None
    has_compile_errors: bool = False


class _Binds:
    def __init__(self, tokens: list[Any], types: Sequence[Type]) -> None:
        self._by_position = {
            token.start_pos: parameter(number, kind)
            for number, (token, kind) in enumerate(zip(tokens, types, strict=True), 1)
        }

    def placeholder(self, token: Any) -> Sql:
        bind = self._by_position[token.start_pos]
        if bind.type.kind == "boolean" or bind.type.is_composite:
            raise OracleError("PLS-00457", "expressions have to be of SQL types")
        return bind

    def variable(self, node: Node) -> Sql | None:
        return None

    def declares(self, name: str) -> bool:
        return False


class DynamicSql:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._compiled: dict[tuple[str, tuple[Type, ...]], tuple[dict[Key, str | None], Any]] = {}

    def execute(self, text: str | None, values: list[Any], types: tuple[Type, ...]) -> Outcome:
        """A block assigns its OUT binds in `values`."""
        if not text:
            raise OracleError("ORA-06535", "statement string in EXECUTE IMMEDIATE is NULL or 0 length")
        session, head = self._session, package_head(text)
        tree = head or parse(text)
        check_bind_count(0 if head else len(placeholders(text)), len(values))
        if tree.data == "anonymous":
            names = list(zip(map(str, placeholders(text)), types, strict=True))
            self._cached(text, types, lambda schema: session.packages.compile_block(tree, schema, names))(values)
        elif tree.data == "query":
            return Outcome(*self.translated(text, types))
        elif tree.data in DML:
            session.run(self.translated(text, types)[0], values)
        elif tree.data == "transaction":
            session.commit() if tree[0] == "COMMIT" else session.rollback()
        elif tree.data == "set_parameter":
            self._set_parameter(tree[0], tree[2])
        elif tree.data != "set_parallel":
            session.commit()
            session.rowcount = 0
            with session.database.definition_lock:
                definition = Definition(session, text)
                getattr(definition, tree.data)(tree)
            if not definition.has_errors:
                trace.statement(text)
            return Outcome(has_compile_errors=definition.has_errors)
        trace.statement(text)
        return Outcome()

    def translated(self, text: str, types: tuple[Type, ...]) -> tuple[Statement, Columns]:
        result: tuple[Statement, Columns] = self._cached(
            text, types, lambda schema: translate(parse(text), schema, _Binds(placeholders(text), types))
        )
        return result

    def _cached(self, text: str, types: tuple[Type, ...], compile_text: Callable[[Schema], Any]) -> Any:
        catalog, known = self._session.catalog, self._compiled.get((text, types))
        if known is None or not catalog.still_holds(known[0]):
            if len(self._compiled) >= _MOST_CACHED:
                self._compiled.clear()
            schema = Schema(catalog)
            known = self._compiled[text, types] = schema.used, compile_text(schema)
            trace.statement(text)
        return known[1]

    def _set_parameter(self, name: str, value: str) -> None:
        if value.upper() not in _PARAMETERS.get(name, ()):
            raise not_modelled(f"setting {name} to {value}")
        if name == "NLS_NUMERIC_CHARACTERS":
            self._session.set_decimal_mark(value[0])
        else:
            self._session.set_nls(name, value.upper())
