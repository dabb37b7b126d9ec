"""The calls that faults strike. Each changes what an earlier call has left."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from oracle_jp import install

RANDOM = np.random.default_rng(9)
IDS, GROUPS = np.arange(1, 61), np.arange(60) % 3
X, Y = (RANDOM.normal(size=(2, 60)) + 8 * GROUPS).round(2)
WORDS = ["oak", "elm", "ash", "cod", "eel", "ray", "rye", "oat", "hop", "tin", "ore", "gem"]
DRAWS = [RANDOM.choice(WORDS[3 * group : 3 * group + 6], 4) for group in GROUPS]
POINTS = {"id": IDS, "x": X, "y": Y}
SOURCES = {
    "points": POINTS,
    "intervals": {"id": IDS, "x_min": X + 5, "x_max": X + 6},
    "people": {"id": IDS, "age": 30 + X, "city": [draw[0] for draw in DRAWS], "remark": list(map(" ".join, DRAWS))},
    "baskets": {"id": IDS.repeat(4), "item": np.concatenate(DRAWS)},
}
GRAPH = {"k": 6, "min_shared": 2}


class Scenario(NamedTuple):
    kind: str
    call: Callable
    prepare: Callable = lambda database: None


def furnish(database):
    for name, columns in SOURCES.items():
        database.load(columns, name, id="id")
    database.cluster("points", "result", k=4, min_shared=1)


def run(source, **options):
    return Scenario("run", lambda database: database.cluster(source, "result", **options))


def run_twice(source, **options):
    """The result that is replaced has the method's own tables too."""
    first = run(source, **options | {"clusters": 2})
    return run(source, **options)._replace(prepare=first.call)


def lose_a_row(database):
    database.session.execute("delete from points where id = (select max(id) from points)")
    database.session.commit()


def refreshed_once(database):
    lose_a_row(database)
    database.refresh("result")
    lose_a_row(database)


def with_kmeans(database):
    database.cluster("points", "result", method="kmeans", clusters=3, starts=1)
    lose_a_row(database)


def with_stability(database):
    database.stability("intervals", "bounds")
    database.session.execute("delete from intervals where mod(id, 3) = 0")
    database.session.commit()


def bring_up_to_date(database):
    install.install(database.session)


def refresh(database):
    database.refresh("result")


def load(database):
    database.load(POINTS, "loaded", replace=True)


SCENARIOS = {
    "jp": run("points", **GRAPH),
    "automatic": run("points"),
    "frame": run(POINTS, **GRAPH)._replace(prepare=run(POINTS, k=4, min_shared=1).call),
    "mixed": run("people", columns="age, city", **GRAPH),
    "text": run("people", text="remark", **GRAPH),
    "rock": run("baskets", method="rock", id="id", item="item", theta=0.3, clusters=3),
    "dbscan": run("points", method="dbscan", eps=1, min_points=4),
    "kmeans": run_twice("points", method="kmeans", clusters=3, starts=1),
    "ward": run_twice("points", method="hierarchical", linkage="ward", clusters=3),
    "relabel": Scenario("run", lambda database: database.relabel("result", k=3, min_shared=1)),
    "save-as": Scenario("run", lambda database: database.relabel("result", min_shared=2, save_as="saved")),
    "stability": Scenario("run", lambda database: database.stability("intervals", "bounds"), with_stability),
    "significance": Scenario("score or drop", lambda database: database.run("result").significance(trials=1)),
    "explain": Scenario("score or drop", lambda database: database.run("result").explain()),
    "scan": Scenario("score or drop", lambda database: database.scan_run("result", k=4, min_shared="1..2")),
    "drop": Scenario("score or drop", lambda database: database.drop("result")),
    "refresh": Scenario("refresh", refresh, lose_a_row),
    "refresh-again": Scenario("refresh", refresh, refreshed_once),
    "refit": Scenario("refresh", refresh, with_kmeans),
    "load": Scenario("load", load),
    "load-replace": Scenario("load", load, lambda database: database.load({"id": [1, 2]}, "loaded")),
    "install": Scenario("install", bring_up_to_date),
    "upgrade": Scenario("install", bring_up_to_date),
}
