"""What compiled PL/SQL calls at run time.

NULL is None. A NUMBER is an int or a Decimal, a BINARY_DOUBLE a float, a record a list and an array a dict.
"""

import bisect
import datetime
import itertools
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any

from ..datatypes import LONGEST_PLSQL_TEXT, Type
from ..errors import OracleError

if TYPE_CHECKING:
    from ..session import Row, Session
    from ..sql.statements import Statement

OMITTED: Any = object()
Number = int | Decimal
_STRETCH = 1024


class Jump(Exception):
    """An EXIT or CONTINUE that leaves more than the innermost loop."""


def value_error(cause: str) -> OracleError:
    return OracleError("ORA-06502", f"PL/SQL: numeric or value error: {cause}")


def overflow() -> int:
    raise OracleError("ORA-01426", "numeric overflow")


def raise_application_error(code: int | None, message: str | None) -> None:
    if code is None or not -20999 <= code <= -20000:
        raise OracleError("ORA-21000", f"error number argument to raise_application_error of {code} is out of range")
    raise OracleError(f"ORA{code}", (message or "").encode()[:2048].decode(errors="ignore"))


def sqlcode() -> int:
    error = sys.exception()
    return error.sqlcode if isinstance(error, OracleError) else 0


def sqlerrm() -> str:
    error = sys.exception()
    return str(error) if isinstance(error, OracleError) else "ORA-0000: normal, successful completion"


class Array(dict[Any, Any]):
    """An associative array. Its sorted keys are kept only once something walks them."""

    _sorted: list[Any] | None = None

    def __missing__(self, key: Any) -> Any:
        raise OracleError("ORA-01403", "no data found") if key is not None else null_key()

    def _keys(self) -> list[Any]:
        # Keys leave only through `delete`, so the list is out of date exactly when it is too short.
        if self._sorted is None or len(self._sorted) != len(self):
            self._sorted = sorted(self)
        return self._sorted

    def first(self) -> Any:
        return self._keys()[0] if self else None

    def last(self) -> Any:
        return self._keys()[-1] if self else None

    def next(self, key: Any) -> Any:
        keys = self._keys()
        position = len(keys) if key is None else bisect.bisect_right(keys, key)
        return keys[position] if position < len(keys) else None

    def prior(self, key: Any) -> Any:
        keys = self._keys()
        position = 0 if key is None else bisect.bisect_left(keys, key)
        return keys[position - 1] if position else None

    def delete(self, key: Any = OMITTED, last: Any = OMITTED) -> None:
        if key is OMITTED:
            self.replace({})
        elif last is not OMITTED:
            for each in [each for each in self if None not in (key, last) and key <= each <= last]:
                self.delete(each)
        elif key in self:
            if self._sorted is not None and len(self._sorted) == len(self):
                del self._sorted[bisect.bisect_left(self._sorted, key)]
            else:
                self._sorted = None
            del self[key]

    def replace(self, other: dict[Any, Any]) -> None:
        self.clear()
        self.update(other)
        self._sorted = None

    def slot(self, key: Any, make: Callable[[], Any]) -> Any:
        """The element, created if it is missing, so that a part of it can be assigned."""
        if key not in self:
            self[key] = make()
        return self[key]


def null_key() -> Any:
    raise value_error("NULL index table key value")


