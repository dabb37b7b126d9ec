create or replace package body jp_work as

  type t_table_set is table of boolean index by varchar2(128);
  g_used t_table_set;

  function checked(p_table in varchar2) return varchar2 is
  begin
    return lower(sys.dbms_assert.simple_sql_name(p_table));
  end checked;

  -- After parallel DML a transaction may not touch the table again (ORA-12838). Some Autonomous services enable it.
  procedure begin_call is
  begin
    commit;
    execute immediate 'alter session disable parallel dml';
  end begin_call;

  function shaped_table(p_purpose in varchar2, p_width in pls_integer, p_columns in clob) return varchar2 is
    l_table varchar2(128) := checked('jp_work_' || p_purpose || '_' || p_width);
  begin
    if not g_used.exists(l_table) and not jp_install.has_table(l_table) then
      jp_install.create_object(
        'create global temporary table ' || l_table || ' (' || p_columns || ') on commit preserve rows'
      );
    end if;
    clear(l_table);
    return l_table;
  end shaped_table;

  function other_copy(p_table in varchar2) return varchar2 is
  begin
    return substr(p_table, 1, length(p_table) - 1) || case when p_table like '%1' then '2' else '1' end;
  end other_copy;

  procedure clear(p_table in varchar2) is
    l_table varchar2(128) := checked(p_table);
  begin
    if l_table not like 'jp\_work\_%' escape '\' then
      jp_error.fail(jp_error.c_bad_name, jp_format.shown(p_table) || ' is not a work table');
    end if;
    jp_collation.use_binary;
    execute immediate 'truncate table ' || l_table;
    g_used(l_table) := true;
  end clear;

  procedure filled(p_table in varchar2) is
  begin
    commit;
    -- No histograms: ids are spread evenly, and histograms would cost a second pass.
    sys.dbms_stats.gather_table_stats(
      ownname => jp_names.quoted(user),
      tabname => upper(checked(p_table)),
      method_opt => 'for all columns size 1',
      no_invalidate => false
    );
  end filled;

  procedure release_all is
    l_table varchar2(128) := g_used.first;
  begin
    while l_table is not null loop
      execute immediate 'truncate table ' || l_table;
      g_used.delete(l_table);
      l_table := g_used.first;
    end loop;
    jp_collation.restore;
  exception
    when others then
      -- The next call tries the table again, unless it has gone.
      if sqlcode = -942 then
        g_used.delete(l_table);
      end if;
      jp_collation.restore;
      raise;
  end release_all;

  function repeated(p_template in varchar2, p_count in pls_integer, p_separator in varchar2 default ', ') return clob is
    l_text clob;
  begin
    for i in 1 .. p_count loop
      l_text := l_text || (case when i > 1 then p_separator end || replace(p_template, '#', to_char(i)));
    end loop;
    return l_text;
  end repeated;

  function sliced(p_template in varchar2, p_count in pls_integer, p_slice in pls_integer, p_size in pls_integer)
    return varchar2
  is
    l_text varchar2(32767);
  begin
    for i in p_slice * p_size + 1 .. least((p_slice + 1) * p_size, p_count) loop
      l_text := l_text || ', ' || replace(p_template, '#', to_char(i));
    end loop;
    return substr(l_text, 3);
  end sliced;

  function summed(p_template in varchar2, p_count in pls_integer) return clob is
    c_terms_in_group constant pls_integer := 64;
    l_text clob;
  begin
    for i in 1 .. p_count loop
      l_text := l_text || (case when i = 1 then '((' when mod(i - 1, c_terms_in_group) = 0 then ') + (' else ' + ' end
        || replace(p_template, '#', to_char(i)));
    end loop;
    return l_text || '))';
  end summed;

  function streaming(p_probe in varchar2, p_built in varchar2) return varchar2 is
  begin
    return 'leading(' || p_probe || ' ' || p_built || ') use_hash(' || p_built || ') swap_join_inputs('
      || replace(p_built, ' ', ') swap_join_inputs(') || ')';
  end streaming;

  function added(p_table in varchar2, p_query in clob) return number is
    l_count number(18);
  begin
    -- A direct-path insert writes no undo, and a temporary table locks nobody out.
    execute immediate 'insert /*+ append */ into ' || sys.dbms_assert.simple_sql_name(p_table) || ' ' || p_query;
    l_count := sql%rowcount;
    commit;
    return l_count;
  end added;

  procedure add_rows(p_table in varchar2, p_query in clob) is
    l_count number(18);
  begin
    l_count := added(p_table, p_query);
  end add_rows;

  procedure refill(p_table in varchar2, p_query in clob) is
  begin
    clear(p_table);
    add_rows(p_table, p_query);
  end refill;

end jp_work;
/
