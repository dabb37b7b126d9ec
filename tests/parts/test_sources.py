"""Keys, names, columns and scaling of a table, and what is refused."""

import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from oracle_jp import Database
from tests.helpers import labels_of, make_table, refusal

LINE = [0, 1, 3, 7, 15, 31]
LINE_LABELS = [1, 1, 1, 2, 3, 4]


@pytest.fixture(scope="module")
def db(module_db):
    """Holds the table line, and a result named kept that no refusal may harm."""
    make_table(module_db, "line", LINE)
    module_db.call("jp.run", "kept", "line", "id", p_k=2, p_min_shared=1)
    for statement in [
        "create view no_rows as select * from line where id < 0",
        "create view one_row as select * from line where id = 1",
        "create view all_alike as select id, 5 as x from line",
        "create view repeated_key as select least(id, 5) as id, x1 from line",
        "create view null_key as select nullif(id, 2) as id, x1 from line",
        "create view keyless as select x1, x1 + 1 as x2 from line",
        "create view dated as select date '2020-01-01' + id as id, x1 from line",
        "create view worded as select id, x1, 'a' as word from line",
        "create view gap as select id, x1, nullif(x1, 7) as x2 from line",
        "create view blank as select id, cast(null as number) as x0, x1 from line",
    ]:
        module_db.execute(statement)
    for name, value in [("with_nan", np.nan), ("with_infinity", -np.inf), ("with_huge", 1e200)]:
        make_table(module_db, name, [0, 1, value, 7])
    make_table(module_db, "large", np.array(LINE) * 1e90)
    make_table(module_db, "tiny", np.array(LINE) * 1e-120)
    return module_db


@pytest.mark.parametrize(
    ("code", "message", "arguments"),
    [
        (20001, "k is 0; it must be a whole number from 1 to 1000", {"k": 0}),
        (20001, "k is 1.5;", {"k": 1.5}),
        (20001, "k is -0.5;", {"k": -0.5}),
        (20001, "k is 6; with 6 distinct rows it must be from 1 to 5", {"k": 6}),
        (20001, "min_shared is 2; it must be a whole number from 0 to 1", {"min_shared": 2}),
        (20001, "min_shared is -1;", {"k": None, "min_shared": -1}),
        (20001, "min_size is 0; it must be a whole number of at least 1", {"min_size": 0}),
        (20001, "metric is 'taxi'; it must be one of euclidean", {"metric": "taxi"}),
        (20001, "scale is 'none, standard'", {"scale": "none, standard"}),
        (20001, "'colour'; it must be one of", {"options": "colour=red"}),
        (20001, "must be name=value", {"options": "power"}),
        (20001, "given twice", {"options": "power=1, POWER=2"}),
        (20001, "power is '1,5'; it must be a number", {"metric": "minkowski", "options": 'power="1,5"'}),
        (20001, "power is 0.5; it must be a number from 1 to 20", {"metric": "minkowski", "options": "power=.5"}),
        (20001, "power goes with metric minkowski", {"options": "power=3"}),
        (20001, "names X1 twice", {"columns": "x1, X1"}),
        (20001, "no column is left", {"exclude": "x1"}),
        (20002, "source 't; drop table line' is not a name", {"source": "t; drop table line"}),
        (20002, "is not a name", {"source": "line@elsewhere"}),
        (20002, "is not a name", {"source": "x" * 129}),
        (20002, "must be a name or schema.name", {"source": "a.b.c"}),
        (20002, "must be a name or schema.name", {"source": None}),
        (20002, "leaves a double quote open", {"source": '"line'}),
        (20002, "has an empty part", {"columns": "x1,,x1"}),
        (20002, "cannot name a run", {"name": "t; drop table line"}),
        (20002, "cannot name a run", {"name": None}),
        (20002, "cannot name a run", {"name": "two\nlines"}),
        (20003, "source 'nowhere' is not a table or view", {"source": "nowhere"}),
        (20003, "not a table or view", {"source": '"line"'}),
        (20004, "id: the source has no column 'pk'; it has ID, X1", {"id": "pk"}),
        (20004, "columns: the source has no column 'x1 from dual --'", {"columns": "x1 from dual --"}),
        (20004, "exclude: the source has no column", {"exclude": '"x1"'}),
        (20005, "id ID holds '5' more than once", {"source": "repeated_key"}),
        (20005, "id ID is null in 1 of 6 rows", {"source": "null_key"}),
        (20005, "id is needed", {"source": "keyless", "id": None}),
        (20005, "a key must be a number or text", {"source": "dated"}),
        (20006, "column X2 is empty (NULL) in the row with ID '4'", {"source": "gap"}),
        (20006, "column X0 is empty (NULL) in the row with ID '1'", {"source": "blank"}),
        (20006, "column X1 is NaN (not a number) in the row with ID '3'", {"source": "with_nan"}),
        (20006, "column X1 is infinite in the row with ID '3'", {"source": "with_infinity"}),
        (20006, "column X1 is beyond 1e100", {"source": "with_huge"}),
        (20006, "too large to raise to the power 4", {"source": "large", "metric": "minkowski", "options": "power=4"}),
        (20006, "too small to raise to the power 2; use scale range", {"source": "tiny"}),
        (20007, "no rows", {"source": "no_rows"}),
        (20007, "one row", {"source": "one_row"}),
        (20007, "at least 2 distinct rows", {"source": "all_alike"}),
        (20012, "column WORD is", {"source": "worded", "metric": "euclidean"}),
    ],
)
def test_bad_input_is_named_and_the_last_result_stays(db, code, message, arguments):
    arguments = {"name": "kept", "source": "line", "id": "id", "k": 2} | arguments
    assert message in refusal(code, db.call, "jp.run", **{f"p_{name}": value for name, value in arguments.items()})
    assert labels_of(db, "kept") == LINE_LABELS


