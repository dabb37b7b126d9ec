"""ROCK against its definition in dense matrices, R's cba, and the answers that its paper's data sets are known for."""

import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.helpers import refusal, run_cli

RING = {"id": [1, 1, 2, 2, 3, 3, 4, 4], "item": list("abbccdda")}


def rock(database, rows, **options):
    return database.cluster(pa.table(rows) if isinstance(rows, dict) else rows, "rock", method="rock", **options)


def records(count, seed, groups=3, columns=8, noise=0.25):
    """Noisy copies of a few prototypes, and the prototype of each."""
    random = np.random.default_rng(seed)
    truth = random.integers(0, groups, count)
    values = random.integers(0, 4, (groups, columns))[truth]
    return np.where(random.random(values.shape) < noise, random.integers(0, 4, values.shape), values), truth


def as_categories(values):
    return {"id": np.arange(len(values))} | {
        f"c{place}": [f"v{value}" for value in column] for place, column in enumerate(values.T)
    }


def neighbours(values, theta):
    equal = (values[:, None] == values[None]).sum(axis=2)
    return (equal / (2 * values.shape[1] - equal) >= theta) & ~np.eye(len(values), dtype=bool)


def reference(values, theta, clusters, min_size=1):
    """Counts links between rows, then starts from identical rows together. Names a cluster by its least values."""
    adjacent = neighbours(values, theta).astype(float)
    labels = np.unique(values, axis=0, return_inverse=True)[1]
    member = np.eye(labels.max() + 1)[labels]
    links, sizes = member.T @ adjacent @ adjacent @ member, member.sum(axis=0)
    e = 1 + 2 * (1 - theta) / (1 + theta)
    states = []
    while True:
        states.append((min((sizes >= min_size).sum(), clusters), np.where(sizes[labels] >= min_size, labels + 1, 0)))
        expected = (sizes[:, None] + sizes) ** e - (sizes[:, None] ** e + sizes**e)
        goodness = np.divide(links, expected, out=np.zeros_like(links), where=np.triu(links, 1) > 0)
        if not goodness.any():
            return max(reversed(states), key=lambda state: state[0])[1]
        kept, gone = np.unravel_index(goodness.argmax(), goodness.shape)
        for table in links, links.T, sizes:
            table[kept] += table[gone]
            table[gone] = 0
        labels = np.where(labels == gone, kept, labels)


def assert_same(found, expected):
    assert adjusted_rand_score(found, expected) == 1
    assert np.array_equal(found == 0, np.asarray(expected) == 0)


@contextmanager
def most_pairs(database, count):
    database.session.execute(f"begin jp_rock_links.g_most_pairs := {count}; end;")
    try:
        yield
    finally:
        database.session.execute("begin jp_rock_links.g_most_pairs := 2000000; end;")


@pytest.mark.parametrize("clusters", [None, 1, 2])
def test_links_are_common_neighbours_and_not_adjacency(database, clusters):
    run = rock(database, RING, item="item", theta=0.3, clusters=clusters)
    assert run.cluster_ids().tolist() == [1, 2, 1, 2]
    assert any("links ran out at 2" in str(line["message"]) for line in run.log()) == (clusters == 1)


def test_merging_counts_the_links_of_rows_that_are_not_neighbours(database):
    assert_same(rock(database, RING, item="item", theta=0.3, clusters=3).cluster_ids(), [1, 2, 1, 3])


@pytest.mark.parametrize(
    ("count", "columns", "noise", "theta", "clusters", "min_size"),
    [
        pytest.param(150, 8, 0.3, 0.2, 4, 1, id="dense"),
        pytest.param(200, 10, 0.5, 0.5, 90, 1, id="sparse"),
        pytest.param(200, 5, 0.2, 0.4, 6, 1, id="many repeated rows"),
        pytest.param(200, 8, 0.4, 0.45, 4, 8, id="outliers do not count"),
        pytest.param(60, 8, 0.3, 0.3, 9, 12, id="too few grow large"),
    ],
)
def test_agrees_with_the_definition(database, count, columns, noise, theta, clusters, min_size):
    values, _ = records(count, seed=count + columns, columns=columns, noise=noise)
    run = rock(database, as_categories(values), theta=theta, clusters=clusters, min_size=min_size)
    assert any(line["message"] == "merges" for line in run.log())
    assert_same(run.cluster_ids(), reference(values, theta, clusters, min_size))


