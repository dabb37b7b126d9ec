"""Expressions give Oracle's answers, in SQL and in PL/SQL alike."""

import datetime
import math

import pytest

from oracle_jp import embedded
from oracle_jp.errors import JpError

NUMBERS = {
    "7 / 2": 3.5,
    "trunc(-7 / 2)": -3,
    "trunc(9007199254740993 / 1) - 9007199254740992": 1,
    "100000 * 1.0 * 100000": 10**10,
    "mod(-7, 2)": -1,
    "mod(7, 0)": 7,
    "mod(7.5, 2)": 1.5,
    "round(2.5)": 3,
    "round(-2.5)": -3,
    "round(1.256, 2)": 1.26,
    "trunc(1.256, 2)": 1.25,
    "floor(-1.5)": -2,
    "ceil(1.2)": 2,
    "ceil(0.55 * 100)": 55,
    "floor(0.29 * 100)": 29,
    "case when 0.1 + 0.2 = 0.3 then 1 else 0 end": 1,
    "case when 0.1d + 0.2d = 0.3d then 1 else 0 end": 0,
    "abs(-3) + sign(-2)": 2,
    "bitand(12, 10)": 8,
    "power(2, 10)": 1024,
    "sqrt(16)": 4,
    "round(exp(ln(5)), 6)": 5,
    "round(log(2, 8), 6)": 3,
    "round(4 * atan(1) - acos(-1) + sin(0) + cos(0) + tan(0) + asin(0) + atan2(0, 1), 6)": 1,
    "greatest(1, 3, 2) + least(4, 5)": 7,
    "greatest(1, null)": None,
    "least(to_number(null), 1)": None,
    "nvl(null, 2) + coalesce(null, null, 3)": 5,
    "nullif(1, 1)": None,
    "nanvl(binary_double_nan, 4)": 4,
    "case when binary_double_nan > binary_double_infinity then 1 else 0 end": 1,
    "case when binary_double_nan = binary_double_nan then 1 else 0 end": 1,
    "case when 1d / 0d is infinite and sqrt(-1d) is nan and ln(0d) < 0 then 1 else 0 end": 1,
    "case when -binary_double_infinity < 0 then 1 else 0 end": 1,
    "case when '' is null then 1 else 0 end": 1,
    "case when not (1 = null) then 1 else 0 end": 0,
    "case when 1 = null or 2 between 1 and 3 then 1 else 0 end": 1,
    "case when 2 not in (1, null) then 1 else 0 end": 0,
    "case when '10' > 9 then 1 else 0 end": 1,
    "case when 'a_c' like 'a\\_%' escape '\\' and 'abc' not like '_' then 1 else 0 end": 1,
    "case 2 when 1 then 10 when 2 then 20 end": 20,
    "case when regexp_like('Жук', '^[[:alpha:]]+$') and regexp_like('A', 'a', 'i') then 1 else 0 end": 1,
    "length('né') + lengthb('né')": 5,
    "length('')": None,
    "instr('banana', 'an') * 10 + instr('banana', 'an', 3)": 24,
    "ascii('A')": 65,
    "regexp_count('a b c', '\\w+')": 3,
    "to_number('1.5')": 1.5,
    "to_number('x' default -1 on conversion error)": -1,
    "to_number('1,5', '999D99', 'NLS_NUMERIC_CHARACTERS='',.''')": 1.5,
    "to_binary_double('1e3')": 1000,
    "date '2024-03-01' - date '2024-02-28'": 2,
    "extract(day from date '2024-02-28' + 1)": 29,
    "extract(second from timestamp '2024-01-01 00:01:01.5' - timestamp '2024-01-01 00:00:00')": 1.5,
    "extract(hour from numtodsinterval(90, 'minute'))": 1,
    "extract(day from timestamp '2024-01-01 00:00:00' + interval '2' day)": 3,
}
TEXTS = {
    "'a' || null || 1": "a1",
    "null || ''": None,
    "concat('a', 'b')": "ab",
    "q'[it's]'": "it's",
    "to_char(0.5)": ".5",
    "to_char(-0.25)": "-.25",
    "to_char(10 / 4)": "2.5",
    "to_char(100)": "100",
    "to_char(1.5d)": "1.5E+000",
    "to_char(binary_double_nan)": "Nan",
    "to_char(0.5, 'TM9')": ".5",
    "to_char(0.5, 'FM990.09')": "0.5",
    "to_char(-1.256, '990.99')": "  -1.26",
    "to_char(1234567, 'FM9,999,999')": "1,234,567",
    "to_char(7, 'FM000')": "007",
    "trim(to_char(0.1d, '9.9999999999999999EEEE'))": "1.0000000000000001E-01",
    "to_char(to_date('2024-02-29', 'YYYY-MM-DD'), 'DD/MM/YYYY')": "29/02/2024",
    "to_char(trunc(to_timestamp('2024-02-29 13:14:15', 'YYYY-MM-DD HH24:MI:SS')), 'HH24:MI')": "00:00",
    "substr('abcdef', 0, 2) || substr('abcdef', -2) || substr('abcdef', 3, 1)": "abefc",
    "substr('abc', 5)": None,
    "substr('abc', -5)": None,
    "substr('abc', 1, 0)": None,
    "upper('é') || lower('É')": "Éé",
    "trim('  a ') || ltrim('xxa', 'x') || rtrim('a  ')": "aaa",
    "trim('  ')": None,
    "replace('banana', 'a')": "bnn",
    "replace('banana', null, 'x')": "banana",
    "translate('abc', 'ab', 'x')": "xc",
    "lpad('a', 3, '*') || rpad('abc', 2)": "**aab",
    "chr(65)": "A",
    "unistr('\\00e9')": "é",
    "regexp_substr('a=1,b=2', '(\\w)=(\\d)', 1, 2, 'c', 2)": "2",
    "regexp_substr('abc', '\\d')": None,
    "regexp_replace('a1b22', '(\\d+)', '<\\1>')": "a<1>b<22>",
    "greatest('a', 'B')": "a",
}
SQL_ONLY = {
    "decode(null, null, 'same', 'other')": "same",
    "nvl2('', 'a', 'b')": "b",
    "cast(3.5 as integer)": 4,
    "cast(2.5d as number(9))": 3,
    "cast(1.23456 as number)": 1.23456,
    "cast('abcd' as varchar2(2))": "ab",
    "rawtohex(standard_hash('a', 'MD5'))": "0CC175B9C0F1B6A831C399E269772661",
    "length(compose('e\N{COMBINING ACUTE ACCENT}'))": 1,
    "cast(timestamp '2024-01-01 10:00:00' as date)": datetime.datetime(2024, 1, 1, 10),
    "-1d / 0": -math.inf,
}
ERRORS = {
    "1 / 0": (1476, 1476),
    "sqrt(-1)": (1428, 6502),
    "to_number('x')": (1722, 6502),
}


