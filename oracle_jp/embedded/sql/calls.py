"""PL/SQL functions in SQL. DuckDB cannot call back, so only one with no arguments is modelled: it is run beforehand."""

import functools
import re
from typing import TYPE_CHECKING

from ..catalog import SchemaObject
from ..datatypes import TEXT
from ..errors import OracleError, not_modelled
from .values import Sql, quote

if TYPE_CHECKING:
    from ..session import Session

_CALL = re.compile(r"getvariable\('call (\w+)\.(\w+)'\)")


def packaged_function(package: SchemaObject, function: str, has_arguments: bool) -> Sql:
    if has_arguments or not re.search(rf"\bfunction {re.escape(function)} return varchar2;", package.text, re.I):
        raise not_modelled(f"a call to {package.name}.{function} from SQL; only `function name return varchar2` is")
    return Sql(f"getvariable('call {package.name}.{function}')::VARCHAR", TEXT)


def run_functions(session: Session, sql: str) -> None:
    """Leaves the result of each function that `sql` calls where it will look for it."""
    for package, function in _called(sql):
        writes = session.writes
        result = getattr(session.packages[package], f"_{function}")()
        if session.writes != writes:
            raise OracleError("ORA-14551", "cannot perform a DML operation inside a query")
        session.engine.execute(f'SET VARIABLE "call {package}.{function}" = {quote(result) if result else "NULL"}')


@functools.lru_cache(maxsize=4096)
def _called(sql: str) -> frozenset[tuple[str, str]]:
    return frozenset(_CALL.findall(sql))
