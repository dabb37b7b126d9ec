create or replace package body jp_scratch as

  procedure create_table(p_table in varchar2, p_ddl in clob) is
    l_session_id constant jp_scratch_data.session_id%type := sys.dbms_session.unique_session_id;
  begin
    insert into jp_scratch_data (table_name, session_id) values (p_table, l_session_id);
    jp_install.create_object(p_ddl);
  end create_table;

  procedure rename_table(p_table in varchar2, p_name in varchar2) is
  begin
    execute immediate 'alter table ' || jp_names.quoted(p_table) || ' rename to ' || jp_names.quoted(p_name);
  end rename_table;

  procedure hand_over(p_table in varchar2, p_name in varchar2, p_replace in varchar2) is
  begin
    if p_replace = 'Y' then
      update jp_scratch_data s set s.final_name = p_name where s.table_name = p_table;
      commit;
      execute immediate 'drop table ' || jp_names.quoted(p_name) || ' purge';
    end if;
    rename_table(p_table, p_name);
  end hand_over;

  procedure release_table(p_table in varchar2) is
  begin
    for s in (
      select
        (select count(*) from jp_dataset_data t where t.source_name = p_table) as readers,
        d.final_name
      from jp_scratch_data d
      where d.table_name = p_table
    ) loop
      if s.final_name is not null and jp_install.is_in_use(p_table) and not jp_install.is_in_use(s.final_name) then
        rename_table(p_table, s.final_name);
      end if;
      if s.readers = 0 then
        jp_install.drop_object(jp_names.quoted(p_table));
      end if;
    end loop;
    delete from jp_scratch_data d where d.table_name = p_table;
    commit;
  end release_table;

  function run_name(p_purpose in varchar2) return varchar2 is
  begin
    return 'jp$' || p_purpose || ' ' || sys.dbms_session.unique_session_id;
  end run_name;

  procedure discard_run(p_purpose in varchar2) is
    l_name constant jp_run_data.run_name%type := run_name(p_purpose);
  begin
    update jp_run_data r
    set r.status = 'dropped', r.current_name = null
    where r.run_name = l_name and r.status in ('done', 'failed');
    commit;
    jp_purge.free_unused;
  end discard_run;

end jp_scratch;
/
