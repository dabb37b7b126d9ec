"""What Oracle 19c will not compile, the runner will not either, even in a branch that never runs."""

import pytest

from oracle_jp.embedded.syntax import RESERVED_IN_PLSQL, RESERVED_IN_SQL
from oracle_jp.errors import JpError

# Oracle Free is a later release, which accepts several of these.
pytestmark = pytest.mark.embedded_only

SQL = {
    "select a from t as x": 933,
    "select 1": 923,
    "create table u (flag boolean)": 902,
    "select a from t where (a = 1) = true": 907,
    "select true from dual": 904,
    "select a + 1 as next_a from t group by next_a": 904,
    "select a + 1 as next_a from t where next_a > 1": 904,
    "select a + 1 as next_a, next_a * 2 from t": 904,
    "create table if not exists u (a number)": 933,
    "drop table if exists t": 933,
    "insert into t (a) values (1), (2)": 933,
    "update t set a = 1 from dual": 933,
    "select a from t limit 1": 933,
    "select a::number from t": 923,
    "select 1 from t join dual on true": 904,
    "select 1 from t where a": 920,
    "with recursive r as (select 1 from dual) select * from r": 900,
    "select a from t qualify row_number() over (order by a) = 1": 933,
    "select count(*) filter (where a > 1) from t": 923,
    "select a from t except select a from t": 933,
    "select a, count(*) from t group by 1": 979,
    "select a, s from t group by a": 979,
    "select count(*), (select 1 from dual) from t": 937,
    "select a from t where count(*) > 1": 934,
    "select a from t where (a, b) < (1, 2)": 1796,
    "select concat('a', 'b', 'c') from dual": 909,
    "with w as (select 1 as a from dual) insert into t (a) select a from w": 928,
    "with w as (with v as (select a from t) select a from v) select a from w": 32034,
    "(with w as (select a from t) select a from w) union select a from t": 32034,
    "with r as (select 1 as n from dual union all select n + 1 from r) select n from r": 32039,
    "with r (n) as (select 1 from dual union select n + 1 from r) select n from r": 32040,
    "with r (n) as (select 1 from dual union all select n + 1 from r) select n from r": 3001,
    "select a from t where a in (select a from t order by a)": 907,
    "merge into t using dual on (t.a = 1) when matched then update set t.a = 2": 38104,
    "create table u (s varchar2)": 906,
    "create table u (s varchar2(4001))": 910,
    f"select 1 as {'n' * 129} from dual": 972,
    f"create table u ({', '.join(f'c{n} date' for n in range(1001))})": 1792,
    f"select a from t where a in ({', '.join(map(str, range(1001)))})": 1795,
    f"select '{'x' * 4001}' from dual": 1704,
    "select a from t;": 933,
    "select a from t where a = :size": 1745,
    "create table u as select :1 as a from dual": 1027,
    "create table u as select a + 1 from t": 998,
    "create table t (a date)": 955,
    "create table u (a date, a date)": 957,
    "create table cluster (a date)": 903,
    "select a from nowhere": 942,
    "select a from t, t x": 918,
    "select * from (select a, b as a from t)": 918,
    "select x.* from (select t.*, 1 as a from t) x": 918,
    "select a as n, b as n from t order by n": 960,
    "select 1 from t x, (select x.a from dual)": 904,
    "select 1 from t x, t y join t z on z.a = x.a": 904,
    "select a from t union select s from t": 1790,
    "select case when a = 1 then 'one' else 2 end from t": 932,
    "select distinct s from t order by a": 1791,
    "select row_number() over () from t": 30485,
    "select list_value(1) from dual": 904,
    "select to_vector('[1]') from dual": 904,
    "insert into t values (1)": 947,
    # Oracle would ignore these three hints, and may or may not have room for the sums.
    "select /*+ leading(x t) */ 1 from t x, t y": 3001,
    "select /*+ use_hash(y) */ 1 from (select x.a from t x join t y on y.a = x.a)": 3001,
    "merge /*+ use_hash(t s) */ into t using dual d on (t.a = 1) when matched then update set t.b = 2": 3001,
    f"select {', '.join(f'sum(a + {n})' for n in range(225))} from t group by s": 3001,
    f"select {', '.join(f'sum(a + {n}) over ()' for n in range(225))} from t": 3001,
}

