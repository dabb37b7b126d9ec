"""validate passes a sound run, and fails on each kind of damage."""

import numpy as np
import pytest

from oracle_jp import Database
from tests.helpers import make_table, run_cli

# Distances on a grid tie, so only the rule for ties tells the fourth neighbour from the third.
GRID = [(x, y) for x in range(10) for y in range(10)] + [(50 + x, 0) for x in range(8)]
SWAP_TIED = "set neighbour_rank = 7 - neighbour_rank where point_id = 45 and neighbour_rank in (3, 4)"


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("points", "update grid set x1 = 99 where id = 1"),
        ("points", "delete from grid where id = 1"),
        ("points", "update grid set x1 = null where id = 1"),
        ("points", "update jp_feature_data set spread = 2"),
        ("neighbours", "update jp_neighbour_data set neighbour_id = 108 where point_id = 1 and neighbour_rank = 2"),
        ("neighbours", "update jp_neighbour_data set distance = distance + 0.001 where point_id = 9"),
        ("neighbours", "delete from jp_neighbour_data where point_id = 7"),
        ("neighbours", f"update jp_neighbour_data {SWAP_TIED}"),
        ("links", "update jp_link_data set shared = shared + 1 where point_id = 45"),
        ("links", "delete from jp_link_data where point_id = 45"),
        ("links", "insert into jp_link_data select * from jp_link_data where point_id = 45"),
        ("sizes", "update jp_cluster_data set row_count = row_count + 1"),
        ("labels", "update jp_label_data set cluster_id = cluster_id + 1 where point_id = 45"),
        ("labels", "delete from jp_label_data where point_id = 45"),
    ],
)
def test_damage_is_found(module_db, part, damage):
    make_table(module_db, "grid", GRID)
    database = Database(module_db)
    database.cluster("grid", k=6, min_shared=1)
    assert database.validate("grid").passed
    assert module_db.execute(damage) > 0
    assert part in [finding.part for finding in database.validate("grid").findings if not finding.passed]


def test_the_command_samples_and_exits_with_failure(db, db_target):
    Database(db).cluster(np.random.default_rng(2).normal(size=(1000, 2)), k=8, min_shared=3)
    result = run_cli(db_target, "validate", "data", "--sample", 100)
    assert (result.exit_code, result.stdout.count("a sample of 100 ")) == (0, 2)
    db.execute("update jp_label_data set cluster_id = 999 where point_id = 1")
    db.commit()
    result = run_cli(db_target, "validate", "data", "--sample", 100)
    assert result.exit_code == 1
    assert "is in cluster 999" in result.stdout
