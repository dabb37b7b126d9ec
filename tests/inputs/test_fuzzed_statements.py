"""Whatever `oracle-jp sql` is given, the script reader and the runner answer it or refuse it as Oracle might."""

import re

import pytest

from oracle_jp.connection import connect
from oracle_jp.embedded import trace
from oracle_jp.embedded.plsql.builtins import NUMERIC, TEXTUAL, like
from oracle_jp.embedded.sql.functions import FUNCTIONS
from oracle_jp.script import Script
from tests.inputs.fuzzing import draws, mutated, try_all

pytestmark = pytest.mark.embedded_only


@pytest.fixture(autouse=True)
def untraced(monkeypatch):
    """The trace shows what the toolkit sends to Oracle, and it sends none of these."""
    monkeypatch.setattr(trace, "statement", lambda text: None)


STATEMENTS = [
    "select a, sum(b) as s, count(distinct c) from t where b between 1 and 9 group by a having max(b) > 1 order by 2",
    "with w (x) as (select a from t union all select 1 from dual) select w.* from w order by x desc nulls last",
    "select t.a, u.a from t left join t u on t.a = u.b cross join dual where exists"
    " (select 1 from t where c like 'x%')",
    "select row_number() over (partition by c order by a), sum(b) over (order by a rows 1 preceding) from t",
    "select lag(a, 1, 0) over (order by a), ntile(2) over (order by b) from t offset 1 rows fetch first 2 rows only",
    "select listagg(c, ',') within group (order by a), percentile_cont(0.5) within group (order by b) from t",
    "select * from (select a, a as b from t) unpivot (v for n in (a as 'a', b as 'b')) where rownum <= 3",
    "select level, case when level > 1 then 'x' else null end, cast(level as number(5,"
    " 2)) from dual connect by level <= 3",
    "select d + 1, d - date '2020-01-01', extract(year from d), d + interval '1' day,"
    " timestamp '2020-01-01 10:00:00' from t",
    "select to_number(c default 0 on conversion error), q'[it's]' || c, -b / 2 from t"
    " where (a, b) in (select a, b from t)",
    "select s.nextval, a from t where a not in (1, 2) and c is not null minus select 1, 2 from dual",
    "insert into t (a, b, c) values (7, 1.5, 'x')",
    "insert /*+ append */ into t select a, b, c, d from t where a = 1",
    "update t x set x.b = (select min(b) from t), c = 'y' where a = 1",
    "delete from t where a > 5",
    "merge into t using (select 1 as a from dual) n on (t.a = n.a) when matched then update set b = 2"
    " when not matched then insert (a) values (n.a)",
    "create table x (a number(5, 2) default 1 not null, b varchar2(10 char) check (b <>"
    " 'a'), constraint k primary key (a))",
    "create global temporary table x (a integer, b timestamp(3), c clob) on commit preserve rows",
    "create table x as select a, c || 'x' as c from t",
    "create or replace view x (p, q) as select a, c from t with read only",
    "create sequence x start with 5 cache 20",
    "create unique index x on t (a, c)",
    "create synonym x for t",
    "alter session set nls_numeric_characters = '.,'",
    "comment on column t.a is 'x'",
    "declare n number(5, 1) := 1.5; c constant varchar2(5) := 'x'; r t%rowtype; b t.b%type;"
    " begin select * into r from t where rownum <= 1; n := r.a * 2; dbms_output.put_line(c || n); end;",
    "declare type l is table of number index by pls_integer; v l; begin select a bulk collect into v from t;"
    " v(9) := v.count; v.delete(1, 2); v(1) := v.next(v.first); forall i in 9 .. 9 insert"
    " into t (a) values (v(i)); end;",
    "declare type r is record (a integer, c varchar2(9)); type l is table of r index by varchar2(5); v l;"
    " begin v('k').a := 1; if v.exists('k') and not v('k').a is null then null; elsif true then return; end if; end;",
    "declare e exception; pragma exception_init(e, -20001); begin raise_application_error(-20001, 'x');"
    " exception when e or no_data_found then dbms_output.put_line(sqlcode || sqlerrm); when others then raise; end;",
    "declare n integer; function f(p in number default 1) return number is begin return p + 1; end f;"
    " procedure g(p in out nocopy integer) is begin p := f(p => 2); end; begin g(n); n := f; end;",
    "begin <<o>> for i in reverse 1 .. 3 loop for r in (select a from t) loop continue o when r.a = i; exit; end loop;"
    " case i when 1 then null; else commit; end case; end loop o; end;",
    "declare c sys_refcursor; n number; begin open c for 'select a from t where a > :x' using 0; fetch c into n;"
    " if c%found then n := sql%rowcount; end if; close c; execute immediate 'select :x from dual' into n using n; end;",
    "create or replace package x as n constant pls_integer := 1; subtype s is varchar2(9); function f return s; end x;",
]
VALUES = [
    *("null", "0", "1", "-1", "2.5", "40", "1e30", "-1e125", "1e126", "1e-200", "1e999", "1e999d", "0d", "2147483648"),
    *("binary_double_nan", "binary_double_infinity", "sysdate", "systimestamp", "date '2020-02-30'", "true"),
    *("''", "'x'", "'1'", "'('", "'%'", "'é\n'", "'YYYY'", "'999D9'", "'DAY'", "'\\d800'", "'\0'", "to_clob('x')"),
]
WORDS = [*VALUES, *"\"'&:;/\\é\udcff", '""', '"a b"', ":x", "/*", "--", "q'", "٣", "9" * 5000, "x" * 200]
SCRIPT = """rem a script
set define on serveroutput on
whenever sqlerror continue
define name = "t"
accept n number default 1 prompt 'How many? '
column a new_value last noprint
select a, '&name.x' from &&name where a = &n;
prompt last is &last -
 continued
exec dbms_output.put_line('&1;')
begin null; end;
/
@@inner x "y z"
undefine name
exit success rollback
"""


