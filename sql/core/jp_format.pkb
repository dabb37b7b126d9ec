create or replace package body jp_format as

  function decimal_mark return varchar2 is
  begin
    return substr(to_char(1.5), 2, 1);
  end decimal_mark;

  function number_text(p_value in number) return varchar2 is
    l_text varchar2(200) := replace(to_char(abs(p_value)), decimal_mark, '.');
  begin
    return case when p_value < 0 then '-' end || case when l_text like '.%' then '0' end || l_text;
  end number_text;

  function number_from(p_text in varchar2) return number is
  begin
    if regexp_like(p_text, '^[-+]?([0-9]{1,20}[.]?[0-9]{0,20}|[.][0-9]{1,20})([eE][-+]?[0-9]{1,2})?$') then
      return to_number(replace(p_text, '.', decimal_mark));
    end if;
    return null;
  end number_from;

  function literal(p_value in binary_double) return varchar2 is
    -- 2 to the 400th, so scaling by it is exact.
    c_step constant binary_double := 2.5822498780869086e120d;
  begin
    -- Formats are documented only within the range of NUMBER.
    if abs(p_value) between c_largest and binary_double_max_normal then
      return '(' || literal(p_value / c_step) || ' * ' || literal(c_step) || ')';
    elsif p_value <> 0d and abs(p_value) < 1d / c_largest then
      return '(' || literal(p_value * c_step) || ' / ' || literal(c_step) || ')';
    end if;
    -- The point in a format is a point in every locale, and 17 digits fix a double.
    return '(' || trim(to_char(p_value, '9.9999999999999999EEEE')) || 'd)';
  end literal;

  function shown(p_text in varchar2) return varchar2 is
    c_most constant pls_integer := 130;
  begin
    return '''' || translate(substr(p_text, 1, c_most), chr(10) || chr(13), '  ')
      || case when length(p_text) > c_most then '...' end || '''';
  end shown;

end jp_format;
/
