"""Minimum cuts, and the methods that work on a similarity graph: HCS, CLICK and CAST."""

import itertools

import networkx as nx
import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from oracle_jp import Database
from tests.helpers import labels_of, make_table, refusal, run_cli

MINIMUM_CUT = """
  declare
    l_graph jp_network.t_graph;
    l_members jp_heap.t_wholes;
    l_cut jp_cuts.t_cut;
    l_heaviest binary_double;
  begin
    select target, weight bulk collect into l_graph.targets, l_graph.weights
    from arcs where graph = :graph order by origin, target;
    select 1 + sum(count(*)) over (order by origin) - count(*), origin bulk collect into l_graph.first_arcs, l_members
    from arcs where graph = :graph group by origin order by origin;
    l_graph.first_arcs(l_members.count + 1) := l_graph.targets.count + 1;
    l_members.delete(l_members.count);
    select max(weight) into l_heaviest from arcs where graph = :graph;
    :proved := case when jp_cuts.is_surely_least(l_graph, l_members, :least_degree, l_heaviest) then 1 else 0 end;
    l_cut.weight := binary_double_infinity;
    jp_cuts.improve(l_graph, l_members, l_cut);
    :weight := l_cut.weight;
    for i in 1 .. l_cut.side.count loop
      :side := :side || ' ' || l_cut.side(i);
    end loop;
  end;"""


def random_graph(seed):
    """Dense groups with few edges between them, so that the lightest cut is seldom one vertex."""
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 12, random.integers(1, 5)).tolist()
    graph = nx.random_partition_graph(sizes, 0.9, random.choice([0.01, 0.1, 0.4]), seed=seed)
    nx.add_star(graph, [len(graph), *graph])
    graph = nx.convert_node_labels_to_integers(graph, 1)
    for _, _, edge in graph.edges(data=True):
        edge["weight"] = 1.0 if seed % 2 else random.uniform(0.1, 3)
    return graph


def test_minimum_cuts_equal_networkx(module_db):
    graphs = [random_graph(seed) for seed in range(60)]
    arcs = [(number, *arc) for number, graph in enumerate(graphs) for arc in graph.to_directed().edges(data="weight")]
    Database(module_db).load(
        dict(zip(("graph", "origin", "target", "weight"), zip(*arcs, strict=True), strict=True)), "arcs"
    )
    wider_than_a_vertex = proofs = 0
    for number, graph in enumerate(graphs):
        # The block leaves out the last vertex, which is joined to all the others.
        graph.remove_node(len(graph))
        with module_db.cursor() as cursor:
            weight, side, proved = cursor.var(float), cursor.var(str), cursor.var(int)
            least_degree = min(degree for _, degree in graph.degree(weight="weight"))
            given = {"graph": number, "least_degree": least_degree}
            cursor.execute(MINIMUM_CUT, {**given, "weight": weight, "side": side, "proved": proved})
        vertices = set(map(int, side.getvalue().split()))
        assert 0 < len(vertices) < len(graph)
        expected = nx.stoer_wagner(graph)[0] if nx.is_connected(graph) else 0
        assert weight.getvalue() == pytest.approx(expected, abs=1e-9)
        assert nx.cut_size(graph, vertices, weight="weight") == pytest.approx(expected, abs=1e-9)
        wider_than_a_vertex += 1 < len(vertices) < len(graph) - 1
        if proved.getvalue():
            assert least_degree == pytest.approx(expected, abs=1e-9)
            proofs += 1
    assert wider_than_a_vertex > 10
    assert proofs > 15


def cluster_graph(db, graph, method, **options):
    """Labels by vertex. A pair of a vertex with itself names one that has no edge."""
    first, second = np.array([*graph.edges, *((vertex, vertex) for vertex in graph)]).T
    pairs = {"a": first, "b": second, "similarity": np.ones(len(first))}
    labels = Database(db).cluster(pairs, method=method, metric="similarity", **options).labels()
    return labels.sort_by("a")["cluster_id"].to_numpy()


def blocks_of(graph):
    return [graph.nodes[vertex]["block"] for vertex in sorted(graph)]


def textbook_hcs(graph):
    if len(graph) < 3:
        return []
    if not nx.is_connected(graph):
        sides = nx.connected_components(graph)
    else:
        weight, sides = nx.stoer_wagner(graph)
        if weight > len(graph) / 2:
            return [set(graph)]
    return [cluster for side in sides for cluster in textbook_hcs(graph.subgraph(side))]


@pytest.mark.parametrize("seed", range(3))
def test_hcs_keeps_together_what_the_textbook_recursion_does(module_db, seed):
    graph = nx.random_partition_graph([8, 12, 16, 20], 0.85, 0.008, seed=seed)
    labels = cluster_graph(module_db, graph, "hcs")
    kernels = textbook_hcs(graph)
    assert len(kernels) == labels.max() == 4
    assert sorted(cluster for kernel in kernels for cluster in set(labels[list(kernel)])) == [1, 2, 3, 4]


