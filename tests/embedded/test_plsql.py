"""PL/SQL runs as it does in Oracle."""

import pytest

from oracle_jp.errors import JpError

DECLARATIONS = """
  type t_numbers is table of number index by pls_integer;
  type t_by_name is table of t_numbers index by varchar2(10);
  type t_pair is record (low number, high number);
  type t_pairs is table of t_pair index by pls_integer;
  l_numbers t_numbers;
  l_other t_numbers;
  l_by_name t_by_name;
  l_pair t_pair;
  l_pairs t_pairs;
  l_row t%rowtype;
  l_rows sys_refcursor;
  l_int pls_integer := 0;
  l_n t.a%type;
  l_short varchar2(3);
  l_out varchar2(200);
  e_own exception;
  e_coded exception;
  pragma exception_init(e_coded, -20123);

  procedure say(p_text in varchar2 default '?') is
  begin
    l_out := l_out || nvl(p_text, 'null') || ' ';
  end;

  procedure swap(p_a in out number, p_b in out number) is
    l_held constant number := p_a;
  begin
    p_a := p_b;
    p_b := l_held;
  end;

  procedure fill(p_numbers out nocopy t_numbers) is
  begin
    p_numbers(7) := 1;
  end;

  function factorial(p_n in integer) return number is
  begin
    if p_n > 0 then
      return case when p_n = 1 then 1 else p_n * factorial(p_n - 1) end;
    end if;
  end;
"""
PROGRAMS = {
    "say; say(p_text => factorial(25));": "? 15511210043330985984000000",
    "say(length(to_clob(rpad('x', 20000, 'x')) || 1 || to_clob(rpad('x', 20000, 'x')) || to_char(1)));": "40002",
    "l_int := 2.5; l_n := -2.5; say(l_int); say(l_n);": "3 -3",
    "l_pair.low := 1; l_pair.high := 2; swap(l_pair.low, l_pair.high); say(l_pair.low);": "2",
    "l_numbers(1) := 1; l_other := l_numbers; l_other(1) := 2; say(l_numbers(1));": "1",
    "l_pair.low := 1; l_pairs(1) := l_pair; l_pair.low := 2; say(l_pairs(1).low);": "1",
    "l_pairs(4).high := 1; l_by_name('a')(2) := 3; say(l_pairs(4).low); say(l_by_name('a').first);": "null 2",
    "l_numbers(1) := 1; fill(l_numbers); say(l_numbers.first); say(l_numbers.count);": "7 1",
    """l_numbers(5) := 0; l_numbers(-1) := 0; l_numbers(3) := 0; l_int := l_numbers.first;
       while l_int is not null loop
         say(l_int); l_numbers.delete(l_int); l_numbers(4) := 0; l_int := l_numbers.next(l_int);
       end loop; say(l_numbers.prior(9));""": "-1 3 4 5 4",
    """<<rows_>> for i in reverse 1 .. 4 loop
         for j in 1 .. 4 loop continue rows_ when j = 2; exit rows_ when i = 2; say(i || j); end loop;
       end loop rows_;""": "41 31",
    "if null then say(1); elsif not (l_n = 1) then say(2); else say(3); end if;": "3",
    "case l_int when 1 then say(1); when 0 then say(0); end case;": "0",
    "select * into l_row from t where a = 2; say(l_row.s); say(sql%rowcount);": "y 1",
    "select max(a) into l_n from t where a > 9; say(l_n);": "null",
    "select a, a / 2 bulk collect into l_pairs from t order by a; say(l_pairs(3).high);": "1.5",
    "l_numbers(1) := 1; select a bulk collect into l_numbers from t where a > 9; say(l_numbers.count);": "0",
    "for r in (select a, s from t where a > l_int + 1 order by a) loop say(r.a || r.s); end loop;": "2y 3",
    """for i in 1 .. 9 loop l_pairs(i).low := i; l_pairs(i).high := i / 2; end loop;
       forall i in 1 .. 9 insert into t (a, b) values (l_pairs(i).low, l_pairs(i).high);
       say(sql%rowcount);
       forall i in 1 .. 2 delete from t where a = l_pairs(i).low;
       say(sql%rowcount); select sum(b) into l_n from t; say(l_n);""": "9 4 21",
    """for i in 1 .. 9 loop l_pairs(i).high := power(1e10, i); end loop;
       forall i in 1 .. 9 insert into t (b) values (l_pairs(i).high);
       say(sql%rowcount);""": "9",
    "execute immediate 'select max(a) + :n from t' into l_n using 4; say(l_n);": "7",
    "execute immediate 'begin :x := :x + :y; end;' using in out l_int, 2; say(l_int);": "2",
    """open l_rows for 'select a from t where a > :least order by a' using 1;
       loop fetch l_rows into l_n; exit when l_rows%notfound; say(l_n); end loop; close l_rows;""": "2 3",
    "begin raise e_own; exception when e_coded then say(1); when e_own then say(sqlcode); end;": "1",
    "begin raise_application_error(-20123, 'no'); exception when e_coded then say(sqlerrm); end;": "ORA-20123: no",
    "begin l_n := l_numbers(1); exception when no_data_found then say(sqlcode); end; say(sqlcode);": "100 0",
    "say(dbms_assert.enquote_name('a b')); say(dbms_assert.qualified_sql_name('a.b@c'));": '"A B" a.b@c',
}
FAILURES = {
    "l_int := 46341; l_n := l_int * l_int / 1000;": 1426,
    "l_int := 3000000000;": 1426,
    "l_n := 1e9;": 6502,
    "l_short := 'éé';": 6502,
    "l_out := length(rpad('x', 20000, 'x') || rpad('x', 20000, 'x'));": 6502,
    "l_out := length(to_clob(rpad('x', 20000, 'x')) || rpad('x', 20000, 'x') || 1);": 6502,
    "l_numbers(l_n) := 1;": 6502,
    "for i in 1 .. l_n loop null; end loop;": 6502,
    "select a into l_n from t;": 1422,
    "select a into l_n from t where a > 9;": 1403,
    "l_n := factorial(0);": 6503,
    "case l_int when 1 then null; end case;": 6592,
    "raise e_own;": 6510,
    "raise_application_error(-1, 'no');": 21000,
    "begin l_n := 1 / l_int; exception when others then say; raise; end;": 1476,
    "fetch l_rows into l_n;": 1001,
    "l_out := dbms_assert.simple_sql_name('t; drop table x');": 44003,
}