HEAD = """
  type t_list is table of number index by pls_integer;
  c_one constant number := 1;
  g_list t_list;
  g_n number;
"""
# Each of these stands in a branch that never runs.
STATEMENTS = {
    "select a into g_n from nowhere;": "ORA-00942",
    "select missing into g_n from t;": "ORA-00904",
    "select a, count(*) into g_n, g_n from t;": "ORA-00979",
    "select a, b into g_n from t;": "ORA-00947",
    "g_n := l_missing;": "PLS-00201",
    "helper(p_missing => 1);": "PLS-00306",
    "helper;": "PLS-00306",
    "helper(true);": "PLS-00306",
    "dbms_output.print('x');": "PLS-00302",
    "select twice(a) into g_n from t;": "PLS-00231",
    "select a into g_n from t where a = g_list.count;": "PLS-00425",
    "insert into t (s) values (sqlerrm);": "ORA-00904",
    "insert into t (a) values (sqlcode);": "ORA-00904",
    "select count(*) into g_n from table(g_list);": "PLS-00103",
    "g_n := (select 1 from dual);": "PLS-00405",
    "if exists (select 1 from dual) then null; end if;": "PLS-00405",
    "g_n := decode(1, 1, 2);": "PLS-00204",
    "later;": "PLS-00313",
    "declare l_text varchar2; begin null; end;": "PLS-00215",
    "p_in := 1;": "PLS-00363",
    "c_one := 2;": "PLS-00363",
    "for i in 1 .. 2 loop i := 1; end loop;": "PLS-00363",
    "truncate table t;": "PLS-00103",
    "create table u (a date);": "PLS-00103",
    "if true then end if;": "PLS-00103",
    "begin end;": "PLS-00103",
    "if false then null; elseif true then null; end if;": "PLS-00103",
    "select a from t;": "PLS-00428",
    "forall i in 1 .. 2 insert into t (a) values (1);": "PLS-00435",
    "forall i in 1 .. 2 insert into t (a, b) values (i, g_list(i));": "PLS-00430",
    "declare a number; begin delete from t where a = a; end;": "captures the variable",
    "execute immediate 'delete from t where a = :x or b = :x' using 1;": "ORA-01008",
    "execute immediate 'delete from t' using 1;": "ORA-01006",
    "execute immediate 'delete from ' || user || '.t where a = :x';": "ORA-01008",
    "execute immediate 'delete from t where a = :x' using null;": "PLS-00457",
    "execute immediate 'delete from t;';": "ORA-00933",
    "insert /*+ append */ into t select * from t; select count(*) into g_n from t;": "ORA-12838",
    "if g_n = 1 then insert /*+ append */ into t select * from t; end if; delete from t;": "ORA-12838",
    "exit;": "PLS-00376",
    "raise;": "PLS-00367",
    "return 1;": "PLS-00372",
    "if g_n then null; end if;": "PLS-00382",
    "g_list := g_n;": "PLS-00382",
    "begin null; exception when others then null; when no_data_found then null; end;": "PLS-00370",
    "savepoint here;": "PLS-00103",
}
# A spec and a body.
UNITS = {
    ("procedure p;", "procedure p is begin null; end; g_late number;"): "PLS-00103",
    ("procedure p(p_a number);", "procedure p(p_b number) is begin null; end;"): "PLS-00323",
    ("procedure p(p_a number);", "procedure p(p_a in out number) is begin null; end;"): "PLS-00323",
    ("procedure p; procedure q;", "procedure p is begin null; end;"): "PLS-00323",
    ("procedure p(p_a number := 1);", "procedure p(p_a number := 2) is begin null; end;"): "PLS-00593",
    ("procedure p(p_a varchar2(30));", ""): "PLS-00103",
    ("function f return varchar2(30);", ""): "PLS-00103",
    ("procedure p;", "procedure p is begin null; end q;"): "PLS-00113",
    ("g_a number; g_a number;", ""): "PLS-00371",
    ("g_row nowhere%rowtype;", ""): "ORA-00942",
    ("procedure p(p_a number); procedure p(p_a date);", ""): "does not model overloading",
}


def compile_errors(session, spec, body):
    session.execute(f"create or replace package checked as {spec} end;")
    session.execute(f"create or replace package body checked as {body} end;")
    return " ".join(text for (text,) in session.rows("select text from user_errors order by type, sequence"))


def errors_in_dead_branch(session, statement):
    body = f"""{HEAD}
      procedure helper(p_value in number) is begin null; end;
      function twice(p_value in number) return number is begin return 2 * p_value; end;
      procedure run(p_in in number) is begin if false then {statement} end if; end;
      procedure later is begin null; end;"""
    return compile_errors(session, "procedure run(p_in in number);", body)


def refusal(session, statement):
    try:
        session.execute(statement, [1] if ":1" in statement else [])
    except JpError as error:
        return error.code
    return None


def test_sql(bare):
    assert {statement[:100]: refusal(bare, statement) for statement in SQL} == {
        statement[:100]: code for statement, code in SQL.items()
    }


def test_statements(bare):
    assert errors_in_dead_branch(bare, "select a into g_n from t where a = g_list(c_one);") == ""
    found = {statement: errors_in_dead_branch(bare, statement) for statement in STATEMENTS}
    assert {statement: errors for statement, errors in found.items() if STATEMENTS[statement] not in errors} == {}


def test_units(bare):
    assert (
        compile_errors(bare, "procedure p(p_a number := 1);", "procedure p(p_a in number) is begin null; end p;") == ""
    )
    found = {unit: compile_errors(bare, *unit) for unit in UNITS}
    assert {unit: errors for unit, errors in found.items() if UNITS[unit] not in errors} == {}


def test_an_error_names_its_unit_and_line_and_stops_calls(bare):
    compile_errors(bare, "procedure p;", "\nprocedure p is\nbegin\n  missing;\nend;")
    assert bare.rows("select name, type, line from user_errors") == [("CHECKED", "PACKAGE BODY", 4)]
    with pytest.raises(JpError, match="CHECKED has errors: line 4"):
        bare.call("checked.p")


def test_a_package_stops_working_when_its_table_goes(bare):
    compile_errors(bare, "procedure p;", "procedure p is begin delete from t; end;")
    bare.call("checked.p")
    bare.execute("drop table t")
    with pytest.raises(JpError, match="does not exist"):
        bare.call("checked.p")


def test_reserved_words_are_no_names_unless_quoted(bare):
    assert {"CLUSTER", "SIZE", "LEVEL", "MODE", "ROWS", "COMMENT", "UID", "FILE"} <= RESERVED_IN_SQL
    assert {"CLUSTERS", "COLUMNS", "TYPE"} <= RESERVED_IN_PLSQL - RESERVED_IN_SQL
    for word in RESERVED_IN_SQL:
        assert refusal(bare, f"create table u ({word} date)"), word
        assert refusal(bare, f"select a as {word} from t"), word
        assert bare.value(f'select "{word}" from (select 1 as "{word}" from dual)') == 1
    for word in RESERVED_IN_PLSQL:
        assert refusal(bare, f"declare {word} number; begin null; end;"), word
