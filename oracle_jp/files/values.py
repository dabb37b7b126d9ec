"""Types columns of text. A whole column decides, and what could be read in two ways is left as text with a doubt."""

from contextlib import suppress
lazy from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from oracle_jp.errors import JpError
from oracle_jp.files.sheet import Column, ReadOptions, all_match, in_calendar, whole_if_possible

_GAPS = ["na", "n/a", "#n/a", "null", "none", "?", "-", ".", r"\n"]
_SPACES = " \u00a0\u202f\u2009'"
_CURRENCIES = "$€£¥"
_WITH_UNIT = r"^[-+]?\d[\d.,]*[\s\x{a0}]*(?P<unit>[\pL°][\pL°/²³]{0,3})$"
_LIKE_A_DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d?[- ]\pL{3,9}[- ]\d{4})(\b|T)"
)
_DAY_FORMATS = (
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
)
_PROBE_ROWS = 200


def trimmed(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without outer blanks, and null where nothing is left."""
    text = pc.utf8_trim(text, " \t\r\n\0\u00a0\u3000")
    return text if pc.min(pc.binary_length(text)).as_py() else pc.if_else(pc.equal(text, ""), None, text)


def typed_columns(
    headers: list[str], columns: list[pa.ChunkedArray], options: ReadOptions, usual_decimal: str | None
) -> list[Column]:
    """`usual_decimal` is the mark to assume for 1.234 if nothing in the file says otherwise."""
    if options.decimal not in (None, ".", ","):
        raise JpError(f"decimal is {options.decimal!r}; it must be . or ,")
    readings = [_readings(text, options) for text in columns]
    proven = {mark for found in readings if len(found) == 1 for mark in found}
    typed = []
    for header, text, found in zip(headers, columns, readings, strict=True):
        if not found:
            typed.append(_not_numbers(header, text, options))
        elif len(found) == 1 or found["."] is found[","] or found["."].equals(found[","]):
            typed.append(Column(header, whole_if_possible(next(iter(found.values()))), text))
        elif len(proven) == 1:
            typed.append(Column(header, whole_if_possible(found[min(proven)]), text))
        elif usual_decimal and not pc.any(pc.match_substring(text, ",")).as_py():
            typed.append(Column(header, whole_if_possible(found[usual_decimal]), text))
        else:
            cell = _cell(header, text, pc.not_equal(found["."], found[","]))
            typed.append(
                Column(header, text, text, f"{cell}, whose mark may be for thousands; pass --decimal . or --decimal ,")
            )
    return typed


def _readings(text: pa.ChunkedArray, options: ReadOptions) -> dict[str, pa.ChunkedArray]:
    """The column as numbers, under each decimal mark that fits all of it."""
    marks = options.decimal or ".,"
    if (whole := _plainly(_without_gaps(text, options, []), pa.int64())) is not None:
        # Arrow also takes 0x1F for a whole number.
        return {} if pc.any(pc.match_substring_regex(text, "^0[xX]")).as_py() else dict.fromkeys(marks, whole)
    found = {mark: numbers(text, mark, options) for mark in marks}
    return {mark: values for mark, values in found.items() if values is not None}


def numbers(text: pa.ChunkedArray, mark: str, options: ReadOptions | None = None) -> pa.ChunkedArray | None:
    """The column as float64 with that decimal mark, or None if a cell does not fit."""
    options = options or ReadOptions()
    if mark == "." and (quick := _plainly(_without_gaps(text, options, []), pa.float64())) is not None:
        return quick
    for part in (text[:_PROBE_ROWS], text):
        plain = _without_signs(_without_gaps(part, options, _GAPS))
        if not all_match(plain, _number_pattern(mark)):
            return None
    if plain.null_count == len(plain) > text.null_count:
        return None
    plain = pc.replace_substring_regex(plain, f"[{_SPACES}{'.' if mark == ',' else ','}]", "")
    return pc.replace_substring(plain, ",", ".").cast(pa.float64())


def _plainly(text: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray | None:
    """The quick way. A cast goes on after its first failure, so a few rows are tried first."""
    try:
        text[:_PROBE_ROWS].cast(kind)
        return text.cast(kind)
    except pa.ArrowInvalid:
        return None


def _number_pattern(mark: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}([{_SPACES}{'.' if mark == ',' else ','}]\d{{3}})+"
    return rf"(?i)^[-+]?((\d+|{grouped})([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?$|^[-+]?(nan|inf|infinity)$"


def _without_gaps(text: pa.ChunkedArray, options: ReadOptions, usual_gaps: list[str]) -> pa.ChunkedArray:
    gaps = [*usual_gaps, *map(str.strip, options.missing.lower().split(","))] if options.missing else usual_gaps
    return pc.if_else(pc.is_in(pc.utf8_lower(text), pa.array(gaps)), None, text) if gaps else text


def _without_signs(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Writes every kind of negative with a plain minus, and drops a currency or % that all the cells share."""
    text = pc.replace_substring(text, "\u2212", "-")
    text = pc.replace_substring_regex(text, r"^(?:\((.+)\)|(.+)-)$", r"-\1\2")
    first = next(iter(text.drop_null()[:1].to_pylist()), "")
    for sign in _CURRENCIES + "%":
        if sign in first and all_match(text, f"[{sign}]"):
            return pc.replace_substring_regex(text, f"[{_SPACES}]*[{sign}][{_SPACES}]*", "", max_replacements=1)
    return text


def _not_numbers(header: str, text: pa.ChunkedArray, options: ReadOptions) -> Column:
    present = _without_gaps(text, options, _GAPS)
    probe = present.drop_null()[:_PROBE_ROWS]
    if len(probe) and all_match(probe, "(?i)^(true|false)$") and all_match(present, "(?i)^(true|false)$"):
        return Column(header, pc.equal(pc.utf8_lower(present), "true").cast(pa.int64()), text)
    if options.date_format and len(probe) and (dates := _dates_as(present, options.date_format)) is not None:
        return Column(header, dates, text)
    if _most(pc.match_substring_regex(probe, _LIKE_A_DATE)):
        return _dates(header, text, present)
    doubt = _doubt(header, present, options) if pc.any(pc.match_substring_regex(probe, r"\d")).as_py() else None
    return Column(header, _composed(text), text, doubt)


def _composed(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """An accent typed as a character of its own must not make another category, nor must a no-break space."""
    if pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        return text
    return pa.chunked_array(
        [[cell and normalize("NFC", cell).replace("\u00a0", " ") for cell in text.to_pylist()]], pa.string()
    )


def _most(fits: pa.ChunkedArray) -> bool:
    """Whether the cells that do not fit are few enough to be slips."""
    count, fitting = len(fits) - fits.null_count, pc.sum(fits, min_count=0).as_py()
    return bool(count - fitting <= max(1, count // 10) and fitting * 2 > count)


def _doubt(header: str, text: pa.ChunkedArray, options: ReadOptions) -> str | None:
    plain = _without_signs(text)
    fits = [pc.match_substring_regex(plain, _number_pattern(mark)) for mark in ".,"]
    if _most(pc.or_(*fits)):
        best = fits[options.decimal == ","] if options.decimal else max(fits, key=lambda each: pc.sum(each).as_py())
        return (
            f"{_cell(header, text, pc.invert(best))} among numbers; correct it, or leave the column out with --exclude"
        )
    units = pc.struct_field(pc.extract_regex(text, _WITH_UNIT), "unit")
    if units.null_count == text.null_count and pc.count_distinct(units).as_py() == 1:
        return f"{_cell(header, text, pc.is_valid(text))}; remove the unit, or leave the column out with --exclude"
    return None


def _dates(header: str, text: pa.ChunkedArray, present: pa.ChunkedArray) -> Column:
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            dates = present.cast(pa.timestamp("us", zone)).cast(pa.timestamp("us"))
            if in_calendar(dates):
                return Column(header, dates, text)
    formats = [day + time for day in _DAY_FORMATS for time in ("", " %H:%M", " %H:%M:%S")]
    found = [dates for each in formats if (dates := _dates_as(present, each)) is not None]
    if found and all(dates.equals(found[0]) for dates in found):
        return Column(header, found[0], text)
    if found:
        cell = _cell(header, text, pc.not_equal(found[0], found[1]))
        return Column(
            header, text, text, f"{cell}, which may be day or month first; pass --date-format, such as %d/%m/%Y"
        )
    odd = pc.invert(pc.match_substring_regex(present, _LIKE_A_DATE))
    cell = _cell(header, text, odd if pc.any(odd).as_py() else pc.is_valid(present))
    return Column(header, text, text, f"{cell}, and its dates fit no one format; correct them, or pass --date-format")


def _dates_as(text: pa.ChunkedArray, date_format: str) -> pa.ChunkedArray | None:
    with suppress(pa.ArrowInvalid):
        dates = pc.strptime(text, date_format, "us").cast(pa.timestamp("us"))
        # %Y takes 24 for the year 24.
        if pc.min(pc.year(dates)).as_py() >= 1000 and in_calendar(dates):
            return dates
    return None


def _cell(header: str, text: pa.ChunkedArray, is_at_fault: pa.ChunkedArray) -> str:
    place = pc.index(is_at_fault, True).as_py()
    return f"column {header} holds {text[place].as_py()[:60]!r} in data row {place + 1}"
