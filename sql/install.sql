-- Installs or upgrades oracle-jp in the connected user's schema. It is safe to run again, also after a failure.
--
--   @install.sql [tablespace for tables [tablespace for indexes]]
whenever sqlerror exit failure rollback
whenever oserror exit failure rollback
set define on
set verify off
set feedback off
set sqlblanklines on
set serveroutput on

define jp_release = "0.2.0"
@@install/arguments.sql
@@install/prepare.sql
@@core/jp_install.pks
@@core/jp_install.pkb

begin
  if '&1' is not null then
    jp_install.configure('tablespace', '&1');
  end if;
  if '&2' is not null then
    jp_install.configure('index_tablespace', '&2');
  end if;
end;
/

set define off
@@objects.sql
set define on

exec jp_install.finish
prompt oracle-jp &jp_release is installed.

undefine 1 2 3 4 jp_release
set feedback 6
whenever sqlerror continue none
whenever oserror continue none
