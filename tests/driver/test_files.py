"""Files as people save them."""

import gzip
from datetime import datetime

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from oracle_jp import Database, JpError, files
from oracle_jp.files import ReadOptions
from tests.helpers import refusal

CLEAN = {"id": [1, 2, 3], "x": [1.5, -2.25, 1234.5], "y": [10, 20, 30]}
PLAIN = "id,x,y\n1,1.5,10\n2,-2.25,20\n3,1234.5,30\n"


@pytest.fixture
def save(tmp_path):
    def saved(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


def values(path, **options):
    return {column.header: column.values.to_pylist() for column in files.read(path, ReadOptions(**options)).columns}


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r").strip(),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " "),
        PLAIN.replace(",", " , "),
        PLAIN.replace("\n", ",\n") + ",,,\n\n",
        PLAIN.replace("\n2", "\n  \n\n2"),
        "```csv\n" + PLAIN + "```\n",
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Sales report\n\n" + PLAIN,
        "Exported:,today,\nBy:,me,\n,,\n" + PLAIN,
        ",Measures,\n" + PLAIN,
        PLAIN + "Total,1233.75,60\n",
        "id;x;y\n1;1,5;10\n2;-2,25;20\n3;1.234,5;30\n",
        "id;x;y\n1;1,5;10\n2;2,25-;20\n3;1\u00a0234,5;30\n",
        'id, x, y\n1, "1.5", 10\n2, "(2.25)", 20\n3, "1,234.5", 30\n',
        "id,x,y\n1.0,$1.5,10%\n2.0,\u2212$2.25,20%\n3.0,$1.2345E+3,30%\n",
    ],
)
def test_the_same_table_however_it_is_saved(save, text):
    assert values(save(text)) == CLEAN


def test_other_formats_and_encodings(save, tmp_path):
    assert values(save(gzip.compress(PLAIN.encode()), "data.csv.gz")) == CLEAN
    assert values(save(PLAIN.encode("utf-16")), encoding="utf-16") == CLEAN
    assert values(save(PLAIN.replace(",", ":")), delimiter=":") == CLEAN
    pd.DataFrame(CLEAN).set_index("id").to_parquet(tmp_path / "data.parquet")
    assert values(tmp_path / "data.parquet") == CLEAN
    with pd.ExcelWriter(tmp_path / "data.xlsx") as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="Cover", index=False)
        pd.DataFrame(CLEAN).to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    assert values(tmp_path / "data.xlsx") == CLEAN
    assert values(tmp_path / "data.xlsx", sheet="Cover") == {"Notes": ["none"]}
    with pytest.raises(JpError, match="no sheet 'Other'; it has Cover, Data"):
        values(tmp_path / "data.xlsx", sheet="Other")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1.5,2\n3.5,4\n", {}, {"x1": [1.5, 3.5], "x2": [2, 4]}),
        ("1,2\n3,4\n", {"header_row": 0}, {"x1": [1, 3], "x2": [2, 4]}),
        (",0,1\n0,5,6\n1,7,8\n", {}, {"row_id": [0, 1], "0": [5, 7], "1": [6, 8]}),
        ("land,2019,2020\nA,5,6\nB,7,8\n", {}, {"land": ["A", "B"], "2019": [5, 7], "2020": [6, 8]}),
        ("a,,c,d\n1,2,3,4\n5,6,7,8\n", {}, {"a": [1, 5], "x2": [2, 6], "c": [3, 7], "d": [4, 8]}),
        ("a,b,c\nu,,w\nx,y,z\n", {}, {"a": ["u", "x"], "b": [None, "y"], "c": ["w", "z"]}),
        ("a;b\n1.234;0,5\n2.500;1\n", {}, {"a": [1234, 2500], "b": [0.5, 1]}),
        ("a;b\n1,234;1\n2,500;1\n", {"decimal": ","}, {"a": [1.234, 2.5], "b": [1, 1]}),
        ("a,b\n1,NA\nn/a,EU\n-9,NA\n", {"missing": "-9"}, {"a": [1, None, None], "b": ["NA", "EU", "NA"]}),
        ("a,b\nTRUE,0x1F\nfalse,0x20\n", {}, {"a": [1, 0], "b": ["0x1F", "0x20"]}),
        ('a,b\n"x,\ny",5" nail\ne\u0301,\u00e9\n', {}, {"a": ["x,\ny", "é"], "b": ['5" nail', "é"]}),
        ("a,b\nx,1\nTotal,5\ny,2\nTotal,9\n", {}, {"a": ["x", "Total", "y", "Total"], "b": [1, 5, 2, 9]}),
        ("x\n1\n2\n\n4\n\n", {}, {"x": [1, 2, None, 4]}),
        ('x\n"a"\nb"\n""\nd\n', {}, {"x": ["a", 'b"', None, "d"]}),
        ("x\r\r\n1\r\r\n2\r\r\n3\r\r\n", {}, {"x": [1, 2, 3]}),
        ("d\n31/01/2024\n01/02/2024\n", {}, {"d": [datetime(2024, 1, 31), datetime(2024, 2, 1)]}),
        ("d\n01/02/24\n", {"date_format": "%m/%d/%y"}, {"d": [datetime(2024, 1, 2)]}),
        ("d\n2024-01-31T12:00:00+02:00\n", {}, {"d": [datetime(2024, 1, 31, 10)]}),
    ],
)
def test_headers_and_types(save, text, options, expected):
    assert values(save(text), **options) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("id,x\n", "no rows"),
        ("id,x\n1,2\n2,3\n3\n4,5\n", "line 4 has 1 fields and the others have 2"),
        ('id,x\n1,a\n2,"b\n3,c\n', "line 3 has a double quote that is not closed"),
        ("id,x\n1,2\n2,é\n".encode("cp1252"), "line 3 is not utf-8 text; pass --encoding"),
        ("1,2\n3,4\n5,6\n", "may be a header or data"),
        ("x\n1,5\n2,5\n3,5\n", "the header has 1 fields and the rows have 2"),
        ("id,x\n1,2\n2,about 3\n3,4\n4,5\n", "column x holds 'about 3' in data row 2 among numbers"),
        ("id,x\n1,2 cm\n2,3 cm\n", "remove the unit"),
        ("id;x\n1;1,234\n2;2,500\n", "'1,234' in data row 1, whose mark may be for thousands; pass --decimal"),
        ("id,d\n1,01/02/2024\n2,03/04/2024\n", "may be day or month first"),
        ("id,d\n1,30/04/2024\n2,31/04/2024\n", "its dates fit no one format"),
        ("id,d\n1,2024-01-02\n2,soon\n3,2024-01-03\n", "'soon' in data row 2"),
    ],
)
def test_what_is_broken_or_ambiguous_is_named(module_db, save, content, message):
    with pytest.raises(JpError, match=message):
        Database(module_db).cluster(save(content), k=1)