@pytest.mark.parametrize(("source", "scale"), [("large", "none"), ("large", "standard"), ("tiny", "range")])
def test_extreme_values_cluster_as_ordinary_ones(db, source, scale):
    db.call("jp.run", "extreme", source, p_k=2, p_min_shared=1, p_scale=scale)
    assert labels_of(db, "extreme") == LINE_LABELS


def test_quoted_and_qualified_names_and_text_keys(db):
    db.execute(
        """create table "My.Table" as
        select 'key ''' || id as "The Key", x1 as "a,b", id * 100 as "SIZE", x1 as "Größe" from line"""
    )
    source = f'{db.value("select user from dual").lower()} . "My.Table"'
    options = {"columns": '"a,b", größe, size', "exclude": "size", "k": 2, "min_shared": 1}
    run = Database(db).cluster(source, "odd names", id="the key", **options)
    assert run.features()["column_name"].to_pylist() == ["a,b", "Größe"]
    assert run.labels().to_pydict() == {"The Key": [f"key '{n}" for n in range(1, 7)], "cluster_id": LINE_LABELS}

    run.create_view("odd_labels")
    joined = 'select l.cluster_id from "My.Table" t join odd_labels l on l."The Key" = t."The Key" order by t."SIZE"'
    assert [cluster_id for (cluster_id,) in db.rows(joined)] == LINE_LABELS


def test_the_primary_key_is_the_default_and_id_is_no_feature(db):
    db.execute("create table keyed (code number(9) primary key, id number(9), x number)")
    db.execute("insert into keyed select 100 - id, id * 1000, x1 from line")
    run = Database(db).cluster("keyed", k=2, min_shared=1)
    assert run.labels().to_pydict() == {"code": [94, 95, 96, 97, 98, 99], "cluster_id": LINE_LABELS[::-1]}
    assert "ID looks like a key" in run.summary()


def test_a_synonym_is_followed(db):
    db.execute("create synonym other_name for line")
    assert Database(db).cluster("other_name", k=2, min_shared=1).info["source_name"] == "LINE"
    db.execute("drop synonym other_name")


def test_nothing_depends_on_the_decimal_mark(db):
    db.execute("create view halves as select id / 2 as id, x1, x1 * 0.25 as x2 from line")
    db.execute("alter session set nls_numeric_characters = ',.'")
    try:
        run = Database(db).cluster("halves", k=2, min_shared=1, scale="standard", metric="minkowski", power=2.5)
        run.create_view("half_labels")
        assert run.labels().to_pydict() == {"id": [".5", "1", "1.5", "2", "2.5", "3"], "cluster_id": LINE_LABELS}
        assert db.rows("select id, cluster_id from half_labels order by id")[:3] == [(0.5, 1), (1, 1), (1.5, 1)]
        assert "k is 1.5;" in refusal(20001, db.call, "jp.run", "halves", "halves", p_k=1.5)
    finally:
        db.execute("alter session set nls_numeric_characters = '.,'")


def test_900_columns_are_taken_and_901_refused(db):
    make_table(db, "wide", np.random.default_rng(1).normal(size=(5, 901)))
    assert "901, and the limit is 900" in refusal(20010, db.call, "jp.run", "wide", "wide")
    assert "X11 and more" in refusal(20004, db.call, "jp.run", "wide", "wide", "nothing")
    database = Database(db)
    database.cluster("wide", exclude="x901", k=2, min_shared=0, metric="cosine")
    assert database.validate("wide").passed


def test_a_long_argument_is_repeated_whole(db):
    columns = "x1," + " " * 5000 + "id"
    Database(db).cluster("line", "long", columns=columns, k=2, min_shared=1)
    assert Database(db).rerun("long").settings("given")["columns"] == columns


@pytest.mark.parametrize(("scale", "scaler"), [("standard", StandardScaler), ("range", MinMaxScaler)])
def test_scaling_is_scikit_learns_and_the_same_in_any_order(db, scale, scaler):
    random = np.random.default_rng(3)
    points = np.column_stack([random.normal(1e6, 1, 500), random.lognormal(size=500), np.full(500, 7.0)])
    points[:100] = points[0]
    features = Database(db).cluster(points, scale=scale, k=3).features()
    scaled = (points - features["centre"].to_numpy()) / features["spread"].to_numpy()
    np.testing.assert_allclose(scaled, scaler().fit_transform(points), atol=1e-8)
    assert Database(db).cluster(points[::-1], scale=scale, k=3).features() == features


def test_auto_standardises_age_beside_income_but_not_for_one_outlier(db):
    random = np.random.default_rng(4)
    age, income = random.integers(18, 80, 200), random.lognormal(10.5, 0.5, (3, 200))
    run = Database(db).cluster({"age": age, "a": income[0], "b": income[1], "c": income[2], "d": income[0] / 2}, k=3)
    assert run.info["scaling"] == "standard"
    assert "far more widely than AGE" in run.summary()
    points = random.normal(size=(200, 2))
    points[0, 0] = 1e9
    assert Database(db).cluster(points, k=3).info["scaling"] == "none"


@pytest.mark.parametrize("name", ["iris", "digits", "chameleon_t5_8k"])
def test_auto_leaves_columns_of_like_scale(db, shared_data, name):
    assert Database(db).cluster(shared_data / f"{name}.csv", exclude="label", k=1).info["scaling"] == "none"
