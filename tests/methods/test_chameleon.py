"""CHAMELEON against exhaustive bisection, planted shapes, and the labelled data sets of its paper."""

import itertools

import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from tests.helpers import refusal, run_cli

REPEATS = [0, 0, 1, 100, 101, 103]


def labels(database, rows, **options):
    rows = pa.table(rows) if isinstance(rows, dict) else np.asarray(rows, float).reshape(len(rows), -1)
    return database.cluster(rows, "chameleon", method="chameleon", **options).cluster_ids().tolist()


def strengths(points, k):
    """The neighbour graph as docs/chameleon.md defines it."""
    distances = cdist(points, points)
    ranks = distances.argsort(axis=1).argsort(axis=1)
    listed = (ranks >= 1) & (ranks <= k)
    earliness = np.where(listed, k + 1 - ranks, 0)
    return (earliness + earliness.T) / (1 + distances / np.quantile(distances[listed], 0.5, method="lower")) ** 2


def weakest_bisection(graph):
    """The strengths of the edges that it cuts."""
    sides = map(np.array, itertools.product([False, True], repeat=len(graph)))
    cut = min((graph[side][:, ~side] for side in sides if 0.25 <= side.mean() <= 0.75), key=np.sum)
    return cut[cut > 0]


@pytest.mark.parametrize(("seed", "alpha"), [(0, 2), (1, 0), (2, 4), (3, 1)])
def test_two_parts_merge_at_exactly_the_papers_score(database, seed, alpha):
    random = np.random.default_rng(seed)
    points = np.vstack([random.random((6, 2)), 1.5 * random.random((9, 2)) + [1.8, 0]])
    graph = strengths(points, 7)
    border = graph[:6, 6:][graph[:6, 6:] > 0]
    one, two = weakest_bisection(graph[:6, :6]), weakest_bisection(graph[6:, 6:])
    interconnectivity = border.sum() / ((one.sum() + two.sum()) / 2)
    closeness = border.mean() / (6 / 15 * one.mean() + 9 / 15 * two.mean())
    score = interconnectivity * closeness**alpha
    options = {"k": 7, "alpha": alpha, "part_size": 9, "scale": "none"}
    assert labels(database, points, min_score=score * 1.0001, **options) == [2] * 6 + [1] * 9
    assert labels(database, points, min_score=score * 0.9999, **options) == [1] * 15


@pytest.mark.parametrize(
    ("clusters", "expected"),
    [(2, [1, 1, 1, 2, 2, 2]), (1, [1] * 6), (5, [1, 1, 2, 3, 4, 5]), (None, [1, 1, 1, 2, 2, 2])],
)
def test_repeated_rows(database, clusters, expected):
    assert labels(database, REPEATS, k=2, clusters=clusters) == expected


def test_a_graph_that_is_one_part(database):
    assert labels(database, [1, 2], clusters=1) == [1, 1]
    assert labels(database, range(40), clusters=1, part_size=1000) == [1] * 40


@pytest.mark.parametrize(
    ("clusters", "expected"), [(3, [1] * 5 + [2] * 4 + [3] * 3), (2, [1] * 5 + [2] * 7), (1, [1] * 12)]
)
def test_in_a_disconnected_graph_spare_islands_join_the_nearest_cluster(database, clusters, expected):
    x = [0, 1, 2, 3, 4, 1000, 1001, 1002, 1003, 1100, 1101, 1102]
    assert adjusted_rand_score(labels(database, x, k=2, clusters=clusters), expected) == 1


def test_distinct_rows_at_distance_zero(database):
    pairs = {"a": [1, 1, 2, 4, 4, 5], "b": [2, 3, 3, 5, 6, 6], "gap": [0.0] * 6}
    assert labels(database, pairs, metric="distance", columns="a, b, gap", k=2, clusters=2) == [1, 1, 1, 2, 2, 2]


def test_rows_with_no_neighbour_are_noise(database):
    texts = ["red apple", "red cherry apple", "apple cherry", "fast train", "slow train", "fast slow train", "zebra"]
    found = labels(database, {"id": range(7), "words": texts}, text="words", k=2, clusters=2)
    assert adjusted_rand_score(found, [1, 1, 1, 2, 2, 2, 0]) == 1
    assert found[-1] == 0
    found = labels(database, {"id": range(7), "words": texts}, text="words", k=2, clusters=7)
    assert sorted(found) == [0, 1, 2, 3, 4, 5, 6]
    assert "only 6 parts" in database.run("chameleon").summary()
    assert labels(database, [1, 2, 3], max_distance=0.1, scale="none", clusters=2) == [0, 0, 0]


