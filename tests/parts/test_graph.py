"""Link counts against plain sets, and components against SciPy."""

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def fill(db, table, columns, rows):
    db.call("jp_work.clear", table)
    if rows:
        with db.cursor() as cursor:
            places = ", ".join(f":{i + 1}" for i in range(len(rows[0])))
            cursor.executemany(f"insert into {table} ({columns}) values ({places})", rows)
    db.commit()


def random_lists(count, longest, seed):
    """Lists of any length down to none, over ids with gaps."""
    random = np.random.default_rng(seed)
    ids = random.choice(999_999_999, count, replace=False) + 1
    return {
        int(point): set(random.choice(ids, random.integers(0, longest + 1), replace=False).tolist()) - {point}
        for point in ids
    }


def assert_links(db, lists, batch_rows=4_000_000):
    fill(db, "jp_work_neighbours", "point_id, neighbour_id", [(a, b) for a in lists for b in lists[a]])
    db.execute(f"begin jp_search.g_batch_rows := {batch_rows}; jp_shared.count_links; end;")
    expected = [(a, b, len(lists[a] & lists[b])) for a in lists for b in lists[a] if a < b and a in lists[b]]
    assert sorted(db.rows("select point_id, neighbour_id, shared from jp_work_links")) == sorted(expected)


@pytest.mark.parametrize(("count", "longest"), [(2, 2), (30, 5), (200, 40), (130, 130)])
@pytest.mark.parametrize("batch_rows", [1000, 4_000_000])
def test_links_of_any_lists(module_db, count, longest, batch_rows):
    assert_links(module_db, random_lists(count, longest, seed=count), batch_rows)


def test_links_when_every_bit_of_a_word_is_set(module_db):
    everyone = set(range(1, 131))
    assert_links(module_db, {point: everyone - {point} for point in everyone})


def test_links_of_no_lists(module_db):
    assert_links(module_db, {})


def test_links_do_not_depend_on_an_order_left_behind(module_db):
    lists = random_lists(100, 30, seed=1)
    assert_links(module_db, lists)
    some = set(list(lists)[40:])
    assert_links(module_db, {point: lists[point] & some for point in some})
    assert_links(module_db, {**lists, 5: {6}, 6: {5}})


def assert_components(db, count, edges):
    edges = np.array(edges, dtype=int).reshape(-1, 2)
    fill(db, "jp_work_edges", "point_id, neighbour_id", (edges + 1).tolist())
    db.call("jp_components.find", count)
    _, labels = connected_components(coo_array((np.ones(len(edges)), edges.T), shape=(count, count)), directed=False)
    least_point = np.unique(labels, return_index=True)[1] + 1
    expected = list(enumerate(least_point[labels].tolist(), 1))
    assert db.rows("select point_id, group_id from jp_work_groups order by 1") == expected


# Up to 10,000 edges are joined in memory, and more go through rounds of SQL first.
@pytest.mark.parametrize(
    ("count", "edge_count"),
    [(1, 0), (1000, 0), (5, 30), (2000, 1100), (40, 20_000), (100_001, 60_000), (30_000, 90_000)],
)
def test_components_of_random_graphs(module_db, count, edge_count):
    assert_components(module_db, count, np.random.default_rng(count).integers(0, count, (edge_count, 2)))


CHAINS = {
    "rising": np.arange(2**16),
    "shuffled": np.random.default_rng(0).permutation(2**16),
    "bits reversed": np.array([int(f"{i:016b}"[::-1], 2) for i in range(2**16)]),
}


@pytest.mark.parametrize("order", CHAINS)
def test_a_chain_takes_few_rounds(module_db, order):
    module_db.call("jp_run.begin_run", "chain", "jp", "jp.run")
    run_id = module_db.function("jp_run.run_id", int)
    assert_components(module_db, 2**16, np.column_stack([CHAINS[order][1:], CHAINS[order][:-1]]))
    module_db.call("jp_run.publish")
    rounds = "select amount from jp_log_data where run_id = :1 and message = 'component rounds'"
    assert module_db.value(rounds, [run_id]) <= 4


def test_a_star_round_the_last_point(module_db):
    assert_components(module_db, 30_000, [(29_999, leaf) for leaf in range(29_998)])
