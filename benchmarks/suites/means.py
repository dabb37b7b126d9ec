"""kmeans beside scikit-learn, fcm beside NumPy, afc beside SciPy, and how well planted outliers are found.

A k-means fit agrees if its SSE is at most 1% above the peer's. The peer makes one start, as is its default, and we ten.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from benchmarks import data
from benchmarks.harness import Bench, Result, same_partition, timed

Points = NDArray[np.float64]
Labels = NDArray[np.int64]
VARIANTS = ("two-phase", "filtering", "small-clusters")


def sse(points: Points, labels: Labels) -> float:
    return float(sum(points[labels == label].var(axis=0).sum() * (labels == label).sum() for label in set(labels)))


def with_outliers(rows: int, columns: int, seed: int) -> tuple[Points, int]:
    """20 blobs of spread 1, and at the end 0.5% of rows that are at least 6 from the edge of every blob."""
    random = np.random.default_rng(seed)
    centres = random.uniform(0, 100, (20, columns))
    scattered = random.uniform(-50, 150, (rows, columns))
    outliers = scattered[cdist(scattered, centres).min(axis=1) > 6 + np.sqrt(columns)][: max(rows // 200, 1)]
    count = rows - len(outliers)
    return np.vstack([centres[random.integers(0, 20, count)] + random.normal(size=(count, columns)), outliers]), count


def fuzzy_in_numpy(points: Points, clusters: int) -> Labels:
    centres = KMeans(clusters, random_state=0).fit(points).cluster_centers_
    for _ in range(300):
        squared = cdist(points, centres, "sqeuclidean") + 1e-300
        weights = (1 / squared / (1 / squared).sum(axis=1, keepdims=True)) ** 2
        before, centres = centres, weights.T @ points / weights.sum(axis=0)[:, None]
        if weights.sum(axis=0) @ ((centres - before) ** 2).sum(axis=1) <= 1e-5 * (weights * squared).sum():
            break
    return np.asarray(squared.argmin(axis=1))


def closure_in_scipy(points: Points) -> Labels:
    merges = linkage((points - points.min(axis=0)) / np.ptp(points, axis=0), "single")
    return np.asarray(fcluster(merges, merges[np.diff(merges[:, 2]).argmax(), 2], "distance"))


def plain(bench: Bench) -> Iterator[Result]:
    for size, columns, floor, aim in [(1_000_000, 2, 8, 2), (100_000, 8, None, None), (20_000, 64, None, None)]:
        if bench.wants(case := f"kmeans {bench.rows(size):,} x {columns}"):
            points = data.blobs(bench.rows(size), columns, bench.seed)
            ours = bench.cluster(points, method="kmeans", clusters=20, scale="none")
            peer = timed(partial(KMeans(20, random_state=bench.seed).fit_predict, points))
            ratio = sse(points, ours.value) / sse(points, peer.value)
            yield Result(case, ours, "scikit-learn", peer, floor, aim, ratio <= 1.01, f"SSE ratio {ratio:.3f}")


def outliers(bench: Bench) -> Iterator[Result]:
    for size, columns in [(10_000, 2), (10_000, 8), (1_000_000, 2)]:
        for variant in VARIANTS:
            if bench.wants(case := f"{variant} {bench.rows(size):,} x {columns}"):
                points, ordinary = with_outliers(bench.rows(size), columns, bench.seed)
                ours = bench.cluster(points, method="kmeans", clusters=20, outliers=variant, scale="none")
                noise = ours.value == 0
                precision, recall = noise[ordinary:].sum() / max(noise.sum(), 1), noise[ordinary:].mean()
                yield Result(case, ours, note=f"precision {precision:.3f}, recall {recall:.3f}")


def fuzzy(bench: Bench) -> Iterator[Result]:
    if bench.wants(case := f"fcm {bench.rows(100_000):,} x 2"):
        points = data.blobs(bench.rows(100_000), 2, bench.seed)
        ours = bench.cluster(points, method="fcm", clusters=20, scale="none")
        peer = timed(lambda: fuzzy_in_numpy(points, 20))
        ratio = sse(points, ours.value) / sse(points, peer.value)
        yield Result(case, ours, "NumPy", peer, note=f"SSE ratio {ratio:.3f}")
    if bench.wants(case := f"afc {bench.rows(20_000):,} x 2"):
        points = data.blobs(bench.rows(20_000), 2, bench.seed)
        ours = bench.cluster(points, method="afc", scale="range")
        peer = timed(lambda: closure_in_scipy(points))
        yield Result(case, ours, "SciPy", peer, agrees=same_partition(ours.value, peer.value))
    if bench.wants(case := f"afc {bench.rows(2_000):,} x 8, 20 clusters"):
        yield Result(case, bench.cluster(data.blobs(bench.rows(2_000), 8, bench.seed), method="afc", clusters=20))


def run(bench: Bench) -> Iterator[Result]:
    yield from plain(bench)
    yield from outliers(bench)
    yield from fuzzy(bench)
