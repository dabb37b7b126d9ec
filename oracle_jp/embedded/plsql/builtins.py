"""Arithmetic, and the built-in functions that loops call often. The others are evaluated by their SQL translation.

Except in `replace`, no argument here is null: the compiled code has tested them.
"""

import math
import re
from collections.abc import Callable
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from typing import Any

from ..errors import OracleError
from .runtime import Number, to_number, value_error


def divide(dividend: Number, divisor: Number) -> Any:
    if not divisor:
        raise OracleError("ORA-01476", "divisor is equal to zero")
    return to_number(Decimal(dividend) / divisor)


def divide_doubles(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else dividend * math.inf


def quotient(dividend: int, divisor: int) -> Any:
    """TRUNC(dividend / divisor)."""
    return dividend // divisor if dividend >= 0 and divisor > 0 else int(divide(dividend, divisor))


def _real(of_doubles: Callable[..., float], of_numbers: Callable[..., Any]) -> Callable[..., Any]:
    def function(first: Any, *rest: Any) -> Any:
        try:
            return of_doubles(first, *rest) if type(first) is float else to_number(of_numbers(Decimal(first), *rest))
        except (ArithmeticError, ValueError) as error:
            if type(first) is not float:
                raise value_error(f"argument {first} is out of range") from None
            if isinstance(error, OverflowError):
                return math.inf
            return math.nan if first else math.inf if rest else -math.inf

    return function


def _rounding(of_doubles: Callable[[float], int], mode: str) -> Callable[..., Any]:
    def function(value: Any, places: Any = None) -> Any:
        if places is None and type(value) is float:
            return float(of_doubles(value)) if math.isfinite(value) else value
        number = Decimal(to_number(value) or 0)
        return to_number(number.scaleb(int(places or 0)).to_integral_value(mode).scaleb(-int(places or 0)))

    return function


def mod(dividend: Any, modulus: Any) -> Any:
    if not modulus:
        return dividend
    remainder = abs(dividend) % abs(modulus)
    return remainder if dividend >= 0 else -remainder


def greatest(result: Any, *others: Any) -> Any:
    """NaN is above every number."""
    for value in others:
        if value > result or value != value:
            result = value
    return result


def least(result: Any, *others: Any) -> Any:
    for value in others:
        if value < result or result != result:
            result = value
    return result


def substr(text: Any, start: Number, length: Number | None = None) -> Any:
    first = int(start) - 1 if start >= 1 else len(text) + int(start) if start <= -1 else 0
    if first < 0 or (length is not None and length < 1):
        return None
    return text[first : None if length is None else first + int(length)] or None


def substrb(text: str, start: Number, length: Number | None = None) -> str | None:
    return (substr(text.encode(), start, length) or b"").decode(errors="ignore") or None


def instr(text: str, sought: str, start: Number = 1, occurrence: Number = 1) -> int:
    position = int(start) - 2 if start > 0 else len(text) + int(start) + 1
    for _ in range(int(occurrence) if start else 0):
        position = text.find(sought, position + 1) if start > 0 else text.rfind(sought, 0, position + len(sought) - 1)
        if position < 0:
            break
    return position + 1 if start else 0


def replace(text: str | None, old: str | None, new: str | None = None) -> str | None:
    return text if text is None or old is None else text.replace(old, new or "") or None


def like(text: str, pattern: str, escape: str | None = None) -> bool:
    pieces = re.findall(f"{re.escape(escape)}.|." if escape else ".", pattern, re.S)
    stretches = [""]
    for piece in pieces:
        if piece == "%":
            stretches.append("")
        else:
            stretches[-1] += "." if piece == "_" else re.escape(piece[-1])
    # The first place that an inner stretch fits is as good as any, and trying others takes exponential time.
    inner = "".join(f"(?>.*?{stretch})" for stretch in stretches[1:-1])
    last = f".*{stretches[-1]}" if len(stretches) > 1 else ""
    return re.fullmatch(stretches[0] + inner + last, text, re.S) is not None


def _case(convert: Callable[[str], str]) -> Callable[[str], str]:
    """Oracle changes case letter by letter, and never turns one letter into two."""
    return lambda text: (
        convert(text) if text.isascii() else "".join(to if len(to := convert(each)) == 1 else each for each in text)
    )


NUMERIC: dict[str, Callable[..., Any]] = {
    "ABS": abs,
    "SQRT": _real(math.sqrt, Decimal.sqrt),
    "EXP": _real(math.exp, Decimal.exp),
    "LN": _real(math.log, Decimal.ln),
    "POWER": _real(math.pow, lambda base, exponent: base**exponent if exponent else 1),
    "FLOOR": _rounding(math.floor, "ROUND_FLOOR"),
    "CEIL": _rounding(math.ceil, "ROUND_CEILING"),
    "TRUNC": _rounding(math.trunc, ROUND_DOWN),
    "ROUND": _rounding(round, ROUND_HALF_UP),
    "MOD": mod,
    "SIGN": lambda value: (value > 0 or value != value) - (value < 0),
    "BITAND": lambda left, right: int(left) & int(right),
    "GREATEST": greatest,
    "LEAST": least,
}
# Each with the kinds of its arguments: t for text, n for a number.
TEXTUAL: dict[str, tuple[str, Callable[..., Any]]] = {
    "LENGTH": ("t", len),
    "LENGTHB": ("t", lambda text: len(text.encode())),
    "SUBSTR": ("tnn", substr),
    "SUBSTRB": ("tnn", substrb),
    "INSTR": ("ttnn", instr),
    "UPPER": ("t", _case(str.upper)),
    "LOWER": ("t", _case(str.lower)),
    "TRIM": ("t", lambda text: text.strip(" ") or None),
    "LTRIM": ("tt", lambda text, characters=" ": text.lstrip(characters) or None),
    "RTRIM": ("tt", lambda text, characters=" ": text.rstrip(characters) or None),
    "REPLACE": ("ttt", replace),
    "CHR": ("n", lambda code: chr(int(code))),
}
IN_PYTHON = {
    **NUMERIC,
    **{name: function for name, (_, function) in TEXTUAL.items()},
    "divide": divide,
    "divide_doubles": divide_doubles,
    "quotient": quotient,
    "like": like,
}
