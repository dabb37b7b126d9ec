"""Text that means something to SQL, SQL*Plus, HTML, a terminal or a spreadsheet comes back whole or is refused."""

import base64
import csv
import io
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pyarrow.parquet
import pytest

from oracle_jp import connect
from oracle_jp.registry import quoted
from oracle_jp.run import PARTS
from tests.helpers import run_cli
from tests.inputs.fuzzing import SCALE, draws, mutated, names_the_cause, try_all

PIECES = [
    *(
        "it's",
        'a"b',
        "a;b",
        "&x &&y",
        "a\nb",
        "a\r\n/\n",
        "a\tb",
        "a\x1b[2Jb",
        "a,b",
        "a:b=c",
        "a.b",
        "a b",
        "a\\",
        "100%_",
    ),
    *("=1+1", "+x", "-x", "@x", "--x", "/*x", "q'[x", ":x", "($1)", "{x}", "$\\frac$", "<blink>&lt;", "_x000D_"),
    *("Größe", "日本語", "😀", "a\u202eb", "'); drop table canary; --", "select", "null", "é" * 60),
]
EVERYTHING = '=it\'s "é";&x\n\x1b<blink>$\\frac$,:日'
# What a name may hold.
ALLOWED = "=é &x <blink>$\\frac$,:日.--/*"
TEXTS = [EVERYTHING, ALLOWED, *(PIECES if SCALE > 1 else [])]


@pytest.fixture(scope="module")
def target(new_database):
    with new_database() as target, connect(target) as database:
        database.session.execute("create table canary as select 1 as alive from dual")
        database.load({"id": [1, 2, 3, 4], "x": [1, 2, 8, 9]}, "t")
        database.cluster("t", "r", id="id", k=1)
        yield target
        assert database.session.value("select alive from canary") == 1


@pytest.fixture
def database(target):
    with connect(target) as database:
        yield database


def printed(target, *words):
    result = run_cli(target, *words)
    assert result.exit_code == 0, result.stderr
    return result


def test_names_of_runs_reach_jobs_and_views_whole(database):
    def attempt(name):
        session = database.session
        database.relabel("r", save_as=name).create_view("named", replace=True)
        session.call("jp_schedule.create_job", name, None, "rerun")
        before = database.run(name).info["run_id"]
        session.call("jp_schedule.run_job", name)
        assert database.run(name).info["run_id"] > before
        assert session.rows("select cluster_id from named order by id") == [(1,), (1,), (2,), (2,)]
        database.drop(name)

    assert all(try_all(TEXTS, attempt, names_the_cause))


def test_names_of_tables_columns_and_views(database):
    def attempt(text):
        table, key, feature, view = (quoted(text + ending) for ending in "tkfv")
        database.load({"id": [1, 2, 3, 4], "x": [1, 2, 8, 9]}, table)
        database.session.execute(f"create or replace view {view} as select id as {key}, x as {feature} from {table}")
        run = database.cluster(view, "named", id=key, columns=feature, k=1, metric="gower", weights=f"{feature}:2")
        run.create_view(quoted(text))
        assert database.session.rows(f"select {key} from {quoted(text)} where cluster_id = 2 order by 1") == [
            (3,),
            (4,),
        ]
        assert run.features()["column_name"].to_pylist() == [text + "f"]
        assert database.refresh("named").score_against(feature)["purity"] == 0.5
        assert database.predict("named", view)["cluster_id"].to_pylist() == [1, 1, 2, 2]
        assert database.validate("named").passed

    assert all(try_all(TEXTS, attempt, names_the_cause))


@pytest.mark.parametrize("text", TEXTS)
def test_a_mark_for_gaps_matches_only_itself(database, text):
    rows = {"id": [1, 2, 3, 4, 5], "c": [text + "a", text + "a", text + "b", text + "b", text]}
    run = database.cluster(rows, "gaps", k=1, missing=quoted(text), gaps="skip", metric="hamming")
    assert run.info["point_count"] == 2 and run.cluster_ids()[4] == 0


