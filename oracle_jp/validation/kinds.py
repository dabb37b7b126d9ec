"""The references for every kind of source but the numeric one. Each compares a point with all the others."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from oracle_jp.registry import quoted
from oracle_jp.validation import cells
from oracle_jp.validation.model import Mismatch, Real, Stored, key_text_sql

_EARTH_RADIUS = 6371.0088
_UNSPACED = re.compile("[\u0e01-\u0edf\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff]+")
_MARKS = re.compile(
    "[_\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u064b-\u065f\u0670"
    "\u0900-\u0963\u0966-\u0df3]"
)


def _unless_unrelated(distances: Real, is_unrelated: Any) -> tuple[Real, Real]:
    return np.where(is_unrelated, np.inf, distances), distances


def _rows(stored: Stored, columns: Sequence[Sequence[Any]]) -> list[tuple[Any, ...] | None]:
    """None for a row that is skipped for its gaps."""
    is_skipped = any if cells.option(stored, "gaps") else all
    return [None if is_skipped(cell is None for cell in row) else row for row in zip(*columns, strict=True)]


def _with_none(numbers: Real) -> list[float | None]:
    return [None if math.isnan(number) else number for number in numbers.tolist()]


class PlaceSpace:
    # A micrometre: the database goes by the straight line, which rounds otherwise than the haversine formula.
    absolute_tolerance = 1e-9

    def __init__(self, stored: Stored) -> None:
        gaps = cells.markers(stored)
        latitudes, longitudes = (cells.as_numbers(column, gaps) for column in cells.feature_columns(stored))
        longitudes = np.where(longitudes >= 180, longitudes - 360, longitudes) * (np.abs(latitudes) != 90)
        self.point_of_row, rows = cells.points_of(stored, _rows(stored, [*map(_with_none, (latitudes, longitudes))]))
        self._latitudes, self._longitudes = np.radians(latitudes[rows]), np.radians(longitudes[rows])

    def distances(self, point: int) -> tuple[Real, Real]:
        north = np.sin((self._latitudes - self._latitudes[point]) / 2) ** 2
        east = np.sin((self._longitudes - self._longitudes[point]) / 2) ** 2
        haversine = north + np.cos(self._latitudes) * np.cos(self._latitudes[point]) * east
        distances = 2 * _EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(haversine, 1)))
        return distances, distances


class GowerSpace:
    """Hamming distance too, where every column is a category."""

    def __init__(self, stored: Stored) -> None:
        features = stored.run.features()
        gaps = cells.markers(stored)
        self._are_categories = [treatment == "category" for treatment in features["treatment"].to_pylist()]
        self._weights = features["weight"].to_pylist()
        columns = [
            self._codes(cells.as_values(column, gaps)) if is_category else cells.as_numbers(column, gaps)
            for column, is_category in zip(cells.feature_columns(stored), self._are_categories, strict=True)
        ]
        has_point = stored.rows["point"].to_numpy() >= 0
        for place, whole_column in enumerate(columns):
            column = whole_column[has_point]
            if not self._are_categories[place] and not np.isnan(column).all():
                centre, spread = features["centre"][place].as_py(), features["spread"][place].as_py()
                if not np.allclose([centre, spread], [np.nanmin(column), np.ptp(column[~np.isnan(column)]) or 1]):
                    raise Mismatch(f"the stored range of {features['column_name'][place]} is not that of the source")
                columns[place] = cells.rounded(stored, (whole_column - centre) / spread)
        self.point_of_row, rows = cells.points_of(stored, _rows(stored, [*map(_with_none, columns)]))
        self._columns = [column[rows] for column in columns]

    @staticmethod
    def _codes(values: list[Any]) -> Real:
        codes: dict[Any, float] = {None: np.nan}
        return np.array([codes.setdefault(value, len(codes)) for value in values], dtype=float)

    def distances(self, point: int) -> tuple[Real, Real]:
        total, weight_sum = np.zeros((2, len(self._columns[0])))
        for column, weight, is_category in zip(self._columns, self._weights, self._are_categories, strict=True):
            gap = np.abs(column - column[point])
            total += np.nan_to_num(np.sign(gap) if is_category else gap) * weight
            weight_sum += ~np.isnan(gap) * weight
        distances = np.divide(total, weight_sum, out=np.ones_like(total), where=weight_sum > 0)
        return _unless_unrelated(distances, distances >= 1)


class ItemSpace:
    """Rows as items with amounts. `contents` say which rows are the same."""

    def __init__(
        self, stored: Stored, contents: Sequence[Hashable | None], amounts: Sequence[Mapping[Any, float]]
    ) -> None:
        self._metric = stored.info["metric"]
        self.point_of_row, rows = cells.points_of(stored, contents)
        self._amounts = [amounts[row] for row in rows]
        self._totals = np.array([sum(amount**2 for amount in each.values()) for each in self._amounts], dtype=float)
        holders = defaultdict(list)
        for point, items in enumerate(self._amounts):
            for item, amount in items.items():
                holders[item].append((point, amount))
        self._holders = {item: np.array(pairs, dtype=np.int64).T for item, pairs in holders.items()}
        self.cost = 8 + sum(len(pairs) ** 2 for pairs in holders.values()) // len(rows) ** 2 * 8

    def distances(self, point: int) -> tuple[Real, Real]:
        shared = np.zeros(len(self._totals))
        for item, amount in self._amounts[point].items():
            holders, amounts = self._holders[item]
            shared[holders] += amount * amounts
        both = self._totals + self._totals[point]
        if self._metric == "cosine":
            distances = np.maximum(1 - np.sqrt(shared * shared / (self._totals * self._totals[point])), 0)
        else:
            distances = (both - 2 * shared) / (both - shared if self._metric == "jaccard" else both)
        return _unless_unrelated(distances, shared == 0)


def _as_sets(stored: Stored, sets: Sequence[set[Any]]) -> ItemSpace:
    return ItemSpace(stored, [frozenset(each) or None for each in sets], [dict.fromkeys(each, 1) for each in sets])


def category_space(stored: Stored) -> GowerSpace | ItemSpace:
    if stored.info["metric"] == "hamming":
        return GowerSpace(stored)
    gaps = cells.markers(stored)
    are_flags = [treatment == "flag" for treatment in stored.run.features()["treatment"].to_pylist()]

    def is_item(place: int, cell: Any) -> bool:
        return cell is not None and not (are_flags[place] and (cell == 0 or str(cell).lower() in ("0", "false")))

    rows = _rows(stored, [cells.as_values(column, gaps) for column in cells.feature_columns(stored)])
    return _as_sets(stored, [{item for item in enumerate(row or ()) if is_item(*item)} for row in rows])


def _long_form(stored: Stored, columns: list[str]) -> tuple[dict[str, int], Any]:
    """The place of each key among the run's rows, and a source in which keys repeat."""
    listed = ", ".join(f"{column} as c{place}" for place, column in enumerate(columns))
    places = {key: place for place, key in enumerate(stored.rows["row_key"].to_pylist())}
    return places, stored.fetch_source(listed)


