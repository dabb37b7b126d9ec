create or replace package body jp_schedule as

  c_nightly constant varchar2(100) := 'FREQ=DAILY;BYHOUR=2;BYMINUTE=0;BYSECOND=0';

  type t_jobs is table of jp_schedule_data.job_name%type index by pls_integer;

  -- Each action is a procedure that takes only p_name.
  function procedure_for(p_action in varchar2) return varchar2 is
  begin
    jp_error.check_choice('action', p_action, 'refresh, refit, rerun');
    return case p_action
      when 'refresh' then 'jp_refresh.run'
      when 'refit' then 'jp_refresh.refit'
      when 'rerun' then 'jp.rerun'
    end;
  end procedure_for;

  function jobs_of(p_name in varchar2, p_action in varchar2) return t_jobs is
    l_jobs t_jobs;
  begin
    select s.job_name bulk collect into l_jobs
    from jp_schedules s
    where s.run_name = p_name and s.action = coalesce(lower(p_action), s.action);
    return l_jobs;
  end jobs_of;

  function known_jobs_of(p_name in varchar2, p_action in varchar2) return t_jobs is
    l_jobs constant t_jobs := jobs_of(p_name, p_action);
  begin
    if l_jobs.count = 0 then
      jp_error.fail(jp_error.c_unknown_job, 'run ' || jp_format.shown(p_name) || ' has no scheduled job'
        || case when p_action is not null then ' with the action ' || jp_format.shown(p_action) end);
    end if;
    return l_jobs;
  end known_jobs_of;

  procedure drop_all(p_jobs in t_jobs) is
  begin
    for i in 1 .. p_jobs.count loop
      jp_install.drop_object(p_jobs(i));
    end loop;
  end drop_all;

  procedure refuse_calendar(p_repeat in varchar2) is
  begin
    jp_error.fail(jp_error.c_bad_argument,
      'repeat is ' || jp_format.shown(p_repeat) || '; it must be a DBMS_SCHEDULER calendar, such as ' || c_nightly);
  end refuse_calendar;

  procedure check_privilege is
    l_count pls_integer;
  begin
    select count(*) into l_count from session_privs p where p.privilege in ('CREATE JOB', 'CREATE ANY JOB');
    if l_count = 0 then
      jp_error.fail(jp_error.c_missing_privilege, 'scheduling needs the CREATE JOB privilege; ask a DBA to grant it');
    end if;
  end check_privilege;

  procedure create_job(p_name in varchar2, p_repeat in varchar2 default null, p_action in varchar2 default null) is
    l_run constant jp_run_data%rowtype := jp_run.published(p_name);
    l_action constant varchar2(32767) := coalesce(lower(p_action), 'refresh');
    l_procedure constant varchar2(128) := procedure_for(l_action);
    l_repeat constant varchar2(32767) := coalesce(trim(p_repeat), c_nightly);
    l_earlier constant t_jobs := jobs_of(p_name, l_action);
    l_number pls_integer;
    l_job jp_schedule_data.job_name%type;
  begin
    check_privilege;
    -- The scheduler would evaluate anything else as a PL/SQL expression.
    if not regexp_like(l_repeat, '^freq *=[-+=,;:_ [:alnum:]]+$', 'i') or length(l_repeat) > 4000 then
      refuse_calendar(l_repeat);
    end if;
    select jp_schedule_ids.nextval into l_number from dual;
    -- The scheduler's log outlives an uninstall, so a name must differ from those of earlier installations too.
    l_job := 'JP_JOB_' || to_char(sysdate, 'YYYYMMDDHH24MISS') || '_' || to_char(l_number);
    jp_install.claim('job', l_job);
    insert into jp_schedule_data (job_name, run_name, action) values (l_job, l_run.run_name, l_action);
    commit;
    begin
      sys.dbms_scheduler.create_job(
        job_name => l_job,
        job_type => 'PLSQL_BLOCK',
        job_action => 'begin ' || l_procedure || '(p_name => '
          || sys.dbms_assert.enquote_literal(l_run.run_name) || '); end;',
        repeat_interval => l_repeat,
        enabled => true,
        auto_drop => false,
        comments => 'oracle-jp: ' || l_action || ' ' || l_run.run_name
      );
    exception
      when others then
        rollback;
        -- ORA-27411 to 27421 are the scheduler's complaints about a calendar.
        if sqlcode between -27421 and -27411 then
          jp_install.drop_object(l_job);
          refuse_calendar(l_repeat);
        end if;
        raise;
    end;
    -- Last, so that a refused calendar leaves the earlier schedule working.
    drop_all(l_earlier);
  end create_job;

  procedure run_job(p_name in varchar2, p_action in varchar2 default null) is
    l_jobs constant t_jobs := known_jobs_of(p_name, p_action);
  begin
    if l_jobs.count > 1 then
      jp_error.fail(jp_error.c_bad_argument, 'run ' || jp_format.shown(p_name) || ' has several jobs; name the action');
    end if;
    commit;
    sys.dbms_scheduler.run_job(job_name => l_jobs(1), use_current_session => true);
  end run_job;

  procedure drop_job(p_name in varchar2, p_action in varchar2 default null) is
  begin
    drop_all(known_jobs_of(p_name, p_action));
  end drop_job;

end jp_schedule;
/
