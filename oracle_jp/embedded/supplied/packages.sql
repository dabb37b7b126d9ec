-- Oracle's supplied packages, as far as they are modelled. SYS$NATIVE's body is Python.
create package sys$native as
  function release return pls_integer;
  function session_id return varchar2;
  function is_alive(p_session_id in varchar2) return boolean;
  function hundredths return pls_integer;
  function table_duration(p_table in varchar2) return varchar2;
end;
/
create package dbms_db_version as
  version constant pls_integer := sys$native.release;
  release constant pls_integer := 0;
end;
/
create package dbms_session as
  function unique_session_id return varchar2;
  function is_session_alive(uniqueid in varchar2) return boolean;
end;
/
create package body dbms_session as
  function unique_session_id return varchar2 is begin return sys$native.session_id; end;
  function is_session_alive(uniqueid in varchar2) return boolean is begin return sys$native.is_alive(uniqueid); end;
end;
/
create package dbms_utility as
  function get_time return number;
end;
/
create package body dbms_utility as
  function get_time return number is begin return sys$native.hundredths; end;
end;
/
create package dbms_output as
  procedure enable(buffer_size in integer default 20000);
  procedure disable;
  procedure put_line(a in varchar2);
  procedure get_line(line out varchar2, status out integer);
end;
/
create package body dbms_output as
  type t_lines is table of varchar2(32767) index by pls_integer;
  g_lines t_lines;
  g_enabled boolean := false;

  procedure enable(buffer_size in integer default 20000) is begin g_enabled := true; end;
  procedure disable is begin g_enabled := false; g_lines.delete; end;

  procedure put_line(a in varchar2) is
  begin
    if g_enabled then
      g_lines(nvl(g_lines.last, 0) + 1) := a;
    end if;
  end;

  procedure get_line(line out varchar2, status out integer) is
  begin
    status := 1;
    if g_lines.count > 0 then
      line := g_lines(g_lines.first);
      g_lines.delete(g_lines.first);
      status := 0;
    end if;
  end;
end;
/
create package dbms_application_info as
  set_session_longops_nohint constant binary_integer := -1;
  procedure set_module(module_name in varchar2, action_name in varchar2);
  procedure set_action(action_name in varchar2);
  procedure read_module(module_name out varchar2, action_name out varchar2);
  procedure set_session_longops(
    rindex in out binary_integer, slno in out binary_integer, op_name in varchar2 default null,
    target in binary_integer default 0, context in binary_integer default 0, sofar in number default 0,
    totalwork in number default 0, target_desc in varchar2 default null, units in varchar2 default null
  );
end;
/
create package body dbms_application_info as
  g_module varchar2(64);
  g_action varchar2(64);

  procedure set_action(action_name in varchar2) is begin g_action := substrb(action_name, 1, 64); end;

  procedure set_module(module_name in varchar2, action_name in varchar2) is
  begin
    g_module := substrb(module_name, 1, 64);
    set_action(action_name);
  end;

  procedure read_module(module_name out varchar2, action_name out varchar2) is
  begin
    module_name := g_module;
    action_name := g_action;
  end;

  procedure set_session_longops(
    rindex in out binary_integer, slno in out binary_integer, op_name in varchar2, target in binary_integer,
    context in binary_integer, sofar in number, totalwork in number, target_desc in varchar2, units in varchar2
  ) is
  begin
    rindex := 0;
  end;
end;
/
create package dbms_stats as
  auto_sample_size constant number := 0;
  procedure gather_table_stats(
    ownname in varchar2, tabname in varchar2, partname in varchar2 default null,
    estimate_percent in number default null, block_sample in boolean default false,
    method_opt in varchar2 default null, degree in number default null, granularity in varchar2 default null,
    cascade in boolean default null, no_invalidate in boolean default null
  );
  procedure lock_table_stats(ownname in varchar2, tabname in varchar2);
end;
/
create package body dbms_stats as
  procedure lock_table_stats(ownname in varchar2, tabname in varchar2) is begin commit; end;

  -- DuckDB keeps its own statistics. What is left to model is the commit.
  procedure gather_table_stats(
    ownname in varchar2, tabname in varchar2, partname in varchar2, estimate_percent in number,
    block_sample in boolean, method_opt in varchar2, degree in number, granularity in varchar2,
    cascade in boolean, no_invalidate in boolean
  ) is
    l_duration constant varchar2(10) :=
      sys$native.table_duration(replace(dbms_assert.enquote_name(tabname), '"'));
  begin
    if l_duration = 'MISSING' then
      raise_application_error(-20000,
        'Unable to analyze TABLE ' || tabname || ', insufficient privileges or does not exist');
    elsif nvl(l_duration, 'PRESERVE') <> 'DELETE' then
      commit;
    end if;
  end;
end;
/
create package dbms_assert as
  invalid_schema_name exception;
  pragma exception_init(invalid_schema_name, -44001);
  invalid_object_name exception;
  pragma exception_init(invalid_object_name, -44002);
  invalid_sql_name exception;
  pragma exception_init(invalid_sql_name, -44003);
  invalid_qualified_sql_name exception;
  pragma exception_init(invalid_qualified_sql_name, -44004);
  function simple_sql_name(str in varchar2) return varchar2;
  function qualified_sql_name(str in varchar2) return varchar2;
  function enquote_name(str in varchar2, capitalize in boolean default true) return varchar2;
  function enquote_literal(str in varchar2) return varchar2;
end;
/
create package body dbms_assert as
  c_name constant varchar2(60) := '\s*([[:alpha:]][[:alnum:]_$#]*|"[^"]+")\s*';

  function simple_sql_name(str in varchar2) return varchar2 is
  begin
    -- The first test settles most names, at a hundredth of the cost of a pattern.
    if (str > 'a' and ltrim(str, 'abcdefghijklmnopqrstuvwxyz0123456789_') is null)
      or regexp_like(str, '^' || c_name || '$')
    then
      return str;
    end if;
    raise invalid_sql_name;
  end;

  function qualified_sql_name(str in varchar2) return varchar2 is
  begin
    if regexp_like(str, '^' || c_name || '([.@]' || c_name || ')*$') then
      return str;
    end if;
    raise invalid_qualified_sql_name;
  end;

  function enquote_name(str in varchar2, capitalize in boolean default true) return varchar2 is
    l_bare constant varchar2(32767) := case
      when str like '"%"' then substr(str, 2, length(str) - 2)
      when capitalize then upper(str)
      else str
    end;
  begin
    if instr(l_bare, '"') > 0 then
      raise value_error;
    end if;
    return '"' || l_bare || '"';
  end;

  function enquote_literal(str in varchar2) return varchar2 is
    l_bare constant varchar2(32767) := case when str like '''%''' then substr(str, 2, length(str) - 2) else str end;
  begin
    if instr(replace(l_bare, ''''''), '''') > 0 then
      raise value_error;
    end if;
    return '''' || l_bare || '''';
  end;
end;
/
