-- Tables that a session is still filling or using. Once it has ended, any other may remove them.
begin
  -- final_name is set when the table is whole, and is about to become the user's under that name.
  jp_install.step('016.01', q'[
    create table jp_scratch_data (
      table_name varchar2(128) not null,
      session_id varchar2(64) not null,
      final_name varchar2(128)
    )]');
end;
/

-- Release 0.1.0 kept no such record, and left its copy of a file behind if it was killed.
begin
  for l_copy in (
    select d.entry_name from jp_install_data d
    where d.entry_kind = 'object' and d.entry_name like 'JP\_FILE\_%' escape '\'
    minus
    select t.source_name from jp_dataset_data t
    minus
    select s.table_name from jp_scratch_data s
  ) loop
    jp_install.drop_object(l_copy.entry_name);
  end loop;
end;
/
