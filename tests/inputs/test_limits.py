"""Each limit of docs/limits.md refuses by name, in a process whose memory and processor time are capped."""

import gzip
import multiprocessing
import os
import re
import resource
import time
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from oracle_jp import JpError, connect
from oracle_jp.files import writing
from oracle_jp.script import Script
from tests.inputs.fuzzing import SCALE

pytestmark = pytest.mark.embedded_only
SECONDS = 30


def rows(count, width=2):
    """A source, made in the database."""

    def made(database):
        columns = ", ".join(f"mod(level * {7919 + 2 * place}, 100000007) as x{place}" for place in range(width))
        database.session.execute(
            f"create or replace view v as select level as id, {columns} from dual connect by level <= {count}"
        )
        return "v"

    return made


def cluster(source=rows(30), then=None, **options):  # noqa: B008
    def attempt(database):
        run = database.cluster(source(database), "r", **options)
        then(run)

    return attempt


def file(name, write):
    def attempt(database):
        write(Path(name))
        database.cluster(name, k=1)

    return attempt


def cell(content, **options):
    return cluster(lambda _: {"id": [1, 2, 3], "v": ["a", "b", content()]}, k=1, **options)


def stray_cell(place):
    def write(path):
        book = openpyxl.Workbook()
        book.active["A1"] = book.active[place] = 1
        book.save(path)

    return write


