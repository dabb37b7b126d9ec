"""The single-row functions that the runner knows. Any other is refused."""

import inspect
import re
from collections.abc import Callable
from functools import partial

from ..catalog import SCHEMA
from ..datatypes import (
    BOOLEAN,
    CLOB,
    DATE,
    DOUBLE,
    INTEGER,
    INTERVAL,
    LONGEST_PLSQL_TEXT,
    NUMBER,
    TEXT,
    TIMESTAMP,
    common_type,
    numeric_result,
)
from ..errors import OracleError, not_modelled
from . import formats
from .values import (
    SQL_NULL,
    Sql,
    as_moment,
    as_number,
    as_text,
    comparable,
    concatenate,
    convert,
    quote,
    raising,
    rounded,
    settled,
    strict,
    string,
    text_result,
)

ZERO, ONE, BLANK = Sql("0", INTEGER, 0), Sql("1", INTEGER, 1), string(" ")
_NOW = "make_timestamp(epoch_us(now()))"
CONSTANTS = {
    "SYSDATE": Sql(f"date_trunc('second', {_NOW})", DATE),
    "SYSTIMESTAMP": Sql(_NOW, TIMESTAMP),
    "LOCALTIMESTAMP": Sql(_NOW, TIMESTAMP),
    "CURRENT_TIMESTAMP": Sql(_NOW, TIMESTAMP),
    "USER": string(SCHEMA),
    "BINARY_DOUBLE_INFINITY": Sql("('inf'::DOUBLE)", DOUBLE, float("inf")),
    "BINARY_DOUBLE_NAN": Sql("('nan'::DOUBLE)", DOUBLE, float("nan")),
    "BINARY_DOUBLE_MAX_NORMAL": Sql("1.7976931348623157e308", DOUBLE, 1.7976931348623157e308),
    "BINARY_DOUBLE_MIN_NORMAL": Sql("2.2250738585072014e-308", DOUBLE, 2.2250738585072014e-308),
}


def _real(template: str, count: int = 1) -> Callable[..., Sql]:
    """Outside its domain such a function gives NaN or infinity for a BINARY_DOUBLE, and fails for a NUMBER."""

    def translate(*arguments: Sql) -> Sql:
        if len(arguments) != count:
            raise OracleError("ORA-00909", "invalid number of arguments")
        numbers = [as_number(each) for each in arguments]
        text = template.format(*numbers)
        if numeric_result(*(each.type for each in numbers)) == DOUBLE:
            return strict(text, DOUBLE, *numbers)
        out_of_range = raising("ORA-01428", "argument is out of range")
        return strict(f"CASE WHEN NOT isfinite({text}) THEN {out_of_range} ELSE {text} END", NUMBER, *numbers)

    return translate


def _rounding(name: str, value: Sql, places: Sql | None = None) -> Sql:
    if value.type.is_moment and name == "trunc" and places is None:
        return Sql(f"date_trunc('day', {value})::TIMESTAMP", DATE)
    value = settled(as_number(value))
    if places is not None and value.type.is_whole:
        return Sql(f"{name}({value}, {_whole(places)}::INTEGER)", INTEGER)
    if places is not None:
        return Sql(rounded(name, value, _whole(places)), NUMBER)
    if value.type.is_whole:
        return value
    if name == "round" and value.type == DOUBLE:
        return strict(f"round_even({value}, 0)", DOUBLE, value)
    return strict(f"{name}({value})", numeric_result(value.type), value)


def _whole(value: Sql) -> str:
    value = as_number(value)
    return value.text if value.type.is_whole else f"trunc({value})::BIGINT"


def _mod(dividend: Sql, modulus: Sql) -> Sql:
    dividend, modulus = as_number(dividend), as_number(modulus)
    text = f"({dividend} % {modulus})"
    if not modulus.literal:
        text = f"CASE WHEN {modulus} = 0 THEN {dividend} ELSE {text} END"
    return strict(text, numeric_result(dividend.type, modulus.type), dividend, modulus)


def _extreme(name: str, first: Sql, *others: Sql) -> Sql:
    """Null if any argument is. The test is on the columns beneath, which DuckDB can often prove are never null."""
    values = [first, *map(as_text, others)] if first.type.is_text else comparable([first, *others])
    result = strict(f"{name}({', '.join(map(str, values))})", common_type([each.type for each in values]), *values)
    if not result.nulls:
        return result
    any_null = " OR ".join(f"{cause} IS NULL" for cause in result.nulls)
    return strict(f"CASE WHEN {any_null} THEN NULL ELSE {result} END", result.type, *values)


