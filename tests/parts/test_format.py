"""Numbers as SQL text."""

import pytest


@pytest.mark.parametrize(
    "value", [0.0, 0.1, -1e100, 1e125, 1e-125, 1e-294, -1e300, 1.7976931348623157e308, -2.2250738585072014e-308]
)
def test_a_literal_is_the_very_double(module_db, value):
    with module_db.cursor() as cursor:
        text = cursor.var(str)
        cursor.execute(f"begin :text := jp_format.literal({value!r}d); end;", [text])
    assert module_db.value(f"select {text.getvalue()} from dual") == value
    # Callers keep one in a varchar2(100).
    assert len(text.getvalue()) <= 100