def swollen_workbook(path):
    stray_cell("A2")(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/swollen.xml", "w") as part:
        for _ in range(21):
            part.write(bytes(10**7))


def swollen_parquet(path):
    table = pa.table({f"x{place}": pa.nulls(10**6, pa.bool_()) for place in range(101)})
    pyarrow.parquet.write_table(table, path)


def nested_scripts(database):
    Path("self.sql").write_text("@@self\n")
    Script(database.session).run_file("self.sql")


def sequences(_):
    return {"v": [f"{number:04}" * 250 for number in range(3000)]}


# The limit that the message must give, and a call that is past it.
QUICK = {
    "columns of a file": ("1000", file("f.csv", lambda path: path.write_text(("1.5," * 100_000 + "1\n") * 3))),
    "columns of an array": ("1000", cluster(lambda _: np.zeros((2, 10**6)))),
    "gzip": ("200000000", file("f.csv.gz", lambda path: path.write_bytes(gzip.compress(bytes(10**7)) * 90))),
    "packed workbook": ("200000000", file("f.xlsx", swollen_workbook)),
    "stray cell": ("10000000", file("f.xlsx", stray_cell("T1048576"))),
    "farthest cell": ("100000000", file("f.xlsx", stray_cell("XFD1048576"))),
    "parquet": ("100000000", file("f.parquet", swollen_parquet)),
    "rows of a sheet": ("1048575", lambda _: writing.write(pa.table({"x": pa.nulls(2**20)}), "f.xlsx")),
    "nested scripts": ("20", nested_scripts),
    "name": ("128", lambda database: database.cluster(rows(30)(database), "n" * 129)),
    "argument": ("32767", cluster(columns="x0," * 20_000)),
    "options": ("4000", cluster(missing="x" * 4001)),
    "features": ("900", cluster(lambda _: np.eye(901)[:3])),
    "value": ("1e100", cluster(lambda _: [[1e101], [1], [2]])),
    "neighbour lists": ("200000000000", cluster(rows(200_001), k=1000)),
    "key": ("4000", cell(lambda: "k" * 10**7, id="v")),
    "category": ("4000", cell(lambda: "c" * 10**7)),
    "item": ("4000", cell(lambda: "i" * 10**7, item="v")),
    "sequence": ("4000", cell(lambda: "s" * 4001, metric="lcs")),
    "text": ("200000", cell(lambda: "word " * 10**7, text="v")),
    "set": ("30000", cluster(lambda _: {"id": [1] * 30_001 + [2, 3], "v": range(30_003)}, item="v")),
    "lcs": ("100000000000", cluster(sequences, metric="lcs")),
    "k": ("1000", cluster(k=10**9)),
    "any whole number": ("2147483647", cluster(min_size=10**30)),
    "values of k": ("20", lambda database: database.scan(rows(30)(database), k="1..1000")),
    "settings of a scan": (
        "2000",
        lambda database: database.scan(rows(2000)(database), k="981..1000", min_shared="0..999"),
    ),
    "hcs": ("20000", cluster(rows(20_001), method="hcs")),
    "click": ("20000", cluster(rows(20_001), method="click")),
    "cast": ("20000", cluster(rows(20_001), method="cast")),
    "average linkage": ("12000", cluster(rows(12_001), method="hierarchical", linkage="average")),
    "ward": ("200000", cluster(rows(200_001), method="hierarchical", linkage="ward")),
    "cure sample": ("12000", cluster(method="cure", sample=12_001)),
    "cure representatives": ("100", cluster(method="cure", representatives=101)),
    "rock sample": ("30000", cluster(method="rock", sample=30_001)),
    "chameleon clusters": ("1000", cluster(method="chameleon", clusters=1001)),
    "nearest k": ("100", cluster(method="nearest", k=101)),
    "nearest rows": ("200000", cluster(rows(200_001), method="nearest", k=100)),
    "c2p columns": ("256", cluster(rows(30, 257), method="c2p")),
    "c2p subclusters": ("500", cluster(method="c2p", subclusters=501)),
    "kmeans clusters": ("1000", cluster(method="kmeans", clusters=1001)),
    "kmeans starts": ("100", cluster(method="kmeans", starts=101)),
    "filtering": ("64", cluster(rows(30, 65), method="kmeans", clusters=2, algorithm="filtering")),
    "fcm": ("50000000", cluster(rows(50_001), method="fcm", clusters=1000)),
    "afc with clusters": ("2000", cluster(rows(2001), method="afc", clusters=2)),
    "afc clusters": ("50", cluster(method="afc", clusters=51)),
    "trials": ("999", cluster(k=3, then=lambda run: run.significance(trials=1000))),
    "profiles": ("1000", cluster(k=3, then=lambda run: run.explain(clusters=1001))),
    "plotted points": ("100000", cluster(k=3, then=lambda run: run.plot("p.png", points=100_001))),
}
# It takes seconds to make and read a source that is past one of these.
LARGE = {
    "intervals": (
        "450",
        lambda database: database.stability(rows(3, 1)(database), lower="x0," * 450 + "x0", upper="x0," * 450 + "x0"),
    ),
    "similar pairs": ("3000000", cluster(rows(5000), method="hcs", radius=1e9)),
    "dbscan": ("500000000", cluster(rows(200_000), method="dbscan", eps=1e9)),
    "dbscan of mixed rows": ("200000000", cluster(rows(50_000), method="dbscan", metric="gower", eps=1)),
    "rock rows": ("5000000", cluster(rows(5_000_001), method="rock")),
    "rock pairs": ("40000000", cluster(rows(20_000), method="rock", theta=1e-6, sample=20_000)),
    "rock links": ("2000000", cluster(rows(3000), method="rock", theta=0.05, sample=3000, clusters=50)),
    "held pairs": ("10000000", cluster(rows(400_000), k=30, min_shared=5, linkage="average")),
    "meetings": ("50000000000", cluster(rows(110_000), k=1000, min_shared=5, mode="shared-only")),
    "chameleon rows": ("2000000", cluster(rows(2_000_001), method="chameleon")),
    "amoeba": ("500000", cluster(rows(500_001), method="amoeba")),
    "single linkage": ("2000000", cluster(rows(2_000_001), method="hierarchical", linkage="single")),
    "mst": ("10000000", cluster(rows(10_000_001, 1), method="mst")),
    "mst in 4 columns": ("1000000", cluster(rows(1_000_001, 4), method="mst")),
    "mst in 9 columns": ("200000", cluster(rows(200_001, 9), method="mst")),
    "c2p rows": ("10000000", cluster(rows(10_000_001, 1), method="c2p")),
    "afc": ("1000000", cluster(rows(1_000_001), method="afc")),
    "kmeans work": ("20000000000", cluster(rows(400_000, 10), method="kmeans", max_clusters=100)),
    "random rows": ("20000000", cluster(rows(30_000), k=3, then=lambda run: run.significance(trials=999))),
    "silhouette": (
        "100000",
        cluster(rows(110_000), method="kmeans", clusters=2, then=lambda run: run.score(sample=110_000)),
    ),
}
CASES = QUICK | LARGE if SCALE > 1 else QUICK


def cap(what, amount):
    resource.setrlimit(what, (amount, resource.getrlimit(what)[1]))


def serve_refusals(target, pipe):
    while True:
        case, folder = pipe.recv()
        os.chdir(folder)
        started = time.process_time()
        cap(resource.RLIMIT_CPU, int(started) + SECONDS)
        cap(resource.RLIMIT_DATA, (8 if case in LARGE else 3) * 2**30)
        with connect(target) as database, pytest.raises(JpError) as caught:
            CASES[case][1](database)
        pipe.send((str(caught.value), time.process_time() - started))


class Child:
    """One process serves case after case, until one fails."""

    def __init__(self, target):
        self.target, self.process = target, None

    def refusal(self, case):
        if self.process is None:
            context = multiprocessing.get_context("spawn")
            self.pipe, theirs = context.Pipe()
            self.process = context.Process(target=serve_refusals, args=(self.target, theirs))
            self.process.start()
            theirs.close()
        self.pipe.send((case, os.getcwd()))
        assert self.pipe.poll(10 * SECONDS), "the child hangs"
        return self.pipe.recv()

    def end(self):
        if self.process is not None:
            self.process.kill()
            self.process.join()
        self.process = None


@pytest.fixture(scope="module")
def child(new_database):
    with new_database() as target:
        yield (child := Child(target))
        child.end()


@pytest.mark.parametrize("case", CASES)
def test_a_limit_refuses(child, case):
    try:
        message, seconds = child.refusal(case)
        print(f"{case}: {seconds:.1f} s: {message}")
        assert CASES[case][0] in re.findall(r"\d[\de]*", message.replace(",", ""))
    except BaseException:
        child.end()
        raise


def test_a_call_is_made_even_if_no_thread_can_start(db, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("oracle_jp.progress.Thread.start", refuse)
    assert connect(db).cluster([1, 2, 8, 9], k=1).cluster_ids().tolist() == [1, 1, 2, 2]