def _coalesce(first: Sql, second: Sql, *others: Sql) -> Sql:
    values = [first, second, *others]
    return Sql(f"coalesce({', '.join(map(str, values))})", common_type([each.type for each in values]))


def _like_first(first: Sql, other: Sql) -> Sql:
    return as_text(other) if first.type.is_text else as_number(other) if first.type.is_numeric else other


def choice(branches: list[tuple[str, Sql]], otherwise: Sql, subject: str = "") -> Sql:
    whens = " ".join(f"WHEN {test} THEN {value}" for test, value in branches)
    result = common_type([*(value.type for _, value in branches), otherwise.type])
    return Sql(f"CASE {subject} {whens} ELSE {otherwise} END", result)


def _decode(subject: Sql, search: Sql, result: Sql, *rest: Sql) -> Sql:
    values = [search, result, *rest]
    otherwise = values.pop() if len(values) % 2 else SQL_NULL
    tests = ["({} IS NOT DISTINCT FROM {})".format(*comparable([subject, each])) for each in values[::2]]
    results = [_like_first(result, each) for each in values[1::2]]
    return choice(list(zip(tests, results, strict=True)), _like_first(result, otherwise))


def _substr(text: Sql, start: Sql, length: Sql | None = None) -> Sql:
    text, first = as_text(text), _whole(start)
    if not (isinstance(start.literal, int) and start.literal > 0):
        first = (
            f"CASE WHEN {first} = 0 THEN 1 WHEN {first} > 0 THEN {first} "
            f"WHEN -{first} <= length({text}) THEN length({text}) + {first} + 1 END"
        )
    count = "" if length is None else f", greatest({_whole(length)}, 0)"
    return text_result(f"substring({text}, {first}{count})", text.type)


def _instr(text: Sql, sought: Sql, start: Sql = ONE) -> Sql:
    if start is ONE:
        return Sql(f"instr({as_text(text)}, {as_text(sought)})", INTEGER)
    found = f"instr(substring({as_text(text)}, {_whole(start)}), {as_text(sought)})"
    backwards = raising("ORA-03001", "the embedded runner does not model INSTR from the end in SQL")
    return Sql(
        f"CASE WHEN {start} < 1 THEN {backwards} WHEN {found} = 0 THEN 0 ELSE {found} + {start} - 1 END", INTEGER
    )


def _pad(name: str, text: Sql, width: Sql, filler: Sql = BLANK) -> Sql:
    too_wide = raising("ORA-03001", f"the embedded runner does not model padding past {LONGEST_PLSQL_TEXT} characters")
    checked = f"CASE WHEN {_whole(width)} > {LONGEST_PLSQL_TEXT} THEN {too_wide} ELSE {_whole(width)}::INTEGER END"
    return text_result(f"{name}({as_text(text)}, {checked}, {as_text(filler)})")


def _text(template: str, *arguments: Sql) -> Sql:
    return text_result(template.format(*map(as_text, arguments)), arguments[0].type)


_UNICODE_CLASSES = {
    "[:alpha:]": r"\pL",
    "[:alnum:]": r"\pL\p{Nd}",
    "[:upper:]": r"\p{Lu}",
    "[:lower:]": r"\p{Ll}",
    "[:punct:]": r"[:punct:]\pP",
    "[:space:]": r"[:space:]\pZ",
    r"\w": r"[\pL\p{Nd}_]",
    r"\W": r"[^\pL\p{Nd}_]",
}


def _pattern(subject: Sql, pattern: Sql, flags: Sql) -> str:
    """Oracle's character classes cover every alphabet; RE2's classes of the same names cover only ASCII."""
    if flags is not SQL_NULL and not (isinstance(flags.literal, str) and set(flags.literal) <= set("icnm")):
        raise not_modelled("these regular expression flags")
    modes = (flags.literal or "").replace("c", "").replace("n", "s")
    if isinstance(pattern.literal, str):
        widened = plain = f"(?{modes}){pattern.literal}" if modes else pattern.literal
        for oracle_class, unicode_class in _UNICODE_CLASSES.items():
            widened = widened.replace(oracle_class, unicode_class)
        widened, plain = quote(widened), quote(plain)
    else:
        widened = plain = f"('(?{modes})' || {as_text(pattern)})" if modes else as_text(pattern).text
        for oracle_class, unicode_class in _UNICODE_CLASSES.items():
            widened = f"replace({widened}, '{oracle_class}', '{unicode_class}')"
    if subject.is_bind and subject.type.is_text and widened != plain:
        # Those classes take a millisecond to compile, which one value of plain ASCII need not pay.
        return f"CASE WHEN strlen({subject}) = length({subject}) THEN {plain} ELSE {widened} END"
    return str(widened)