def _check_keys(places: dict[str, int], keys: set[str]) -> None:
    if keys != places.keys():
        raise Mismatch(f"the source's {len(keys):,} keys are not the run's {len(places):,}; has it changed?")


def set_space(stored: Stored) -> ItemSpace:
    key = key_text_sql(stored.info["key_column"], stored.info["key_type"])
    places, source = _long_form(stored, [key, quoted(stored.run.features()["column_name"][0].as_py())])
    keys = source["c0"].to_pylist()
    _check_keys(places, set(keys))
    sets: list[set[Any]] = [set() for _ in places]
    for row_key, item in zip(keys, cells.as_values(source["c1"], cells.markers(stored)), strict=True):
        sets[places[row_key]] |= {item} - {None}
    return _as_sets(stored, sets)


def words(text: str) -> Counter[str]:
    def is_letter(character: str) -> bool:
        return character.isalpha() or character.isdecimal() or bool(_MARKS.match(character))

    runs = ("".join(run)[:40] for is_word, run in groupby(_UNSPACED.sub(" ", text), is_letter) if is_word)
    found = ["".join(letter.lower()[0] for letter in unicodedata.normalize("NFC", run)) for run in runs]
    found += [run[place : place + 2] for run in _UNSPACED.findall(text) for place in range(len(run) - 1)]
    return Counter(word for word in found if len(word) > 1)


def text_space(stored: Stored) -> ItemSpace:
    texts = cells.as_values(cells.feature_columns(stored)[0], cells.markers(stored))
    counts = [words("" if text is None else str(text)) for text in texts]
    texts_with = Counter(word for each in counts for word in each)
    rarity = {word: math.log((1 + len(counts)) / (1 + count)) + 1 for word, count in texts_with.items()}
    amounts = []
    for each in counts:
        weights = {word: count * rarity[word] for word, count in each.items()}
        length = math.hypot(*weights.values())
        amounts.append({word: math.floor(weight / length * 2**26 + 0.5) for word, weight in weights.items()})
    return ItemSpace(stored, [frozenset(each.items()) or None for each in counts], amounts)


class SequenceSpace:
    def __init__(self, stored: Stored) -> None:
        values = cells.as_values(cells.feature_columns(stored)[0], cells.markers(stored))
        self.point_of_row, rows = cells.points_of(stored, values)
        self._sequences = [str(values[row]) for row in rows]
        self._lengths = np.array([len(each) for each in self._sequences])
        longest = int(self._lengths.max())
        self._symbols = np.array(self._sequences, dtype=f"U{longest}").view(np.uint32).reshape(-1, longest).T.copy()
        self.cost = longest * int(self._lengths.mean())

    def distances(self, point: int) -> tuple[Real, Real]:
        """The textbook table, a row at a time, for all the other sequences at once."""
        common = np.zeros((len(self._symbols) + 1, len(self._lengths)), dtype=np.int16)
        for character in self._sequences[point]:
            extended = np.maximum(common[1:], common[:-1] + (self._symbols == ord(character)))
            common[1:] = np.maximum.accumulate(extended)
        return _unless_unrelated(self._lengths + self._lengths[point] - 2.0 * common[-1], common[-1] == 0)


class PairSpace:
    def __init__(self, stored: Stored) -> None:
        left, right, value = stored.run.features()["column_name"].to_pylist()
        keys = [key_text_sql(column, stored.info["key_type"]) for column in (left, right)]
        places, source = _long_form(stored, [*keys, quoted(value)])
        _check_keys(places, {*source["c0"].to_pylist(), *source["c1"].to_pylist()})
        values = cells.as_numbers(source["c2"], cells.markers(stored))
        if stored.info["metric"] == "similarity":
            values = np.where((values == 0) & (np.nanmin(values) >= 0), np.nan, max(np.nanmax(values), 1) - values)
        self.point_of_row = np.arange(len(places))
        self._given: dict[int, dict[int, float]] = defaultdict(dict)
        for one, other, distance in zip(source["c0"].to_pylist(), source["c1"].to_pylist(), values, strict=True):
            if distance < self._given[places[one]].get(places[other], np.inf):
                self._given[places[one]][places[other]] = self._given[places[other]][places[one]] = distance

    def distances(self, point: int) -> tuple[Real, Real]:
        distances = np.full(len(self.point_of_row), np.inf)
        distances[list(self._given[point])] = list(self._given[point].values())
        return distances, distances
