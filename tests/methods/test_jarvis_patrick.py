"""The definition, against answers from R's dbscan::jpclust, from SciPy and by hand."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from oracle_jp import Database
from tests.helpers import labels_of, make_table, run_cli

KNOWN_ANSWERS = [
    ("chameleon_t4_8k", 20, 11, 67_875, 43, [6177, 1008, 671, 57]),
    ("chameleon_t7_10k", 60, 48, 251_572, 217, [2877, 2272, 1053, 1021]),
    ("chameleon_t8_8k", 20, 13, 68_129, 192, [2530, 1153, 1050, 832]),
    ("vowel", 10, 5, 2_016, 40, [78, 60, 31, 24]),
    ("chainlink", 10, 6, 3_936, 62, [56, 56, 46, 46]),
]
METRICS = ["euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "cosine"]


@pytest.mark.parametrize(("name", "k", "min_shared", "links", "clusters", "largest"), KNOWN_ANSWERS)
def test_known_answers_by_cli_api_and_block(db, db_target, shared_data, name, k, min_shared, links, clusters, largest):
    path = shared_data / f"{name}.csv"
    arguments = ["--id", "id", "--exclude", "label", "-k", k, "--min-shared", min_shared, "-o", "-"]
    lines = run_cli(db_target, "cluster", path, *arguments).stdout.splitlines()
    from_cli = [int(line.split(",")[1]) for line in lines[1:]]
    assert lines[0] == "id,cluster_id"
    assert len(set(from_cli)) == clusters
    assert [from_cli.count(cluster_id) for cluster_id in (1, 2, 3, 4)] == largest

    database = Database(db)
    run = database.cluster(np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:-1], k=k, min_shared=min_shared)
    assert run.cluster_ids().tolist() == from_cli
    assert (run.info["link_count"], run.info["scaling"]) == (links, "none")

    database.load(path, "points")
    db.execute(
        "begin jp.run(p_name => 'block', p_source => 'points', p_id => 'id', p_exclude => 'label',"
        f" p_k => {k}, p_min_shared => {min_shared}); end;"
    )
    assert labels_of(db, "block") == from_cli
    assert db.value("select count(*) from jp_links where run_name = 'block'") == links


def test_a_line_by_hand(module_db):
    make_table(module_db, "line", [0, 1, 3, 7, 15, 31])
    module_db.call("jp.run", "line", "line", "id", p_k=2, p_min_shared=1, p_min_size=1)
    assert labels_of(module_db, "line") == [1, 1, 1, 2, 3, 4]
    assert module_db.rows(
        "select neighbour_key, neighbour_rank, distance from jp_neighbours"
        " where run_name = 'line' and row_key = '4' order by neighbour_rank"
    ) == [("3", 1, 4), ("2", 2, 6)]
    assert module_db.rows(
        "select row_key, neighbour_key, shared from jp_links where run_name = 'line' order by row_key, neighbour_key"
    ) == [("1", "2", 1), ("1", "3", 1), ("2", "3", 1)]

    module_db.call("jp.run", "line", "line", "id", p_k=2, p_min_shared=1, p_min_size=2)
    assert labels_of(module_db, "line") == [1, 1, 1, 0, 0, 0]
    assert module_db.rows("select cluster_id, row_count from jp_clusters where run_name = 'line'") == [(1, 3)]
    assert module_db.rows("select cluster_count, noise_count from jp_runs where run_name = 'line'") == [(1, 3)]


def test_a_tie_breaks_by_value_and_not_by_order(module_db):
    database = Database(module_db)
    assert database.cluster([0, 2, 4], k=1, min_shared=0).cluster_ids().tolist() == [1, 1, 2]
    assert database.cluster([4, 2, 0], k=1, min_shared=0).cluster_ids().tolist() == [2, 1, 1]


def test_identical_rows_are_one_point_with_their_weight(module_db):
    run = Database(module_db).cluster([10, 11, 12, 0.0, -0.0, 0, 0, 0], k=2, min_shared=1, min_size=3)
    assert run.cluster_ids().tolist() == [2, 2, 2, 1, 1, 1, 1, 1]
    assert run.clusters().to_pydict()["point_count"] == [1, 3]
    assert run.neighbours().num_rows == 8 * 2


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_agrees_with_scipy(module_db, metric):
    points, k, min_shared = np.random.default_rng(7).normal(size=(120, 5)), 8, 3
    power = {"p": 3.5} if metric == "minkowski" else {}
    distances = cdist(points, points, metric.replace("manhattan", "cityblock"), **power)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1)[:, :k]
    is_near = np.zeros_like(distances)
    np.put_along_axis(is_near, nearest, 1, axis=1)
    expected = connected_components(is_near * is_near.T * (is_near @ is_near.T >= min_shared))[1]

    run = Database(module_db).cluster(points, k=k, min_shared=min_shared, metric=metric, power=power.get("p"))
    found = run.neighbours().sort_by([("row_key", "ascending"), ("neighbour_rank", "ascending")])
    assert found["neighbour_key"].to_pylist() == (nearest + 1).ravel().tolist()
    np.testing.assert_allclose(found["distance"], np.take_along_axis(distances, nearest, 1).ravel(), rtol=1e-9)
    pairs = set(zip(run.cluster_ids(), expected, strict=True))
    assert len(pairs) == len(set(expected)) == run.info["cluster_count"]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("width", "scale"), [(1, "range"), (3, "standard"), (64, "none")])
def test_ties_and_repeated_rows_match_the_reference_in_any_order(module_db, metric, width, scale):
    random = np.random.default_rng([width, METRICS.index(metric)])
    points = random.integers(-20, 20, (60, 1)) if width == 1 else random.integers(-1, 3, (60, width))
    points = points[random.integers(0, 60, 100)]
    k = 1 if (metric, width) == ("cosine", 1) else int(random.integers(2, 9))
    options = {"k": k, "min_shared": k // 3, "min_size": 3, "metric": metric, "power": 3 if "mink" in metric else None}
    options["scale"] = "none" if (metric, width) == ("cosine", 1) else scale
    database = Database(module_db)
    labels = database.cluster(points, "ties", **options).cluster_ids()
    report = database.validate("ties")
    assert report.passed, report
    order = random.permutation(len(points))
    assert database.cluster(points[order], "ties", **options).cluster_ids().tolist() == labels[order].tolist()


def test_cosine_joins_equal_directions_and_makes_zeros_noise(module_db):
    rows = [(1, 1, 1), (1, 1, 1), (1, 2, 3), (3, 6, 9), (0, 0, 0), (-1, 0, 0)]
    run = Database(module_db).cluster(rows, k=1, min_shared=0, metric="COSINE")
    assert run.info["point_count"] == 3
    assert run.cluster_ids().tolist() == [1, 1, 1, 1, 0, 2]
    assert "no direction" in run.summary()


def test_rows_that_differ_only_in_a_late_column_are_apart(module_db):
    points = np.zeros((6, 150))
    points[:, 70] = [1, 1, 1, 0, 0, 0]
    points[:, 149] = [5, 4, 4, 9, 8, 7]
    database = Database(module_db)
    assert database.cluster(points, "late", k=2, min_shared=0).info["point_count"] == 5
    assert database.validate("late").passed


def test_to_reduced_undoes_from_reduced(module_db):
    with module_db.cursor() as cursor:
        for metric in METRICS:
            distance = cursor.var(float)
            cursor.execute(
                """
                declare
                  l_dataset jp_dataset_data%rowtype;
                  l_distance binary_double;
                begin
                  l_dataset.metric := :metric;
                  l_dataset.minkowski_power := 3;
                  l_distance := jp_metric.to_reduced(l_dataset, 0.3d);
                  execute immediate
                    'select ' || jp_metric.from_reduced_sql(l_dataset, jp_format.literal(l_distance))
                    || ' from dual' into l_distance;
                  :distance := l_distance;
                end;""",
                {"metric": metric, "distance": distance},
            )
            assert distance.getvalue() == pytest.approx(0.3)
