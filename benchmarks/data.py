"""Generated points. Each function takes the numbers of rows and columns, and a seed."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]


def blobs(rows: int, columns: int, seed: int) -> Points:
    """20 Gaussian blobs of unequal spread, and 2% uniform noise."""
    random = np.random.default_rng(seed)
    centres, spreads = random.uniform(0, 100, (20, columns)), random.uniform(1, 4, (20, 1))
    blob = random.integers(0, 20, rows)
    points: Points = centres[blob] + random.normal(size=(rows, columns)) * spreads[blob]
    points[: rows // 50] = random.uniform(0, 100, (rows // 50, columns))
    return random.permutation(points)


def uniform(rows: int, columns: int, seed: int) -> Points:
    return np.random.default_rng(seed).random((rows, columns))


def grid(rows: int, columns: int, seed: int) -> Points:
    side = int(np.ceil(rows ** (1 / columns)))
    cells = np.column_stack(np.unravel_index(np.arange(rows), (side,) * columns))
    return np.random.default_rng(seed).permutation(cells.astype(np.float64))


def half_identical(rows: int, columns: int, seed: int) -> Points:
    points = blobs(rows, columns, seed)
    points[::2] = points[0]
    return points


def core_in_halo(rows: int, columns: int, seed: int) -> Points:
    """99% of the rows lie in a core that is a thousandth as wide as the rest."""
    points = np.random.default_rng(seed).normal(size=(rows, columns))
    points[rows // 100 :] /= 1000
    return points


def line(rows: int, columns: int, seed: int) -> Points:
    return uniform(rows, 1, seed) * np.arange(1, columns + 1)


def far_outlier(rows: int, columns: int, seed: int) -> Points:
    points = blobs(rows, columns, seed)
    points[0] = 1e12
    return points


def constant_column(rows: int, columns: int, seed: int) -> Points:
    points = blobs(rows, columns, seed)
    points[:, 0] = 7
    return points


def embeddings(rows: int, columns: int, seed: int) -> Points:
    """Like sentence embeddings: 200 overlapping topics that vary in 32 directions, and noise in every column."""
    random = np.random.default_rng(seed)
    meanings = random.normal(size=(200, 32))[random.integers(0, 200, rows)] + random.normal(size=(rows, 32))
    points: Points = meanings @ random.normal(size=(32, columns)) + 4 * random.normal(size=(rows, columns))
    return points.astype(np.float32).astype(np.float64)


def accounts(rows: int, columns: int, seed: int) -> Points:
    """Like business data: 7 segments of very unequal size, correlated skewed amounts, and rounding that makes ties."""
    random = np.random.default_rng(seed)
    segment = random.choice(7, rows, p=[0.4, 0.25, 0.15, 0.1, 0.05, 0.03, 0.02])
    levels, mixings = random.uniform(3, 5, (7, columns)), random.normal(0, 0.04, (7, columns, columns))
    wobble = np.einsum("ri,rij->rj", random.standard_t(6, (rows, columns)), mixings[segment])
    points: Points = np.exp(levels[segment] + wobble).round(1)
    return points