@pytest.fixture(scope="module")
def moons():
    points, truth = make_moons(3000, noise=0.08, random_state=1)
    return np.vstack([points, np.random.default_rng(1).uniform([-1.5, -1], [2.5, 1.5], (150, 2))]), truth


def test_moons_in_noise_whatever_the_order_of_rows(database, moons):
    points, truth = moons
    found = labels(database, points, clusters=2)
    assert set(found) == {1, 2}
    assert adjusted_rand_score(found[:3000], truth) > 0.98
    assert labels(database, points[::-1], clusters=2) == found[::-1]


def test_finds_the_count_of_clusters_of_unequal_density(database):
    truth = np.repeat([0, 1, 2], [900, 600, 300])
    points = np.random.default_rng(2).random((1800, 2)) * np.array([1, 4, 0.3])[truth, None]
    points[:, 0] += np.array([0, 1.6, -0.7])[truth]
    assert adjusted_rand_score(labels(database, points), truth) > 0.95


@pytest.mark.parametrize("clusters", [8, None])
def test_topics_with_wide_borders_do_not_merge_into_one(database, clusters):
    random = np.random.default_rng(4)
    truth = np.arange(480) % 8
    words = np.where(random.random((480, 10)) < 0.4, truth[:, None], random.integers(0, 8, (480, 10)))
    texts = [" ".join(f"w{word}" for word in row) for row in words * 15 + random.integers(0, 15, words.shape)]
    found = labels(database, {"id": range(480), "words": texts}, text="words", clusters=clusters)
    assert "no clear borders" in database.run("chameleon").summary()
    assert np.bincount(found).max() < 160
    assert adjusted_rand_score(found, truth) > 0.1


def test_a_small_island_counts_as_a_cluster(database):
    points = np.random.default_rng(3).random((1030, 2))
    points[1000:] = points[1000:] / 6 + 2
    assert labels(database, points, clusters=2) == [1] * 1000 + [2] * 30


def test_a_star_still_shrinks(database):
    """Each row's only neighbour is the hub, so matching in pairs would merge one row a round."""
    pairs = {"a": [0] * 2000, "b": range(1, 2001), "gap": [1.0] * 2000}
    assert set(labels(database, pairs, metric="distance", columns="a, b, gap", k=1, clusters=1)) == {1}


@pytest.mark.parametrize("name", ["t4_8k", "t5_8k", "t7_10k", "t8_8k"])
def test_the_papers_data_sets(database, shared_data, name):
    table = np.loadtxt(shared_data / f"chameleon_{name}.csv", delimiter=",", skiprows=1)
    truth = table[:, -1]
    found = np.array(labels(database, table[:, 1:3], clusters=truth.max()))
    assert set(found) == set(truth) - {0}
    assert adjusted_rand_score(found[truth > 0], truth[truth > 0]) >= 0.97


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clusters": 6}, "clusters is 6; it must be a whole number from 1 to 5"),
        ({"clusters": 2, "min_score": 1}, "give only one"),
        ({"alpha": -1}, "alpha is -1"),
        ({"part_size": 0}, "part_size is 0"),
        ({"k": 5}, "k is 5; with 5 distinct rows"),
    ],
)
def test_bad_arguments(database, options, message):
    assert message in refusal(20001, labels, database, REPEATS, **options)


def test_cli(db_target, tmp_path):
    (tmp_path / "x.csv").write_text("id,x\n" + "".join(f"{key},{x}\n" for key, x in enumerate(REPEATS, 1)))
    options = ["--method", "chameleon", "-k", 2, "--clusters", 2, "-o", tmp_path / "out.csv"]
    assert run_cli(db_target, "cluster", tmp_path / "x.csv", *options).exit_code == 0
    assert (tmp_path / "out.csv").read_text().split()[1:] == ["1,1", "2,1", "3,1", "4,2", "5,2", "6,2"]