def test_hcs_finds_no_cluster_in_a_ring_and_splits_two_cliques_that_a_bridge_joins(module_db):
    assert not cluster_graph(module_db, nx.cycle_graph(12), "hcs").any()
    assert cluster_graph(module_db, nx.barbell_graph(5, 0), "hcs").tolist() == [1] * 5 + [2] * 5


@pytest.mark.parametrize("method", ["hcs", "click"])
def test_planted_partitions_are_recovered(module_db, method):
    graph = nx.random_partition_graph([15, 25, 30, 40, 50], 0.8, 0.004, seed=7)
    assert adjusted_rand_score(blocks_of(graph), cluster_graph(module_db, graph, method)) == 1


def test_click_merges_kernels_that_many_edges_join(module_db):
    points = np.random.default_rng(1).random((250, 2))
    run = Database(module_db).cluster(points, method="click")
    labels = run.cluster_ids()
    are_mates = np.linalg.norm(points[:, None] - points, axis=2) <= run.settings()["radius"]
    pairs = itertools.combinations(range(1, labels.max() + 1), 2)
    assert 0 < max(are_mates[labels == first][:, labels == second].mean() for first, second in pairs) < 0.25


@pytest.mark.parametrize("seed", range(3))
def test_cast_recovers_cliques_with_a_tenth_of_the_edges_flipped(module_db, seed):
    graph = nx.random_partition_graph([20, 30, 40, 50, 60], 0.9, 0.1, seed=seed)
    assert adjusted_rand_score(blocks_of(graph), cluster_graph(module_db, graph, "cast")) == 1


def test_cast_leaves_no_row_below_its_threshold(module_db):
    points = np.random.default_rng(0).random((150, 2))
    make_table(module_db, "spread", points)
    module_db.call("jp_cast.run", "spread", "spread", p_affinity=0.6, p_radius=0.5, p_min_size=1)
    labels = np.array(labels_of(module_db, "spread"))
    excess = np.maximum(1 - np.linalg.norm(points[:, None] - points, axis=2) / 0.5, 0) - 0.6
    np.fill_diagonal(excess, 0)
    toward = np.column_stack([excess[:, labels == cluster].sum(axis=1) for cluster in range(1, labels.max() + 1)])
    assert 3 < labels.max() < 40
    assert (toward[np.arange(150), labels - 1] >= np.maximum(toward.max(axis=1), 0) - 1e-9).all()


@pytest.mark.parametrize("method", ["hcs", "click", "cast"])
def test_the_defaults_find_blobs_whatever_the_row_order(module_db, method):
    points, blobs = make_blobs(240, 5, centers=4, random_state=3)
    labels = Database(module_db).cluster(points, method=method).cluster_ids()
    assert adjusted_rand_score(blobs, labels) > 0.98
    assert (Database(module_db).cluster(points[::-1], method=method).cluster_ids()[::-1] == labels).all()


def test_repeated_rows_count_with_their_weight(module_db):
    # A path of three points is not highly connected, but it is once its middle stands for three rows.
    for name, rows, expected in (("path", [0, 1, 2], [0] * 3), ("thick", [0, 1, 1, 1, 2], [1] * 5)):
        make_table(module_db, name, rows)
        module_db.call("jp_hcs.run", name, name, p_radius=1)
        assert labels_of(module_db, name) == expected


def test_a_default_radius_is_cut_to_what_is_affordable(module_db):
    make_table(module_db, "halves", np.r_[np.arange(1600), 1e6 + np.arange(1600)])
    module_db.call("jp.build_neighbours", "halves", "halves", p_k=1)
    with module_db.cursor() as cursor:
        radius = cursor.var(float)
        cursor.execute(
            "begin :radius := jp_mates.chosen_radius("
            "jp_mates.fitted(jp_source.stored(jp_run.published('halves').dataset_id), 0)); end;",
            [radius],
        )
    # Two lines of 1,600 have a million pairs within 351.
    assert 300 < radius.getvalue() < 400


def test_refusals(module_db):
    make_table(module_db, "many", np.arange(20_001))
    make_table(module_db, "dense", np.arange(2500))
    assert "20" in refusal(20010, module_db.call, "jp_click.run", "r", "many")
    assert "20" in refusal(20010, module_db.call, "jp_cast.run", "r", "many", p_radius=1)
    assert "pairs" in refusal(20010, module_db.call, "jp_hcs.run", "r", "dense", p_radius=1e6)
    assert "affinity" in refusal(20001, module_db.call, "jp_cast.run", "r", "dense", p_affinity=2)
    assert "radius" in refusal(20001, module_db.call, "jp_hcs.run", "r", "dense", p_radius=-1)


def test_the_command_line(db_target, tmp_path):
    source = tmp_path / "points.csv"
    source.write_text("id,x\n1,0\n2,1\n3,2\n4,10\n5,11\n6,12\n7,50\n")
    result = run_cli(db_target, "cluster", source, "--method", "hcs", "--radius", 2, "-o", tmp_path / "labels.csv")
    assert result.exit_code == 0, result.output
    assert (tmp_path / "labels.csv").read_text().split()[1:] == ["1,1", "2,1", "3,1", "4,2", "5,2", "6,2", "7,0"]
