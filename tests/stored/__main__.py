"""`python -m tests.stored` adds the stored database of the release that is checked out."""

import json
import lzma
import sys
import tempfile
from pathlib import Path

import numpy as np

import oracle_jp
from oracle_jp.install import release
from tests.stored import FOLDER, RELEASES, comparable, predicted

GRAPH = {"k": 6, "min_shared": 2}
RUNS = {
    "given": ("points", {"k": 8, "min_shared": 3}),
    "automatic": ("points", {}),
    "refreshed": ("moving", {"k": 4, "min_shared": 1}),
    "one-way": ("points", {**GRAPH, "mode": "one-way"}),
    "snn": ("points", {"method": "snn", "k": 8}),
    "dbscan": ("points", {"method": "dbscan", "eps": 1.0, "min_points": 4}),
    "kmeans": ("points", {"method": "kmeans", "max_clusters": 4}),
    "fcm": ("points", {"method": "fcm", "clusters": 3}),
    "ward": ("points", {"method": "hierarchical", "linkage": "ward", "clusters": 3}),
    "cure": ("points", {"method": "cure", "clusters": 3}),
    "chameleon": ("points", {"method": "chameleon", "clusters": 3}),
    "places": ("places", {**GRAPH, "metric": "haversine"}),
    "mixed": ("people", {**GRAPH, "columns": "age, city"}),
    "categories": ("people", {"k": 3, "min_shared": 1, "columns": "city, trade"}),
    "text": ("people", {**GRAPH, "text": "remark"}),
    "sequences": ("people", {**GRAPH, "metric": "lcs", "columns": "strand"}),
    "sets": ("baskets", {**GRAPH, "id": "id", "item": "item"}),
    "rock": ("baskets", {"method": "rock", "id": "id", "item": "item", "theta": 0.3, "clusters": 3}),
    "pairs": ("distances", {"k": 3, "min_shared": 1, "metric": "distance"}),
}


def load_sources(database):
    random = np.random.default_rng(1)
    ids, groups = np.arange(1, 61), np.arange(60) % 3
    x, y = (random.normal(size=(2, 60)) + 8 * groups).round(2)

    def drawn(choices, count):
        return [random.choice(choices[3 * group : 3 * group + 6], count) for group in groups]

    words = ["oak", "elm", "ash", "cod", "eel", "ray", "rye", "oat", "hop", "tin", "ore", "gem"]
    tables = {
        "points": {"id": ids, "x": x, "y": y},
        "moving": {"id": ids, "x": x, "y": y},
        "places": {"id": ids, "latitude": 40 + x, "longitude": y},
        "intervals": {"id": ids, "x_min": x + 5, "x_max": x + 6},
        "people": {
            "id": [f"pé{number}" for number in ids],
            "age": 30 + x,
            "city": [names[0] for names in drawn(words, 1)],
            "trade": [names[0] for names in drawn(words, 1)],
            "remark": [" ".join(names) for names in drawn(words, 4)],
            "strand": ["".join(letters) for letters in drawn(list("ABCDEFGHIJKL"), 8)],
        },
        "baskets": {"id": ids.repeat(4), "item": np.concatenate(drawn(words, 4))},
    }
    for name, columns in tables.items():
        database.load(columns, name, id="id")
    database.session.execute(
        "create table distances as select p.id as a, q.id as b, abs(p.x - q.x) as distance"
        " from points p join points q on q.id > p.id where q.id <= 15"
    )
    return tables["points"]


def make_results(database):
    points = load_sources(database)
    for name, (source, options) in RUNS.items():
        database.cluster(source, name, **options)
    database.cluster(points, "from a frame", **GRAPH)
    database.relabel("given", k=5, min_shared=2, save_as="relabelled")
    database.scan_run("given")
    database.stability("intervals", "bounds")
    database.session.execute("delete from moving where id = 7")
    database.refresh("refreshed")
    run = database.run("given")
    run.score()
    run.compare("kmeans")
    run.significance(trials=2)
    run.explain()
    run.outlier_scores()
    run.create_view("segments")
    database.call("jp_explain.project", name="given")
    database.call("jp_schedule.create_job", name="given")
    # This one's session ends before it does.
    database.session.call("jp_run.begin_run", "killed", "jp", "jp.run")


def shown(database):
    session = database.session
    predictions = {name: predicted(database, name) for name in RUNS if name != "pairs"}
    views = {}
    for (view,) in session.rows("select view_name from user_views where view_name not like 'JP_POINT%'"):
        finished = " where status = 'done'" if view in ("JP_RUNS", "JP_RUN_LOG") else ""
        if rows := session.records(f"select * from {view}{finished}"):
            query = f"select {', '.join(rows[0])} from {view}{finished}"
            views[query] = comparable(row.values() for row in rows)
    return {"views": views, "predictions": predictions}


if release() in RELEASES:
    sys.exit(f"release {release()} is stored already, and must stay as it is")
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "stored.duckdb"
    with oracle_jp.connect(path) as database:
        make_results(database)
        answers = shown(database)
    (FOLDER / f"{release()}.duckdb.xz").write_bytes(lzma.compress(path.read_bytes(), preset=9))
    (FOLDER / f"{release()}.json.xz").write_bytes(lzma.compress(json.dumps(answers).encode(), preset=9))
