import re
import shutil
import tomllib
from collections import Counter

import pytest

from oracle_jp import install
from oracle_jp.connection import connect
from oracle_jp.errors import JpError
from oracle_jp.script import Script

ROOT = install.SQL_FOLDER.parent


def objects(session):
    return {name for (name,) in session.rows("select object_name from user_objects")}


def failure(work, *arguments, **named):
    with pytest.raises(JpError) as caught:
        work(*arguments, **named)
    return caught.value


def revoke(session, *kinds):
    for kind in kinds:
        session.execute(f"revoke create {kind} from jp")


def make_a_result(session):
    Script(session).run_text("""
        create table points (id number(9), x number);
        insert into points select level, level * level from dual connect by level <= 6;
        exec jp.run(p_name => 'kept', p_source => 'points', p_k => 2, p_min_shared => 0, p_min_size => 1)
    """)
    return session.rows("select * from jp_labels order by row_order")


@pytest.fixture
def own_scripts(tmp_path):
    """A copy of the scripts that installs jp_install and then only the given text."""
    shutil.copytree(install.SQL_FOLDER, tmp_path / "sql")

    def run(session, objects_sql, *arguments):
        (tmp_path / "sql" / "objects.sql").write_text(objects_sql)
        Script(session).run_file(tmp_path / "sql" / "install.sql", arguments)

    return run


def steps(*statements):
    calls = "".join(f"jp_install.step('t.{number}', q'[{ddl}]');" for number, ddl in enumerate(statements))
    return f"begin {calls} end;\n/\n"


def test_the_script_and_the_package_state_one_release():
    assert install.release() == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_every_file_is_installed_once_and_by_a_path_that_sqlplus_finds():
    shipped = install.shipped_files()
    on_disk = [*install.SQL_FOLDER.rglob("*.pk[sb]"), *install.SQL_FOLDER.glob("views/*"), *ROOT.glob("migrations/*")]
    assert len(shipped) == len(set(shipped))
    assert set(on_disk) <= set(shipped)
    assert "@@." not in (install.SQL_FOLDER / "objects.sql").read_text()


def test_no_two_steps_or_files_share_a_name():
    # The later one would be skipped, or would replace the earlier, without a word.
    text = "".join(path.read_text() for path in install.shipped_files())
    steps = re.findall(r"jp_install\.step\('([^']+)',", text)
    made = re.findall(
        r"\bcreate (?:or replace |global temporary )?(?:table|index|sequence|view|package) (jp\w*)\s", text
    )
    assert [name for name, count in Counter(steps + made).items() if count > 1] == []


def test_the_scripts_hold_nothing_that_sqlplus_would_misread():
    for path in [*install.SQL_FOLDER.rglob("*.pk[sb]"), *install.SQL_FOLDER.rglob("*.sql"), *ROOT.glob("migrations/*")]:
        text = path.read_text(encoding="utf-8")
        assert text.isascii(), f"{path.name} would depend on the client's character set"
        assert text.endswith("\n"), f"{path.name} has no last line end"
        assert not re.search(r"^\s*(#|\.\s*$)", text, re.MULTILINE), (
            f"{path.name} has a line that starts with # or is ."
        )
        assert max(map(len, text.splitlines())) < 2500, path.name
        if path.parent.name == "views":
            assert not re.search(r"^ +--.*;$|; *--", text, re.MULTILINE), f"{path.name} has a comment beside a ;"


def test_installing_again_keeps_results_and_settings(db):
    labels = make_a_result(db)
    db.call("jp_install.configure", "parallel", "4")
    before = objects(db)
    install.install(db)
    assert (objects(db), install.installed_release(db)) == (before, install.release())
    assert db.function("jp_install.installed_release", str) == install.release()
    assert db.rows("select * from jp_labels order by row_order") == labels
    assert db.function("jp_install.setting", str, "parallel") == "4"


