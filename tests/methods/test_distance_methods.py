"""dbscan against scikit-learn, mst against SciPy, and nearest, Zahn's rule and c2p against direct references."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree, shortest_path
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import same_partition
from oracle_jp import Database
from tests.helpers import labels_of, make_table, refusal, run_cli

BASKETS = {"id": [1, 1, 2, 2, 2, 3, 3, 4, 4, 4], "item": list("ababcxyxyz")}


def scattered(seed, count=200):
    """Distinct points in the order of their values, which settles ties, and how often each is repeated."""
    random = np.random.default_rng(seed)
    points = np.r_[make_blobs(count, centers=4, random_state=seed)[0], random.uniform(-12, 12, (count // 8, 2))]
    return np.unique(points, axis=0), random.choice([1, 1, 1, 3], len(points))


def components(count, ones, others):
    return connected_components(coo_array((np.ones(len(ones)), (ones, others)), (count, count)), directed=False)[1]


def check_labels(labels, groups, weights, min_size=1):
    """`groups` has one entry a point, and -1 for noise."""
    groups = np.repeat(groups + 1, weights)
    groups[np.bincount(groups)[groups] < min_size] = 0
    assert np.array_equal(labels == 0, groups == 0)
    assert same_partition(labels, groups)


def predicted(database, run, rows):
    make_table(database.session, "arrivals", rows)
    database.call("jp_predict.run", name=run.name, source="arrivals")
    return np.array(database.session.rows("select cluster_id from jp_predictions order by row_order"))[:, 0]


def notices(run):
    return " ".join(line["message"] for line in run.log() if line["kind"] == "notice")


@pytest.mark.parametrize(("seed", "metric", "eps"), [(0, "euclidean", 0.7), (1, "manhattan", 1), (2, "chebyshev", 0.6)])
def test_dbscan_and_its_predictions_equal_scikit_learn(database, seed, metric, eps):
    points, weights = scattered(seed)
    peer = DBSCAN(eps, min_samples=8, metric=metric).fit(points, sample_weight=weights)
    cores = peer.core_sample_indices_
    rows = np.r_[points, scattered(seed)[0] + 0.4]
    distances = cdist(rows, points[cores], metric.replace("manhattan", "cityblock"))
    expected = np.where(distances.min(axis=1) <= eps, peer.labels_[cores[distances.argmin(axis=1)]], -1)
    assert np.array_equal(expected[: len(points)] < 0, peer.labels_ < 0)

    run = database.cluster(np.repeat(points, weights, axis=0), method="dbscan", eps=eps, min_points=8, metric=metric)
    labels = np.r_[run.cluster_ids(), predicted(database, run, rows[len(points) :])]
    check_labels(labels, expected, np.r_[weights, np.ones(len(points), int)])


def test_dbscan_without_cores_says_so_and_predicts_noise(database):
    run = database.cluster(np.array([[0.0], [1], [2]]), method="dbscan", eps=5, min_points=2, max_distance=0.5)
    assert run.cluster_ids().tolist() == [0, 0, 0]
    assert "raise eps" in notices(run)
    assert predicted(database, run, [0, 1]).tolist() == [0, 0]


def test_dbscan_chooses_a_radius_that_repeats_do_not_shrink(database):
    run = database.cluster(np.repeat(np.arange(20.0), 10)[:, None], method="dbscan")
    assert (run.settings()["eps"], run.info["noise_count"]) == (2.01, 0)
    assert "one cluster" in notices(run)


def test_dbscan_frees_its_cores(database):
    run = database.cluster(np.array([[0.0], [1], [2]]), method="dbscan", eps=1, min_points=3)
    count = f"select count(*) from jp_core_data where run_id = {run.info['run_id']}"
    assert database.session.value(count) == 1
    database.drop(run.name)
    assert database.session.value(count) == 0


@pytest.mark.parametrize("k", [1, 3])
def test_nearest_joins_within_the_threshold(database, k):
    points, weights = scattered(k)
    distances = cdist(points, points)
    ones, others = np.repeat(np.arange(len(points)), k), distances.argsort(axis=1)[:, 1 : k + 1].ravel()
    near = distances[ones, others] <= 0.5
    run = database.cluster(np.repeat(points, weights, axis=0), method="nearest", threshold=0.5, k=k)
    labels = run.cluster_ids()
    check_labels(labels, components(len(points), ones[near], others[near]), weights, min_size=2)

    distances = cdist(points + 0.4, np.repeat(points, weights, axis=0))
    expected = np.where(distances.min(axis=1) <= 0.5, labels[distances.argmin(axis=1)], 0)
    assert np.array_equal(predicted(database, run, points + 0.4), expected)


def test_nearest_by_default_leaves_out_only_the_far_row(database):
    run = database.cluster(np.array([[0.0], [1], [5], [6], [10], [11], [90]]), method="nearest")
    assert run.cluster_ids().tolist() == [1, 1, 2, 2, 3, 3, 0]


@pytest.mark.parametrize(("factor", "depth"), [(2, 2), (2.5, 8)])
def test_mst_drops_inconsistent_edges(database, factor, depth):
    points, weights = scattered(depth)
    tree = minimum_spanning_tree(cdist(points, points)).tocoo()
    steps = shortest_path(tree, directed=False, unweighted=True)
    ends = [steps[np.ix_(one, other)] for one in (tree.row, tree.col) for other in (tree.row, tree.col)]
    near = (np.min(ends, axis=0) < depth) & ~np.eye(tree.nnz, dtype=bool)
    kept = tree.data <= factor * (near @ tree.data) / near.sum(axis=1)
    assert not kept.all()
    run = database.cluster(np.repeat(points, weights, axis=0), method="mst", factor=factor, depth=depth, min_size=3)
    check_labels(run.cluster_ids(), components(len(points), tree.row[kept], tree.col[kept]), weights, min_size=3)
    [length] = [line["amount"] for line in run.log() if line["message"] == "length of the spanning tree"]
    assert length == pytest.approx(tree.sum(), rel=1e-12)


@pytest.mark.parametrize(("clusters", "min_size"), [(5, 1), (3, 20), (40, 20)])
def test_mst_with_a_count_cuts_single_linkage(database, clusters, min_size):
    points, weights = scattered(0)
    cuts = cut_tree(linkage(points, "single")).T[::-1]
    counts = np.minimum([(np.bincount(cut, weights) >= min_size).sum() for cut in cuts], clusters)
    run = database.cluster(np.repeat(points, weights, axis=0), method="mst", clusters=clusters, min_size=min_size)
    check_labels(run.cluster_ids(), cuts[counts.argmax()], weights, min_size)
    assert ("No cut" in notices(run)) == (counts.max() < clusters)


def test_mst_says_when_it_finds_nothing(database):
    chain = np.r_[np.arange(40.0), 100][:, None]
    assert "give min_size" in notices(database.cluster(chain, method="mst", clusters=2))
    assert "lower factor" in notices(database.cluster(chain, method="mst"))


def reference_c2p(points, weights, clusters, subclusters, representatives):
    groups, centres, sizes = np.arange(len(points)), points, weights
    while len(centres) > subclusters:
        distances = cdist(centres, centres) + np.diag(np.full(len(centres), np.inf))
        pairs = {(row.min(), *sorted((one, row.argmin()))) for one, row in enumerate(distances)}
        _, ones, others = zip(*sorted(pairs)[: len(centres) - subclusters], strict=True)
        groups = components(len(centres), ones, others)[groups]
        sizes = np.bincount(groups, weights)
        centres = np.column_stack([np.bincount(groups, weights * column) / sizes for column in points.T])

    large = np.flatnonzero(sizes >= len(points) / subclusters / 3)
    merged = [[each] for each in large]
    while len(merged) > clusters:
        middles = [np.average(centres[members], axis=0, weights=sizes[members]) for members in merged]
        standing = [
            centres[members][cdist([middle], centres[members])[0].argsort()[:representatives]]
            for members, middle in zip(merged, middles, strict=True)
        ]
        _, one, other = min((cdist(standing[i], standing[j]).min(), i, j) for j in range(len(merged)) for i in range(j))
        merged[one] += merged.pop(other)
    cluster_of = {member: number for number, members in enumerate(merged) for member in members}
    return np.array([cluster_of[each] for each in large[cdist(centres, centres[large]).argmin(axis=1)]])[groups]


@pytest.mark.parametrize(
    ("seed", "clusters", "subclusters", "standing"), [(0, 4, 40, 3), (1, 2, 25, 2), (2, 6, 50, 30)]
)
def test_c2p_equals_the_reference(database, seed, clusters, subclusters, standing):
    points, weights = scattered(seed, 400)
    options = {"clusters": clusters, "subclusters": subclusters, "representatives": standing}
    run = database.cluster(np.repeat(points, weights, axis=0), method="c2p", **options)
    check_labels(run.cluster_ids(), reference_c2p(points, weights, **options), weights)


def test_c2p_takes_the_means_of_its_widest_rows(database):
    points = np.unique(make_blobs(40, n_features=256, centers=3, cluster_std=20, random_state=0)[0], axis=0)
    weights, options = np.ones(len(points), int), {"clusters": 3, "subclusters": 6, "representatives": 2}
    run = database.cluster(points, method="c2p", scale="none", **options)
    check_labels(run.cluster_ids(), reference_c2p(points, weights, **options), weights)


def test_c2p_gives_as_many_clusters_as_it_can(database):
    run = database.cluster(np.array([[2.0], [2], [8]]), method="c2p", clusters=3)
    assert run.cluster_ids().tolist() == [1, 1, 2]
    assert "only 2 distinct rows" in notices(run)


@pytest.mark.parametrize("method", ["dbscan", "mst", "c2p"])
def test_defaults_find_moons_and_replay(database, method):
    rows, classes = make_moons(500, noise=0.05, random_state=0)
    run = database.cluster(rows, method=method)
    labels = run.cluster_ids()
    assert adjusted_rand_score(classes, labels) > 0.85
    assert np.array_equal(database.cluster(rows[::-1], method=method, **run.settings()).cluster_ids()[::-1], labels)


@pytest.mark.parametrize(("method", "options"), [("dbscan", {"min_points": 2}), ("nearest", {}), ("mst", {})])
def test_sets_with_nothing_in_common_stay_apart(database, method, options):
    database.load(BASKETS, "baskets", replace=True)
    database.cluster("baskets", "baskets", method=method, id="id", item="item", **options)
    assert labels_of(database.session, "baskets") == [1, 1, 2, 2]


def test_a_chosen_radius_is_zero_when_no_rows_are_alike(database):
    database.load({"id": [1, 2], "item": ["a", "b"]}, "baskets", replace=True)
    run = database.cluster("baskets", method="dbscan", id="id", item="item")
    assert (run.settings()["eps"], run.info["noise_count"]) == (0, 2)


@pytest.mark.parametrize(
    ("method", "options", "code", "words"),
    [
        ("dbscan", {"eps": -1}, 20001, "eps"),
        ("nearest", {"k": 0}, 20001, "k is 0"),
        ("mst", {"clusters": 2, "factor": 3}, 20001, "do not apply"),
        ("c2p", {"clusters": 5, "subclusters": 4}, 20001, "subclusters"),
        ("c2p", {"max_distance": 1}, 20001, "max_distance"),
        ("c2p", {"metric": "manhattan"}, 20012, "mst takes any data"),
    ],
)
def test_refusals(database, method, options, code, words):
    assert words in refusal(code, database.cluster, np.eye(3), method=method, **options)


@pytest.mark.parametrize(
    ("method", "limit"),
    [
        ("mst", "jp_spanning.g_most_flat_points"),
        ("c2p", "jp_c2p.g_most_points"),
        ("nearest", "jp_nearest.g_most_points"),
    ],
)
def test_limits(db, method, limit):
    db.execute(f"begin {limit} := 2; end;")
    assert "distinct rows" in refusal(20010, Database(db).cluster, np.eye(3), method=method)


def test_command_line(db_target, tmp_path):
    (tmp_path / "rows.csv").write_text("id,x\n1,0\n2,1\n3,2\n4,9\n")
    options = ["--method", "dbscan", "--eps", 1, "--min-points", 3, "-o", tmp_path / "labels.csv"]
    assert run_cli(db_target, "cluster", tmp_path / "rows.csv", *options).exit_code == 0
    assert (tmp_path / "labels.csv").read_text().split() == ["id,cluster_id", "1,1", "2,1", "3,1", "4,0"]
