"""A translated expression, and Oracle's conversions and operators on it."""

from dataclasses import dataclass, replace
from typing import Any

from ..datatypes import (
    CLOB,
    DATE,
    INTERVAL,
    LONGEST_SQL_TEXT,
    NULL,
    NUMBER,
    TEXT,
    TIMESTAMP,
    Type,
    numeric_result,
)
from ..errors import OracleError, not_modelled

DECIMAL_MARK = "coalesce(getvariable('decimal_mark'), '.')"
_MICROSECONDS_A_DAY = "86400000000"
_LONGEST_TRANSLATION = 2_000_000


@dataclass(frozen=True)
class Sql:
    """DuckDB text that needs no further brackets, and its Oracle type."""

    text: str
    type: Type
    literal: Any = None
    # Simpler expressions, one of which is null exactly when this one is.
    null_causes: tuple[str, ...] | None = None
    # A NUMBER that Oracle works out in decimal and DuckDB in binary.
    is_inexact: bool = False
    is_bind: bool = False

    def __post_init__(self) -> None:
        # A check repeats its operand, so the text of nested checks grows exponentially.
        if len(self.text) > _LONGEST_TRANSLATION:
            raise not_modelled("an expression this long or this deeply nested")

    def __str__(self) -> str:
        return self.text

    @property
    def nulls(self) -> tuple[str, ...]:
        if self.literal is not None:
            return ()
        return (self.text,) if self.null_causes is None else self.null_causes


SQL_NULL = Sql("NULL", NULL)


def strict(text: str, result: Type, *operands: Sql) -> Sql:
    """An expression that is null exactly when an operand is."""
    return Sql(text, result, null_causes=tuple(dict.fromkeys(cause for each in operands for cause in each.nulls)))


def settled(value: Sql) -> Sql:
    """Rounds off binary error where it would show, so that CEIL(0.55 * 100) is 55 as in Oracle."""
    if not value.is_inexact:
        return value
    places = f"14 - floor(log10(greatest(abs({value}), 1e-280)))::INTEGER"
    text = f"CASE WHEN {value} = trunc({value}) OR abs({value}) > 1e14 THEN {value} ELSE round({value}, {places}) END"
    return strict(text, value.type, value)