def _from(text: Sql, start: Sql) -> Sql:
    return as_text(text) if start.literal == 1 else _substr(text, start)


def _regexp_substr(
    text: Sql, pattern: Sql, start: Sql = ONE, occurrence: Sql = ONE, flags: Sql = SQL_NULL, group: Sql = ZERO
) -> Sql:
    matches = f"regexp_extract_all({_from(text, start)}, {_pattern(text, pattern, flags)}, {_whole(group)}::INTEGER)"
    return text_result(f"list_extract({matches}, {_whole(occurrence)})", text.type)


def _regexp_count(text: Sql, pattern: Sql, start: Sql = ONE, flags: Sql = SQL_NULL) -> Sql:
    return Sql(f"len(regexp_extract_all({_from(text, start)}, {_pattern(text, pattern, flags)}))", INTEGER)


def _regexp_replace(text: Sql, pattern: Sql, replacement: Sql = SQL_NULL) -> Sql:
    arguments = f"{as_text(text)}, {_pattern(text, pattern, SQL_NULL)}, coalesce({as_text(replacement)}, '')"
    return text_result(f"regexp_replace({arguments}, 'g')", text.type)


def _standard_hash(value: Sql, method: Sql = SQL_NULL) -> Sql:
    name = method.literal or "SHA1"
    if value.type.kind != "text" or name not in ("MD5", "SHA1", "SHA256"):
        raise not_modelled(f"STANDARD_HASH of a {value.type.kind} by {name}")
    return Sql(f"upper({name}({value}))", TEXT)


def _unistr(text: Sql) -> Sql:
    if not isinstance(text.literal, str):
        raise not_modelled("UNISTR of anything but a literal")
    return string(re.sub(r"\\([0-9A-Fa-f]{4})", lambda escape: chr(int(escape[1], 16)), text.literal))


def _nlssort(text: Sql, setting: Sql) -> Sql:
    if str(setting.literal).replace(" ", "").upper() != "NLS_SORT=BINARY":
        raise not_modelled("NLSSORT in any order but BINARY")
    return Sql(f'({as_text(text)} COLLATE "binary")', TEXT)


def _sys_context(namespace: Sql, parameter: Sql) -> Sql:
    asked = f"{namespace.literal}.{parameter.literal}".upper()
    if asked == "USERENV.NLS_SORT":
        return Sql("coalesce(getvariable('nls_sort'), 'BINARY')", TEXT)
    if asked not in ("USERENV.CURRENT_SCHEMA", "USERENV.CURRENT_USER", "USERENV.SESSION_USER"):
        raise not_modelled(f"SYS_CONTEXT for {asked}")
    return string(SCHEMA)


def interval(amount: Sql, unit: str) -> Sql:
    seconds = {"SECOND": 1, "MINUTE": 60, "HOUR": 3600, "DAY": 86400}.get(unit.upper())
    if seconds is None:
        raise not_modelled(f"an interval in {unit}")
    start = "TIMESTAMP '2000-01-01'"
    return Sql(f"({start} + to_seconds({as_number(amount)} * {seconds}.0) - {start})", INTERVAL)


def extract(part: str, value: Sql) -> Sql:
    if value.type != INTERVAL:
        value = as_moment(value)
    if part not in ("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"):
        raise not_modelled(f"EXTRACT of {part}")
    if value.type == DATE and part in ("HOUR", "MINUTE", "SECOND"):
        raise OracleError("ORA-30076", "invalid extract field for extract source")
    if part == "SECOND":
        return Sql(f"(date_part('microsecond', {value}) / 1e6)", NUMBER)
    return Sql(f"date_part('{part}', {value})", INTEGER)


def _keeps_type(name: str, value: Sql) -> Sql:
    value = as_number(value)
    return strict(f"{name}({value})", value.type, value)


def _counted(name: str, text: Sql) -> Sql:
    return Sql(f"{name}({as_text(text)})", INTEGER)