def tokens(text):
    return re.findall(r"q?'[^']*'|/\*.*?\*/|\d+\.\d+|\w+|:=|=>|\.\.|\|\||<<|>>|[<>]=|<>|\S", text)


@pytest.fixture
def session():
    with connect(":memory:") as session:
        session.execute("create table t (a integer, b binary_double, c varchar2(20), d date)")
        session.execute("insert into t select level, level / 2, 'x' || level, sysdate from dual connect by level <= 3")
        session.execute("create sequence s")
        session.commit()
        yield session


def answered(session):
    def attempt(statement):
        try:
            with session.cursor() as cursor:
                cursor.execute(statement)
        finally:
            session.rollback()
            if statement.startswith("create"):
                for kind, name in session.rows("select object_type, object_name from user_objects order by 1"):
                    if name not in ("T", "S"):
                        session.execute(f'drop {kind} "{name}"')

    return attempt


def is_oracles(statement, error):
    assert error.code, error


def test_the_unchanged_statements_work(session):
    assert try_all(STATEMENTS, answered(session), lambda _, error: pytest.fail(str(error)))[1] == 0


def test_mutated_statements(session):
    spare = WORDS * 3 + [token for statement in STATEMENTS for token in tokens(statement)][::3]
    statements = (" ".join(mutated(draw, tokens(draw.choice(STATEMENTS)), spare)) for draw in draws(1500))
    assert all(try_all(statements, answered(session), is_oracles))


def test_statements_with_other_names_and_values(session):
    """These mostly parse, so they reach the checks behind the parser."""
    operands = [*VALUES, *"abcdtsnvrfeix", "t.a", "v(1)", "r.a", "(select a, b from t)", "(1, 2)", "count(*)", "rownum"]

    def changed(draw):
        words = tokens(draw.choice(STATEMENTS))
        places = [place for place, word in enumerate(words) if re.fullmatch(r"\w|[\d.]*\d|'.*'", word)]
        for place in draw.choices(places, k=draw.randint(1, 2)):
            words[place] = draw.choice(operands)
        return " ".join(words)

    assert all(try_all(map(changed, draws(700)), answered(session), is_oracles))


