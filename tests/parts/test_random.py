"""Seeded draws, hashes and samples."""

import numpy as np
from scipy import stats

from oracle_jp import Database
from tests.helpers import refusal


def draws(db, seed, count, most=1000):
    db.call("jp_random.seed", seed)
    return [db.function("jp_random.next_whole", int, most) for _ in range(count)]


def test_draws_repeat_with_the_seed_and_are_even(db):
    unseeded = db.function("jp_random.next_whole", int, 1000)
    assert draws(db, None, 1) == draws(db, 0, 1) == [unseeded]
    assert draws(db, 42, 5) == draws(db, 42, 5) != draws(db, 43, 5)
    counts = np.bincount(draws(db, 1, 1000, most=10))
    assert counts[0] == 0
    assert stats.chisquare(counts[1:]).pvalue > 0.001
    first_draws = np.array([draws(db, seed, 1)[0] for seed in range(200)])
    assert stats.kstest(np.diff(first_draws) % 1000 / 1000, "uniform").pvalue > 0.001
    assert "seed is 1.5" in refusal(20001, db.call, "jp_random.seed", 1.5)


def test_hashes_are_distinct_even_and_unrelated(module_db):
    columns = [module_db.function("jp_random.fraction_sql", str, "n", *seed) for seed in [(1, 0), (2, 0), (1, 1)]]
    rows = "select level as n from dual connect by level <= 20000"
    hashes = np.array(module_db.rows(f"select {', '.join(columns)} from ({rows}) order by n")).T
    assert [len(set(column)) for column in hashes] == [20000] * 3
    assert all(stats.kstest(column, "uniform").pvalue > 0.001 for column in hashes)
    together = np.corrcoef([*hashes[:, 1:], hashes[0, :-1]])
    assert np.abs(together - np.eye(4)).max() < 0.03


def test_a_sample_holds_points_of_the_dataset(module_db):
    run_id = Database(module_db).cluster(np.arange(100) * 2, k=1).info["run_id"]

    def sample(size, seed):
        with module_db.cursor() as cursor:
            table = cursor.var(str)
            block = "begin :name := jp_random.sample_points(jp_source.stored(:id), :wanted, :seed); end;"
            cursor.execute(block, {"name": table, "id": run_id, "wanted": size, "seed": seed})
        return module_db.rows(f"select point_id, weight, x1 from {table.getvalue()} order by point_id")

    everything = sample(1000, 1)
    assert everything == [(point + 1, 1, point * 2) for point in range(100)]
    assert len(sample(10, 1)) == 10
    assert set(sample(10, 1)) < set(everything)
    assert sample(10, 1) == sample(10, 1) != sample(10, 2)
    module_db.call("jp_work.release_all")