def test_components_merged_in_batches_keep_the_order_of_one_merge(database):
    values, _ = records(150, seed=4, groups=8, columns=20, noise=0.15)
    with most_pairs(database, 800):
        run = rock(database, as_categories(values), theta=0.5, clusters=40)
    assert "sample" not in run.settings()
    assert_same(run.cluster_ids(), reference(values, 0.5, 40))


@pytest.mark.parametrize(("theta", "clusters"), [(0.25, 3), (0.4, 8)])
def test_agrees_with_cba_where_the_order_of_merges_decides(database, tmp_path, theta, clusters):
    values = np.unique(records(120, seed=7, noise=0.4)[0], axis=0)
    np.savetxt(tmp_path / "rows", np.eye(4)[values].reshape(len(values), -1), "%d")
    script = f"""
        if (!requireNamespace("cba", quietly = TRUE)) quit()
        library(cba)
        write(as.integer(rockCluster(as.matrix(read.table("rows")), {clusters}, theta = {theta})$cl), "labels", 1)"""
    if shutil.which("Rscript"):
        subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True, capture_output=True)
    if not (tmp_path / "labels").exists():
        pytest.skip("needs R with the package cba")
    expected = np.loadtxt(tmp_path / "labels")
    assert reference(values, theta, 1).max() != reference(values, theta, clusters).max()
    assert_same(rock(database, as_categories(values), theta=theta, clusters=clusters).cluster_ids(), expected)


def test_votes(database, shared_data):
    party = np.genfromtxt(shared_data / "votes.csv", delimiter=",", usecols=-1, dtype=str, skip_header=1)
    labels = rock(
        database, shared_data / "votes.csv", exclude="label", missing="?", theta=0.73, clusters=2
    ).cluster_ids()
    assert sorted(Counter(party[labels == 1]).values()) == [5, 201]
    assert sorted(Counter(party[labels == 2]).values()) == [22, 144]
    # cba counts the member who cast no vote as a cluster. Here that row is noise.
    assert (labels.max(), (labels == 0).sum()) == (62, 1)


def test_mushroom(database, shared_data):
    run = rock(database, shared_data / "mushroom.csv", exclude="label", missing="?", theta=0.8, clusters=20)
    sizes = [1728, 1728, 1296, 768, 704, 288, 288, 256, 192, 192, 192, 104, 96, 96, 48, 48, 36, 32, 16, 8, 8]
    assert run.clusters()["row_count"].to_pylist() == sizes


def test_rows_outside_the_sample_join_by_the_papers_rule(database):
    values, _ = records(400, seed=2, noise=0.45)
    run = rock(database, as_categories(values), theta=0.3, clusters=3, sample=120, seed=5)
    with database.session.cursor() as cursor:
        table = cursor.var(str)
        cursor.execute(
            "begin :1 := jp_random.sample_points(jp_source.stored(:2), 120, 5); end;", [table, run.info["run_id"]]
        )
    points = [point for (point,) in database.session.rows(f"select point_id - 1 from {table.getvalue()}")]
    sampled = np.isin(np.unique(values, axis=0, return_inverse=True)[1], points)
    expected = np.zeros(len(values), int)
    expected[sampled] = reference(values[sampled], 0.3, 3, min_size=2)
    names = np.setdiff1d(expected, 0)
    member = (expected[:, None] == names).astype(int)
    votes = neighbours(values, 0.3) @ member / (member.sum(axis=0) + 1) ** (0.7 / 1.3)
    assert ((votes > 0).sum(axis=1) > 1)[~sampled].sum() > 20
    assert_same(run.cluster_ids(), np.where(sampled | ~votes.any(axis=1), expected, names[votes.argmax(axis=1)]))