def quote(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def string(text: str) -> Sql:
    return Sql(f"({quote(text)})", Type("text", len(text.encode())), text) if text else SQL_NULL


def raising(code: str, text: str) -> str:
    return f"error({quote(f'{code}: {text}')})"


def text_result(text: str, result: Type = TEXT) -> Sql:
    """Oracle has no empty string."""
    return Sql(f"nullif({text}, '')", CLOB if result.kind == "clob" else TEXT)


def within_text_limit(text: str) -> Sql:
    too_long = raising("ORA-01489", "result of string concatenation is too long")
    return text_result(f"CASE WHEN strlen({text}) > {LONGEST_SQL_TEXT} THEN {too_long} ELSE {text} END")


def number_text(value: Sql, mark: str = DECIMAL_MARK) -> Sql:
    """A number as TO_CHAR writes it with no format: 0.5 is `.5`, and 0.5d is `5.0E-001`."""
    if value.type.is_whole:
        return strict(f"({value}::VARCHAR)", TEXT, value)
    if value.type.kind == "double":
        digits = rf"regexp_replace(printf('%.16E', {value}), '(\.\d+?)0*E', '\1E')"
        written = rf"regexp_replace({digits}, '([+-])(\d\d)$', '\10\2')"
        special = f"WHEN isnan({value}) THEN 'Nan' WHEN isinf({value}) THEN replace({value}::VARCHAR, 'i', 'I')"
    else:
        fixed = f"rtrim(TRY_CAST({value}::VARCHAR AS DECIMAL(38, 22))::VARCHAR, '0')"
        written = rf"regexp_replace({fixed}, '^(-?)0', '\1')"
        special = (
            f"WHEN {value} = trunc({value}) AND abs({value}) < 1e38 THEN {value}::HUGEINT::VARCHAR "
            f"WHEN abs({value}) >= 1e38 OR (abs({value}) < 1e-5 AND {value} <> round({value}, 22)) "
            f"THEN replace(upper({value}::VARCHAR), '.', {mark})"
        )
    return strict(f"CASE {special} ELSE replace({written}, '.', {mark}) END", TEXT, value)


def text_number(value: Sql, result: Type, mark: str = DECIMAL_MARK, default: Sql | None = None) -> Sql:
    pattern = rf"'(?i)\s*[+-]?((\d+[' || {mark} || ']?\d*|[' || {mark} || ']\d+)(e[+-]?\d+)?"
    pattern += r"|nan|inf|infinity)\s*'" if result.kind == "double" else r")\s*'"
    invalid = default or raising("ORA-01722", "invalid number")
    return Sql(
        f"CASE WHEN NOT regexp_full_match({value}, {pattern}) THEN {invalid} "
        f"ELSE trim(replace({value}, {mark}, '.'))::DOUBLE END",
        result,
    )


def as_text(value: Sql) -> Sql:
    if value.type.is_numeric:
        return number_text(settled(value))
    if value.type.is_moment:
        raise not_modelled("a date as text with no format, which would depend on NLS settings")
    return _expect(value, TEXT, value.type.is_text)


def as_number(value: Sql) -> Sql:
    return text_number(value, NUMBER) if value.type.is_text else _expect(value, NUMBER, value.type.is_numeric)


def as_moment(value: Sql) -> Sql:
    if value.type.is_text:
        raise not_modelled("text as a date with no format, which would depend on NLS settings")
    return _expect(value, TIMESTAMP, value.type.is_moment)


def _expect(value: Sql, wanted: Type, fits: bool) -> Sql:
    if value.type.kind == "null":
        return Sql(f"(NULL::{wanted.duckdb})", wanted)
    if not fits:
        raise OracleError("ORA-00932", f"inconsistent datatypes: expected {wanted.kind}, got {value.type.kind}")
    return value


def comparable(values: list[Sql]) -> list[Sql]:
    """Text that meets a number is read as a number."""
    if any(each.type.kind in ("clob", "vector") for each in values):
        raise OracleError("ORA-00932", "inconsistent datatypes: a CLOB or a vector cannot be compared")
    if any(each.type.is_moment for each in values):
        return [as_moment(each) for each in values]
    if any(each.type.is_numeric for each in values):
        return [as_number(each) if each.type.kind != "null" else each for each in values]
    return values


def convert(value: Sql, target: Type, where: str = "") -> Sql:
    """The value as a column or a CAST of that type takes it: rounded to its scale and checked against its size."""
    if value.type == target and target.kind != "null" and not value.is_inexact:
        return Sql(f"({value}::{target.duckdb})", target, null_causes=value.nulls)
    if target.is_numeric:
        return _convert_number(
            text_number(value, target) if value.type.is_text and not target.is_whole else value, target, where
        )
    if target.is_text:
        value = as_text(value)
        surely_fits = (value.type.size or 0) in range(1, (target.size or 0) + 1) and not value.type.in_characters
        if target.size is None or surely_fits:
            return Sql(value.text, target)
        length = "length" if target.in_characters else "strlen"
        too_long = raising("ORA-12899", f"value too large for column {where} (maximum: {target.size})")
        return Sql(f"CASE WHEN {length}({value}) > {target.size} THEN {too_long} ELSE {value} END", target)
    if target.is_moment:
        value = as_moment(value)
        return Sql(f"date_trunc('second', {value})" if target == DATE else value.text, target)
    return Sql(f"({_expect(value, target, value.type.kind in (target.kind, 'text'))}::{target.duckdb})", target)


def _convert_number(value: Sql, target: Type, where: str) -> Sql:
    value = settled(as_number(value))
    source, text, checks = value.type, value.text, ""
    if not source.is_whole and target.kind != "double" and (target.is_whole or target.scale):
        text = rounded("round", value, str(target.scale)) if target.scale else f"round({text})"
    if target.size and not (source.is_whole and (source.size or 99) <= target.size - (target.scale or 0)):
        too_large = raising("ORA-01438", f"value larger than specified precision allowed for {where or 'this type'}")
        checks = f"WHEN abs({text}) >= {10 ** (target.size - (target.scale or 0))} THEN {too_large}"
    elif target.kind != "double" and source.kind == "double":
        checks = f"WHEN NOT isfinite({text}) THEN {raising('ORA-01426', 'numeric overflow')}"
    elif target.kind == "number" and not (source.is_whole and (source.size or 99) <= 15):
        inexact = raising("ORA-03001", "the embedded runner does not model a NUMBER of over 15 digits; use NUMBER(38)")
        checks = f"WHEN typeof({text}) <> 'DOUBLE' AND abs({text}) > {2**53} THEN {inexact}"
    text = f"({text}::{target.duckdb})"
    return strict(f"CASE {checks} ELSE {text} END" if checks else text, target, value)


def divisor(value: Sql) -> str:
    if value.literal:
        return value.text
    return f"CASE WHEN {value} = 0 THEN {raising('ORA-01476', 'divisor is equal to zero')} ELSE {value} END"


def concatenate(parts: list[Sql]) -> Sql:
    parts = [as_text(part) for part in parts]
    text = f"concat({', '.join(part.text for part in parts)})"
    return text_result(text, CLOB) if any(part.type == CLOB for part in parts) else within_text_limit(text)


def arithmetic(left: Sql, operator: str, right: Sql) -> Sql:
    if left.type.is_moment or right.type.is_moment:
        return _date_arithmetic(left, operator, right)
    left, right = as_number(left), as_number(right)
    result = numeric_result(left.type, right.type)
    text, is_inexact = f"({left} {operator} {right})", result == NUMBER
    if operator == "/" and result.kind != "double":
        text, result = f"({left} / {divisor(right)})", NUMBER
    elif operator == "*" and result.kind != "double":
        # Oracle's integers have 38 digits, so a product must not overflow at 32 bits.
        text = f"({left} * 1::BIGINT * {right})"
    return replace(strict(text, result, left, right), is_inexact=is_inexact)


def rounded(function: str, value: Sql, places: str) -> str:
    """ROUND or TRUNC of the decimal number that a double stands for."""
    scale = f"pow(10, {places})"
    return f"({function}({settled(Sql(f'({value} * {scale})', NUMBER, is_inexact=True))}) / {scale})"


def _date_arithmetic(left: Sql, operator: str, right: Sql) -> Sql:
    if operator == "-" and left.type == right.type == DATE:
        return Sql(f"((epoch_us({left}) - epoch_us({right})) / {_MICROSECONDS_A_DAY})", NUMBER)
    if operator == "-" and left.type.is_moment and right.type.is_moment:
        return Sql(f"({left} - {right})", INTERVAL)
    if operator in "+-" and left.type.is_moment and right.type == INTERVAL:
        return Sql(f"({left} {operator} {right})", left.type)
    if operator in "+-" and left.type.is_moment and right.type.is_numeric:
        return Sql(f"(date_trunc('second', {left}) {operator} to_seconds(round({right} * 86400.0)))", DATE)
    raise OracleError("ORA-00932", f"inconsistent datatypes: {left.type.kind} {operator} {right.type.kind}")
