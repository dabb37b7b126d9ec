create or replace package body jp_recovery as

  function has_ended(p_session_id in varchar2) return boolean is
  begin
    return not sys.dbms_session.is_session_alive(p_session_id);
  end has_ended;

  function is_dead(p_session_id in varchar2) return boolean is
  begin
    return p_session_id = sys.dbms_session.unique_session_id or has_ended(p_session_id);
  end is_dead;

  function dead_runs return varchar2 is
    l_ids varchar2(4000);
  begin
    for r in (select d.run_id, d.session_id from jp_run_data d where d.running_name is not null) loop
      if nvl(length(l_ids), 0) < 3980 and is_dead(r.session_id) then
        l_ids := nvl(l_ids, ' ') || to_char(r.run_id) || ' ';
      end if;
    end loop;
    return l_ids;
  end dead_runs;

  procedure close_run(p_run_id in pls_integer) is
  begin
    update jp_run_data d
    set d.status = 'failed',
      d.running_name = null,
      d.error_code = -28,
      d.error_message = 'its call or its database session ended before the run did'
    where d.run_id = p_run_id and d.status = 'running';
    commit;
  end close_run;

  -- Its session may have given it a lasting name just before it ended.
  procedure drop_scratch_run(p_run_id in pls_integer) is
  begin
    update jp_run_data d
    set d.status = 'dropped', d.current_name = null, d.running_name = null
    where d.run_id = p_run_id and d.run_name like 'jp$% ' || d.session_id;
    commit;
  end drop_scratch_run;

  procedure free_space(p_tables in jp_names.t_list) is
    e_cancelled exception;
    pragma exception_init(e_cancelled, -1013);
  begin
    for i in 1 .. p_tables.count loop
      jp_scratch.release_table(p_tables(i));
    end loop;
    jp_purge.free_unused;
  exception
    when e_cancelled then
      raise;
    when others then
      -- Another session may be freeing the same. That is no reason to refuse the caller's work.
      rollback;
  end free_space;

  procedure recover is
    l_tables jp_names.t_list;
    l_has_waste boolean := false;
  begin
    for r in (
      select
        d.run_id,
        d.session_id,
        d.status,
        case when d.run_name like 'jp$% ' || d.session_id then 'Y' end as is_scratch,
        cast(null as varchar2(128)) as table_name,
        cast(null as varchar2(128)) as final_name
      from jp_run_data d
      where d.status = 'running'
        or (d.status <> 'done' and d.is_purged = 0)
        or (d.status in ('done', 'failed') and d.run_name like 'jp$% ' || d.session_id)
      union all
      select null, s.session_id, null, 'Y', s.table_name, s.final_name from jp_scratch_data s
    ) loop
      -- A table is handed over within one call, so the session that asks is no longer at that either.
      if (r.is_scratch = 'Y' and has_ended(r.session_id)) or (r.final_name is not null and is_dead(r.session_id)) then
        l_has_waste := true;
        if r.table_name is null then
          drop_scratch_run(r.run_id);
        else
          l_tables(l_tables.count + 1) := r.table_name;
        end if;
      elsif r.status = 'running' and is_dead(r.session_id) then
        l_has_waste := true;
        close_run(r.run_id);
      elsif r.status not in ('running', 'done') then
        l_has_waste := true;
      end if;
    end loop;
    if l_has_waste then
      free_space(l_tables);
    end if;
  end recover;

end jp_recovery;
/