def test_uninstall_drops_all_that_the_toolkit_made_and_nothing_else(db):
    db.execute("create table jp_sales (id number)")
    db.execute("create table jp_work_mine_2 (id number)")
    db.execute("create view jp_sales_view as select id from jp_sales")
    make_a_result(db)
    db.call("jp.create_view", "kept", '"Kept labels"')
    db.call("jp_schedule.create_job", "kept")
    assert install.uninstall(db)
    assert objects(db) == {"JP_SALES", "JP_WORK_MINE_2", "JP_SALES_VIEW", "POINTS"}
    assert not install.uninstall(db)


@pytest.mark.parametrize("answer", ["", "no", "y", "it's fine"])
def test_the_uninstall_script_drops_nothing_unless_the_answer_is_yes(db, answer):
    before = objects(db)
    assert failure(Script(db, ask=lambda prompt: answer).run_file, install.SQL_FOLDER / "uninstall.sql").code == 20093
    assert objects(db) == before


@pytest.mark.parametrize(
    ("name", "ddl"),
    [
        ("JP_INSTALL_DATA", "create table jp_install_data (mine number)"),
        ("JP_RUN_DATA", "create table jp_run_data (mine number)"),
        ("JP_LABELS", "create view jp_labels as select 1 as mine from dual"),
        ("JP", "create package jp as mine number; end;"),
    ],
)
def test_a_users_object_of_the_same_name_is_neither_replaced_nor_dropped(empty_db, name, ddl):
    empty_db.execute(ddl)
    assert name in str(failure(install.install, empty_db))
    assert install.installed_release(empty_db) is None
    install.uninstall(empty_db)
    assert objects(empty_db) == {name}
    empty_db.execute("begin jp.mine := 1; end;" if name == "JP" else f"select mine from {name}")


def test_an_installation_resumes_after_a_failed_step(empty_db, own_scripts):
    first = "create table jp_a (n number)"
    assert failure(own_scripts, empty_db, steps(first, "create table jp_b (n number, n number)")).code == 957
    assert install.installed_release(empty_db) is None
    empty_db.execute("insert into jp_a values (1)")
    own_scripts(empty_db, steps(first, "create table jp_b (n number)"))
    assert empty_db.rows("select n from jp_a") == [(1,)]
    assert install.installed_release(empty_db) == install.release()


def test_an_installation_resumes_when_a_step_ran_but_was_not_recorded(empty_db, own_scripts):
    script = steps("create table jp_a (n number)", "alter table jp_a add (m number)", "create index jp_a_n on jp_a (n)")
    own_scripts(empty_db, script)
    empty_db.execute("insert into jp_a values (1, 2)")
    empty_db.execute("delete from jp_install_data where entry_kind = 'step'")
    empty_db.commit()
    own_scripts(empty_db, script)
    assert empty_db.rows("select n, m from jp_a") == [(1, 2)]


def test_a_later_step_can_drop_or_fail_to_alter_what_an_earlier_one_made(empty_db, own_scripts):
    earlier = ["create table jp_a (n number)", "drop table jp_a"]
    own_scripts(empty_db, steps(*earlier))
    assert "JP_A" not in objects(empty_db)
    assert failure(own_scripts, empty_db, steps(*earlier, "alter table jp_a add (m number)")).code == 942


def test_a_compile_error_or_a_missing_file_fails_the_installation(empty_db, own_scripts):
    # SQL*Plus carries on after both, so it is the last call that must notice.
    script = """
        whenever sqlerror continue
        exec jp_install.expect('package', 'jp_broken jp_absent')
        create or replace package jp_broken as c no_such_table.n%type; end;
        /
        whenever sqlerror exit failure
    """
    error = failure(own_scripts, empty_db, script)
    assert error.code == 20092
    assert "jp_absent is missing" in str(error) and "jp_broken line 1" in str(error)


def test_finish_refuses_when_the_first_script_never_ran(db):
    assert "scripts were not found" in str(failure(db.call, "jp_install.finish"))


