"""What every reader returns."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from oracle_jp.errors import JpError

# A whole number that Oracle's NUMBER(18) holds, and gives back as it was typed.
PLAIN_WHOLE = r"^(0|-?[1-9]\d{0,17})$"
UNPACKED_BYTES = 200_000_000
_MOST_CATEGORIES = 1000
_MOST_COLUMNS = 1000
_LAST_HEADER_ROW = 1_000_000
# Real tables shrink far less than this when they are packed.
_MOST_GROWTH = 200


@dataclass(frozen=True)
class ReadOptions:
    """What a file cannot say for itself. Each is worked out, or has a default, if it is None."""

    delimiter: str | None = None
    decimal: str | None = None
    date_format: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    missing: str | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is None:
                continue
            if name == "header_row":
                if not (isinstance(value, Integral) and 0 <= int(value) <= _LAST_HEADER_ROW):
                    raise JpError(f"header row is {value!r}; it must be a whole number from 0 to {_LAST_HEADER_ROW}")
            elif not isinstance(value, str) or re.search(r"[\0\ud800-\udfff]", value):
                raise JpError(f"{name} is {value!r}; it must be text")


@dataclass(frozen=True)
class Column:
    """`values` are int64, float64, timestamp or string, and `typed` is the text that they were read from.

    `doubt` says why a column that seems to hold numbers or dates was left as text.
    """

    header: str
    values: pa.ChunkedArray
    typed: pa.ChunkedArray | None = None
    doubt: str | None = None

    def as_key(self) -> Column:
        """Whole numbers if that changes nothing, else the text as typed."""
        text = self.typed if self.typed is not None else self.values.cast(pa.string())
        if all_match(text, PLAIN_WHOLE):
            return Column(self.header, self.values if pa.types.is_integer(self.values.type) else text.cast(pa.int64()))
        return Column(self.header, text)

    def as_loaded(self) -> Column:
        """Codes such as 007, and digits too many for a number, stay text."""
        if self.typed is None or pa.types.is_string(self.values.type) or not all_match(self.typed, r"^\+?\d+$"):
            return self
        return self if all_match(self.typed, PLAIN_WHOLE) else Column(self.header, self.typed)

    def respelt(self, notify: Callable[[str], object], *, spares_codes: bool = False) -> Column:
        """Categories that differ only in case, letter width or a last full stop take their commonest spelling.

        With `spares_codes`, a single word that holds a digit, such as the id a01Xb, is left alone.
        """
        if not pa.types.is_string(self.values.type) or pc.count_distinct(self.values).as_py() > _MOST_CATEGORIES:
            return self
        counts = pc.value_counts(self.values.drop_null()).to_pylist()
        spellings = [each["values"] for each in sorted(counts, key=lambda each: (-each["counts"], each["values"]))]
        commonest: dict[str, str] = {}
        # Codes such as a and A, or Aa and AA, are told apart by their case.
        chosen = [
            commonest.setdefault(unicodedata.normalize("NFKC", text).casefold().removesuffix("."), text)
            if len(text) > 2 and not (spares_codes and " " not in text and re.search(r"\d", text))
            else text
            for text in spellings
        ]
        if not (changed := [pair for pair in zip(spellings, chosen, strict=True) if pair[0] != pair[1]]):
            return self
        notify(f"In column {self.header}, " + ", ".join(f"{old!r} is read as {new!r}" for old, new in changed[:5]))
        return Column(self.header, pc.take(pa.array(chosen), pc.index_in(self.values, pa.array(spellings))))


@dataclass
class Sheet:
    label: str
    columns: list[Column]
    notices: list[str] = field(default_factory=list)


def check_width(column_count: int) -> None:
    if column_count > _MOST_COLUMNS:
        raise JpError(f"too many columns: {column_count}, and Oracle's limit is {_MOST_COLUMNS}")


def most_unpacked(path: Path, for_any_file: int) -> int:
    """How many bytes or cells a packed file may unfold into, so that a tiny one cannot fill the memory."""
    return max(for_any_file, _MOST_GROWTH * path.stat().st_size)


def all_match(text: pa.ChunkedArray, pattern: str) -> bool:
    """Whether every value that is not null does."""
    return bool(pc.all(pc.match_substring_regex(text, pattern), min_count=0).as_py())


def in_calendar(dates: pa.ChunkedArray) -> bool:
    """Whether Oracle and Python both have those years."""
    return all(year is None or 1 <= year <= 9999 for year in pc.min_max(pc.year(dates)).as_py().values())


def whole_if_possible(numbers: pa.ChunkedArray) -> pa.ChunkedArray:
    """int64 for whole numbers that NUMBER(18) holds, else float64."""
    with suppress(pa.ArrowInvalid):
        if numbers.null_count < len(numbers):
            whole = numbers.cast(pa.int64())
            if all(abs(end) < 10**18 for end in pc.min_max(whole).as_py().values()):
                return whole
    return numbers.cast(pa.float64(), safe=False)


def clean_header(header: str) -> str:
    return " ".join(unicodedata.normalize("NFC", header).split())


def distinct_headers(headers: Iterable[str]) -> list[str]:
    """Names each blank header by its place, and numbers the later ones of those that repeat."""
    found: dict[str, None] = {}
    for place, header in enumerate(headers, 1):
        name = stem = clean_header(header) or f"x{place}"
        copy = 1
        while name in found:
            copy += 1
            name = f"{stem}_{copy}"
        found[name] = None
    return list(found)