def output(session, program):
    with session.cursor() as cursor:
        said = cursor.var(str)
        cursor.execute(f"declare {DECLARATIONS} begin {program} :said := trim(l_out); rollback; end;", [said])
        return said.getvalue()


def failure(session, program):
    try:
        return output(session, program)
    except JpError as error:
        return error.code


def test_programs(bare):
    assert {program: output(bare, program) for program in PROGRAMS} == PROGRAMS


def test_failures(bare):
    assert {program: failure(bare, program) for program in FAILURES} == FAILURES


def test_a_package_keeps_its_state_and_is_initialised_once(bare):
    bare.execute("create package counter as function next_value(p_step in number default 1) return number; end;")
    bare.execute(
        """create package body counter as
          g_count number;
          function next_value(p_step in number default 1) return number is
          begin
            g_count := g_count + p_step;
            return g_count;
          end;
        begin
          g_count := 10;
        end;"""
    )
    assert [bare.function("counter.next_value", int), bare.function("counter.next_value", int, p_step=5)] == [11, 16]


def test_a_body_that_comes_after_a_failed_call_is_found(bare):
    bare.execute("create package late as function one return number; end;")
    with pytest.raises(JpError, match="ORA-04067"):
        bare.function("late.one", int)
    bare.execute("create package body late as function one return number is begin return 1; end; end;")
    assert bare.function("late.one", int) == 1
