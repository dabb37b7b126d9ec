create or replace package body jp_options as

  type t_values is table of varchar2(32767) index by varchar2(32767);

  function parsed(p_options in varchar2) return t_values is
    l_items jp_names.t_list := jp_names.split('options', p_options);
    l_values t_values;
    l_equals pls_integer;
    l_option varchar2(32767);
  begin
    for i in 1 .. l_items.count loop
      l_equals := instr(l_items(i), '=');
      l_option := lower(jp_names.trimmed(substr(l_items(i), 1, l_equals - 1)));
      if l_option is null or l_equals = length(l_items(i)) then
        jp_error.fail(jp_error.c_bad_argument, 'option ' || jp_format.shown(l_items(i)) || ' must be name=value');
      elsif l_values.exists(l_option) then
        jp_error.fail(jp_error.c_bad_argument, 'option ' || jp_format.shown(l_option) || ' is given twice');
      end if;
      l_values(l_option) := jp_names.unquoted(jp_names.trimmed(substr(l_items(i), l_equals + 1)));
    end loop;
    return l_values;
  end parsed;

  procedure check_known(p_options in varchar2, p_known in varchar2) is
    l_values t_values := parsed(p_options);
    l_option varchar2(32767) := l_values.first;
  begin
    while l_option is not null loop
      jp_error.check_choice('an option', l_option, p_known);
      l_option := l_values.next(l_option);
    end loop;
  end check_known;

  function text_value(p_options in varchar2, p_option in varchar2) return varchar2 is
    l_values t_values := parsed(p_options);
  begin
    if l_values.exists(p_option) then
      return l_values(p_option);
    end if;
    return null;
  end text_value;

  function number_value(p_options in varchar2, p_option in varchar2) return number is
    l_text varchar2(32767) := text_value(p_options, p_option);
    l_number number := jp_format.number_from(l_text);
  begin
    if l_text is not null and l_number is null then
      jp_error.fail(jp_error.c_bad_argument, p_option || ' is ' || jp_format.shown(l_text) || '; it must be a number');
    end if;
    return l_number;
  end number_value;

end jp_options;
/
