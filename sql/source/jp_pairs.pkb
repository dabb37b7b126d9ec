create or replace package body jp_pairs as

  function chosen_columns(p_table in jp_table.t_table, p_columns in varchar2, p_exclude in varchar2)
    return jp_table.t_columns
  is
    l_columns jp_table.t_columns := jp_table.columns_but(p_table, 'ROW_ID', p_columns, p_exclude);
  begin
    if l_columns.count <> 3 then
      jp_error.fail(jp_error.c_bad_argument, 'given pairs take three columns, and there are ' || l_columns.count
        || '; name the two keys and the value, in that order, in columns');
    end if;
    for i in 1 .. 2 loop
      l_columns(i) := jp_table.key_of(p_table, jp_names.quoted(l_columns(i).column_name));
      l_columns(i).treatment := 'pair';
    end loop;
    l_columns(3).treatment := 'number';
    return l_columns;
  end chosen_columns;

  procedure check_values(p_dataset in jp_dataset_data%rowtype, p_columns in jp_table.t_columns) is
    l_least binary_double := case p_dataset.metric when 'distance' then 0d else -1e100d end;
    l_skips_gaps pls_integer := case when jp_columns.skips_gaps(p_dataset.options) then 1 else 0 end;
  begin
    for g in (
      select w.row_key, w.other_key
      from jp_work_given w
      where w.row_key is null
        or w.other_key is null
        or w.amount not between l_least and 1e100d
        or (w.amount is null and l_skips_gaps = 0)
      order by w.row_key, w.other_key
      fetch first 1 rows only
    ) loop
      if g.row_key is null or g.other_key is null then
        jp_error.fail(jp_error.c_bad_key, 'a pair has no '
          || p_columns(case when g.row_key is null then 1 else 2 end).column_name || '; every pair needs both keys');
      end if;
      jp_error.fail(jp_error.c_bad_value, 'column ' || p_columns(3).column_name || ' is not a '
        || case p_dataset.metric when 'distance' then 'number of at least 0' else 'number' end || ' for the pair '
        || jp_format.shown(g.row_key) || ', ' || jp_format.shown(g.other_key));
    end loop;
  end check_values;

  procedure store_pairs(p_dataset in jp_dataset_data%rowtype) is
    l_origin binary_double := 0d;
    l_sign binary_double := 1d;
    l_least binary_double;
    l_keeps_zero pls_integer := 1;
  begin
    if p_dataset.metric = 'similarity' then
      select greatest(max(w.amount), 1d), min(w.amount) into l_origin, l_least from jp_work_given w;
      l_sign := -1d;
      l_keeps_zero := case when l_least < 0d then 1 else 0 end;
    end if;
    insert into jp_pair_data (dataset_id, content_id, other_id, distance)
    select /*+ use_hash(w a b) */
      p_dataset.dataset_id,
      case s.side when 1 then a.row_order else b.row_order end,
      case s.side when 1 then b.row_order else a.row_order end,
      min(l_origin + l_sign * w.amount)
    from jp_work_given w
    join jp_work_keys a on a.row_key = w.row_key
    join jp_work_keys b on b.row_key = w.other_key
    cross join (select level as side from dual connect by level <= 2) s
    where w.row_key <> w.other_key and (w.amount <> 0d or (w.amount = 0d and l_keeps_zero = 1))
    group by
      case s.side when 1 then a.row_order else b.row_order end,
      case s.side when 1 then b.row_order else a.row_order end;
    jp_run.figure('pairs given', sql%rowcount / 2);
  end store_pairs;

  procedure load(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_columns in varchar2,
    p_exclude in varchar2
  ) is
    l_columns jp_table.t_columns := chosen_columns(p_table, p_columns, p_exclude);
    l_are_numbers boolean := l_columns(1).family = 'number' and l_columns(2).family = 'number';
    l_row_count number(18);
  begin
    p_dataset.key_column := l_columns(1).column_name;
    p_dataset.key_type := case
      when l_columns(1).declared_type = l_columns(2).declared_type then l_columns(1).declared_type
      when l_are_numbers then 'NUMBER'
      else 'VARCHAR2(4000)'
    end;
    jp_work.clear('jp_work_given');
    l_row_count := jp_collation.copy_as_caller(
      'insert into jp_work_given (row_key, other_key, amount)
      select ' || jp_table.key_text_sql(l_columns(1)) || ', ' || jp_table.key_text_sql(l_columns(2)) || ', '
        || jp_columns.value_sql(l_columns(3), p_dataset.options) || '
      from ' || jp_table.rows_sql(p_table) || ' s'
    );
    jp_work.filled('jp_work_given');
    check_values(p_dataset, l_columns);

    jp_work.clear('jp_work_keys');
    execute immediate
      'insert into jp_work_keys (row_order, row_key)
      select row_number() over (order by key_value), row_key
      from (
        select /*+ no_merge */ k.row_key, '
          || case
            when l_are_numbers then jp_table.key_value_sql(p_dataset.key_type, 'k.row_key')
            else 'k.row_key'
          end || ' as key_value
        from (select row_key from jp_work_given union select other_key from jp_work_given) k
      )';
    l_row_count := sql%rowcount;
    jp_work.filled('jp_work_keys');
    jp_rows.check_count(l_row_count, 2);

    store_pairs(p_dataset);
    jp_scaling.store(p_dataset.dataset_id, jp_scaling.unscaled(l_columns));
    p_dataset.dimensions := 1;
    jp_rows.store_all(
      p_dataset,
      'select row_order, row_key, cast(row_order as binary_double) as x1 from jp_work_keys',
      'jp_work_keys',
      l_row_count,
      null
    );
  end load;

end jp_pairs;
/
