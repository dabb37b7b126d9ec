import re

import pytest
from click.testing import CliRunner

from oracle_jp import install, registry
from oracle_jp.cli import cli
from oracle_jp.errors import JpError
from oracle_jp.script import Script

KNOWN_ANSWERS = install.SQL_FOLDER / "install" / "known_answers.sql"


def failed_checks(session, script=install.SQL_FOLDER / "doctor.sql"):
    lines = []
    with pytest.raises(JpError) as caught:
        Script(session, show_text=lines.append).run_file(script)
    assert caught.value.code == 20094
    return [" ".join(line.split()[1:]) for line in lines if line.startswith("FAILED")]


def test_every_method_gives_its_known_answer_and_nothing_is_left_behind(db, db_target):
    objects = "select object_name from user_objects where object_name not like 'JP_WORK%' order by 1"
    before = db.rows(objects)
    result = CliRunner().invoke(cli, ["doctor", "--db", db_target])
    assert result.exit_code == 0, result.output
    proved = set(re.findall(r"^ok +method (\S+)", result.stdout, re.MULTILINE))
    assert proved >= {method.name for method in registry.METHODS}, f"add each method to {KNOWN_ANSWERS.name}"
    assert (db.rows(objects), db.rows("select * from jp_runs")) == (before, [])


def test_a_wrong_answer_and_an_error_are_both_reported(db, tmp_path):
    head = KNOWN_ANSWERS.read_text().partition("\nbegin\n")[0]
    tail = KNOWN_ANSWERS.read_text().rpartition("  );\n")[2]
    source = "'id number(9), x number', '1, 0; 2, 1; 3, 3', '1 2 3'"
    calls = [f"expect('jp', 'jp.run', 'p_k => {k}, p_min_shared => 0, p_min_size => 1', {source});" for k in (2, 9)]
    (tmp_path / "wrong.sql").write_text("\n".join([head, "begin", *calls, tail]))
    wrong, error = failed_checks(db, tmp_path / "wrong.sql")
    assert wrong == "method jp gives 1 1 1 for 1 2 3"
    assert "k is 9" in error


def test_a_missing_object_is_named(db):
    db.execute("drop view jp_links")
    db.execute("drop index jp_label_data_point")
    assert failed_checks(db) == ["objects jp_label_data_point is missing; jp_links is missing"]


@pytest.mark.embedded_only
def test_it_reports_on_a_schema_without_the_toolkit(empty_db):
    empty_db.execute("revoke create view from jp")
    assert failed_checks(empty_db) == ["privileges missing CREATE VIEW", "release not installed"]


def test_configure_shows_sets_and_resets(db_target):
    def configure(*words):
        return CliRunner().invoke(cli, ["configure", *words, "--format", "csv", "--db", db_target])

    assert configure("parallel", "8").stdout == "setting,value\nparallel,8\n"
    assert "parallel,8\ntablespace,\n" in configure().stdout
    assert configure("parallel", "--reset").stdout == "setting,value\nparallel,\n"
    assert configure("parallel", "many").exit_code == 1
    assert configure("--reset").exit_code == 2
