"""The reference for numeric sources."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from oracle_jp.validation import cells
from oracle_jp.validation.model import Mismatch, Real, Stored, Whole


class NumericSpace:
    """`points` are the distinct rows after scaling, in the order of their values."""

    def __init__(self, stored: Stored) -> None:
        self._metric = stored.info["metric"]
        self._power = float(stored.settings.get("power", 2))
        rows = _scaled_rows(stored)
        has_point = np.isfinite(rows.sum(axis=1)) & ((np.count_nonzero(rows, axis=1) > 0) | (self._metric != "cosine"))
        rows = rows[has_point]
        if self._metric == "cosine":
            rows /= np.abs(rows).max(axis=1, keepdims=True)
            rows /= np.sqrt(_summed(column * column for column in rows.T))[:, None]
        order = np.lexsort(rows.T[::-1])
        is_new = np.concatenate([[True], (rows[order[1:]] != rows[order[:-1]]).any(axis=1)])
        self.points: Real = np.asfortranarray(rows[order[is_new]])
        self.point_of_row: Whole = np.full(len(has_point), -1)
        self.point_of_row[np.flatnonzero(has_point)[order]] = np.cumsum(is_new) - 1

    def distances(self, point: int) -> tuple[Real, Real]:
        gaps = (np.abs(column - column[point]) for column in self.points.T)
        total: Real
        if self._metric == "chebyshev":
            total = reduce(np.maximum, gaps)
        else:
            total = _summed(gaps if self._metric == "manhattan" else (gap**self._power for gap in gaps))
        if self._metric in ("euclidean", "minkowski"):
            return total, total ** (1 / self._power)
        return total, total / 2 if self._metric == "cosine" else total


def _summed(terms: Iterable[Real]) -> Real:
    """In groups of 64, in order, so that sums round, and therefore tie, as they do in SQL."""
    groups: list[Real] = []
    for place, term in enumerate(terms):
        if place % 64:
            groups[-1] += term
        else:
            groups.append(term)
    return reduce(np.add, groups)


def _scaled_rows(stored: Stored) -> Real:
    features = stored.run.features()
    names = features["column_name"].to_pylist()
    gaps = cells.markers(stored)
    all_rows: Real = np.column_stack([cells.as_numbers(column, gaps) for column in cells.feature_columns(stored)])
    rows = all_rows[~np.isnan(all_rows).any(axis=1)] if cells.option(stored, "gaps") else all_rows
    if not np.isfinite(rows).all():
        raise Mismatch("the source now holds NULL, NaN or infinity")
    centre, spread = features["centre"].to_numpy(), features["spread"].to_numpy()
    lowest, width = rows.min(axis=0), np.ptp(rows, axis=0)
    width[width == 0] = 1
    shares = (rows - lowest) / width
    origin = np.where(shares.any(axis=0), np.minimum(lowest, 0), lowest)
    expected_centre, expected_spread = {
        "none": (0 * width, width / width),
        "range": (lowest, width),
        "max": (origin, np.where(shares.any(axis=0), np.maximum(lowest + width, 0) - origin, 1)),
        "standard": (lowest + shares.mean(axis=0) * width, np.where(shares.any(axis=0), shares.std(axis=0), 1) * width),
    }[stored.info["scaling"]]
    agrees = np.isclose(spread, expected_spread, rtol=1e-6, atol=0)
    agrees &= np.isclose(centre, expected_centre, rtol=1e-12, atol=1e-6 * expected_spread)
    if not agrees.all() and stored.settings.get("scale_fit") != "kept":
        raise Mismatch(f"the stored scaling of {names[int(np.argmin(agrees))]} is not that of the source")
    # The stored figures, so that their last digits cannot move a tie.
    return cells.rounded(stored, (all_rows - centre) / spread)