@pytest.mark.parametrize("name", ["data.xlsx", "data.parquet", "data.csv.gz"])
def test_a_file_that_is_not_what_its_suffix_says(save, name):
    with pytest.raises(JpError, match=name):
        values(save(PLAIN, name))


def test_a_doubtful_column_is_harmless_when_left_out_or_loaded(module_db, save):
    path = save("id,x,note\n1,1,5\n2,2,6\n3,9,seven\n4,10,8\n")
    notices = []
    database = Database(module_db, on_notice=notices.append)
    assert database.cluster(path, exclude="NOTE", k=1).cluster_ids().tolist() == [1, 1, 2, 2]
    database.load(path, "noted")
    assert module_db.value("select note from noted where id = 3") == "seven"
    assert notices[-1].startswith("Loaded as text: column note holds 'seven'")


def test_a_category_has_one_spelling(save):
    path = save("city,grade\nOslo,a\nOSLO,A\nOslo.,a\n,a\nOslo,a\nSan\u00a0Jose,A\nSan Jose,A\n")
    notices = []
    city, grade = (column.respelt(notices.append) for column in files.read(path, ReadOptions()).columns)
    assert city.values.to_pylist() == ["Oslo", "Oslo", "Oslo", None, "Oslo", "San Jose", "San Jose"]
    assert set(grade.values.to_pylist()) == {"a", "A"}
    assert notices == ["In column city, 'OSLO' is read as 'Oslo', 'Oslo.' is read as 'Oslo'"]


def test_an_item_is_the_same_however_it_is_typed_but_a_code_is_not(module_db, save):
    path = save("id,item\n1,caf\u00e9\n2,cafe\u0301\n3,Caf\u00e9.\n4,a01Xb\n5,a01xb\n")
    assert Database(module_db).cluster(path, item="item", k=1).info["point_count"] == 3


def test_a_file_that_starts_with_an_empty_line_is_not_replaced(module_db, save):
    run = Database(module_db).cluster(save(PLAIN), k=1)
    assert "exists" in refusal(None, run.export, save("\n" + PLAIN))


def test_awkward_headers(module_db, save):
    headers = ["date", "size", "level", "cluster", "Annual Income", "Größe", "a", "A", "a,b"]
    rows = "".join(",".join(str(row * place) for place in range(1, 10)) + "\n" for row in (1, 2, 8, 9))
    path = save(",".join(f'"{header}"' for header in headers) + "\n" + rows)
    database = Database(module_db)
    run = database.cluster(path, id="date", columns='size,annual income,größe,A,"a,b"', k=1)
    assert run.features()["column_name"].to_pylist() == ["SIZE", "Annual Income", "Größe", "A_2", "a,b"]
    assert run.labels().to_pydict() == {"date": [1, 2, 8, 9], "cluster_id": [1, 1, 2, 2]}
    assert "it has date, size" in refusal(20004, database.cluster, path, id="date", exclude="weight")
    database.load(path, "awkward")
    assert module_db.rows('select "LEVEL", a, a_2 from awkward where row_id = 2') == [(6, 14, 16)]


