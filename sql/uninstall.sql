-- Removes oracle-jp, with its results and jobs, from the connected user's schema. Every other object stays.
whenever sqlerror exit failure rollback
set define on
set verify off
set serveroutput on

accept jp_answer char default 'no' prompt 'This drops every result and job of oracle-jp. Type yes to go on: '

-- The calls are dynamic because a package cannot be dropped by a block that depends on it.
declare
  l_has_record pls_integer;
  l_has_package pls_integer;
begin
  select count(*) into l_has_record
  from user_tab_columns c
  where c.table_name = 'JP_INSTALL_DATA' and c.column_name = 'ENTRY_KIND';
  if l_has_record = 0 then
    dbms_output.put_line('oracle-jp is not installed in this schema.');
    return;
  end if;

  select count(*) into l_has_package from user_objects o where o.object_name = 'JP_INSTALL';
  if l_has_package > 0 then
    execute immediate 'begin jp_install.remove_all(:answer); end;' using q'[&jp_answer]';
    execute immediate 'drop package jp_install';
  end if;
  execute immediate 'drop table jp_install_data purge';
  dbms_output.put_line('oracle-jp is removed.');
end;
/

undefine jp_answer
whenever sqlerror continue none
