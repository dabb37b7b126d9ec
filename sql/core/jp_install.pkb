create or replace package body jp_install as

  c_create_pattern constant varchar2(200) :=
    '^\s*create\s+(or\s+replace\s+)?(global\s+temporary\s+|unique\s+)?(table|index|sequence|view)\s+("[^"]+"|[^ (]+)';

  -- The kinds of entry: an 'object' has its type, and is also 'code' if objects.sql lists it; a finished 'step' has
  -- the name of what it created; the others are 'setting' and 'release'.
  function entry_of(p_kind in varchar2, p_name in varchar2) return varchar2 is
    l_value jp_install_data.entry_value%type;
  begin
    select max(d.entry_value) into l_value
    from jp_install_data d
    where d.entry_kind = p_kind and d.entry_name = p_name;
    return l_value;
  end entry_of;

  procedure add_entry(p_kind in varchar2, p_name in varchar2, p_value in varchar2) is
  begin
    insert into jp_install_data (entry_kind, entry_name, entry_value) values (p_kind, p_name, p_value);
  exception
    when dup_val_on_index then
      -- Another session has just recorded the same work table.
      rollback;
  end add_entry;

  procedure put_entry(p_kind in varchar2, p_name in varchar2, p_value in varchar2) is
  begin
    if p_value is null then
      delete from jp_install_data d where d.entry_kind = p_kind and d.entry_name = p_name;
    else
      update jp_install_data d set d.entry_value = p_value where d.entry_kind = p_kind and d.entry_name = p_name;
      if sql%rowcount = 0 then
        add_entry(p_kind, p_name, p_value);
      end if;
    end if;
    commit;
  end put_entry;

  function dictionary_name(p_name in varchar2) return varchar2 is
  begin
    return case when p_name like '"%"' then substr(p_name, 2, length(p_name) - 2) else upper(p_name) end;
  end dictionary_name;

  -- The least type, so that a package counts as PACKAGE and a partitioned table as TABLE.
  function existing_type(p_object in varchar2) return varchar2 is
    l_type varchar2(128);
  begin
    select min(o.object_type) into l_type from user_objects o where o.object_name = p_object;
    return l_type;
  end existing_type;

  function is_in_use(p_object in varchar2) return boolean is
  begin
    return existing_type(p_object) is not null;
  end is_in_use;

  function is_temporary(p_object in varchar2) return boolean is
    l_count pls_integer;
  begin
    select count(*) into l_count from user_tables t where t.table_name = p_object and t.temporary = 'Y';
    return l_count > 0;
  end is_temporary;

  -- Part 1 of a create statement is "or replace", 2 "global temporary" or "unique", 3 the type, 4 the name.
  function ddl_part(p_ddl in clob, p_part in pls_integer) return varchar2 is
    l_head constant varchar2(2000) := substr(p_ddl, 1, 400);
    l_line constant varchar2(2000) := replace(replace(l_head, chr(13), ' '), chr(10), ' ');
  begin
    return trim(regexp_substr(l_line, c_create_pattern, 1, 1, 'i', p_part));
  end ddl_part;

  function installed_release return varchar2 is
  begin
    return case when entry_of('release', 'state') = 'installed' then entry_of('release', 'number') end;
  end installed_release;

  function setting(p_name in varchar2) return varchar2 is
  begin
    return entry_of('setting', lower(p_name));
  end setting;

  procedure configure(p_name in varchar2, p_value in varchar2) is
    l_name constant varchar2(32767) := lower(p_name);
    l_value varchar2(32767) := trim(p_value);
    l_count pls_integer;
  begin
    if l_name = 'parallel' then
      if not regexp_like(l_value, '^[1-9][0-9]{0,3}$') or to_number(l_value) > 4096 then
        raise_application_error(c_bad_setting,
          'parallel is ' || l_value || '; it must be a whole number from 1 to 4096');
      end if;
    elsif l_name in ('tablespace', 'index_tablespace') then
      l_value := dictionary_name(l_value);
      select count(*) into l_count from user_tablespaces t where t.tablespace_name = l_value;
      if l_value is not null and l_count = 0 then
        raise_application_error(c_bad_setting, l_name || ' is ' || l_value || '; this user has no such tablespace');
      end if;
    else
      raise_application_error(c_bad_setting,
        'there is no setting ' || p_name || '; the settings are parallel, tablespace and index_tablespace');
    end if;
    put_entry('setting', l_name, l_value);
  end configure;

  function storage_clause(p_object_type in varchar2 default 'TABLE') return varchar2 is
    l_tablespace varchar2(128);
  begin
    select coalesce(
      max(case when d.entry_name = 'index_tablespace' and upper(p_object_type) = 'INDEX' then d.entry_value end),
      max(case when d.entry_name = 'tablespace' then d.entry_value end)
    )
    into l_tablespace
    from jp_install_data d
    where d.entry_kind = 'setting';
    return case when l_tablespace is not null then ' tablespace "' || l_tablespace || '"' end;
  end storage_clause;

  function owns(p_name in varchar2) return boolean is
  begin
    return entry_of('object', dictionary_name(p_name)) is not null;
  end owns;

  function has_table(p_name in varchar2) return boolean is
    l_object constant varchar2(128) := dictionary_name(p_name);
    l_count pls_integer;
  begin
    select count(*) into l_count
    from jp_install_data d
    join user_tables t on t.table_name = d.entry_name
    where d.entry_kind = 'object' and d.entry_name = l_object;
    return l_count > 0;
  end has_table;

  -- An object is recorded before it is created, so one that exists and is not recorded is the user's.
  -- Hence the caller looks for the object first, which also holds while another session creates it.
  procedure claim_as(p_type in varchar2, p_object in varchar2, p_existing_type in varchar2) is
    l_recorded constant varchar2(128) := entry_of('object', p_object);
  begin
    if p_existing_type <> nvl(l_recorded, 'nothing') or p_existing_type <> p_type then
      raise_application_error(c_name_taken, 'this schema already has a ' || lower(p_existing_type) || ' named '
        || p_object || ', which the toolkit will not replace');
    elsif l_recorded is null then
      add_entry('object', p_object, p_type);
    elsif l_recorded <> p_type then
      put_entry('object', p_object, p_type);
    end if;
    commit;
  end claim_as;

  procedure claim(p_object_type in varchar2, p_name in varchar2) is
    l_object constant varchar2(128) := dictionary_name(p_name);
  begin
    commit;
    claim_as(upper(p_object_type), l_object, existing_type(l_object));
  end claim;

  procedure expect(p_object_type in varchar2, p_names in varchar2) is
    l_type constant varchar2(30) := upper(p_object_type);
    l_names constant varchar2(4000) := upper(regexp_replace(' ' || p_names || ' ', '\s+', ' '));
    l_count constant pls_integer := regexp_count(l_names, '\w+');
  begin
    for l_doubtful in (
      select o.object_name
      from user_objects o
      left join jp_install_data d on d.entry_kind = 'object' and d.entry_name = o.object_name
      where instr(l_names, ' ' || o.object_name || ' ') > 0
        and (d.entry_value is null or o.object_type not in (l_type, l_type || ' BODY'))
    ) loop
      claim(l_type, l_doubtful.object_name);
    end loop;
    insert into jp_install_data (entry_kind, entry_name, entry_value)
    select k.entry_kind, n.entry_name, l_type
    from (select regexp_substr(l_names, '\w+', 1, level) as entry_name from dual connect by level <= l_count) n
    cross join (select 'object' as entry_kind from dual union all select 'code' from dual) k
    where n.entry_name is not null
    minus
    select d.entry_kind, d.entry_name, l_type from jp_install_data d;
    commit;
  end expect;

  procedure create_object(p_ddl in clob) is
    l_name constant varchar2(130) := ddl_part(p_ddl, 4);
    l_object constant varchar2(128) := dictionary_name(l_name);
    l_replaces constant boolean := ddl_part(p_ddl, 1) is not null;
    l_existing_type varchar2(128);
  begin
    commit;
    l_existing_type := existing_type(l_object);
    claim_as(upper(ddl_part(p_ddl, 3)), l_object, l_existing_type);
    if l_replaces or l_existing_type is null then
      begin
        execute immediate p_ddl;
      exception
        when others then
          rollback;
          if existing_type(l_object) is null then
            put_entry('object', l_object, null);
            raise;
          elsif l_replaces then
            raise;
          end if;
          -- Otherwise another session created it first.
      end;
    end if;
  end create_object;

  function is_permanent_table(p_ddl in varchar2) return boolean is
  begin
    return upper(ddl_part(p_ddl, 3)) = 'TABLE' and ddl_part(p_ddl, 2) is null;
  end is_permanent_table;

  function with_storage(p_ddl in varchar2) return varchar2 is
    l_index_storage constant varchar2(200) := storage_clause('INDEX');
  begin
    if l_index_storage is null then
      return p_ddl;
    elsif is_permanent_table(p_ddl) then
      return regexp_replace(p_ddl, '((primary key|unique) \([^)]*\))', '\1 using index' || l_index_storage)
        || storage_clause;
    elsif upper(ddl_part(p_ddl, 3)) = 'INDEX'
      and not is_temporary(upper(regexp_substr(p_ddl, '\son\s+(\w+)', 1, 1, 'i', 1)))
    then
      return p_ddl || l_index_storage;
    end if;
    return p_ddl;
  end with_storage;

  -- create_object leaves what exists alone, so the second of two such steps would be skipped without a word.
  procedure check_first_maker(p_step in varchar2, p_object in varchar2) is
  begin
    for l_earlier in (
      select d.entry_name from jp_install_data d where d.entry_kind = 'step' and d.entry_value = p_object
    ) loop
      raise_application_error(c_name_taken,
        'step ' || p_step || ' creates ' || p_object || ', which step ' || l_earlier.entry_name || ' has created');
    end loop;
  end check_first_maker;

  procedure step(p_step in varchar2, p_ddl in varchar2) is
    l_name varchar2(130);
  begin
    if entry_of('step', p_step) is not null then
      return;
    end if;
    l_name := ddl_part(p_ddl, 4);
    if l_name is not null then
      if ddl_part(p_ddl, 1) is null then
        check_first_maker(p_step, dictionary_name(l_name));
      end if;
      create_object(with_storage(p_ddl));
      -- Statistics on a table that all runs share would miss each new run's id, and Oracle would plan
      -- for one row where there are millions. With none, it samples the table when it makes a plan.
      if is_permanent_table(p_ddl) then
        sys.dbms_stats.lock_table_stats(ownname => '"' || user || '"', tabname => l_name);
      end if;
    elsif regexp_like(p_ddl, '^\s*drop\s', 'i') then
      drop_object(regexp_substr(p_ddl, '\w+', 1, 3));
      update jp_install_data d
      set d.entry_value = 'done'
      where d.entry_kind = 'step' and d.entry_value = upper(regexp_substr(p_ddl, '\w+', 1, 3));
    else
      begin
        execute immediate p_ddl;
      exception
        when others then
          rollback;
          -- After an interruption the column, its not null or the key may be there already.
          if sqlcode not in (-1430, -1442, -2260, -2261) then
            raise;
          end if;
      end;
    end if;
    add_entry('step', p_step, nvl(dictionary_name(l_name), 'done'));
    commit;
  end step;

  procedure drop_object(p_name in varchar2) is
    l_object constant varchar2(128) := dictionary_name(p_name);
    l_quoted constant varchar2(130) := '"' || l_object || '"';
    l_type constant varchar2(128) := entry_of('object', l_object);
  begin
    if l_type = existing_type(l_object) then
      if l_type = 'JOB' then
        dbms_scheduler.drop_job(job_name => l_quoted, force => true);
      elsif l_type = 'TABLE' then
        -- Oracle will not drop a temporary table that this session has rows in.
        if is_temporary(l_object) then
          execute immediate 'truncate table ' || l_quoted;
        end if;
        execute immediate 'drop table ' || l_quoted || ' purge';
      else
        execute immediate 'drop ' || l_type || ' ' || l_quoted;
      end if;
    end if;
    delete from jp_install_data d where d.entry_kind in ('object', 'code') and d.entry_name = l_object;
    commit;
  end drop_object;

  -- A view of results is left out: it breaks whenever its owner drops the source, and that is no fault.
  -- So is an object that is merely marked invalid, which Oracle compiles at its next use.
  function broken_objects return varchar2 is
    l_list varchar2(32767);
  begin
    for l_broken in (
      select lower(d.entry_name) || ' is missing' as problem
      from jp_install_data d
      where not exists (select 1 from user_objects o where o.object_name = d.entry_name)
        and (d.entry_kind = 'code' or (d.entry_kind = 'object' and d.entry_name in (
          select s.entry_value from jp_install_data s where s.entry_kind = 'step'
        )))
      union all
      select lower(e.name) || ' line ' || to_char(e.line) || ': ' || substr(e.text, 1, 200)
      from user_errors e
      join jp_install_data d on d.entry_kind = 'code' and d.entry_name = e.name
      where e.attribute = 'ERROR'
      order by 1
    ) loop
      exit when lengthb(l_list) > 1000;
      l_list := l_list || '; ' || replace(l_broken.problem, chr(10), ' ');
    end loop;
    return substr(l_list, 3);
  end broken_objects;

  procedure finish is
    l_broken constant varchar2(32767) := broken_objects;
  begin
    if nvl(entry_of('release', 'state'), 'installed') = 'installed' then
      raise_application_error(c_cannot_install, 'the scripts were not found; start install.sql from its own folder');
    elsif l_broken is not null then
      raise_application_error(c_cannot_install, 'the installation is incomplete: ' || l_broken);
    end if;
    put_entry('release', 'state', 'installed');
  end finish;

  procedure remove_all(p_answer in varchar2) is
    type t_names is table of varchar2(128) index by pls_integer;
    l_objects t_names;
  begin
    if nvl(lower(trim(p_answer)), 'no') <> 'yes' then
      raise_application_error(c_not_confirmed, 'nothing was removed, because the answer was not yes');
    end if;
    -- Work tables go before any result does: Oracle refuses to drop them while a run is in progress.
    select d.entry_name bulk collect into l_objects
    from jp_install_data d
    left join user_tables t on t.table_name = d.entry_name
    where d.entry_kind = 'object'
    order by
      case when t.temporary = 'Y' then 1 when d.entry_value = 'JOB' then 2 when t.temporary = 'N' then 4 else 3 end,
      d.entry_name;
    -- Without its steps on record, a removal that stops halfway can be mended by installing again.
    delete from jp_install_data d
    where d.entry_kind = 'step' or (d.entry_kind = 'release' and d.entry_name <> 'number');
    commit;
    for l_at in 1 .. l_objects.count loop
      drop_object('"' || l_objects(l_at) || '"');
    end loop;
  end remove_all;

end jp_install;
/
