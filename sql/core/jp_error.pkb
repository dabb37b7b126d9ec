create or replace package body jp_error as

  procedure fail(p_code in pls_integer, p_message in varchar2) is
  begin
    -- 500 characters fit the 2,048 bytes of an error in any character set.
    raise_application_error(p_code, translate(substr(p_message, 1, 500), chr(10) || chr(13), '  '));
  end fail;

  procedure refuse_number(
    p_argument in varchar2,
    p_value in number,
    p_what in varchar2,
    p_least in number,
    p_most in number
  ) is
    l_least varchar2(200) := jp_format.number_text(p_least);
    l_most varchar2(200) := jp_format.number_text(p_most);
  begin
    fail(c_bad_argument, p_argument || ' is ' || jp_format.number_text(p_value) || '; it must be ' || p_what
      || case
        when p_least is not null and p_most is not null then ' from ' || l_least || ' to ' || l_most
        when p_least is not null then ' of at least ' || l_least
        when p_most is not null then ' of at most ' || l_most
      end);
  end refuse_number;

  procedure check_whole(p_argument in varchar2, p_value in number, p_least in number, p_most in number default null) is
    c_most_pls_integer constant number := 2147483647;
  begin
    if p_value < p_least or p_value > p_most or p_value <> trunc(p_value) then
      refuse_number(p_argument, p_value, 'a whole number', p_least, p_most);
    elsif p_most is null and p_value > c_most_pls_integer then
      refuse_number(p_argument, p_value, 'a whole number', p_least, c_most_pls_integer);
    end if;
  end check_whole;

  procedure check_number(p_argument in varchar2, p_value in number, p_least in number, p_most in number default null) is
  begin
    if p_value < p_least or p_value > p_most then
      refuse_number(p_argument, p_value, 'a number', p_least, p_most);
    end if;
  end check_number;

  procedure check_choice(p_argument in varchar2, p_value in varchar2, p_choices in varchar2) is
  begin
    if p_value is not null
      and (instr(p_value, ',') > 0 or instr(', ' || p_choices || ',', ', ' || p_value || ',') = 0)
    then
      fail(c_bad_argument, p_argument || ' is ' || jp_format.shown(p_value) || '; it must be one of ' || p_choices);
    end if;
  end check_choice;

  procedure check_limit(p_what in varchar2, p_amount in number, p_limit in number) is
  begin
    if p_amount > p_limit then
      fail(c_too_large, 'too many ' || p_what || ': ' || jp_format.number_text(p_amount)
        || ', and the limit is ' || jp_format.number_text(p_limit));
    end if;
  end check_limit;

end jp_error;
/
