"""The Delaunay graph, and AMOEBA on it."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import ConvexHull, Delaunay
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from oracle_jp import Database
from tests.helpers import labels_of, make_table, refusal


def edges_of(db, points):
    """Pairs of row positions."""
    make_table(db, "plane", points)
    db.call("jp.build_neighbours", "plane", "plane", p_k=1, p_scale="none")
    dataset_id = db.value("select dataset_id from jp_run_data where current_name = 'plane'")
    db.execute("begin jp_delaunay.find_edges(jp_source.stored(:dataset_id)); end;", [dataset_id])
    row_of = dict(db.rows("select point_id, row_key from jp_point_data where dataset_id = :dataset_id", [dataset_id]))
    edges = db.rows("select point_id, neighbour_id from jp_work_edges")
    assert len(set(edges)) == len(edges)
    return {tuple(sorted(int(row_of[point]) - 1 for point in edge)) for edge in edges}


def scipy_edges(points):
    return {pair for triangle in Delaunay(points).simplices for pair in itertools.combinations(sorted(triangle), 2)}


@pytest.mark.parametrize(("count", "scale"), [(3, 1), (40, 1e-60), (40, 1e60), (600, 1)])
def test_edges_equal_scipys(module_db, count, scale):
    points = np.random.default_rng(count).normal(size=(count, 2))
    assert edges_of(module_db, points * scale) == scipy_edges(points)


def test_collinear_points_give_a_chain_and_one_more_gives_a_fan(module_db):
    chain = {(place, place + 1) for place in range(9)}
    for direction in ([0.1, 0.3], [0, 1]):
        line = np.round(np.arange(10)[:, None] * direction, 1)
        assert edges_of(module_db, line) == chain
    assert edges_of(module_db, [*line, [5, 4]]) == chain | {(place, 10) for place in range(10)}


def test_cocircular_points_give_a_full_triangulation(module_db):
    grid = np.array(list(itertools.product(range(7), repeat=2)))
    edges = edges_of(module_db, np.round(1000 + grid * 0.1, 1))
    # Every side of a square, and one of its diagonals.
    assert sorted(np.sum((grid[a] - grid[b]) ** 2) for a, b in edges) == [1] * 84 + [2] * 36
    assert len({tuple(grid[a] + grid[b]) for a, b in edges}) == 120
    angles = np.arange(30) * np.pi / 15
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    edges = edges_of(module_db, circle)
    assert len(edges) == 3 * 30 - 3 - len(ConvexHull(circle).vertices)
    assert not any(a < c < b < d for a, b in edges for c, d in edges)


def reference_levels(points, levels):
    graph = nx.Graph()
    graph.add_weighted_edges_from((a, b, np.linalg.norm(points[a] - points[b])) for a, b in scipy_edges(points))
    for _ in range(levels):
        for piece in [graph.subgraph(each).copy() for each in nx.connected_components(graph) if len(each) > 1]:
            lengths = np.array([length for _, _, length in piece.edges(data="weight")])
            for vertex in piece:
                local_mean = piece.degree(vertex, "weight") / piece.degree(vertex)
                limit = lengths.mean() * (1 + lengths.std() / local_mean + 1e-9)
                graph.remove_edges_from((a, b) for a, b, length in piece.edges(vertex, data="weight") if length > limit)
    piece_of = {vertex: number for number, piece in enumerate(nx.connected_components(graph)) for vertex in piece}
    return [piece_of[vertex] for vertex in range(len(points))]


@pytest.mark.parametrize("levels", [1, 3])
def test_levels_equal_a_direct_reference(module_db, levels):
    points, _ = make_blobs(300, 2, centers=6, random_state=levels)
    run = Database(module_db).cluster(points, method="amoeba", levels=levels, min_size=1, scale="none")
    assert adjusted_rand_score(reference_levels(points, levels), run.cluster_ids()) == 1


def test_the_default_finds_clusters_within_clusters_and_keeps_repeated_rows_together(module_db):
    points, blobs = make_blobs(400, centers=[[0, 0], [14, 0], [3000, 3000], [3000, 3014]], random_state=0)
    make_table(module_db, "nested", np.r_[points, points[:50]])
    module_db.call("jp_amoeba.run", "nested", "nested")
    labels = labels_of(module_db, "nested")
    assert adjusted_rand_score(blobs, labels[:400]) > 0.95
    assert labels[400:] == labels[:50]


def test_refusals(module_db):
    make_table(module_db, "solid", np.eye(3))
    assert "two numeric columns" in refusal(20012, module_db.call, "jp_amoeba.run", "r", "solid")
    assert "levels" in refusal(20001, module_db.call, "jp_amoeba.run", "r", "solid", p_levels=0)
