"""Which columns a run uses and how, and what it says about those it cannot use."""

import numpy as np
import pyarrow as pa
import pytest

from oracle_jp import registry
from oracle_jp.errors import JpError

ROWS = 24
NUMBERS = [str(row * 7 % 23 + 0.5) for row in range(ROWS)]
COLOURS = ["red", "green", "blue"] * (ROWS // 3)


def build(database, columns, /, **options):
    """The neighbours of a table that holds just these types, as a file's reader would not leave them."""
    types = {str: "varchar2(40)", int: "number(9)", float: "binary_double", type(None): "varchar2(40)"}
    session = database.session
    if session.value("select count(*) from user_tables where table_name = 'T'"):
        session.execute("drop table t purge")
    if options.get("id", "id") == "id" and "item" not in options and options.get("metric") != "distance":
        columns = {"id": list(range(len(next(iter(columns.values())))))} | columns
    session.execute(
        f"create table t ({', '.join(f'{name} {types[type(cells[0])]}' for name, cells in columns.items())})"
    )
    with session.cursor() as cursor:
        binds = ", ".join(f":{place + 1}" for place in range(len(columns)))
        cursor.executemany(f"insert into t values ({binds})", list(zip(*columns.values(), strict=True)))
    arguments = registry.arguments(registry.SOURCE_ARGUMENTS, options)
    database.call("jp.build_neighbours", name="t", source="t", k=1, options=registry.options_text(options), **arguments)
    return database.run("t")


def treatments(run):
    return {row["column_name"].lower(): row["treatment"] for row in run.features().to_pylist()}


def test_text_that_holds_numbers_is_a_number_and_codes_are_not(database):
    run = build(
        database, {"amount": NUMBERS, "zip": ["01234", "98765"] * 12, "floor": [1, 2, 3] * 8}, categories="floor"
    )
    assert treatments(run) == {"amount": "number", "zip": "category", "floor": "category"}
    assert "Numbers: AMOUNT" in run.summary() and "Categories: ZIP, FLOOR" in run.summary()
    assert database.validate("t").passed


def test_keys_and_empty_columns_are_left_out_with_a_notice(database):
    columns = {
        "ticket": list(range(1001, 1001 + ROWS)),
        "code": list(range(ROWS)),
        "CustomerId": [row * row for row in range(ROWS)],
        "guid": [f"g{row}" for row in range(ROWS)],
        "email": [f"user{row}@example.com" for row in range(ROWS)],
        "blank": [None] * ROWS,
        "store_id": [1, 2] * 12,
        "x": [float(row) for row in range(ROWS)],
    }
    run = build(database, columns, id="code")
    assert treatments(run) == {"store_id": "number", "x": "number"}
    assert run.info["metric"] == "euclidean"
    for notice in (
        "TICKET looks like a key",
        "CUSTOMERID looks",
        "GUID looks",
        "EMAIL differs in every",
        "BLANK is empty",
    ):
        assert notice in run.summary()
    listed = build(database, columns, id="code", columns="ticket, email, blank")
    assert treatments(listed) == {"ticket": "number", "email": "category", "blank": "category"}


def test_a_stray_word_names_its_cell(database):
    columns = {"amount": [*NUMBERS[:5], "n/a", *NUMBERS[6:]], "colour": COLOURS}
    with pytest.raises(JpError, match="AMOUNT holds numbers, but 'n/a' in the row with ID '5'"):
        build(database, columns)
    assert treatments(build(database, columns, missing="it's, 'none', n/a"))["amount"] == "number"
    assert database.validate("t").passed
    assert treatments(build(database, columns, categories="amount"))["amount"] == "category"


@pytest.mark.parametrize("other", [[float(row % 5) for row in range(ROWS)], COLOURS], ids=["numeric", "mixed"])
def test_skipped_rows_are_counted_and_labelled(database, other):
    graph = build(database, {"x": [5, None, -999, *range(21)], "other": other}, gaps="skip", missing="-999")
    assert "skipped, and are labelled as noise: 2" in graph.summary()
    run = database.relabel("t", min_shared=0, min_size=1)
    assert np.flatnonzero(run.cluster_ids() == 0).tolist() == [1, 2] and len(run.labels()) == ROWS
    assert run.info["noise_count"] == 2
    assert database.validate("t").passed


def test_a_file_keeps_items_and_pair_keys_as_typed(database, tmp_path):
    (tmp_path / "baskets.csv").write_text("order,sku\n007,1.1\n007,2\n7,1.10\n7,2\n")
    run = database.cluster(tmp_path / "baskets.csv", item="sku", k=1, min_shared=0)
    assert run.labels()["order"].to_pylist() == ["007", "7"]
    assert run.neighbours()["distance"].to_pylist() == pytest.approx([2 / 3] * 2)
    (tmp_path / "pairs.csv").write_text("from,to,km\n1,02,1.5\n02,2,0.5\n")
    run = database.cluster(tmp_path / "pairs.csv", metric="distance", k=1, min_shared=0, min_size=1)
    assert dict(zip(*run.labels().to_pydict().values(), strict=True)) == {"02": 1, "2": 1, "1": 2}
    with pytest.raises(JpError, match="id is needed"):
        database.cluster(pa.table({"a": [1, 1], "b": [1, 2], "sku": ["x", "y"]}), item="sku")


def test_timestamps_are_dates_and_a_clob_is_no_feature(database):
    session = database.session
    session.execute("create table visits (id number(9), seen timestamp with time zone, notes clob)")
    for key, day in enumerate(("01", "02", "05")):
        session.execute(f"insert into visits values ({key}, timestamp '2020-01-{day} 00:00:00', 'note')")
    run = database.cluster("visits", exclude="notes", k=1, min_shared=0)
    assert run.neighbours()["distance"].to_pylist() == [0.25, 0.25, 0.75]
    with pytest.raises(JpError, match="NOTES is CLOB, which cannot be read as a number"):
        database.cluster("visits")


MIXED = {"x": [1, 2, 4], "colour": ["red", "red", "blue"]}
SETS = {"basket": [1, 1, 2], "sku": ["a", "b", "a"]}


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"x": [1, None, 3]}, {}, r"X is empty \(NULL\) in the row with ID '1'; fill it in, set gaps to skip"),
        ({"x": [1, None, None]}, {"gaps": "skip"}, "2 of the 3 rows have gaps"),
        ({"x": ["1", "1e101", None], "c": ["a", "a", "b"]}, {}, "X is beyond 1e100 in the row with ID '1'"),
        (MIXED, {"metric": "euclidean"}, "COLOUR is VARCHAR2.*needs numbers"),
        (MIXED, {"gaps": "fill"}, "gaps is 'fill'"),
        (MIXED, {"scale": "standard"}, "with metric gower it must be auto or range"),
        (MIXED, {"weights": "x"}, "write column:number"),
        (MIXED, {"weights": "x:0"}, "the weight of X is 0"),
        (MIXED, {"weights": "id:2"}, "ID, which is not a feature"),
        (MIXED, {"weights": "x:2", "metric": "hamming"}, "weights goes with metric gower"),
        (MIXED, {"max_distance": -1}, "max_distance is -1"),
        (MIXED, {"metric": "dice"}, "dice is for sets"),
        (MIXED, {"metric": "lcs"}, "lcs takes one column"),
        (MIXED, {"text": "colour", "metric": "gower"}, "with text, metric is 'gower'"),
        (MIXED, {"text": "colour", "columns": "x"}, "columns cannot go with it"),
        ({"note": [f"text {row}" for row in range(ROWS)]}, {}, "name it with text if it holds free text"),
        ({"x": [1, 2]}, {"metric": "haversine"}, "haversine takes two columns"),
        ({"a": [10, 95], "b": [0, 0]}, {"metric": "haversine"}, "A is not from -90 to 90 in the row with ID '1'"),
        (SETS, {"id": "basket"}, "unless item names a column of items"),
        (SETS | {"shop": [1, 1, 1]}, {"item": "sku"}, "id is needed"),
        (SETS | {"basket": [1, None, 2]}, {"item": "sku"}, "BASKET is null in 1 of 3 rows"),
        ({"a": [1], "b": [2]}, {"metric": "distance"}, "given pairs take three columns"),
        ({"a": [1, 1], "b": [2, None], "d": [1, 1]}, {"metric": "distance"}, "a pair has no B"),
        (
            {"a": [1], "b": [2], "d": [-1]},
            {"metric": "distance"},
            "D is not a number of at least 0 for the pair '1', '2'",
        ),
    ],
)
def test_errors_name_their_cause(database, columns, options, message):
    with pytest.raises(JpError, match=message):
        build(database, columns, **options)
