import pytest

from oracle_jp.errors import JpError
from oracle_jp.script import Script, split


@pytest.fixture
def run(empty_db):
    def run(text=None, *, file=None, arguments=(), **options):
        shown = []
        script = Script(empty_db, show_rows=lambda names, rows: shown.append(rows), show_text=shown.append, **options)
        script.run_file(file, arguments) if file else script.run_text(text)
        return shown

    return run


def test_a_terminator_inside_quotes_or_comments_ends_nothing():
    script = """-- a; comment
select 'a;''b', q'[it's;]' as "x;y" /* ; */ from dual; select 4
  / 2 from dual
/
set verify off
begin
  null;
end;
/
set transaction read only;
exec p(1, -
  2)
select 3 from dual"""
    assert [(piece.line, piece.text) for piece in split(script)] == [
        (2, """select 'a;''b', q'[it's;]' as "x;y" /* ; */ from dual"""),
        (2, "select 4\n  / 2 from dual"),
        (5, "set verify off"),
        (6, "begin\n  null;\nend;"),
        (10, "set transaction read only"),
        (11, "exec p(1,   2)"),
        (13, "select 3 from dual"),
    ]


def test_variables_come_from_arguments_definitions_queries_and_prompts(run, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "inner.sql").write_text("prompt &1 &word.s &found &&asked &asked\n")
    (tmp_path / "outer.sql").write_text(
        "\ufeffdefine word = 'two word'\r\ncolumn n new_value found noprint\r\nselect &1 + 1 as n from dual;\r\n"
        "@@sub/inner 'a b'\r\nset define off\r\nselect 'R&D' from dual;\r\n",
        newline="",
    )
    answers = iter(["once"])
    shown = run(file=tmp_path / "outer.sql", arguments=["41"], ask=lambda prompt: next(answers))
    assert shown == ["a b two words 42 once once", [("R&D",)]]


def test_an_ampersand_without_a_value_is_an_error_unless_substitution_is_off(run):
    with pytest.raises(JpError, match="SET DEFINE OFF"):
        run("select 'R&D' from dual")
    assert run("select 'R&D' from dual", substitute=False) == [[("R&D",)]]


def test_a_failure_names_its_line_and_undoes_pending_work(run, empty_db, tmp_path):
    (tmp_path / "s.sql").write_text("create table t (n number);\ninsert into t values (1);\n\nselect * from nowhere;\n")
    with pytest.raises(JpError, match=r"s\.sql line 4: ORA-00942"):
        run(file=tmp_path / "s.sql")
    assert empty_db.rows("select n from t") == []


def test_a_script_commits_when_it_ends_or_exits(run, empty_db):
    run("create table t (n number); insert into t values (1)")
    run("insert into t values (2);\nexit\ninsert into t values (3);")
    run("insert into t values (4);\nexit rollback")
    empty_db.rollback()
    assert empty_db.rows("select n from t order by n") == [(1,), (2,)]


def test_whenever_sqlerror_continue_reports_and_goes_on(run):
    error, rows = run("whenever sqlerror continue\ndrop table nowhere;\nselect 1 from dual;")
    assert "ORA-00942" in error and rows == [(1,)]


def test_output_is_shown_even_if_the_block_then_fails(empty_db):
    lines = []
    with pytest.raises(JpError) as caught:
        Script(empty_db, show_text=lines.append).run_text(
            "begin dbms_output.put_line('so far'); raise_application_error(-20001, 'no further'); end;"
        )
    assert (lines, str(caught.value), caught.value.code) == (["so far"], "no further (ORA-20001)", 20001)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("create package p as n nowhere.n%type; end;", "package p does not compile: line 1"),
        ("host ls", "HOST is not supported"),
        ("@nowhere", "cannot read the script nowhere.sql"),
        ("exit failure", "EXIT FAILURE"),
        ("define a = 'b", "not closed"),
    ],
)
def test_what_cannot_be_run_is_one_clear_error(run, script, message):
    with pytest.raises(JpError, match=message):
        run(script)


def test_a_script_that_runs_itself_is_stopped(run, tmp_path):
    (tmp_path / "loop.sql").write_text("@@loop\n")
    with pytest.raises(JpError, match="nested"):
        run(file=tmp_path / "loop.sql")