def test_functions_of_odd_arguments(session):
    names = sorted(
        {*FUNCTIONS, *NUMERIC, *TEXTUAL, "SUM", "MIN", "STDDEV", "MEDIAN", "LISTAGG", "DBMS_ASSERT.ENQUOTE_NAME"}
    )

    def call(draw):
        arguments = draw.choices(VALUES, k=draw.choice([0, 1, 1, 1, 2, 2, 2, 3, 3, 4]))
        operator = draw.choice([" + ", " - ", " * ", " / ", " || ", " < ", " like "])
        text = f"{draw.choice(names)}({', '.join(arguments)})" if draw.random() < 0.8 else operator.join(arguments)
        kind = draw.choice(
            ["number", "number(5, 2)", "pls_integer", "binary_double", "varchar2(99)", "date", "boolean"]
        )
        return draw.choice([f"select {text} from dual", f"declare v {kind} := {text}; begin null; end;"])

    assert all(try_all(map(call, draws(1000)), answered(session), is_oracles))


@pytest.mark.parametrize(
    "statement",
    [
        "select " + "(" * 20_000 + "1" + ")" * 20_000 + " from dual",
        "select " + "abs(" * 3000 + "1" + ")" * 3000 + " from dual",
        "select " + "sqrt(" * 40 + "b + 1" + ")" * 40 + " from t",
        "select " + "mod(2, " * 40 + "a" + ")" * 40 + " from t",
        "select " + "1 / (" * 40 + "a" + ")" * 40 + " from t",
        "select " + "a / " * 40 + "a from t",
        "select " + "1 + " * 20_000 + "1 from dual",
        "select * from " + "(select * from " * 1000 + "dual" + ")" * 1000,
        "select 1 from dual" + " union select 1 from dual" * 2000,
        "select " + "/* " * 100_000,
        "select " + "q'[ " * 100_000,
        "select lpad('x', 2000000000, 'y') from dual",
        "begin " * 300 + "null;" + " end;" * 300,
        "begin " + "for i in 1 .. 1 loop " * 30 + "null;" + " end loop;" * 30 + " end;",
        "declare n number := " + "-(" * 300 + "1" + ")" * 300 + "; begin null; end;",
        "declare n number := power(10, 1e9) + round(1, 1e9) + instr('a', 'a', 1, 1e12); begin null; end;",
        "declare b boolean := rpad('a', 60, 'a') like '" + "%a" * 20 + "b'; begin null; end;",
        "declare procedure p is begin p; end; begin p; end;",
        "select trunc(binary_double_infinity, 1) from dual",
        "comment on column t is 'x'",
        "set " + " " * 100_000 + "x",
    ],
    ids=lambda statement: statement[:40],
)
def test_deep_long_and_odd_statements(session, statement):
    try_all([statement], Script(session).run_text, is_oracles)
    assert session.value("select count(*) from t") == 3


def test_mutated_scripts(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inner.sql").write_text("prompt &2\n")
    pieces = re.findall(r"\w+|.", SCRIPT, re.DOTALL)
    spare = [*pieces, *"\n\n\"'&;/@.\0é\r\f", "''", '""', "/*", "--", "q'", "\n@", "\n@@", "\n@main\n", "x" * 300]

    def run(text):
        (tmp_path / "main.sql").write_text(text)
        Script(session, ask=lambda prompt: "").run_file("main.sql", ["one"])

    run(SCRIPT)
    assert all(try_all(("".join(mutated(draw, pieces, spare)) for draw in draws(300)), run))


def test_like_in_plsql_agrees_with_like_in_sql(session):
    for draw in draws(100):
        text, pattern = ("".join(draw.choices(letters, k=draw.randint(1, 6))) for letters in ("ab", "ab%%_"))
        assert like(text, pattern) == bool(session.rows("select 1 from dual where :t like :p", [text, pattern]))
