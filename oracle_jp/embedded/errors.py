"""Errors, shaped like Oracle's and python-oracledb's."""

import re
from dataclasses import dataclass

import duckdb

NOT_MODELLED = "ORA-03001"


class OracleError(Exception):
    """An error that PL/SQL can handle, or that stops a compilation."""

    def __init__(self, full_code: str, text: str, line: int = 0, identity: str = "") -> None:
        super().__init__(f"{full_code}: {text}")
        self.full_code = full_code
        self.line = line
        self.code = int(full_code[4:])
        # What a handler matches on: the code, or the declaration of a user's own exception.
        self.identity = identity or full_code

    @property
    def sqlcode(self) -> int:
        return {1403: 100, 6510: 1}.get(self.code, -self.code)


def not_modelled(what: str, line: int = 0) -> OracleError:
    return OracleError(NOT_MODELLED, f"the embedded runner does not model {what}", line)


@dataclass(frozen=True)
class ErrorInfo:
    code: int
    full_code: str
    message: str

    def __str__(self) -> str:
        return self.message


class DatabaseError(Exception):
    """What a client sees. As in python-oracledb, `args[0]` has `code`, `full_code` and `message`."""


_RAISED_BY_SQL = re.compile(r"Invalid Input Error: (ORA-\d{5}): (.*)")
_ORACLE_CODES = (
    (duckdb.InterruptException, "", "ORA-01013", "user requested cancel of current operation"),
    (duckdb.Error, "NOT NULL constraint", "ORA-01400", "cannot insert NULL"),
    (duckdb.Error, "CHECK constraint", "ORA-02290", "check constraint violated"),
    (duckdb.ConstraintException, "", "ORA-00001", "unique constraint violated"),
    (duckdb.TransactionException, "constraint", "ORA-00001", "unique constraint violated"),
    (duckdb.TransactionException, "onflict", "ORA-08177", "can't serialize access for this transaction"),
    (duckdb.BinderException, "GROUP BY clause", "ORA-00979", "not a GROUP BY expression"),
    (duckdb.BinderException, "cannot contain aggregates", "ORA-00934", "group function is not allowed here"),
    (duckdb.BinderException, "window function", "ORA-30483", "window functions are not allowed here"),
    (duckdb.Error, "More than one row", "ORA-01427", "single-row subquery returns more than one row"),
    (duckdb.ConversionException, "convert string", "ORA-01722", "invalid number"),
    (duckdb.Error, "cannot encode str", "ORA-29275", "partial multibyte character: some text is not valid Unicode"),
    (duckdb.OutOfMemoryException, "", "ORA-04030", "out of process memory"),
    ((duckdb.IOException, duckdb.TransactionException, duckdb.FatalException), "", "ORA-01114", "IO error"),
)


def from_python(error: BaseException) -> OracleError | None:
    """For what a statement can make Python itself raise, while it is translated or run."""
    if isinstance(error, RecursionError | SyntaxError):
        return not_modelled("nesting or recursion this deep")
    if isinstance(error, MemoryError):
        return OracleError("ORA-04030", "out of process memory")
    if isinstance(error, UnicodeError):
        return OracleError("ORA-29275", "partial multibyte character: some text is not valid Unicode")
    if isinstance(error, ArithmeticError | ValueError):
        return not_modelled(f"this value ({error!s:.200})")
    if isinstance(error, TypeError | LookupError | AttributeError | AssertionError):
        return OracleError("ORA-00600", f"internal error in the embedded runner ({error!r:.200})")
    return None


def from_duckdb(error: duckdb.Error) -> OracleError:
    detail = str(error).partition("\n")[0]
    if raised := _RAISED_BY_SQL.match(detail):
        return OracleError(raised[1], raised[2])
    for kind, phrase, code, text in _ORACLE_CODES:
        if isinstance(error, kind) and phrase in detail:
            return OracleError(code, f"{text} ({detail})")
    return not_modelled(f"this statement or value ({detail})")
