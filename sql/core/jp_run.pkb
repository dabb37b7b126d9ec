create or replace package body jp_run as

  c_progress_interval constant pls_integer := 50;

  g_run_id pls_integer;
  g_name jp_run_data.run_name%type;
  g_stage jp_run_data.stage%type;
  g_stage_began number;
  g_progress_saved number;
  g_longops_index binary_integer;
  g_longops_context binary_integer;
  g_is_parallel boolean := false;
  g_caller_module varchar2(64);
  g_caller_action varchar2(64);

  function now return timestamp is
  begin
    return cast(systimestamp as timestamp);
  end now;

  procedure end_stage is
  begin
    if g_stage is not null then
      -- The clock counts hundredths of a second, and wraps.
      jp_journal.add_line('stage', g_stage, null,
        p_seconds => mod(sys.dbms_utility.get_time - g_stage_began + 4294967296, 4294967296) / 100);
    end if;
  end end_stage;

  procedure refuse_as_busy(p_name in varchar2) is
  begin
    jp_error.fail(jp_error.c_run_busy, 'run ' || jp_format.shown(p_name)
      || ' is in progress in another database session; wait for it, or use another name');
  end refuse_as_busy;

  procedure refuse_as_unknown(p_name in varchar2) is
  begin
    jp_error.fail(jp_error.c_unknown_run, 'there is no finished run named ' || jp_format.shown(p_name));
  end refuse_as_unknown;

  -- Under NLS_COMP = LINGUISTIC one name can stand for two runs, in the views as well as here.
  procedure check_no_twin(p_name in varchar2) is
  begin
    for l_twin in (
      select r.run_name
      from jp_run_data r
      where r.run_name = p_name
        and r.status in ('running', 'done')
        and nlssort(r.run_name, 'NLS_SORT = BINARY') <> nlssort(p_name, 'NLS_SORT = BINARY')
    ) loop
      jp_error.fail(jp_error.c_bad_name, 'name ' || jp_format.shown(p_name) || ' equals that of run '
        || jp_format.shown(l_twin.run_name) || ' under this session''s NLS_COMP; use another, or set that to BINARY');
    end loop;
  end check_no_twin;

  procedure prepare_session is
    l_degree pls_integer := jp_format.number_from(jp_install.setting('parallel'));
  begin
    sys.dbms_application_info.read_module(g_caller_module, g_caller_action);
    sys.dbms_application_info.set_module('oracle-jp', 'run ' || g_run_id);
    g_is_parallel := nvl(l_degree, 1) > 1;
    if g_is_parallel then
      execute immediate 'alter session force parallel query parallel ' || l_degree;
    end if;
  end prepare_session;

  procedure save_notice(p_message in varchar2) is
  begin
    notice(p_message);
    jp_journal.save_and_commit;
  exception
    when others then
      rollback;
  end save_notice;

  -- The outcome is committed by now, and must stand even if space cannot be freed until the next run.
  procedure clean_up is
  begin
    jp_work.release_all;
    jp_purge.free_unused;
  exception
    when others then
      rollback;
      save_notice('Space will be freed by a later run: ' || sqlerrm);
  end clean_up;

  procedure leave_run is
  begin
    g_stage := null;
    clean_up;
    g_run_id := null;
    jp_journal.start_for(null);
    if g_is_parallel then
      execute immediate 'alter session enable parallel query';
      g_is_parallel := false;
    end if;
    sys.dbms_application_info.set_module(g_caller_module, g_caller_action);
  end leave_run;

  procedure begin_run(p_name in varchar2, p_method in varchar2, p_procedure in varchar2) is
    l_run_id pls_integer;
    l_session_id jp_run_data.session_id%type := sys.dbms_session.unique_session_id;
    l_now timestamp := now;
  begin
    jp_work.begin_call;
    -- A cancelled call can end without reaching its handler.
    abandon(-1013, 'the run was interrupted');
    jp_names.check_run_name(p_name);
    jp_recovery.recover;
    check_no_twin(p_name);
    select jp_run_ids.nextval into l_run_id from dual;
    begin
      insert into jp_run_data (run_id, run_name, running_name, method, procedure_name, status, session_id, started_at)
      values (l_run_id, p_name, p_name, p_method, p_procedure, 'running', l_session_id, l_now);
      commit;
    exception
      when dup_val_on_index then
        rollback;
        refuse_as_busy(p_name);
    end;
    g_run_id := l_run_id;
    g_name := p_name;
    jp_journal.start_for(l_run_id);
    g_progress_saved := sys.dbms_utility.get_time;
    prepare_session;
  end begin_run;

  function run_id return pls_integer is
  begin
    return g_run_id;
  end run_id;

  function published(p_name in varchar2) return jp_run_data%rowtype is
    l_run jp_run_data%rowtype;
  begin
    select r.* into l_run from jp_run_data r where r.current_name = p_name;
    return l_run;
  exception
    when no_data_found then
      refuse_as_unknown(p_name);
  end published;

  procedure check_published(p_run in jp_run_data%rowtype) is
    l_still_published pls_integer;
  begin
    select count(*) into l_still_published from jp_run_data r where r.run_id = p_run.run_id and r.status = 'done';
    if l_still_published = 0 then
      jp_error.fail(jp_error.c_run_busy, 'run ' || jp_format.shown(p_run.run_name) || ' has just changed; try again');
    end if;
  end check_published;

  procedure given_number(p_setting in varchar2, p_value in number) is
  begin
    jp_journal.put_setting('given', p_setting, null, p_value);
  end given_number;

  procedure given_text(p_setting in varchar2, p_value in varchar2) is
  begin
    jp_journal.put_setting('given', p_setting, p_value, null);
  end given_text;

  procedure resolved_number(p_setting in varchar2, p_value in number) is
  begin
    jp_journal.put_setting('resolved', p_setting, null, p_value);
  end resolved_number;

  procedure resolved_text(p_setting in varchar2, p_value in varchar2) is
  begin
    jp_journal.put_setting('resolved', p_setting, p_value, null);
  end resolved_text;

  function number_setting(p_run_id in pls_integer, p_setting in varchar2, p_kind in varchar2 default 'resolved')
    return number
  is
  begin
    return jp_journal.number_of(p_run_id, p_kind, p_setting);
  end number_setting;

  function text_setting(p_run_id in pls_integer, p_setting in varchar2, p_kind in varchar2 default 'resolved')
    return varchar2
  is
  begin
    return jp_journal.text_of(p_run_id, p_kind, p_setting);
  end text_setting;

  procedure build_on(p_run in jp_run_data%rowtype) is
  begin
    update jp_run_data r
    set r.dataset_id = p_run.dataset_id,
      r.graph_id = p_run.graph_id,
      r.graph_k = p_run.graph_k,
      r.link_set_id = p_run.link_set_id,
      r.k = p_run.k,
      r.link_count = p_run.link_count
    where r.run_id = g_run_id;
    commit;
    -- The claim comes before this check, so a purge that starts after it will spare the parts.
    check_published(p_run);
    jp_journal.take_resolved(p_run.run_id);
  end build_on;

  procedure stage(p_stage in varchar2) is
  begin
    if g_run_id is not null then
      end_stage;
      update jp_run_data r set r.stage = p_stage, r.progress = null where r.run_id = g_run_id;
      -- Nobody reads the log between quick stages, and a small run would spend much of its time writing it.
      if g_stage is not null and abs(sys.dbms_utility.get_time - g_stage_began) >= c_progress_interval then
        jp_journal.save_and_commit;
      else
        commit;
      end if;
      g_stage := p_stage;
      g_stage_began := sys.dbms_utility.get_time;
      g_longops_index := null;
      sys.dbms_application_info.set_action(p_stage);
    end if;
  end stage;

  procedure progress(p_done in number, p_total in number) is
  begin
    if g_run_id is not null and p_total > 0 then
      g_longops_index := nvl(g_longops_index, sys.dbms_application_info.set_session_longops_nohint);
      sys.dbms_application_info.set_session_longops(
        rindex => g_longops_index,
        slno => g_longops_context,
        op_name => substr('oracle-jp ' || g_stage, 1, 64),
        context => g_run_id,
        sofar => p_done,
        totalwork => p_total
      );
      if abs(sys.dbms_utility.get_time - g_progress_saved) >= c_progress_interval then
        g_progress_saved := sys.dbms_utility.get_time;
        update jp_run_data r set r.progress = round(least(p_done / p_total, 1), 4) where r.run_id = g_run_id;
      end if;
      commit;
    end if;
  end progress;

  procedure figure(p_what in varchar2, p_amount in number) is
  begin
    jp_journal.add_line('figure', g_stage, p_what, p_amount);
  end figure;

  procedure notice(p_message in varchar2) is
  begin
    jp_journal.add_line('notice', g_stage, p_message);
  end notice;

  procedure vacate(p_name in varchar2) is
  begin
    update jp_run_data r set r.status = 'replaced', r.current_name = null where r.current_name = p_name;
  end vacate;

  procedure publish is
    l_now timestamp := now;
  begin
    vacate(g_name);
    update jp_run_data r
    set r.status = 'done',
      r.current_name = r.run_name,
      r.running_name = null,
      r.stage = null,
      r.progress = null,
      r.finished_at = l_now
    where r.run_id = g_run_id and r.status = 'running';
    if sql%rowcount = 0 then
      jp_error.fail(jp_error.c_run_busy, 'another database session took run ' || jp_format.shown(g_name)
        || ' for dead and closed it; run it again');
    end if;
    end_stage;
    jp_journal.save_and_commit;
    leave_run;
  end publish;

  procedure abandon(p_code in pls_integer, p_message in varchar2) is
    l_now timestamp := now;
  begin
    if g_run_id is not null then
      rollback;
      update jp_run_data r
      set r.status = 'failed',
        r.running_name = null,
        r.is_purged = 0,
        r.finished_at = l_now,
        r.error_code = p_code,
        r.error_message = substr(p_message, 1, jp_journal.c_piece_length)
      where r.run_id = g_run_id and r.status in ('running', 'failed');
      end_stage;
      jp_journal.add_line('error', g_stage, p_message, p_code);
      jp_journal.save_and_commit;
      leave_run;
    end if;
  exception
    when others then
      -- The caller is about to raise the first error, which matters more. The next run closes this one.
      rollback;
      jp_journal.start_for(null);
      leave_run;
  end abandon;

  procedure check_idle(p_name in varchar2) is
    l_running pls_integer;
  begin
    check_no_twin(p_name);
    select count(*) into l_running from jp_run_data r where r.running_name = p_name;
    if l_running > 0 then
      refuse_as_busy(p_name);
    end if;
  end check_idle;

  procedure give_name(p_run in jp_run_data%rowtype, p_name in varchar2) is
  begin
    check_idle(p_name);
    vacate(p_name);
    update jp_run_data r set r.run_name = p_name, r.current_name = p_name where r.current_name = p_run.run_name;
    if sql%rowcount = 0 then
      refuse_as_unknown(p_run.run_name);
    end if;
  end give_name;

  procedure withdraw(p_name in varchar2) is
  begin
    jp_work.begin_call;
    jp_recovery.recover;
    check_idle(p_name);
    update jp_run_data r
    set r.status = 'dropped', r.current_name = null
    where r.run_name = p_name and r.status in ('done', 'failed');
    if sql%rowcount = 0 then
      refuse_as_unknown(p_name);
    end if;
    commit;
    -- The drop stands even if its space has to wait.
    jp_recovery.recover;
  end withdraw;

end jp_run;
/
