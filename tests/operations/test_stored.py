"""What an earlier release stored is upgraded whole, and can still be worked with."""

import shutil

import pytest

import oracle_jp
from tests import stored

pytestmark = pytest.mark.embedded_only


@pytest.fixture(scope="module", params=stored.RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def upgraded(release, tmp_path_factory):
    path = stored.unpacked(release, tmp_path_factory.mktemp("stored"))
    with oracle_jp.connect(path) as database:
        oracle_jp.install.install(database.session)
    return path


@pytest.fixture
def database(upgraded, tmp_path):
    with oracle_jp.connect(shutil.copy(upgraded, tmp_path)) as database:
        yield database


def test_every_view_shows_what_it_did(release, database):
    views = stored.answers(release)["views"]
    assert len(views) >= 25
    for query, rows in views.items():
        assert stored.comparable(database.session.rows(query)) == rows, query


def test_predictions_are_what_they_were(release, database):
    for name, rows in stored.answers(release)["predictions"].items():
        assert stored.predicted(database, name) == rows, name


@pytest.mark.parametrize("name", ["given", "automatic", "refreshed", "snn", "places", "mixed", "text", "sets", "pairs"])
def test_stored_results_agree_with_the_reference(database, name):
    assert database.validate(name).passed


def test_a_stored_graph_or_tree_gives_what_a_new_run_does(database):
    for name, source, options in [
        ("given", "points", {"k": 8, "min_shared": 5}),
        ("given", "points", {"k": 6, "min_shared": 2}),
        ("automatic", "points", {"clusters": 3}),
        ("refreshed", "moving", {"k": 4, "min_shared": 2}),
    ]:
        again = database.relabel(name, save_as="again", **options)
        anew = database.cluster(source, "anew", **options | {"k": again.info["k"]})
        assert (again.labels(), again.links()) == (anew.labels(), anew.links()), name
    anew = database.cluster("points", method="hierarchical", linkage="ward", clusters=5)
    assert database.cut("ward", clusters=5).labels() == anew.labels()


@pytest.mark.parametrize("name", ["given", "refreshed", "kmeans", "mixed"])
def test_a_stored_run_can_be_refreshed(database, name):
    before = database.run(name)
    labels, source = before.labels().to_pylist(), before.info["source_name"]
    database.session.execute(f"delete from {source} where id = :id", [labels.pop()["id"]])
    after = database.refresh(name).labels().to_pylist()
    assert [row["id"] for row in after] == [row["id"] for row in labels]
    assert sum(old == new for old, new in zip(labels, after, strict=True)) > 0.8 * len(labels)
    assert database.validate(name).passed


def test_reports_jobs_views_and_copies_of_frames_still_serve(database, tmp_path):
    for name in ("given", "fcm", "sets"):
        database.run(name).report(tmp_path / "report.html")
        assert f"{name}</h1>" in (tmp_path / "report.html").read_text(encoding="utf-8")
    labels = database.run("from a frame").labels()
    assert database.rerun("from a frame").labels() == labels
    database.call("jp_schedule.run_job", name="given")
    assert database.session.value("select count(*) from jp_refreshes where run_name = 'given'") == 1
    assert database.session.value("select count(*) from segments") == 60


def test_dropping_every_run_frees_all_that_was_stored(database):
    for name in {run["run_name"] for run in database.runs()}:
        database.drop(name)
    session = database.session
    tables = session.rows("select table_name from user_tables where temporary = 'N' and table_name like 'JP%'")
    filled = {table for (table,) in tables if session.value(f"select count(*) from {table}")}
    assert filled == {"JP_INSTALL_DATA", "JP_RUN_DATA", "JP_SETTING_DATA", "JP_LOG_DATA", "JP_SCHEDULE_DATA"}
