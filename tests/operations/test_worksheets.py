"""The worksheets on x = 0, 1, 3, 7, 15, 31 and 0 again, whose lists of two can be worked out by hand."""

import pytest

from oracle_jp import install
from oracle_jp.script import Script


@pytest.fixture(scope="module")
def worksheet(module_db):
    def run(name, *arguments):
        results = []
        script = Script(module_db, show_rows=lambda names, rows: results.append(rows))
        script.run_file(install.SQL_FOLDER / "worksheets" / name, arguments)
        return results

    module_db.execute("create table points (id number(9), x number)")
    module_db.execute(
        "insert into points select level, mod(power(2, level - 1) - 1, 63) from dual connect by level <= 7"
    )
    module_db.call("jp.run", "sheet", "points", p_k=2, p_min_shared=1, p_min_size=2, p_scale="none")
    return run


def test_cluster_table(worksheet):
    [[(rows, features, _, k, min_shared, *_)]] = worksheet("cluster_table", "made", "points", "id", "2", "1")
    assert (rows, features, k, min_shared) == (7, 1, 2, 1)


def test_cluster_sizes(worksheet):
    assert worksheet("cluster_sizes", "sheet") == [[(0, 3, 42.9), (1, 4, 57.1)]]


def test_row_neighbours(worksheet):
    assert worksheet("row_neighbours", "sheet", "5") == [[(1, "4", 8, 0), (2, "3", 12, 1)]]


@pytest.mark.parametrize(
    ("keys", "facts"),
    [
        (("1", "3"), (2, 2, 1, 1, "linked")),
        (("3", "7"), (2, 2, 1, 1, "linked")),
        (("4", "3"), (1, None, 1, 1, "not in each other's lists")),
        (("1", "7"), (None, None, 0, 1, "identical rows")),
    ],
)
def test_why_linked(worksheet, keys, facts):
    verdict, shared = worksheet("why_linked", "sheet", *keys)
    assert verdict == [facts]
    assert shared[0][0] == "2"


def test_try_threshold(worksheet):
    [rows] = worksheet("try_threshold", "sheet", "0", "looser")
    assert [row[:3] for row in rows] == [("looser", 2, 0), ("sheet", 2, 1)]


def test_schedule_nightly(worksheet):
    [(name, calendar, state, _)], [(_, status, _)] = worksheet("schedule_nightly", "sheet", "3")
    assert (name, state, status) == ("sheet", "SCHEDULED", "SUCCEEDED")
    assert "BYHOUR=3;" in calendar


def test_every_worksheet_has_a_test():
    assert all(f"test_{path.stem}" in globals() for path in (install.SQL_FOLDER / "worksheets").iterdir())
