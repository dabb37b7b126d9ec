"""Shared-nearest-neighbour clustering, against scikit-learn's DBSCAN over the links, and R's dbscan::sNNclust."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

from benchmarks.peers import in_r
from tests.helpers import refusal


def scattered_blobs(seed):
    points = make_blobs(300, centers=4, random_state=seed)[0]
    return np.r_[points, np.random.default_rng(seed).uniform(-12, 12, (60, 2))]


@pytest.mark.parametrize("seed", range(5))
def test_equals_dbscan_over_the_links(database, seed):
    random = np.random.default_rng(seed)
    points = np.unique(scattered_blobs(seed), axis=0)
    weights = random.choice([1, 1, 1, 1, 3], len(points))
    k = int(random.integers(8, 20))
    min_shared, min_points = int(random.integers(0, k // 2)), k
    lists = kneighbors_graph(points, k).toarray()
    shared = np.where(lists * lists.T > 0, lists @ lists.T, -1)
    np.fill_diagonal(shared, k)
    peer = DBSCAN(k - min_shared, min_samples=min_points, metric="precomputed").fit(k - shared, sample_weight=weights)
    cores = peer.core_sample_indices_
    assert 0 < len(cores) < len(points)
    # argmax takes the first of equal cores, and the points are in the order of their values.
    expected = np.where(peer.labels_ < 0, -1, peer.labels_[cores[shared[:, cores].argmax(axis=1)]])

    rows = np.repeat(points, weights, axis=0)
    run = database.cluster(rows, method="snn", k=k, min_shared=min_shared, min_points=min_points)
    assert np.array_equal(run.cluster_ids() == 0, np.repeat(expected, weights) < 0)
    assert adjusted_rand_score(np.repeat(expected, weights), run.cluster_ids()) == 1
    assert database.validate(run.name, sample=20).passed


def test_equals_r_on_core_rows_and_noise(database):
    points = scattered_blobs(7)
    call = "dbscan::sNNclust(x, k = 15, eps = 7, minPts = 11, borderPoints = {})$cluster"
    cores, everything = (in_r("dbscan", call.format(borders), points) for borders in ("FALSE", "TRUE"))
    if cores is None:
        pytest.skip("needs R with the dbscan package")
    labels = database.cluster(points, method="snn", k=15, min_shared=6, min_points=11).cluster_ids()
    assert labels.max() > 1 and 0 < (cores.value > 0).sum() < (everything.value > 0).sum() < len(points)
    assert adjusted_rand_score(cores.value[cores.value > 0], labels[cores.value > 0]) == 1
    assert np.array_equal(labels == 0, everything.value == 0)


def test_chosen_settings_find_moons_and_replay(database):
    rows, classes = make_moons(500, noise=0.06, random_state=0)
    run = database.cluster(rows, method="snn")
    labels = run.cluster_ids()
    assert adjusted_rand_score(classes, labels) > 0.95
    assert np.array_equal(database.cluster(rows, method="snn", **run.settings()).cluster_ids(), labels)


def test_no_cores_leaves_only_noise(database):
    run = database.cluster(scattered_blobs(0), method="snn", k=5, min_points=7)
    assert (run.info["cluster_count"], run.info["noise_count"]) == (0, 360)


def test_refusals(database):
    rows = np.arange(5.0).reshape(-1, 1)
    assert "min_points is 0" in refusal(20001, database.cluster, rows, method="snn", min_points=0)
    assert "min_shared is 4" in refusal(20001, database.cluster, rows, method="snn", min_shared=4)
