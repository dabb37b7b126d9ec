create or replace package body jp_collation as

  -- Null unless use_binary is in force.
  g_own_sort varchar2(200);

  procedure sort_by(p_sort in varchar2) is
  begin
    if g_own_sort <> 'BINARY' then
      execute immediate 'alter session set nls_sort = ' || sys.dbms_assert.enquote_literal(p_sort);
    end if;
  end sort_by;

  procedure use_binary is
  begin
    if g_own_sort is null then
      select p.value into g_own_sort from nls_session_parameters p where p.parameter = 'NLS_SORT';
      sort_by('BINARY');
    end if;
  end use_binary;

  procedure restore is
  begin
    sort_by(g_own_sort);
    g_own_sort := null;
  end restore;

  -- After a failure the caller frees its work tables, and so calls restore.
  function copy_as_caller(p_statement in clob) return number is
    l_row_count number(18);
  begin
    sort_by(g_own_sort);
    execute immediate p_statement;
    l_row_count := sql%rowcount;
    sort_by('BINARY');
    return l_row_count;
  end copy_as_caller;

end jp_collation;
/
