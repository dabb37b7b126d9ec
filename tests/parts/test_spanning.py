"""The minimum spanning tree, against SciPy's over the full table of distances, and the union-find."""

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import haversine_distances

from benchmarks import data
from oracle_jp import Database
from tests.helpers import make_table

BUILD = """
    begin
      jp_run.begin_run('tree', 'mst', 'jp_mst.run');
      jp_spanning.build(jp_source.load('spanned', 'id', null, null, :metric, 'none', :options));
    end;"""
POINTS = """
    select point_id from jp_row_data
    where dataset_id = (select max(dataset_id) from jp_dataset_data)
    order by row_order"""


def check_tree(db, distances, metric=None, options=None):
    """The tree of the table `spanned` spans it, and has the lengths of SciPy's."""
    db.execute(BUILD, {"metric": metric, "options": options})
    edges = np.array(db.rows("select point_id, neighbour_id, distance from jp_work_spanning order by edge_number"))
    point_of_row = np.array(db.rows(POINTS))[:, 0]
    db.execute("begin jp_run.abandon(-20001, 'only the tree was wanted'); end;")
    first_rows = np.unique(point_of_row, return_index=True)[1]
    distances = distances[np.ix_(first_rows, first_rows)]
    ends = tuple(edges[:, :2].astype(int).T - 1)
    assert connected_components(coo_array((np.ones(len(edges)), ends), distances.shape), directed=False)[0] == 1
    assert edges[:, 2] == pytest.approx(distances[ends], rel=1e-9)
    assert edges[:, 2] == pytest.approx(np.sort(minimum_spanning_tree(coo_array(distances)).data), rel=1e-9)


def islands(count, size, columns):
    """Groups that are larger than a neighbour list and far apart, so that the lists leave them unconnected."""
    random = np.random.default_rng(count)
    centres = np.repeat(random.uniform(0, 100, (count, columns)), size, axis=0)
    return centres + random.normal(size=centres.shape) * np.repeat(random.uniform(0.01, 1, (count, 1)), size, axis=0)


@pytest.mark.parametrize(
    ("rows", "metric"),
    [
        (data.blobs(1500, 2, 0), "euclidean"),
        (data.grid(200, 2, 0), "chebyshev"),
        (data.half_identical(200, 1, 0), "euclidean"),
        (np.array([[0.0], [3.0]]), "euclidean"),
        (islands(40, 12, 2), "sqeuclidean"),
        (np.round(islands(12, 40, 5) * 2), "manhattan"),
        (islands(5, 30, 12), "cosine"),
        (islands(35, 18, 12), "euclidean"),
    ],
    ids=["blobs", "ties", "repeats", "two", "islands", "tied islands", "few wide islands", "many wide islands"],
)
def test_numbers(module_db, rows, metric):
    make_table(module_db, "spanned", rows)
    check_tree(module_db, squareform(pdist(rows, metric.replace("manhattan", "cityblock"))), metric)


def test_places_ignore_max_distance(module_db):
    rows = islands(6, 20, 2) * [0.8, 3] - [0, 150]
    make_table(module_db, "spanned", rows)
    check_tree(module_db, haversine_distances(np.radians(rows)) * 6371.0088, "haversine", "max_distance=1")


def test_sets_with_nothing_in_common(module_db):
    random = np.random.default_rng(0)
    held = np.kron(np.eye(4), np.ones((25, 12))) * random.random((100, 48)) > 0.5
    held[:50:10, 0] = True
    ids, items = np.nonzero(held)
    Database(module_db).load({"id": ids, "item": [f"item{item}" for item in items]}, "spanned", replace=True)
    check_tree(module_db, squareform(pdist(held, "jaccard")), options="item=item")


def test_sequences_with_nothing_in_common(module_db):
    Database(module_db).load({"id": [1, 2, 3, 4], "letters": ["aaaaab", "aaaaac", "xyz", "q"]}, "spanned", replace=True)
    check_tree(module_db, squareform([2.0, 9, 7, 9, 7, 4]), "lcs")


def test_union_find_follows_components(module_db):
    pairs = np.random.default_rng(0).integers(0, 60, (45, 2))
    unions = "".join(f"jp_union.unite(l_parents, {one}, {other});" for one, other in pairs)
    module_db.execute(f"""
        declare
          l_parents jp_union.t_parents;
          l_root pls_integer;
        begin
          jp_work.clear('jp_work_groups');
          {unions}
          for item in 0 .. 59 loop
            l_root := jp_union.root_of(l_parents, item);
            insert into jp_work_groups (point_id, group_id) values (item, l_root);
          end loop;
        end;""")
    roots = np.array(module_db.rows("select group_id from jp_work_groups order by point_id"))[:, 0]
    expected = connected_components(coo_array((np.ones(45), tuple(pairs.T)), (60, 60)), directed=False)[1]
    assert np.array_equal(roots[:, None] == roots, expected[:, None] == expected)
