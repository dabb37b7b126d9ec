create or replace package body jp_lineage as

  c_sampled_keys constant pls_integer := 20000;

  function are_keys_telling(p_dataset in jp_dataset_data%rowtype, p_source in varchar2) return boolean is
    l_table constant jp_table.t_table := jp_table.described(p_source);
    l_key constant jp_table.t_column := jp_table.key_of(l_table, jp_names.quoted(p_dataset.key_column));
    l_stride constant pls_integer := ceil(p_dataset.row_count / c_sampled_keys);
    l_row_count number(18);
    l_known_count number(18);
  begin
    -- The driver's name for the numbers that it gives to the rows of a file with no key.
    if regexp_like(l_key.column_name, '^ROW_ID_*$') and l_key.family = 'number' then
      return false;
    end if;
    execute immediate '
      select /*+ use_hash(s r) */ count(*), count(r.row_key)
      from ' || jp_table.name_sql(l_table) || ' s
      left join (select row_key from jp_row_data where dataset_id = :dataset_id and mod(row_order, :stride) = 0) r
        on r.row_key = ' || jp_table.key_text_sql(l_key)
      into l_row_count, l_known_count
      using p_dataset.dataset_id, l_stride;
    return 2 * l_known_count * l_stride >= l_row_count;
  end are_keys_telling;

  function predicted_labels(p_run in jp_run_data%rowtype, p_source in varchar2) return boolean is
    l_dataset constant jp_dataset_data%rowtype := jp_source.stored(p_run.dataset_id);
  begin
    if l_dataset.kind = 'pairs' or are_keys_telling(l_dataset, p_source) then
      return false;
    end if;
    jp_predict.label_rows(p_run, p_source, null);
    jp_work.clear('jp_work_earlier_labels');
    insert into jp_work_earlier_labels (row_key, cluster_id)
    select /*+ use_hash(r p) */ r.row_key, p.cluster_id
    from jp_work_rows r
    join jp_work_predicted p on p.point_id = r.point_id;
    jp_work.filled('jp_work_earlier_labels');
    return true;
  exception
    when others then
      rollback;
      jp_run.check_published(p_run);
      -- The run that follows meets a faulty source too, and logs it. If a column has gone, a refit may do without.
      if sqlcode between -20999 and -20000 then
        return false;
      end if;
      raise;
  end predicted_labels;

  procedure follow(p_run in jp_run_data%rowtype, p_source in varchar2) is
  begin
    jp_steady.follow(p_run, case
      when p_run.cluster_count is null then null
      when predicted_labels(p_run, p_source) then 'prediction'
      else 'key'
    end);
  end follow;

end jp_lineage;
/