class Page(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag != "blink"
        if (source := dict(attributes).get("src", "")).startswith("data:image/svg"):
            ElementTree.fromstring(base64.b64decode(source.partition(",")[2]))


@pytest.mark.parametrize("text", [EVERYTHING, *TEXTS[2:]])
def test_keys_headers_and_values_reach_exports_and_reports_as_text(database, target, text):
    keys = [f"{text}{number}" for number in range(12)]
    rows = {text + "k": keys, text + "x": [*range(6), *range(50, 56)], text + "c": [text + "a"] * 6 + [text + "b"] * 6}
    with open("f.csv", "w", newline="") as file:
        csv.writer(file).writerows([rows, *zip(*rows.values(), strict=True)])
    shown = printed(
        target, "cluster", "f.csv", "--name", ALLOWED, f"--id={text}k", "-k", 3, "-o", "l.parquet", "--force"
    )
    assert pyarrow.parquet.read_table("l.parquet").column(0).to_pylist() == keys
    assert "\x1b" not in shown.output

    run = database.run(ALLOWED)
    run.score_against(rows[text + "c"])
    run.report("r.html", scan=False)
    Page().feed(Path("r.html").read_text())
    run.export("l.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook("l.xlsx").active["A"]} == {"s"}
    for words in (["explain"], ["score"], ["outliers", "-k", 3]):
        assert "\x1b" not in printed(target, *words, ALLOWED).output
    scores = json.loads(printed(target, "outliers", ALLOWED, "-k", 3, "--format", "json").stdout)
    assert sorted(next(iter(row.values())) for row in scores) == sorted(keys)

    exports = [["export", ALLOWED, "--what", part] for part in PARTS if part in ("labels", "links", "features")]
    for words in (*exports, ["explain", ALLOWED, "--format", "csv"], ["runs", "--format", "csv"]):
        cells = [cell for row in csv.reader(io.StringIO(printed(target, *words).stdout, newline="")) for cell in row]
        assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]
    labels = list(csv.reader(io.StringIO(printed(target, "export", ALLOWED).stdout_bytes.decode(), newline="")))
    assert [key.removeprefix("'" * (text[0] in "=+-@")) for key, _ in labels[1:]] == sorted(keys)


def test_items_words_sequences_and_pairs(database):
    def attempt(given):
        text, kind = given
        keys = [f"{text}{number}" for number in range(4)]
        values = [f"{text} aa", f"{text} aa", f"bb bb {text}", f"bb bb {text}"]
        rows, options = {
            "item": ({"id": keys, "v": values}, {"item": "v"}),
            "text": ({"id": keys, "v": values}, {"text": "v"}),
            "lcs": ({"id": keys, "v": values}, {"metric": "lcs"}),
            "pairs": ({"a": keys[::2], "b": keys[1::2], "d": [1, 2]}, {"metric": "distance"}),
        }[kind]
        run = database.cluster(rows, "kinds", k=1, **options)
        assert sorted(run.labels().column(0).to_pylist()) == keys
        assert database.validate("kinds").passed

    cases = [(text, kind) for text in (EVERYTHING, *TEXTS[2:]) for kind in ("item", "text", "lcs", "pairs")]
    assert try_all(cases, attempt)[1] == 0


def test_mutated_names_lists_and_options_in_plsql(database):
    sound = {
        "p_source": 'jp . "T"',
        "p_id": '"ID"',
        "p_columns": 'x , "X"',
        "p_exclude": "id",
        "p_options": 'weights = "x:2.5" , missing = "?,-" , max_distance = 1e1 , categories = x , gaps = skip',
        "p_ks": "1 , 2 .. 3",
        "p_min_shareds": "0 .. 1",
    }
    spare = [*PIECES, *'"",,==::..@\0', " ", "..", "1e99", "9" * 50, "y" * 200, "y" * 5000, "é" * 16_000]

    def changed(draw):
        name = draw.choice(list(sound))
        return {name: "".join(mutated(draw, re.findall(r"\w+|\S", sound[name]), spare))}

    def attempt(arguments):
        metric = {"p_metric": "gower"} if "p_options" in arguments else {}
        given = {"p_name": "parsed", "p_source": "t", "p_id": "id", "p_ks": "2", **metric, **arguments}
        database.session.call("jp_scan.run", **given)

    assert all(try_all(map(changed, draws(60)), attempt, names_the_cause))


def test_mutated_calendars(database):
    def changed(draw):
        return "".join(mutated(draw, re.findall(r"\w+|.", "FREQ=WEEKLY;BYDAY=SUN,MON;BYHOUR=3"), [*PIECES, "y" * 5000]))

    def attempt(calendar):
        database.session.call("jp_schedule.create_job", "r", calendar)
        assert not set("'\"()&\n") & set(calendar)

    assert all(try_all(map(changed, draws(30)), attempt, names_the_cause))