@pytest.mark.parametrize("later", ["0.10.0", "12.0.0"])
def test_a_later_release_is_left_alone_and_an_earlier_one_upgraded(empty_db, own_scripts, later):
    set_release = "update jp_install_data set entry_value = :release_number where entry_name = 'number'"
    own_scripts(empty_db, "")
    empty_db.execute(set_release, [later])
    empty_db.commit()
    assert f"later release {later}" in str(failure(own_scripts, empty_db, ""))
    assert install.installed_release(empty_db) == later
    empty_db.execute(set_release, ["0.0.1"])
    own_scripts(empty_db, "")
    assert install.installed_release(empty_db) == install.release()


@pytest.mark.embedded_only
def test_every_missing_privilege_is_listed_before_anything_is_made(empty_db):
    revoke(empty_db, "view", "sequence")
    message = str(failure(install.install, empty_db, "nowhere"))
    assert all(part in message for part in ("CREATE VIEW", "CREATE SEQUENCE", "NOWHERE"))
    assert objects(empty_db) == set()


@pytest.mark.embedded_only
def test_the_grants_script_gives_what_the_installer_asks_for(empty_db, own_scripts):
    revoke(empty_db, "table", "view", "sequence", "procedure", "job")
    # The embedded database has no quotas to alter.
    grants = (install.SQL_FOLDER / "grants" / "owner.sql").read_text().partition("alter user")[0]
    Script(empty_db, variables={"1": "jp"}).run_text(grants)
    own_scripts(empty_db, "")
    assert install.installed_release(empty_db)


def test_the_reader_script_grants_the_views_of_results_only(db):
    lines = []
    Script(db, show_text=lines.append).run_file(install.SQL_FOLDER / "grants" / "reader.sql", ["public"])
    granted = {line.rpartition(".")[2] for line in lines}
    assert {"JP_RUNS", "JP_LABELS", "JP_CLUSTERS", "JP_NEIGHBOURS", "JP_LINKS"} <= granted
    assert granted < {name for (name,) in db.rows("select view_name from user_views")}


@pytest.mark.embedded_only
def test_tables_and_indexes_go_to_the_chosen_tablespaces(empty_db):
    install.install(empty_db, "data", "users")
    install.install(empty_db)
    make_a_result(empty_db)
    tables = "select distinct tablespace_name from user_tables where temporary = 'N' and table_name <> 'POINTS'"
    assert empty_db.rows(tables) == [("DATA",)]
    assert empty_db.rows("select distinct tablespace_name from user_indexes") == [("USERS",)]


@pytest.mark.parametrize(
    ("name", "value"),
    [("parallel", "0"), ("parallel", "1.5"), ("parallel", "4097"), ("tablespace", "nowhere"), ("colour", "red")],
)
def test_a_bad_setting_is_refused(db, name, value):
    error = failure(db.call, "jp_install.configure", name, value)
    assert error.code == 20090 and name in str(error)


def test_a_setting_can_be_reset(db):
    db.call("jp_install.configure", "PARALLEL", 8)
    assert db.function("jp_install.setting", str, "parallel") == "8"
    db.call("jp_install.configure", "parallel", None)
    assert db.function("jp_install.setting", str, "parallel") is None


def test_a_view_that_cannot_be_replaced_stays_on_the_record(db):
    db.call("jp_install.create_object", "create or replace view mine as select 1 as n from dual")
    assert (
        failure(db.call, "jp_install.create_object", "create or replace view mine as select n from nowhere").code == 942
    )
    db.call("jp_install.drop_object", "mine")
    assert "MINE" not in objects(db)


@pytest.mark.embedded_only
def test_the_embedded_database_installs_itself_only_when_the_files_change(db_target, monkeypatch):
    installs = []
    real_install = install.install
    monkeypatch.setattr(install, "install", lambda session: installs.append(real_install(session)))
    install.open_installed(db_target).close()
    assert installs == []
    monkeypatch.setattr(install, "fingerprint", lambda: "other files")
    install.open_installed(db_target).close()
    install.open_installed(db_target).close()
    assert len(installs) == 1


def test_a_tablespace_name_cannot_carry_sql():
    with connect(":memory:") as session:
        assert "plain name" in str(failure(install.install, session, "x'); drop table t; --"))