@pytest.mark.parametrize(
    "keys", [["7", "007", "07", "1"], ["1.10", "1.1", "1e3", "+4"], [str(10**20 + n) for n in range(4)]]
)
def test_keys_come_back_as_typed_and_in_order(module_db, save, keys):
    path = save("id,x\n" + "".join(f"{key},{x}\n" for key, x in zip(keys, [9, 1, 10, 2], strict=True)))
    assert Database(module_db).cluster(path, k=1).labels().to_pydict() == {"id": keys, "cluster_id": [2, 1, 2, 1]}


def test_a_file_without_a_key_gets_row_numbers_and_spares_a_table_of_its_name(module_db, save):
    module_db.execute("create table sales as select 1 as mine from dual")
    run = Database(module_db).cluster(save("x,zip\n1,01\n2,02\n8,08\n9,09\n", "sales.csv"), k=1)
    assert (run.name, run.labels().to_pydict()) == ("sales", {"row_id": [1, 2, 3, 4], "cluster_id": [1, 1, 2, 2]})
    assert module_db.rows("select * from sales") == [(1,)]


def test_a_column_that_is_blank_for_100000_rows_loads_whole(module_db, save):
    path = save("id,late\n" + "".join(f"{row},\n" for row in range(100_000)) + "100000,3\n100001,3.75\n")
    assert Database(module_db).load(path, "late") == 100_002
    assert module_db.rows("select id, late from late where late is not null order by id") == [
        (100000, 3),
        (100001, 3.75),
    ]


def test_load_replaces_only_when_told_and_never_by_half(db, save, monkeypatch):
    database = Database(db)
    database.load(save("id,zip\n1,02134\n"), "t")
    assert "pass --replace" in refusal(None, database.load, save(PLAIN), "T")
    assert "not a name" in refusal(None, database.load, save(PLAIN), "t; drop table t")
    assert "belong to the toolkit" in refusal(None, database.load, save(PLAIN), "jp_run_data", replace=True)
    tables = db.rows("select table_name from user_tables order by table_name")

    def lose_the_connection(*_):
        raise JpError("lost")

    with monkeypatch.context() as patch:
        patch.setattr("oracle_jp.tables._insert", lose_the_connection)
        refusal(None, database.load, save(PLAIN), "t", replace=True)
        refusal(None, database.load, save(PLAIN), "u")
    assert db.rows("select * from t") == [(1, "02134")]
    assert database.load(save(PLAIN), "t", replace=True) == 3
    assert database.query("select * from t order by id").to_pydict() == CLEAN
    assert db.rows("select table_name from user_tables order by table_name") == tables


def test_parquet_types_and_embeddings(module_db, tmp_path):
    table = pa.table(
        {
            "id": pa.array([2**63 + 1, 2**63 + 2, 3, 4], pa.uint64()),
            "embedding": pa.array([[0, 1], [0, 2], [5, 5], [5, 6]], pa.list_(pa.float32(), 2)),
            "flag": [True, True, False, False],
            "kind": pa.array(["a", "b", "", "a"]).dictionary_encode(),
            "tags": [["a"], [], None, ["b", "c"]],
        }
    )
    pyarrow.parquet.write_table(table, tmp_path / "data.parquet")
    run = Database(module_db).cluster(tmp_path / "data.parquet", exclude=["kind", "tags"], k=1)
    assert run.features()["column_name"].to_pylist() == ["EMBEDDING_1", "EMBEDDING_2", "FLAG"]
    assert run.labels().to_pydict() == {"id": [str(key) for key in table["id"].to_pylist()], "cluster_id": [1, 1, 2, 2]}


def test_exported_text_stays_text(module_db, tmp_path):
    keys = ["=1+1", "-5", 'a,"b"', "@x"]
    run = Database(module_db).cluster({"=id": keys, "x": [1, 2, 8, 9]}, id="=id", k=1)
    for name in ("labels.csv", "labels.tsv", "labels.xlsx", "labels.parquet"):
        run.export(tmp_path / name)
    guarded = {"'=id": ["'=1+1", "-5", 'a,"b"', "'@x"], "cluster_id": [1, 1, 2, 2]}
    assert pd.read_csv(tmp_path / "labels.csv").to_dict("list") == guarded
    assert pd.read_csv(tmp_path / "labels.tsv", sep="\t").to_dict("list") == guarded
    assert pyarrow.parquet.read_table(tmp_path / "labels.parquet")["=id"].to_pylist() == keys
    cells = openpyxl.load_workbook(tmp_path / "labels.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(key, "s") for key in ["=id", *keys]]


@pytest.mark.parametrize("dashes", [",-,-", "--,---,---"])
def test_a_row_of_dashes_under_the_header_is_no_data(save, dashes):
    assert values(save(f"id,x,y\n{dashes}\n1,2,3\n2,4,5\n")) == values(save("id,x,y\n1,2,3\n2,4,5\n"))
