"""jp_search against brute force."""

import numpy as np
import oracledb
import pytest

from oracle_jp.errors import JpError

METRICS = ["euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "cosine"]
POWER = 3
PRUNED = "jp_search.g_all_pairs_limit := 0;"
SMALL_BATCHES = PRUNED + " jp_search.g_batch_rows := 4000;"


def load(db, table, points, ids=None):
    """Makes a points table, and returns its point ids."""
    ids = np.arange(1, len(points) + 1) if ids is None else ids
    names = [f"X{i + 1}" for i in range(points.shape[1])]
    if db.value("select count(*) from user_tables where table_name = :1", [table.upper()]):
        db.execute(f"drop table {table} purge")
    db.execute(f"create table {table} (point_id number(9), {', '.join(f'{name} binary_double' for name in names)})")
    rows = [(point_id, *row) for point_id, row in zip(ids.tolist(), points.tolist(), strict=True)]
    if rows:
        with db.cursor() as cursor:
            cursor.setinputsizes(None, *[oracledb.DB_TYPE_BINARY_DOUBLE] * len(names))
            cursor.executemany(f"insert into {table} values (:0, {', '.join(f':{name}' for name in names)})", rows)
    return ids


def search(db, width, call, metric="euclidean", settings=PRUNED):
    db.execute(f"""
        declare
          l_dataset jp_dataset_data%rowtype;
        begin
          l_dataset.points_table := 'points';
          l_dataset.dimensions := {width};
          l_dataset.metric := '{metric}';
          l_dataset.minkowski_power := {POWER};
          jp_search.g_batch_rows := 4000000;
          jp_search.g_all_pairs_limit := 250000;
          {settings}
          jp_search.{call};
        end;""")


def brute_force(queries, targets, metric):
    """What is compared, and the distance."""
    reduced = np.zeros((len(queries), len(targets)))
    for column in range(queries.shape[1]):
        gap = np.abs(queries[:, column, None] - targets[None, :, column])
        if metric == "chebyshev":
            reduced = np.maximum(reduced, gap)
        else:
            reduced += {"manhattan": gap, "minkowski": gap * gap * gap}.get(metric, gap * gap)
    roots = {"euclidean": np.sqrt(reduced), "minkowski": np.cbrt(reduced), "cosine": reduced / 2}
    return reduced, roots.get(metric, reduced)


def assert_lists(db, k, targets, queries=None, metric="euclidean", query_ids=None, target_ids=None, skip_self=True):
    queries = targets if queries is None else queries
    query_ids = np.arange(1, len(queries) + 1) if query_ids is None else query_ids
    target_ids = np.arange(1, len(targets) + 1) if target_ids is None else target_ids
    reduced, distance = brute_force(queries, targets, metric)
    expected = [
        (query_ids[row], rank, target_ids[column], distance[row, column])
        for row, order in enumerate(np.argsort(reduced, kind="stable")[:, : k + 1])
        for rank, column in enumerate([c for c in order if not skip_self or target_ids[c] != query_ids[row]][:k], 1)
    ]
    found = db.rows("select point_id, neighbour_rank, neighbour_id, distance from jp_work_neighbours order by 1, 2")
    np.testing.assert_allclose(np.array(found), np.array(expected), rtol=1e-12)


def tied_points(count, width, seed=0):
    """Distinct points with whole coordinates, in clumps, so that many distances tie."""
    random = np.random.default_rng(seed)
    spread = max(2, round(count ** (1 / width)))
    centres = random.integers(0, 4 * spread, (5, width))
    return np.unique(centres[random.integers(0, 5, count)] + random.integers(0, spread, (count, width)), axis=0) * 1.0


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("width", [1, 2, 5, 12])
def test_each_metric_with_ties(module_db, metric, width):
    points = tied_points(700, width, seed=width)
    load(module_db, "points", points)
    search(module_db, width, "nearest(l_dataset, 7)", metric)
    assert_lists(module_db, 7, points, metric=metric)


@pytest.mark.parametrize(("width", "k"), [(2, 1), (2, 150), (3, 20), (7, 20), (8, 1), (8, 150), (64, 10)])
def test_widths_and_list_lengths(module_db, width, k):
    points = np.random.default_rng(width + k).normal(size=(1200, width))
    load(module_db, "points", points)
    search(module_db, width, f"nearest(l_dataset, {k})")
    assert_lists(module_db, k, points)


def test_the_widest_data_whose_sql_outgrows_a_varchar2(module_db):
    points = np.random.default_rng(900).normal(size=(12, 900))
    load(module_db, "points", points)
    search(module_db, 900, "nearest(l_dataset, 3)", settings="")
    assert_lists(module_db, 3, points)


def test_the_single_precision_screen_loses_nothing(module_db):
    random = np.random.default_rng(3)
    # Within each clump, single precision cannot tell the points apart. The cloud keeps the screen in use.
    clumps = np.repeat(random.normal(size=(10, 96)), 30, axis=0) + random.normal(size=(300, 96)) * 1e-7
    points = np.vstack([clumps, random.normal(size=(500, 96))])
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    load(module_db, "points", points)
    for k in (5, 40):
        search(module_db, 96, f"nearest(l_dataset, {k})", "cosine")
        assert_lists(module_db, k, points, metric="cosine")
    assert module_db.value("select count(*) from jp_work_target_floats_96") == len(points)
    search(module_db, 96, "within_radius(l_dataset, 0.01d)", "cosine")
    assert module_db.value("select count(*) from jp_work_pairs") == 10 * 30 * 29 / 2
    centres = (points[:40] + points[-40:]) / 2
    load(module_db, "queries", centres)
    search(module_db, 96, "nearest(l_dataset, 5, 'queries', p_skip_self => false)", "cosine")
    assert_lists(module_db, 5, points, centres, "cosine", skip_self=False)


@pytest.mark.parametrize("outlier", [0, 2**30])
def test_the_screen_with_ties_far_from_the_origin(module_db, outlier):
    points = tied_points(500, 64) * 2.0**200 + 2.0**230
    points[0] += outlier * 2.0**200
    load(module_db, "points", points)
    search(module_db, 64, "nearest(l_dataset, 5)")
    assert_lists(module_db, 5, points)


def shapes(width):
    random = np.random.default_rng(5)
    cloud = random.normal(size=(1500, width))
    return {
        "core in a halo": np.vstack([cloud * 1e-6, random.normal(size=(15, width))]),
        "line": np.arange(1500.0)[:, None] * np.ones(width),
        "far outlier": np.vstack([cloud, np.full(width, 1e90)]),
        "constant column": np.hstack([np.ones((1500, 1)), cloud[:, 1:]]),
        "far from the origin": np.unique(cloud + 1e14, axis=0),
        "squares underflow": np.vstack([cloud[:700] * 1e-161, cloud[700:]]),
        "growing gaps": 1.1 ** np.arange(1500.0)[:, None] * np.ones(width),
    }


@pytest.mark.parametrize("shape", shapes(2))
@pytest.mark.parametrize("width", [2, 9])
def test_awkward_shapes(module_db, shape, width):
    points = shapes(width)[shape]
    load(module_db, "points", points)
    search(module_db, width, "nearest(l_dataset, 20)")
    assert_lists(module_db, 20, points)


@pytest.mark.parametrize("settings", ["", PRUNED])
@pytest.mark.parametrize("width", [2, 9])
def test_every_other_point_is_a_neighbour(module_db, width, settings):
    points = tied_points(40, width)
    load(module_db, "points", points)
    search(module_db, width, f"nearest(l_dataset, {len(points) - 1})", settings=settings)
    assert_lists(module_db, len(points) - 1, points)


@pytest.mark.parametrize("width", [2, 5, 9])
def test_small_batches_change_nothing(module_db, width):
    points = tied_points(600, width)
    load(module_db, "points", points)
    search(module_db, width, "nearest(l_dataset, 9)", settings=SMALL_BATCHES)
    assert_lists(module_db, 9, points)


@pytest.mark.parametrize("width", [2, 5, 9])
@pytest.mark.parametrize(("query_count", "target_count"), [(0, 50), (3, 900), (30, 900), (900, 300), (200, 4)])
def test_separate_queries(module_db, width, query_count, target_count):
    targets = tied_points(target_count, width)
    queries = np.vstack([targets[:20], tied_points(1000, width, seed=1) * 1.5 - 3])[:query_count]
    load(module_db, "points", targets)
    load(module_db, "queries", queries)
    search(module_db, width, "nearest(l_dataset, 6, p_queries => 'queries', p_skip_self => false)")
    assert_lists(module_db, 6, targets, queries, skip_self=False)


@pytest.mark.parametrize("width", [2, 9])
def test_subsets_keep_their_ids(module_db, width):
    points = tied_points(1200, width)
    ids = np.arange(len(points)) * 1000 + 7
    load(module_db, "queries", points[::6], ids[::6])
    load(module_db, "targets", points[::2], ids[::2])
    search(module_db, width, "nearest(l_dataset, 5, p_queries => 'queries', p_targets => 'targets')")
    assert_lists(module_db, 5, points[::2], points[::6], query_ids=ids[::6], target_ids=ids[::2])


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("width", [2, 9])
def test_pairs_within_a_radius(module_db, metric, width):
    points = tied_points(600, width)
    _, distance = brute_force(points, points, metric)
    # Many pairs lie at exactly this distance. A cube root's last digit depends on the library.
    radius = float(np.quantile(distance, 0.03, method="lower")) + (1e-9 if metric == "minkowski" else 0)
    load(module_db, "points", points)
    settings = SMALL_BATCHES if metric == "euclidean" else ""
    search(module_db, width, f"within_radius(l_dataset, {radius!r}d)", metric, settings)
    expected = [(a + 1, b + 1, distance[a, b]) for a, b in np.argwhere(np.triu(distance <= radius, 1))]
    found = module_db.rows("select point_id, neighbour_id, distance from jp_work_pairs order by 1, 2")
    assert expected
    np.testing.assert_allclose(np.array(found), np.array(expected), rtol=1e-12)


@pytest.mark.parametrize("most_pairs", [1000, 44849])
def test_too_many_pairs_are_refused(module_db, most_pairs):
    load(module_db, "points", np.random.default_rng(0).random((300, 2)))
    with pytest.raises(JpError, match="pairs of rows within the radius") as refusal:
        search(module_db, 2, f"within_radius(l_dataset, 2d, p_most_pairs => {most_pairs})", settings="")
    assert refusal.value.code == 20010