def test_a_sample_shrinks_until_its_links_fit_unless_its_size_is_given(database):
    values, truth = records(600, seed=3, columns=24)
    with most_pairs(database, 5000):
        run = rock(database, as_categories(values), theta=0.25, clusters=3, min_size=30)
        assert run.settings()["sample"] <= 101
        assert adjusted_rand_score(run.cluster_ids(), truth) > 0.9
        assert "lower sample" in refusal(
            20010, rock, database, as_categories(values), theta=0.2, clusters=3, sample=500
        )


def test_a_sample_shrinks_before_the_search_if_all_rows_are_neighbours(database):
    run = rock(database, np.arange(3500.0).reshape(-1, 1), theta=0.0001)
    assert run.settings()["sample"] < 3000
    assert set(run.cluster_ids()) == {1}
    assert "pairs of neighbours" in refusal(20010, rock, database, np.arange(1e4)[:, None], theta=1e-4, sample=10000)


@pytest.mark.parametrize("clusters", [None, 4])
def test_defaults_recover_planted_groups_and_report_settings_that_repeat_the_run(database, clusters):
    values, truth = records(500, seed=1, groups=4, columns=16)
    chosen = rock(database, as_categories(values), clusters=clusters)
    labels, settings = chosen.cluster_ids(), chosen.settings()
    assert labels.max() == 4
    assert adjusted_rand_score(labels[labels > 0], truth[labels > 0]) > 0.99
    assert (labels == 0).mean() < 0.15
    options = {"theta": settings["theta"], "min_size": settings["min_size"], "clusters": 4}
    assert_same(rock(database, as_categories(values), **options).cluster_ids(), labels)


def test_numbers_cluster_alike_in_any_unit(database):
    truth = np.arange(300) % 3
    points = np.random.default_rng(0).random((300, 2)) + 3 * truth[:, None]
    small, large = (rock(database, points * unit, scale="none", clusters=3).cluster_ids() for unit in (1e-6, 1e6))
    assert adjusted_rand_score(small, truth) > 0.98
    assert_same(small, large)


@pytest.mark.parametrize("top", [1, 100])
def test_given_similarities_on_any_scale(database, top):
    pairs = [(a, b, top * (0.9 if a // 5 == b // 5 else 0.1) - a * top / 1000) for a in range(10) for b in range(a)]
    rows = dict(zip(["a", "b", "likeness"], zip(*pairs, strict=True), strict=True))
    labels = rock(database, rows, metric="similarity", columns="a, b, likeness", theta=0.2).cluster_ids()
    assert labels.tolist() == [1] * 5 + [2] * 5


def test_rows_with_nothing_in_common_stay_apart(database):
    assert rock(database, {"id": [1, 2, 3], "item": list("abc")}, item="item", theta=0.5).info["cluster_count"] == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"theta": 1}, "theta is 1; it must be a number above 0 and below 1"),
        ({"theta": 0}, "theta is 0"),
        ({"clusters": 5}, "clusters is 5; it must be a whole number from 1 to 4"),
        ({"sample": 30001}, "sample is 30001"),
    ],
)
def test_bad_arguments(database, options, message):
    assert message in refusal(20001, rock, database, RING, item="item", **options)


def test_cli(db_target, tmp_path):
    (tmp_path / "baskets.csv").write_text("id,item\n1,a\n1,b\n2,b\n2,c\n3,c\n3,d\n4,d\n4,a\n")
    options = ["--method", "rock", "--item", "item", "--theta", 0.3, "--clusters", 2, "-o", tmp_path / "out.csv"]
    assert run_cli(db_target, "cluster", tmp_path / "baskets.csv", *options).exit_code == 0
    assert (tmp_path / "out.csv").read_text().split()[1:] == ["1,1", "2,2", "3,1", "4,2"]
