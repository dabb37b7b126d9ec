create or replace package body jp_names as

  c_longest_name constant pls_integer := 128;

  function trimmed(p_text in varchar2) return varchar2 is
    c_blanks constant varchar2(4) := ' ' || chr(9) || chr(10) || chr(13);
  begin
    return ltrim(rtrim(p_text, c_blanks), c_blanks);
  end trimmed;

  function split(p_argument in varchar2, p_text in varchar2, p_separator in varchar2 default ',') return t_list is
    l_items t_list;
    l_item varchar2(32767);
    l_start pls_integer := 1;
    l_end pls_integer := 0;
  begin
    while l_end <= length(p_text) loop
      l_end := instr(p_text, p_separator, l_end + 1);
      if l_end = 0 then
        l_end := length(p_text) + 1;
      end if;
      l_item := trimmed(substr(p_text, l_start, l_end - l_start));
      if l_item is null then
        jp_error.fail(jp_error.c_bad_name, p_argument || ' ' || jp_format.shown(p_text) || ' has an empty part');
      elsif mod(length(l_item) - nvl(length(replace(l_item, '"')), 0), 2) = 0 then
        l_items(l_items.count + 1) := l_item;
        l_start := l_end + 1;
      elsif l_end > length(p_text) then
        jp_error.fail(jp_error.c_bad_name, p_argument || ' ' || jp_format.shown(p_text)
          || ' leaves a double quote open');
      end if;
    end loop;
    return l_items;
  end split;

  function is_quoted(p_item in varchar2) return boolean is
  begin
    return nvl(length(p_item), 0) >= 2 and p_item like '"%"';
  end is_quoted;

  function unquoted(p_item in varchar2) return varchar2 is
  begin
    if is_quoted(p_item) then
      return replace(substr(p_item, 2, length(p_item) - 2), '""', '"');
    end if;
    return p_item;
  end unquoted;

  function identifier(p_argument in varchar2, p_item in varchar2) return varchar2 is
    e_not_a_name exception;
    pragma exception_init(e_not_a_name, -44003);
    l_name varchar2(32767);
  begin
    l_name := unquoted(trim(sys.dbms_assert.simple_sql_name(p_item)));
    if l_name is null or lengthb(l_name) > c_longest_name or instr(l_name, '"') > 0 then
      raise e_not_a_name;
    end if;
    return case when is_quoted(trim(p_item)) then l_name else upper(l_name) end;
  exception
    when e_not_a_name then
      jp_error.fail(jp_error.c_bad_name, p_argument || ' ' || jp_format.shown(p_item)
        || ' is not a name; use letters, digits and _, or put it in double quotes');
  end identifier;

  function quoted(p_name in varchar2) return varchar2 is
  begin
    return sys.dbms_assert.enquote_name(p_name, false);
  end quoted;

  procedure check_run_name(p_name in varchar2) is
  begin
    if trim(p_name) is null
      or length(p_name) > c_longest_name
      or p_name <> trim(p_name)
      or regexp_like(p_name, '[;''"[:cntrl:]]')
    then
      jp_error.fail(jp_error.c_bad_name, 'name ' || jp_format.shown(p_name)
        || ' cannot name a run; use 1 to 128 characters with no quote, semicolon or outer blank');
    end if;
  end check_run_name;

  function vector_table(p_dataset_id in pls_integer) return varchar2 is
  begin
    return 'jp_vectors_' || p_dataset_id;
  end vector_table;

end jp_names;
/
