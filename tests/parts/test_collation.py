"""A session in which 'a' equals 'A' gets the results of any other, and keeps its setting."""

import pytest

from oracle_jp import Database
from tests.helpers import refusal

KEYS = ["a", "A", "b", "B", "c", "C", "d", "D"]
SOURCES = {
    "numbers": ({"id": KEYS, "x": [0, 10, 1, 11, 3, 13, 4, 14]}, {}),
    "categories": ({"id": KEYS, "one": list("rRrRrRsS"), "two": list("xXxXyYyY"), "three": list("pPqQpPqQ")}, {}),
    "sets": ({"id": KEYS * 2, "item": list("xXxXxXxXpPqQrRsS")}, {"item": "item"}),
    "pairs": ({"id": KEYS, "other": KEYS[2:] + KEYS[:2], "gap": [1, 2, 3, 4, 5, 6, 7, 8]}, {"metric": "distance"}),
}
SORT = "select value from nls_session_parameters where parameter = 'NLS_SORT'"


def compare_by(session, sort, comp):
    session.execute(f"alter session set nls_sort = {sort}")
    session.execute(f"alter session set nls_comp = {comp}")


@pytest.fixture
def database(module_db):
    yield Database(module_db)
    compare_by(module_db, "binary", "binary")


def ignore_case(database):
    compare_by(database.session, "binary_ci", "linguistic")
    assert database.session.value("select count(*) from dual where 'a' = 'A'") == 1


def results(database, kind):
    run = database.cluster(kind, id="id", k=2, min_shared=0, **SOURCES[kind][1])
    found = [run.labels(), run.neighbours(), run.score_against("id", id="id"), run.compare(run)]
    if kind != "pairs":
        found.append(database.predict(kind, kind))
    found.append(database.refresh(kind).labels())
    return [*found, database.session.rows("select rows_added from jp_refreshes where run_name = :1", [kind])]


@pytest.mark.parametrize("kind", SOURCES)
def test_keys_and_terms_keep_their_case(database, kind):
    database.load(SOURCES[kind][0], kind, id="id")
    expected = results(database, kind)
    ignore_case(database)
    assert results(database, kind) == expected
    assert database.session.value(SORT) == "BINARY_CI"


def test_stability_matches_each_key_once(database):
    values = [0, 10, 1, 11, 0.5, 10.5, 1.5, 11.5]
    ignore_case(database)
    found = database.stability({"id": KEYS, "x_min": values, "x_max": [value + 1 for value in values]}, "bounds")
    assert [match["shared_rows"] for match in found.matches] == [4, 4]
    assert database.session.value(SORT) == "BINARY_CI"


def test_a_view_gives_the_rows_that_the_caller_sees(database):
    database.load({"id": KEYS, "x": range(8), "state": ["open", "OPEN", "Open", "shut"] * 2}, "cases", id="id")
    database.session.execute("create view open_cases as select id, x from cases where state = 'open'")
    ignore_case(database)
    assert database.cluster("open_cases", k=2, min_shared=0).info["row_count"] == 6


def test_a_name_that_the_session_cannot_tell_from_another_is_refused(database):
    database.load({"x": [0, 1, 3, 7]}, "line")
    kept = database.cluster("line", "seg", k=2, min_shared=0)
    ignore_case(database)
    assert "equals that of run 'seg'" in refusal(20002, database.cluster, "line", "SEG", k=2, min_shared=0)
    refusal(20002, database.drop, "SEG")
    kept.check_current()
    refusal(20001, database.cluster, "line", "too_far", k=4)
    assert database.session.value(SORT) == "BINARY_CI"
