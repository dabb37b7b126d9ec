"""Refuses, by name, a value that cannot reach PL/SQL. The procedures check those that can."""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from oracle_jp.errors import JpError

_LONGEST_TEXT = 32_767
_MOST_ROWS = 2**31 - 1


def for_procedure(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Named as parameters are. None is left out, so that its default holds, except as the name of a run."""
    given = {name: value for name, value in arguments.items() if value is not None or name in ("name", "other")}
    for name, value in given.items():
        if name in ("name", "other", "save_as") or isinstance(value, bool) or not isinstance(value, Real | Decimal):
            check_text(name, value)
        elif value and not 1e-100 <= abs(given[name]) <= 1e100:
            raise JpError(f"{name} is {value!r}; it must be 0, or a number of a size from 1e-100 to 1e100")
    return {f"p_{name}": value for name, value in given.items()}


def check_text(name: str, value: Any) -> None:
    if not isinstance(value, str):
        raise JpError(f"{name} is {value!r}; it must be text")
    if (size := len(value.encode(errors="replace"))) > _LONGEST_TEXT:
        raise JpError(f"too many bytes in {name}: {size}, and the limit is {_LONGEST_TEXT}")


def check_count(name: str, value: Any) -> None:
    """For a number of rows that no procedure sees."""
    if value is not None and not (isinstance(value, Integral) and 0 <= int(value) <= _MOST_ROWS):
        raise JpError(f"{name} is {value!r}; it must be a whole number from 0 to {_MOST_ROWS}")
