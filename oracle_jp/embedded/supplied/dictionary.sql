-- The dictionary views, over the runner's own tables.
create view user_objects as
select o.name as object_name, o.kind as object_type, o.created, o.created as last_ddl_time,
  case when exists (select 1 from error$ e where e.name = o.name and e.kind = o.kind)
    then 'INVALID' else 'VALID' end as status,
  nvl2(o.on_commit, 'Y', 'N') as temporary
from obj$ o
union all
select j.name, 'JOB', null, null, 'VALID', 'N' from job$ j
/
create view all_objects as select user as owner, o.* from user_objects o
/
create view user_tables as
select name as table_name, tablespace as tablespace_name, nvl2(on_commit, 'Y', 'N') as temporary
from obj$ where kind = 'TABLE'
/
create view all_tables as select user as owner, t.* from user_tables t
/
create view user_views as select name as view_name from obj$ where kind = 'VIEW'
/
create view user_sequences as select name as sequence_name from obj$ where kind = 'SEQUENCE'
/
create view user_indexes as
select name as index_name, text as table_name, tablespace as tablespace_name from obj$ where kind = 'INDEX'
/
create view user_tab_columns as
select name as table_name, column_name, position as column_id,
  decode(type_kind, 'integer', 'NUMBER', 'double', decode(type_scale, 32, 'BINARY_FLOAT', 'BINARY_DOUBLE'),
    'text', 'VARCHAR2', 'timestamp', 'TIMESTAMP(6)',
    'interval', 'INTERVAL DAY(9) TO SECOND(6)', upper(type_kind)) as data_type,
  case when type_kind in ('integer', 'number') then type_size end as data_precision,
  decode(type_kind, 'integer', 0, 'number', type_scale) as data_scale,
  decode(type_kind, 'text', least(type_size * (1 + 3 * in_chars), 4000), 'double', 8, 'date', 7, 22) as data_length,
  decode(type_kind, 'text', type_size, 0) as char_length,
  decode(type_kind, 'text', decode(in_chars, 1, 'C', 'B')) as char_used,
  decode(nullable, 1, 'Y', 'N') as nullable
from col$
/
create view all_tab_columns as select user as owner, c.* from user_tab_columns c
/
create view all_constraints as
select user as owner, name as table_name, name || '_PK' as constraint_name, 'P' as constraint_type, 'ENABLED' as status
from col$ where in_key = 1 group by name
/
create view all_cons_columns as
select user as owner, name as table_name, name || '_PK' as constraint_name, column_name from col$ where in_key = 1
/
create view all_synonyms as
select user as owner, name as synonym_name, user as table_owner, text as table_name,
  cast(null as varchar2(128)) as db_link
from obj$ where kind = 'SYNONYM'
/
create view user_errors as
select name, kind as type, position as sequence, line, 1 as position, text, 'ERROR' as attribute from error$
/
create view user_arguments as
select name as package_name, subprogram as object_name, argument as argument_name, position, 0 as data_level,
  decode(type_kind, 'text', 'VARCHAR2', 'double', 'BINARY_DOUBLE', 'pls_integer', 'BINARY_INTEGER',
    'boolean', 'PL/SQL BOOLEAN', 'record', 'PL/SQL RECORD', 'array', 'PL/SQL TABLE', upper(type_kind)) as data_type,
  direction as in_out, defaulted
from argument$
/
create view user_users as
select user as username, 'USERS' as default_tablespace, 'TEMP' as temporary_tablespace from dual
/
create view user_tablespaces as
select 'USERS' as tablespace_name, 'PERMANENT' as contents from dual union all select 'DATA', 'PERMANENT' from dual
/
create view user_ts_quotas as select tablespace_name, 0 as bytes, -1 as max_bytes from user_tablespaces
/
create view nls_session_parameters as
select 'NLS_SORT' as parameter, sys_context('userenv', 'nls_sort') as value from dual
/
create view session_privs as
select 'CREATE ' || regexp_substr('SESSION TABLE VIEW SEQUENCE PROCEDURE JOB', '\w+', 1, level) as privilege
from dual connect by level <= 6
minus
select privilege from revoked$
/
create view user_scheduler_jobs as
select name as job_name, job_type, action as job_action, start_date, repeat_interval, enabled, auto_drop, comments,
  decode(enabled, 'TRUE', 'SCHEDULED', 'DISABLED') as state, 0 as run_count, 0 as failure_count,
  cast(null as timestamp) as last_start_date, cast(null as timestamp) as next_run_date
from job$
/
create view user_scheduler_job_run_details as
select name as job_name, finished as log_date, started as actual_start_date, finished - started as run_duration,
  decode(error_code, 0, 'SUCCEEDED', 'FAILED') as status, error_code as error#, errors
from job_run$
/