def in_plsql(session, expression, returns):
    with session.cursor() as cursor:
        result = cursor.var(returns)
        cursor.execute(f"begin :result := {expression}; end;", [result])
        return result.getvalue()


@pytest.mark.parametrize(("cases", "returns"), [(NUMBERS, float), (TEXTS, str)], ids=["numbers", "texts"])
def test_both_languages_give_oracles_answer(bare, cases, returns):
    assert {case: bare.value(f"select {case} from dual") for case in cases} == cases
    assert {case: in_plsql(bare, case, returns) for case in cases} == cases


def test_functions_of_sql_alone(bare):
    assert {case: bare.value(f"select {case} from dual") for case in SQL_ONLY} == SQL_ONLY


@pytest.mark.parametrize("expression", ERRORS)
def test_errors_at_run_time(bare, expression):
    with pytest.raises(JpError) as in_sql:
        bare.value(f"select {expression} from dual")
    with pytest.raises(JpError) as in_block:
        in_plsql(bare, f"case when {expression} is null then 1 end", float)
    assert (in_sql.value.code, in_block.value.code) == ERRORS[expression]


def test_numbers_as_text_follow_the_sessions_decimal_mark(bare):
    bare.execute("alter session set nls_numeric_characters = ',.'")
    assert bare.value("select 0.5 || '' from dual") == in_plsql(bare, "0.5 || ''", str) == ",5"
    assert bare.value("select to_number('1,5') from dual") == in_plsql(bare, "to_number('1,5')", float) == 1.5
    with pytest.raises(JpError, match="invalid number"):
        bare.value("select to_number('1.5') from dual")


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    "expression",
    ["to_char(sysdate)", "sysdate || ''", "case when sysdate > '01-JAN-24' then 1 end", "to_char(sysdate, 'MON')"],
)
def test_what_would_depend_on_nls_settings_is_refused(bare, expression):
    with pytest.raises(JpError, match="does not model"):
        bare.value(f"select {expression} from dual")
    with pytest.raises(JpError, match=r"does not model|wrong type|inconsistent"):
        in_plsql(bare, expression, str)


@pytest.mark.embedded_only
def test_vectors_of_version_23():
    with embedded.connect(":memory:", version=23) as connection:
        cursor = connection.cursor()
        cursor.execute("create table u (v vector(2, float32))")
        cursor.execute("insert into u select to_vector(json_array(3, 4d returning clob), 2, float32) from dual")
        cursor.execute(
            "select vector_distance(v, to_vector('[0,0]', 2, float32), euclidean), vector_dimension_count(v), "
            "vector_distance(v, to_vector('[-4,3]', 2, float32)), vector_norm(v), "
            "json_value(from_vector(v returning clob), '$[1]' returning binary_double) from u"
        )
        assert cursor.fetchall() == [(5, 2, 1, 5, 4)]


def test_binary_float_keeps_single_precision(bare):
    bare.execute("create table singles (x binary_float)")
    bare.execute("insert into singles values (16777217d)")
    assert bare.rows("select x + 0d, (x + x / x) + 0d from singles") == [(16777216, 16777216)]
    assert bare.value("select data_type from user_tab_columns where table_name = 'SINGLES'") == "BINARY_FLOAT"


@pytest.mark.embedded_only
def test_a_format_is_refused_beyond_the_range_of_number(bare):
    assert bare.value("select to_char(1e123d, '9.9EEEE') from dual") == " 1.0E+123"
    with pytest.raises(JpError, match="does not model"):
        bare.value("select to_char(1e-300d, '9.9EEEE') from dual")
