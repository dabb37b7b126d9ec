create or replace package body jp_rows as

  -- A sort key must fit in a block (ORA-01467), so wide rows are ranked a slice of columns at a time.
  c_slice_columns constant pls_integer := 64;

  function point_columns(p_dimensions in pls_integer) return clob is
  begin
    return 'point_id number(9), weight number(9), ' || jp_work.repeated('x# binary_double', p_dimensions);
  end point_columns;

  procedure check_keys(
    p_key in jp_table.t_column,
    p_copy in varchar2,
    p_row_count in number,
    p_may_repeat in boolean
  ) is
    l_keys number;
    l_distinct_keys number;
    l_repeated varchar2(4000);
  begin
    execute immediate 'select count(row_key), count(distinct row_key) from ' || p_copy into l_keys, l_distinct_keys;
    if l_keys < p_row_count then
      jp_error.fail(jp_error.c_bad_key, 'id ' || p_key.column_name || ' is null in ' || (p_row_count - l_keys)
        || ' of ' || p_row_count || ' rows; every row needs a key');
    elsif l_distinct_keys < p_row_count and not p_may_repeat then
      execute immediate
        'select row_key from ' || p_copy || ' group by row_key having count(*) > 1
        order by min(row_order) fetch first 1 rows only'
        into l_repeated;
      jp_error.fail(jp_error.c_bad_key, 'id ' || p_key.column_name || ' holds ' || jp_format.shown(l_repeated)
        || ' more than once; a key must be unique, unless item names a column of items');
    end if;
  end check_keys;

  procedure check_count(p_row_count in number, p_least_rows in pls_integer) is
  begin
    if p_row_count < p_least_rows then
      jp_error.fail(jp_error.c_too_few_rows, 'the source has '
        || case p_row_count when 0 then 'no rows' else 'one row' end || '; at least 2 are needed');
    end if;
  end check_count;

  function copy_source(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_values in clob,
    p_into in varchar2,
    p_least_rows in pls_integer default 2,
    p_keys_repeat in boolean default false
  ) return number is
    l_row_count number(18);
    l_order varchar2(400) := 's.' || jp_names.quoted(p_key.column_name);
  begin
    -- Otherwise the order of text keys would follow the session's language.
    if p_key.family = 'text' then
      l_order := 'nlssort(' || l_order || ', ''NLS_SORT = BINARY'')';
    end if;
    l_row_count := jp_collation.copy_as_caller(
      'insert into ' || p_into || '
      select row_number() over (order by ' || l_order || '), '
        || jp_table.key_text_sql(p_key) || ', ' || p_values || '
      from ' || jp_table.rows_sql(p_table) || ' s'
    );
    jp_work.filled(p_into);
    check_count(l_row_count, p_least_rows);
    check_keys(p_key, p_into, l_row_count, p_keys_repeat);
    return l_row_count;
  end copy_source;

  function slice_sql(p_first in pls_integer, p_dimensions in pls_integer) return varchar2 is
    l_columns varchar2(4000) := 'q.x' || p_first;
  begin
    for i in p_first + 1 .. least(p_first + c_slice_columns - 1, p_dimensions) loop
      l_columns := l_columns || ', q.x' || i;
    end loop;
    return l_columns;
  end slice_sql;

  procedure number_points(p_query in clob, p_dimensions in pls_integer) is
    l_first pls_integer := 1 + c_slice_columns;
    l_still_tied number;
  begin
    jp_work.clear('jp_work_rows');
    execute immediate
      'insert into jp_work_rows (row_order, row_key, point_id)
      select q.row_order, q.row_key, dense_rank() over (order by ' || slice_sql(1, p_dimensions) || ')
      from (' || p_query || ') q';
    while l_first <= p_dimensions loop
      select count(*) - max(r.point_id) into l_still_tied from jp_work_rows r;
      exit when nvl(l_still_tied, 0) = 0;
      jp_work.clear('jp_work_rows_before');
      insert into jp_work_rows_before (row_order, point_id) select r.row_order, r.point_id from jp_work_rows r;
      jp_work.filled('jp_work_rows_before');
      jp_work.clear('jp_work_rows');
      execute immediate
        'insert into jp_work_rows (row_order, row_key, point_id)
        select q.row_order, q.row_key,
          dense_rank() over (order by b.point_id, ' || slice_sql(l_first, p_dimensions) || ')
        from (' || p_query || ') q
        join jp_work_rows_before b on b.row_order = q.row_order';
      l_first := l_first + c_slice_columns;
    end loop;
    jp_work.filled('jp_work_rows');
  end number_points;

  function add_skipped(p_copy in varchar2) return number is
    l_skipped number(18);
  begin
    execute immediate
      'insert into jp_work_rows (row_order, row_key)
      select c.row_order, c.row_key
      from ' || p_copy || ' c
      left join jp_work_rows r on r.row_order = c.row_order
      where r.row_order is null';
    l_skipped := sql%rowcount;
    commit;
    return l_skipped;
  end add_skipped;

  -- Selects each point with its weight and first row. Most data has no repeated row and needs no grouping.
  function first_rows_sql(p_dataset in jp_dataset_data%rowtype) return varchar2 is
  begin
    if p_dataset.point_count = p_dataset.row_count then
      return 'select r.point_id, 1 as weight, r.row_order, r.row_key from jp_work_rows r';
    end if;
    return
      'select g.point_id, g.weight, r.row_order, r.row_key
      from (
        select point_id, count(*) as weight, min(row_order) as row_order
        from jp_work_rows
        where point_id is not null
        group by point_id
      ) g
      join jp_work_rows r on r.row_order = g.row_order';
  end first_rows_sql;

  procedure store(p_dataset in out nocopy jp_dataset_data%rowtype) is
    l_run_id pls_integer := jp_run.run_id;
  begin
    select count(*), coalesce(max(r.point_id), 0) into p_dataset.row_count, p_dataset.point_count from jp_work_rows r;
    check_count(p_dataset.row_count, 2);
    if p_dataset.point_count < 2 then
      jp_error.fail(jp_error.c_too_few_rows, 'the ' || p_dataset.row_count
        || ' rows do not differ in the chosen columns; at least 2 distinct rows are needed');
    end if;
    insert into jp_dataset_data (
      dataset_id, source_owner, source_name, key_column, key_type, kind, metric, minkowski_power, scaling,
      options, points_table, dimensions, row_count, point_count, max_distance
    ) values (
      p_dataset.dataset_id, p_dataset.source_owner, p_dataset.source_name, p_dataset.key_column, p_dataset.key_type,
      p_dataset.kind, p_dataset.metric, p_dataset.minkowski_power, p_dataset.scaling, p_dataset.options,
      p_dataset.points_table, p_dataset.dimensions, p_dataset.row_count, p_dataset.point_count, p_dataset.max_distance
    );
    insert into jp_row_data (dataset_id, row_key, row_order, point_id)
    select l_run_id, r.row_key, r.row_order, r.point_id from jp_work_rows r;
    execute immediate
      'insert into jp_point_data (dataset_id, point_id, weight, row_key)
      select :dataset_id, f.point_id, f.weight, f.row_key from (' || first_rows_sql(p_dataset) || ') f'
      using l_run_id;
    commit;
    jp_run.figure('rows read', p_dataset.row_count);
    jp_run.figure('distinct rows', p_dataset.point_count);
  end store;

  procedure fill_points(p_dataset in jp_dataset_data%rowtype, p_query in clob) is
  begin
    execute immediate
      'insert /*+ append */ into ' || p_dataset.points_table || '
      select f.point_id, f.weight, ' || jp_work.repeated('q.x#', p_dataset.dimensions) || '
      from (' || first_rows_sql(p_dataset) || ') f
      join (' || p_query || ') q on q.row_order = f.row_order';
    jp_work.filled(p_dataset.points_table);
  end fill_points;

  procedure store_points(p_dataset in jp_dataset_data%rowtype, p_query in clob) is
  begin
    jp_install.create_object('create table ' || p_dataset.points_table
      || ' (' || point_columns(p_dataset.dimensions) || ') ' || jp_install.storage_clause);
    fill_points(p_dataset, p_query);
  end store_points;

  procedure store_all(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_query in clob,
    p_all_rows in varchar2,
    p_row_count in number,
    p_lack in varchar2
  ) is
    l_lack varchar2(200) := p_lack;
    l_kept number(18);
    l_skipped number(18);
  begin
    if jp_columns.skips_gaps(p_dataset.options) then
      l_lack := 'gaps' || case when p_lack is not null then ' or ' end || p_lack;
    end if;
    number_points(p_query, p_dataset.dimensions);
    select count(*) into l_kept from jp_work_rows r;
    if l_kept < 2 then
      jp_error.fail(jp_error.c_too_few_rows, (p_row_count - l_kept) || ' of the ' || p_row_count || ' rows have '
        || l_lack || '; at least 2 other rows are needed');
    elsif l_kept < p_row_count then
      l_skipped := add_skipped(p_all_rows);
      jp_run.figure('rows skipped', l_skipped);
      jp_run.notice('Rows with ' || l_lack || ' were skipped, and are labelled as noise: ' || l_skipped);
    end if;
    store(p_dataset);
    store_points(p_dataset, p_query);
    jp_work.clear(p_all_rows);
  end store_all;

  function empty_table(p_dataset in jp_dataset_data%rowtype, p_purpose in varchar2) return varchar2 is
  begin
    return jp_work.shaped_table(p_purpose, p_dataset.dimensions, point_columns(p_dataset.dimensions));
  end empty_table;

  function subset(p_dataset in jp_dataset_data%rowtype, p_purpose in varchar2, p_ids in varchar2) return varchar2 is
    l_table varchar2(128) := empty_table(p_dataset, p_purpose);
  begin
    execute immediate
      'insert into ' || l_table || '
      select * from ' || p_dataset.points_table || ' where point_id in (' || p_ids || ')';
    jp_work.filled(l_table);
    return l_table;
  end subset;

end jp_rows;
/
