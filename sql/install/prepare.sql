-- The first part of install.sql. It lists everything that stands in the way before it changes anything,
-- so it cannot be in a package. Then it starts the record that jp_install keeps.
declare
  c_release constant varchar2(30) := '&jp_release';
  l_tablespace varchar2(128) := upper('&1');
  l_index_tablespace constant varchar2(128) := upper('&2');
  l_storage varchar2(200);
  l_installed varchar2(128);
  l_has_record pls_integer;
  l_problems varchar2(4000);

  procedure problem(p_text in varchar2) is
  begin
    l_problems := l_problems || '; ' || p_text;
  end problem;

  function is_granted(p_privilege in varchar2) return boolean is
    l_count pls_integer;
  begin
    select count(*) into l_count from session_privs p where p.privilege = p_privilege;
    return l_count > 0;
  end is_granted;

  procedure check_privilege(p_privilege in varchar2) is
  begin
    if not is_granted(p_privilege) then
      problem('the ' || p_privilege || ' privilege is missing');
    end if;
  end check_privilege;

  procedure check_tablespace(p_tablespace in varchar2) is
    l_known pls_integer;
    l_quotas pls_integer;
  begin
    select count(*) into l_known from user_tablespaces t where t.tablespace_name = p_tablespace;
    select count(*) into l_quotas from user_ts_quotas q where q.tablespace_name = p_tablespace and q.max_bytes <> 0;
    if l_known = 0 or (l_quotas = 0 and not is_granted('UNLIMITED TABLESPACE')) then
      problem('this user has no quota on a tablespace named ' || p_tablespace);
    end if;
  end check_tablespace;

  function ordinal(p_release in varchar2) return number is
    l_ordinal number := 0;
  begin
    for l_part in 1 .. 3 loop
      l_ordinal := l_ordinal * 1000 + to_number(regexp_substr(p_release, '[0-9]+', 1, l_part));
    end loop;
    return l_ordinal;
  end ordinal;
begin
  if dbms_db_version.version < 19 then
    problem('it needs Oracle 19c or later');
  end if;
  if user = 'SYS' or user <> sys_context('userenv', 'current_schema') then
    problem('connect as the user who is to own it, not as SYS or with another current_schema');
  end if;
  check_privilege('CREATE TABLE');
  check_privilege('CREATE VIEW');
  check_privilege('CREATE SEQUENCE');
  check_privilege('CREATE PROCEDURE');

  select count(*) into l_has_record
  from user_tab_columns c
  where c.table_name = 'JP_INSTALL_DATA' and c.column_name = 'ENTRY_KIND';
  if l_has_record = 0 then
    for l_taken in (
      select distinct o.object_name from user_objects o where o.object_name in ('JP_INSTALL', 'JP_INSTALL_DATA')
    ) loop
      problem('this schema already has an object named ' || l_taken.object_name);
    end loop;
    if l_tablespace is null then
      select u.default_tablespace into l_tablespace from user_users u;
    else
      l_storage := ' tablespace "' || l_tablespace || '"';
    end if;
  else
    execute immediate
      q'[select max(entry_value) from jp_install_data where entry_kind = 'release' and entry_name = 'number']'
      into l_installed;
    if ordinal(l_installed) > ordinal(c_release) then
      problem('this schema has the later release ' || l_installed);
    end if;
  end if;
  if l_tablespace is not null then
    check_tablespace(l_tablespace);
  end if;
  if l_index_tablespace is not null then
    check_tablespace(l_index_tablespace);
  end if;
  if l_problems is not null then
    raise_application_error(-20092, 'cannot install oracle-jp ' || c_release || ': ' || substr(l_problems, 3));
  end if;

  -- An index cannot hold 4,000 characters of 4 bytes each, which MAX_STRING_SIZE = EXTENDED would let a key have.
  execute immediate 'alter session set nls_length_semantics = byte';
  if l_has_record = 0 then
    execute immediate '
      create table jp_install_data (
        entry_kind varchar2(10) not null,
        entry_name varchar2(128) not null,
        entry_value varchar2(128) not null,
        constraint jp_install_data_pk primary key (entry_kind, entry_name)'
      || case when l_storage is not null then ' using index' || l_storage end || ')' || l_storage;
  end if;
  execute immediate q'[delete from jp_install_data where entry_kind = 'release']';
  commit;
  -- After parallel DML a transaction may not touch the table again (ORA-12838).
  execute immediate 'alter session disable parallel dml';
  execute immediate q'[
    insert into jp_install_data (entry_kind, entry_name, entry_value)
    select 'release', 'number', :release_number from dual
    union all
    select 'release', 'state', 'installing' from dual]' using c_release;
  commit;
end;
/
