"""k-means against scikit-learn, and its outlier variants against planted outliers."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from tests.helpers import make_table, refusal, run_cli

CORNERS = np.array([[0, 0], [12, 0], [0, 12]])


def blobs(rows, seed=0):
    return CORNERS[np.arange(rows) % 3] + np.random.default_rng(seed).normal(size=(rows, 2))


def kmeans(database, rows, **options):
    return database.cluster(np.asarray(rows, dtype=float), method="kmeans", **{"scale": "none", **options})


def centres_of(run):
    return run.prototypes()["prototype_value"].to_numpy().reshape(run.info["cluster_count"], -1)


def sse(rows, labels):
    return sum(((rows[labels == label] - rows[labels == label].mean(axis=0)) ** 2).sum() for label in set(labels))


@pytest.mark.parametrize(("name", "clusters"), [("iris", 3), ("vowel", 11)])
def test_sse_is_within_one_percent_of_scikit_learn(database, shared_data, name, clusters):
    rows = np.loadtxt(shared_data / f"{name}.csv", delimiter=",", skiprows=1)[:, 1:-1]
    labels = kmeans(database, rows, clusters=clusters).cluster_ids()
    assert sse(rows, labels) <= 1.01 * KMeans(clusters, n_init=10, random_state=0).fit(rows).inertia_


@pytest.mark.parametrize(("columns", "algorithm"), [(3, "lloyd"), (3, "filtering"), (70, "lloyd")])
def test_given_centres_end_where_scikit_learn_does(database, columns, algorithm):
    distinct = np.random.default_rng(1).random((900 // columns + 20, columns))
    rows = np.vstack([distinct, *[distinct[:10]] * 4])
    make_table(database.session, "starts", distinct[:5])
    make_table(database.session, "points", rows)
    run = database.cluster("points", method="kmeans", centres="starts", algorithm=algorithm, scale="none")
    peer = KMeans(5, init=distinct[:5], n_init=1, tol=0).fit(rows)
    assert adjusted_rand_score(run.cluster_ids(), peer.labels_) == 1
    assert centres_of(run)[run.cluster_ids() - 1] == pytest.approx(peer.cluster_centers_[peer.labels_])


def test_filtering_breaks_ties_as_lloyd_does_and_a_seed_repeats(database):
    grid = [(x, y) for x in range(9) for y in range(9)]
    lloyd, filtering, other = (
        kmeans(database, grid, clusters=5, starts=1, seed=seed, algorithm=algorithm).cluster_ids().tolist()
        for seed, algorithm in [(3, "lloyd"), (3, "filtering"), (4, "lloyd")]
    )
    assert lloyd == filtering != other


def test_a_large_table_keeps_a_tiny_far_cluster(database):
    rows = np.vstack([blobs(30_000), [[3000, 3000], [3001, 3000]]])
    run = kmeans(database, rows, clusters=4)
    assert run.clusters()["row_count"].to_pylist() == [10_000, 10_000, 10_000, 2]
    assert (cdist(rows, centres_of(run)).argmin(axis=1) + 1 == run.cluster_ids()).all()


def test_more_centres_than_fit_side_by_side(database):
    random = np.random.default_rng(2)
    truth = np.arange(8000) % 13
    rows = random.uniform(0, 100, (13, 17))[truth] + random.normal(size=(8000, 17))
    assert adjusted_rand_score(kmeans(database, rows, clusters=13, starts=1).cluster_ids(), truth) == 1


@pytest.mark.parametrize("variant", ["two-phase", "filtering", "small-clusters"])
def test_planted_outliers_are_noise_and_do_not_pull_the_centres(database, variant):
    planted = [[60, 60], [61, 60], [60, 61], [-30, 5], [5, -25], [25, 25], [-900, 700]]
    rows = np.vstack([blobs(300), planted])
    run = kmeans(database, rows, clusters=3, outliers=variant)
    labels = run.cluster_ids()
    assert (labels[300:] == 0).all()
    assert adjusted_rand_score(labels[:300], np.arange(300) % 3) > 0.99
    assert cdist(CORNERS, centres_of(run)).min(axis=1).max() < 0.4
    assert database.predict(run.name, rows)["cluster_id"].to_pylist() == labels.tolist()


@pytest.mark.parametrize("outliers", [None, "two-phase", "filtering", "small-clusters"])
def test_two_distinct_values_make_two_clusters_and_a_notice(database, outliers):
    run = kmeans(database, [[2], [2], [2], [8], [8], [8]], clusters=3, outliers=outliers)
    assert run.cluster_ids().tolist() == [1, 1, 1, 2, 2, 2]
    assert "only 2 distinct rows" in run.summary()


def test_suspects_are_let_off_if_too_few_rows_would_remain(database):
    run = kmeans(database, [[0]] * 20 + [[50]], clusters=2, outliers="small-clusters")
    assert run.cluster_ids().tolist() == [1] * 20 + [2]


def test_the_scan_gives_sse_and_silhouette_and_keeps_the_best(database):
    rows = blobs(90)
    run = database.scan_counts(rows, max_clusters=4)
    scan = run.scan().to_pylist()
    assert [count["cluster_count"] for count in scan] == [2, 3, 4]
    assert run.settings()["clusters"] == 3
    assert scan[1]["sse"] == pytest.approx(sse(rows, np.arange(90) % 3))
    assert scan[1]["silhouette"] == pytest.approx(silhouette_score(rows, np.arange(90) % 3))


def test_prototypes_are_in_the_units_of_the_source_and_any_row_is_predicted(database):
    run = kmeans(database, [[0, 100], [1, 100], [2, 400], [10, 900], [11, 1100]], clusters=2, scale="standard")
    assert centres_of(run) == pytest.approx(np.array([[1, 200], [10.5, 1000]]))
    assert run.prototypes()["typical_key"].to_pylist() == [2, 2, 4, 4]
    assert database.predict(run.name, np.array([[900.0, 9e5], [3, 0]]))["cluster_id"].to_pylist() == [2, 1]


def test_a_centre_that_wins_no_row_is_reported_and_dropping_frees_the_centres(database):
    make_table(database.session, "starts", [0, 10, 500])
    make_table(database.session, "points", [0, 1, 10, 11])
    run = database.cluster("points", method="kmeans", centres="starts")
    assert "nearest to no row make no cluster: 1" in run.summary()
    assert database.rerun("points").cluster_ids().tolist() == [1, 1, 2, 2]
    assert database.session.value(f"select count(*) from jp_prototype_data where run_id = {run.info['run_id']}") == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"clusters": 1001}, "from 1 to 1000"),
        ({"clusters": 2, "max_clusters": 3}, "give it or clusters"),
        ({"outliers": "some"}, "two-phase, filtering, small-clusters"),
        ({"outliers": "two-phase", "algorithm": "filtering"}, "goes with algorithm lloyd"),
        ({"metric": "manhattan"}, "euclidean, cosine"),
        ({"centres": "points", "starts": 2}, "the one start"),
        ({"centres": "points", "clusters": 2}, "centres has 4 distinct rows"),
    ],
)
def test_bad_arguments(database, options, words):
    make_table(database.session, "points", [0, 1, 10, 11])
    assert words in refusal(20001, database.cluster, "points", method="kmeans", **options)


def test_other_kinds_and_wide_filtering_are_refused(database):
    mixed = {"x": [1.0, 2.0, 3.0, 4.0], "town": ["a", "b", "a", "b"]}
    assert "column TOWN" in refusal(20012, database.cluster, mixed, method="kmeans")
    assert "limit is 64" in refusal(20010, kmeans, database, np.eye(65)[:3], clusters=2, outliers="filtering")


def test_the_command_line(db_target, tmp_path):
    (source := tmp_path / "rows.csv").write_text("id,x\n1,0\n2,1\n3,2\n4,10\n5,11\n")
    result = run_cli(db_target, "cluster", source, "--method", "kmeans", "--clusters", 2, "-o", "-")
    assert result.stdout.split() == ["id,cluster_id", "1,1", "2,1", "3,1", "4,2", "5,2"]
    result = run_cli(db_target, "scan", source, "--method", "kmeans", "--max-clusters", 2, "--format", "csv")
    assert result.stdout.startswith("cluster_count,noise_count,sse,silhouette\n2,0,2.5,")
