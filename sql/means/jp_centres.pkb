create or replace package body jp_centres as

  -- The aggregates of one query must fit in a block (ORA-01467), so wide centres are filled a slice at a time.
  c_slice_columns constant pls_integer := 64;

  procedure check_numeric(p_dataset in jp_dataset_data%rowtype, p_method in varchar2) is
    l_column varchar2(128);
  begin
    if p_dataset.kind <> 'numeric' then
      select min(f.column_name) into l_column
      from jp_feature_data f
      where f.dataset_id = p_dataset.dataset_id and f.treatment <> 'number';
      jp_error.fail(jp_error.c_wrong_kind, p_method || ' averages rows, so it needs plain numbers'
        || case when l_column is not null then ', which column ' || l_column || ' does not hold' end
        || '; choose the features with columns or exclude, or use method jp');
    end if;
  end check_numeric;

  function possible_count(p_dataset in jp_dataset_data%rowtype, p_clusters in number) return pls_integer is
  begin
    if p_clusters > p_dataset.point_count then
      jp_run.notice(p_clusters || ' clusters were asked for, but there are only ' || p_dataset.point_count
        || ' distinct rows, so each is a cluster');
    end if;
    return least(p_clusters, p_dataset.point_count);
  end possible_count;

  function new_table(p_dataset in jp_dataset_data%rowtype, p_purpose in varchar2) return varchar2 is
  begin
    return jp_work.shaped_table(
      p_purpose,
      p_dataset.dimensions,
      'start_id number(9), centre_id number(9), is_moving number(1), row_count binary_double, sse binary_double, '
        || jp_work.repeated('x# binary_double', p_dataset.dimensions)
    );
  end new_table;

  -- p_aggregate is SQL for coordinate # over each centre's rows of p_rows.
  procedure fill(p_dimensions in pls_integer, p_table in varchar2, p_aggregate in varchar2, p_rows in clob) is
    function slice_sql(p_slice in pls_integer, p_template in varchar2) return varchar2 is
    begin
      return jp_work.sliced(p_template, p_dimensions, p_slice, c_slice_columns);
    end slice_sql;

    function grouped_sql(p_slice in pls_integer) return clob is
    begin
      return 'select start_id, centre_id, 1 as is_moving, sum(weight) as row_count, sum(weight * squared) as sse, '
        || slice_sql(p_slice, p_aggregate || ' as x#') || ' from (' || p_rows || ')
        group by start_id, centre_id
        having sum(weight) > 0';
    end grouped_sql;
  begin
    jp_work.clear(p_table);
    execute immediate 'insert into ' || p_table || ' (start_id, centre_id, is_moving, row_count, sse, '
      || slice_sql(0, 'x#') || ') ' || grouped_sql(0);
    for l_slice in 1 .. ceil(p_dimensions / c_slice_columns) - 1 loop
      execute immediate 'merge /*+ use_hash(c s) */ into ' || p_table || ' c using (' || grouped_sql(l_slice) || ') s
        on (s.start_id = c.start_id and s.centre_id = c.centre_id)
        when matched then update set ' || slice_sql(l_slice, 'c.x# = s.x#');
    end loop;
    commit;
  end fill;

  procedure average(p_dataset in jp_dataset_data%rowtype, p_table in varchar2, p_rows in clob) is
  begin
    fill(p_dataset.dimensions, p_table, 'sum(weight * x#) / sum(weight)', p_rows);
  end average;

  function owned_sql(p_dataset in jp_dataset_data%rowtype, p_points in varchar2) return clob is
  begin
    return 'select /*+ use_hash(o p) */ o.start_id, o.point_id, o.centre_id, o.weight, o.squared, '
        || jp_work.repeated('p.x#', p_dataset.dimensions) || '
      from jp_work_owners o
      join ' || p_points || ' p on p.point_id = o.point_id';
  end owned_sql;

  function as_points(p_dataset in jp_dataset_data%rowtype, p_centres in varchar2) return varchar2 is
    l_points varchar2(128) := jp_rows.empty_table(p_dataset, 'prototypes');
  begin
    jp_work.add_rows(
      l_points, 'select centre_id, 1, ' || jp_work.repeated('x#', p_dataset.dimensions) || ' from ' || p_centres
    );
    jp_work.filled(l_points);
    return l_points;
  end as_points;

  function stored_as_points(p_dataset in jp_dataset_data%rowtype, p_cells in varchar2) return varchar2 is
    l_centres varchar2(128) := new_table(p_dataset, 'means');
  begin
    fill(
      p_dataset.dimensions,
      l_centres,
      'max(case when feature_number = # then scaled_value end)',
      'select 1 as start_id, 1d as weight, 0d as squared, c.* from (' || p_cells || ') c'
    );
    return as_points(p_dataset, l_centres);
  end stored_as_points;

  function as_euclidean(p_dataset in jp_dataset_data%rowtype) return jp_dataset_data%rowtype is
    l_dataset jp_dataset_data%rowtype := p_dataset;
  begin
    l_dataset.metric := 'euclidean';
    l_dataset.max_distance := null;
    return l_dataset;
  end as_euclidean;

  procedure group_by_owner is
  begin
    jp_work.refill('jp_work_groups', 'select point_id, centre_id from jp_work_owners');
    jp_work.filled('jp_work_groups');
  end group_by_owner;

  -- Two members are often equally near, and the last bit of a mean must not choose between them.
  function typical_sql return varchar2 is
  begin
    return '
      select /*+ use_hash(o b) */ o.centre_id, min(o.point_id) as point_id, cast(null as binary_double) as reach
      from jp_work_owners o
      join (select centre_id, min(squared) as squared from jp_work_owners group by centre_id) b
        on b.centre_id = o.centre_id
      where o.squared <= b.squared * 1.000000001d
      group by o.centre_id';
  end typical_sql;

  procedure store(p_dataset in jp_dataset_data%rowtype, p_centres in varchar2, p_typical in varchar2) is
    l_run_id pls_integer := jp_run.run_id;
    l_empty pls_integer;
  begin
    execute immediate '
      insert into jp_centre_data (run_id, centre_id, cluster_id, typical_point_id, reach)
      select /*+ use_hash(c k t) */ :run_id, c.centre_id, coalesce(k.cluster_id, 0), t.point_id, t.reach
      from ' || p_centres || ' c
      left join jp_work_clusters k on k.group_id = c.centre_id
      left join (' || p_typical || ') t on t.centre_id = c.centre_id'
      using l_run_id;
    execute immediate '
      insert into jp_prototype_data (run_id, centre_id, feature_number, scaled_value)
      select :run_id, centre_id, feature_number, scaled_value
      from ' || p_centres || '
      unpivot (scaled_value for feature_number in (' || jp_work.repeated('x# as #', p_dataset.dimensions) || '))'
      using l_run_id;
    commit;
    select count(*) into l_empty from jp_centre_data c where c.run_id = l_run_id and c.typical_point_id is null;
    if l_empty > 0 then
      jp_run.notice('Centres that are nearest to no row make no cluster: ' || l_empty);
    end if;
  end store;

  procedure predict(p_run_id in pls_integer, p_queries in varchar2) is
    l_dataset jp_dataset_data%rowtype := jp_predict.dataset_of(p_run_id);
    l_centres varchar2(128) := stored_as_points(
      l_dataset, 'select centre_id, feature_number, scaled_value from jp_prototype_data where run_id = ' || p_run_id
    );
  begin
    jp_search.nearest(as_euclidean(l_dataset), 1, p_queries, l_centres, false);
    insert into jp_work_predicted (point_id, cluster_id, distance)
    select /*+ use_hash(n c) */ n.point_id, case when n.distance > c.reach then 0 else c.cluster_id end, n.distance
    from jp_work_neighbours n
    join jp_centre_data c on c.run_id = p_run_id and c.centre_id = n.neighbour_id;
    commit;
  end predict;

end jp_centres;
/
