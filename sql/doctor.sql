-- Proves an installation: reports on the schema, then runs each method on a few rows with a known answer.
-- It fails if anything is wrong, and leaves no table or result behind.
--
--   @doctor.sql
whenever sqlerror exit failure rollback
set define off
set feedback off
set serveroutput on

-- This part must work without the toolkit, so it names none of its objects in static code.
declare
  l_faults pls_integer := 0;
  l_count pls_integer;
  l_text varchar2(32767);
  l_tablespace varchar2(128);

  procedure report(p_check in varchar2, p_finding in varchar2, p_is_well in boolean default true) is
  begin
    dbms_output.put_line(case when p_is_well then 'ok      ' else 'FAILED  ' end || rpad(p_check, 22) || p_finding);
    l_faults := l_faults + case when p_is_well then 0 else 1 end;
  end report;

  function is_granted(p_privilege in varchar2) return boolean is
  begin
    select count(*) into l_count from session_privs p where p.privilege = p_privilege;
    return l_count > 0;
  end is_granted;

  function missing(p_privilege in varchar2) return varchar2 is
  begin
    return case when not is_granted(p_privilege) then ', ' || p_privilege end;
  end missing;

  function toolkit_says(p_call in varchar2) return varchar2 is
    l_answer varchar2(32767);
  begin
    execute immediate 'begin :answer := ' || p_call || '; end;' using out l_answer;
    return l_answer;
  end toolkit_says;

  procedure report_quota(p_tablespace in varchar2) is
    l_limit number;
    l_used number;
  begin
    select nvl(max(q.max_bytes), 0), nvl(max(q.bytes), 0) into l_limit, l_used
    from user_ts_quotas q
    where q.tablespace_name = p_tablespace;
    if l_limit = -1 or is_granted('UNLIMITED TABLESPACE') then
      report('quota', 'unlimited on ' || p_tablespace);
    else
      report(
        'quota', round(greatest(l_limit - l_used, 0) / 1048576) || ' MB left on ' || p_tablespace, l_limit > l_used
      );
    end if;
  end report_quota;
begin
  report('Oracle version', dbms_db_version.version || ', as ' || user, dbms_db_version.version >= 19);
  l_text := missing('CREATE TABLE') || missing('CREATE VIEW')
    || missing('CREATE SEQUENCE') || missing('CREATE PROCEDURE');
  report(
    'privileges', case when l_text is null then 'all granted' else 'missing' || substr(l_text, 2) end, l_text is null
  );
  report('scheduling', case when is_granted('CREATE JOB') then 'allowed' else 'not allowed without CREATE JOB' end);

  select u.default_tablespace into l_tablespace from user_users u;
  select count(*) into l_count
  from user_objects o
  where o.object_name = 'JP_INSTALL' and o.object_type = 'PACKAGE BODY';
  if l_count = 0 then
    report_quota(l_tablespace);
    report('release', 'not installed', false);
  else
    report_quota(nvl(toolkit_says(q'[jp_install.setting('tablespace')]'), l_tablespace));
    l_tablespace := toolkit_says(q'[jp_install.setting('index_tablespace')]');
    if l_tablespace is not null then
      report_quota(l_tablespace);
    end if;
    l_text := toolkit_says('jp_install.installed_release');
    report('release', nvl(l_text, 'the installation is unfinished'), l_text is not null);
    l_text := toolkit_says('jp_install.broken_objects');
    report('objects', nvl(l_text, 'all present and compiled'), l_text is null);
    report('parallel degree', nvl(toolkit_says(q'[jp_install.setting('parallel')]'), '1'));
  end if;
  if l_faults > 0 then
    raise_application_error(-20094, 'the schema is not ready: see FAILED above');
  end if;
end;
/

@@install/known_answers.sql

set define on
set feedback 6
whenever sqlerror continue none