FUNCTIONS: dict[str, Callable[..., Sql]] = {
    **{
        name.upper(): _real(name + "({})")
        for name in ("sqrt", "exp", "ln", "sin", "cos", "tan", "asin", "acos", "atan")
    },
    "ATAN2": _real("atan2({}, {})", 2),
    "POWER": _real("pow({}, {})", 2),
    "LOG": _real("log({}, {})", 2),
    "ABS": partial(_keeps_type, "abs"),
    "SIGN": lambda value: Sql(f"sign({as_number(value)})::INTEGER", INTEGER),
    "FLOOR": lambda value: _rounding("floor", value),
    "CEIL": lambda value: _rounding("ceil", value),
    "TRUNC": partial(_rounding, "trunc"),
    "ROUND": partial(_rounding, "round"),
    "MOD": _mod,
    "BITAND": lambda left, right: strict(f"({_whole(left)} & {_whole(right)})", INTEGER, left, right),
    "GREATEST": partial(_extreme, "greatest"),
    "LEAST": partial(_extreme, "least"),
    "NANVL": lambda value, other: choice([(f"isnan({as_number(value)})", as_number(other))], as_number(value)),
    "COALESCE": _coalesce,
    "NVL": lambda value, other: _coalesce(value, _like_first(value, other)),
    "NVL2": lambda test, value, other: choice([(f"{test} IS NOT NULL", value)], _like_first(value, other)),
    "NULLIF": lambda value, other: Sql(f"nullif({value}, {other})", common_type([value.type, other.type])),
    "DECODE": _decode,
    "CONCAT": lambda left, right: concatenate([left, right]),
    "UPPER": lambda text: _text("upper({})", text),
    "LOWER": lambda text: _text("lower({})", text),
    "TRIM": lambda text: _text("trim({}, ' ')", text),
    "LTRIM": lambda text, characters=BLANK: _text("ltrim({}, {})", text, characters),
    "RTRIM": lambda text, characters=BLANK: _text("rtrim({}, {})", text, characters),
    "REPLACE": lambda text, old, new=SQL_NULL: _text("replace({}, coalesce({}, ''), coalesce({}, ''))", text, old, new),
    "TRANSLATE": lambda text, old, new: _text("translate({}, {}, {})", text, old, new),
    "COMPOSE": lambda text: _text("nfc_normalize({})", text),
    "UNISTR": _unistr,
    "NLSSORT": _nlssort,
    "LPAD": partial(_pad, "lpad"),
    "RPAD": partial(_pad, "rpad"),
    "SUBSTR": _substr,
    "INSTR": _instr,
    "LENGTH": partial(_counted, "length"),
    "LENGTHB": partial(_counted, "strlen"),
    "ASCII": partial(_counted, "ascii"),
    "CHR": lambda code: Sql(f"chr({_whole(code)}::INTEGER)", TEXT),
    "REGEXP_LIKE": lambda text, pattern, flags=SQL_NULL: Sql(
        f"regexp_matches({as_text(text)}, {_pattern(text, pattern, flags)})", BOOLEAN
    ),
    "REGEXP_SUBSTR": _regexp_substr,
    "REGEXP_COUNT": _regexp_count,
    "REGEXP_REPLACE": _regexp_replace,
    "STANDARD_HASH": _standard_hash,
    "RAWTOHEX": lambda value: Sql(value.text, TEXT),
    "TO_CHAR": formats.to_char,
    "TO_CLOB": lambda value: convert(value, CLOB),
    "TO_NUMBER": partial(formats.to_number, NUMBER),
    "TO_BINARY_DOUBLE": partial(formats.to_number, DOUBLE),
    "TO_DATE": partial(formats.to_moment, DATE),
    "TO_TIMESTAMP": partial(formats.to_moment, TIMESTAMP),
    "SYS_EXTRACT_UTC": as_moment,
    "NUMTODSINTERVAL": lambda amount, unit: interval(amount, str(unit.literal)),
    "SYS_CONTEXT": _sys_context,
}
SQL_ONLY = frozenset({"DECODE", "NVL2", "STANDARD_HASH"})


def call(name: str, arguments: list[Sql], **options: Sql) -> Sql:
    try:
        return FUNCTIONS[name](*arguments, **options)
    except TypeError:
        try:
            inspect.signature(FUNCTIONS[name]).bind(*arguments, **options)
        except TypeError:
            raise OracleError("ORA-00909", f"invalid number of arguments to {name}") from None
        raise