def copy(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [copy(each) for each in value]
    if not isinstance(value, Array):
        return value
    has_parts = isinstance(next(iter(value.values()), None), list | tuple | Array)
    return Array({key: copy(each) for key, each in value.items()} if has_parts else value)


# Conversions


def to_number(value: Any, mark: str = ".") -> Number | None:
    if value is None or type(value) is int:
        return value
    if isinstance(value, float):
        value = Decimal(repr(float(value))) if math.isfinite(value) else Decimal(overflow())
    elif isinstance(value, str):
        try:
            value = Decimal(value.replace("_", "?").replace(".", "?" if mark != "." else ".").replace(mark, "."))
        except InvalidOperation:
            value = None
    if not isinstance(value, Decimal) or not value.is_finite():
        raise value_error("character to number conversion error")
    if value.adjusted() > 125:
        overflow()
    return int(value) if value == value.to_integral_value() else value


def to_sized_number(value: Any, precision: int | None, scale: int, mark: str = ".") -> Number | None:
    number = to_number(value, mark)
    if isinstance(number, Decimal):
        number = to_number(number.quantize(Decimal(1).scaleb(-scale), ROUND_HALF_UP))
    if precision and number is not None and abs(number) >= 10 ** (precision - scale):
        raise value_error("number precision too large")
    return number


def to_pls_integer(value: Any, mark: str = ".") -> Any:
    if type(value) is not int:
        value = to_sized_number(value, None, 0, mark)
    return value if value is None or -2147483648 <= value <= 2147483647 else overflow()


def to_double(value: Any, mark: str = ".") -> float | None:
    if type(value) is float:
        return value
    if isinstance(value, str):
        value = to_number(value, mark)
    return None if value is None else float(value)


def to_text(value: Any, mark: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return str(value).title()
        digits, exponent = f"{value:.16E}".split("E")
        return f"{digits[:3]}{digits[3:].rstrip('0')}E{int(exponent):+04}".replace(".", mark)
    if isinstance(value, Decimal):
        text = f"{value.normalize():f}"
        return (text.replace("0.", ".", 1) if abs(value) < 1 else text).replace(".", mark)
    raise OracleError("ORA-03001", "the embedded runner does not model a date as text with no format")


def fit_text(text: str | None, size: int, in_characters: bool) -> str | None:
    if text is not None and len(text if in_characters or text.isascii() else text.encode()) > size:
        raise value_error("character string buffer too small")
    return text


def concatenate(is_clob: bool, *parts: str | None) -> str | None:
    text = "".join(filter(None, parts)) or None
    return text if is_clob else fit_text(text, LONGEST_PLSQL_TEXT, False)


def to_date(value: Any) -> Any:
    return value.replace(microsecond=0) if isinstance(value, datetime.datetime) else value


def compare_doubles(left: float, right: float) -> int:
    """For when one is NaN, which equals itself and is greater than all else."""
    return math.isnan(left) - math.isnan(right)


# Rows


def canonical(rows: list[Row], number_columns: Sequence[int], convert: Callable[[Any], Any] = to_number) -> list[Row]:
    """DuckDB gives a NUMBER as a float, which in PL/SQL would mean a BINARY_DOUBLE."""
    if not number_columns or not rows:
        return rows
    columns: list[Any] = list(zip(*rows, strict=True))
    for position in number_columns:
        columns[position] = map(convert, columns[position])
    return list(zip(*columns, strict=True))


def number_positions(columns: Sequence[tuple[str, Type]]) -> list[int]:
    return [position for position, (_, kind) in enumerate(columns) if kind.kind == "number"]


def only_row(rows: list[Row]) -> Row:
    if not rows:
        raise OracleError("ORA-01403", "no data found")
    if len(rows) > 1:
        raise OracleError("ORA-01422", "exact fetch returns more than requested number of rows")
    return rows[0]


def execute_immediate(
    session: Session, text: str | None, values: list[Any], types: tuple[Type, ...], width: int | None
) -> list[Row]:
    """`width` is the number of values that a row must have, or None if no rows are wanted."""
    outcome = session.dynamic.execute(text, values, types)
    if outcome.has_compile_errors:
        raise OracleError("ORA-24344", "success with compilation error")
    if width is None:
        return []
    if outcome.query is None or outcome.columns is None or width not in (0, len(outcome.columns)):
        raise OracleError("ORA-01007", "the INTO list does not match the statement's select list")
    return select(session, outcome.query, values, number_positions(outcome.columns))


def select(session: Session, query: Statement, values: Sequence[Any], number_columns: Sequence[int]) -> list[Row]:
    return canonical(session.rows(query, values), number_columns)


class Cursor:
    """An open ref cursor."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows: list[Row] | None = rows
        self.rowcount = 0
        self.found: bool | None = None

    def fetch(self, count: int | None, width: int) -> list[Row]:
        assert self.rows is not None
        rows = self.rows[self.rowcount : None if count is None else self.rowcount + count]
        if rows and len(rows[0]) != width:
            raise OracleError("ORA-01007", "the INTO list does not match the cursor's select list")
        self.rowcount += len(rows)
        self.found = len(rows) == count
        return rows


def opened(cursor: Cursor | None) -> Cursor:
    if cursor is None or cursor.rows is None:
        raise OracleError("ORA-01001", "invalid cursor")
    return cursor


# Loops. One that runs no SQL must look for a cancel itself.


def stop_for_cancel(session: Session) -> None:
    session.cancelled = False
    raise OracleError("ORA-01013", "user requested cancel of current operation")


def loop_range(session: Session, low: int | None, high: int | None, reverse: bool) -> Iterable[int]:
    """A look at every step would slow the tightest loops, so it is taken at the start and after each stretch."""
    if low is None or high is None:
        raise value_error("a loop bound is NULL")
    if session.cancelled:
        stop_for_cancel(session)
    steps = range(high, low - 1, -1) if reverse else range(low, high + 1)
    return steps if high - low < _STRETCH else itertools.chain.from_iterable(_stretches(session, steps))


def _stretches(session: Session, steps: range) -> Iterator[range]:
    for start in range(0, len(steps), _STRETCH):
        if session.cancelled:
            stop_for_cancel(session)
        yield steps[start : start + _STRETCH]
