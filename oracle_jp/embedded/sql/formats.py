"""TO_CHAR, TO_NUMBER and TO_DATE with format models."""

import re

from ..datatypes import TEXT, Type
from ..errors import NOT_MODELLED, OracleError, not_modelled
from .values import DECIMAL_MARK, Sql, as_number, as_text, convert, number_text, quote, raising, text_number

_NUMBER_FORMAT = re.compile(r"(FM)?([09][09,]*)(?:([.D])(0*)(9*))?(EEEE)?")
_DATE_PARTS = {
    "YYYY": "%Y",
    "MM": "%m",
    "DD": "%d",
    "HH24": "%H",
    "MI": "%M",
    "SS": "%S",
    "FF3": "%g",
    "FF6": "%f",
}


def _literal(value: Sql) -> str:
    if not isinstance(value.literal, str):
        raise not_modelled("a format that is not a literal")
    return value.literal


def _decimal_mark(nls: Sql | None) -> str:
    if nls is None:
        return DECIMAL_MARK
    if not (setting := re.fullmatch(r"\s*NLS_NUMERIC_CHARACTERS\s*=\s*'(.).'\s*", _literal(nls), re.I)):
        raise OracleError("ORA-12702", "invalid NLS parameter string used in SQL function")
    return quote(setting[1])


def _date_format(model: Sql) -> str:
    pieces = re.findall(rf'{"|".join(_DATE_PARTS)}|"[^"%]*"|.', _literal(model), re.I)
    if any(len(piece) == 1 and piece not in " -/:.," for piece in pieces):
        raise not_modelled(f"the date format {model.literal}")
    return quote("".join(_DATE_PARTS.get(piece.upper(), piece.strip('"')) for piece in pieces))


def to_char(value: Sql, model: Sql | None = None, nls: Sql | None = None) -> Sql:
    if model is None:
        return Sql(as_text(value).text, TEXT)
    if value.type.is_moment:
        return Sql(f"strftime({value}, {_date_format(model)})", TEXT)
    value, mark, written = as_number(value), _decimal_mark(nls), _literal(model).upper()
    if written in ("TM", "TM9") and value.type.kind != "double":
        return number_text(value, mark)
    if not (parts := _NUMBER_FORMAT.fullmatch(written)):
        raise not_modelled(f"the number format {written} for a {value.type.kind}")
    trimmed, whole, point, zeros, nines, scientific = parts.groups("")
    places = len(zeros + nines)
    if scientific:
        beyond = raising(NOT_MODELLED, "the embedded runner does not model a format beyond the range of NUMBER")
        fits = f"{value} = 0 OR abs({value}) BETWEEN 1e-130 AND 1e126"
        text = f"CASE WHEN NOT ({fits}) THEN {beyond} ELSE printf('%.{places}E', {value}::DOUBLE) END"
    else:
        digits = whole.replace(",", "")
        rounded = f"round({value}::DOUBLE, {places})"
        width = len(digits.lstrip("9")) + (places + 1 if point else 0)
        text = f"printf('%{',' if ',' in whole else f'0{width or 1}'}.{places}f', abs({rounded}))"
        if point and "0" not in digits:
            text = f"ltrim({text}, '0')"
        text = f"(CASE WHEN {rounded} < 0 THEN '-' ELSE '' END || {text})"
        text = f"CASE WHEN abs({rounded}) >= 1e{len(digits)} THEN repeat('#', {len(written) + 1}) ELSE {text} END"
    if trimmed:
        text = rf"regexp_replace({text}, '(\.\d{{{len(zeros)}}}\d*?)0*(E|$)', '\1\2')"
    else:
        text = f"printf('%{len(written) + 1 + bool(scientific)}s', {text})"
    return Sql(f"replace({text}, '.', {mark})" if point == "D" else text, TEXT)


def to_number(
    result: Type, value: Sql, model: Sql | None = None, nls: Sql | None = None, default: Sql | None = None
) -> Sql:
    if not value.type.is_text:
        return convert(value, result)
    if model is None:
        return text_number(value, result, default=default)
    if not (parts := _NUMBER_FORMAT.fullmatch(_literal(model).upper())) or "," in parts[2]:
        raise not_modelled(f"the number format {model.literal}")
    _, whole, point, zeros, nines, scientific = parts.groups("")
    mark = _decimal_mark(nls) if point == "D" else "'.'"
    exponent = r"E[+-]?\d+" if scientific else ""
    fits = rf"'\s*-?\d{{0,{len(whole)}}}([' || {mark} || ']\d{{0,{len(zeros + nines)}}})?{exponent}'"
    invalid = default or raising("ORA-01722", "invalid number")
    number = text_number(value, result, mark, default)
    return Sql(f"CASE WHEN NOT regexp_full_match({value}, {fits}) THEN {invalid} ELSE {number} END", result)


def to_moment(result: Type, value: Sql, model: Sql) -> Sql:
    parsed = f"try_strptime({as_text(value)}, {_date_format(model)})"
    invalid = raising("ORA-01861", "literal does not match format string")
    return Sql(f"CASE WHEN {value} IS NOT NULL AND {parsed} IS NULL THEN {invalid} ELSE {parsed} END", result)
