create or replace package body jp_predict as

  c_reach_neighbours constant pls_integer := 10;

  -- A large cluster's widest gap is taken over about this many members, the same ones on every call.
  c_gap_sample constant pls_integer := 1000;

  g_key jp_table.t_column;

  function key_column return varchar2 is
  begin
    return g_key.column_name;
  end key_column;

  function key_type return varchar2 is
  begin
    return g_key.declared_type;
  end key_type;

  function run_of(p_run_id in pls_integer) return jp_run_data%rowtype is
    l_run jp_run_data%rowtype;
  begin
    select r.* into l_run from jp_run_data r where r.run_id = p_run_id;
    return l_run;
  end run_of;

  function dataset_of(p_run_id in pls_integer) return jp_dataset_data%rowtype is
    l_run constant jp_run_data%rowtype := run_of(p_run_id);
  begin
    return jp_source.stored(l_run.dataset_id);
  end dataset_of;

  -- Selects the stored points that decide a reach, and whether each is in its cluster's sample.
  function gauges_sql(p_run_id in pls_integer) return varchar2 is
  begin
    return '
      select point_id, cluster_id, is_sampled
      from (
        select /*+ use_hash(l c n) */
          l.point_id,
          l.cluster_id,
          n.neighbour_id,
          case
            when ' || jp_random.fraction_sql('l.point_id', 0) || ' * c.point_count < ' || c_gap_sample || ' then 1
          end as is_sampled
        from jp_label_data l
        join jp_cluster_data c on c.run_id = l.run_id and c.cluster_id = l.cluster_id
        left join (select distinct neighbour_id from jp_work_nearest where distance > 0d) n
          on n.neighbour_id = l.point_id
        where l.run_id = ' || p_run_id || '
          and c.cluster_id in (select /*+ hash_sj */ cluster_id from jp_work_nearest where distance > 0d)
      )
      where is_sampled = 1 or neighbour_id is not null';
  end gauges_sql;

  -- Fills jp_work_neighbours with the lists of the points in jp_work_gauges.
  procedure list_gauges(p_run in jp_run_data%rowtype, p_dataset in jp_dataset_data%rowtype) is
    l_gauge_count pls_integer;
  begin
    if p_run.graph_id is not null then
      jp_work.clear('jp_work_neighbours');
      insert into jp_work_neighbours (point_id, neighbour_id, neighbour_rank, distance)
      select n.point_id, n.neighbour_id, n.neighbour_rank, n.distance
      from jp_point_neighbours n
      where n.graph_id = p_run.graph_id
        and n.neighbour_rank <= c_reach_neighbours
        and n.point_id in (select /*+ hash_sj */ b.point_id from jp_work_gauges b);
      jp_work.filled('jp_work_neighbours');
    else
      select count(*) into l_gauge_count from jp_work_gauges;
      if l_gauge_count > 0 then
        jp_search.nearest(
          p_dataset,
          least(c_reach_neighbours, p_dataset.point_count - 1),
          jp_rows.subset(p_dataset, 'gauges', 'select /*+ hash_sj */ point_id from jp_work_gauges')
        );
      end if;
    end if;
  end list_gauges;

  -- A point's own neighbours alone would not do. In many columns a new row's nearest is mostly a central point,
  -- whose neighbours are all nearer to it than an ordinary member of the cluster is.
  procedure by_nearest_row(p_run_id in pls_integer, p_queries in varchar2) is
    l_run constant jp_run_data%rowtype := run_of(p_run_id);
    l_dataset constant jp_dataset_data%rowtype := jp_source.stored(l_run.dataset_id);
  begin
    jp_search.nearest(l_dataset, 1, p_queries, p_skip_self => false);
    jp_work.clear('jp_work_nearest');
    insert into jp_work_nearest (point_id, neighbour_id, cluster_id, distance)
    select /*+ use_hash(n l) */ n.point_id, n.neighbour_id, l.cluster_id, n.distance
    from jp_work_neighbours n
    join jp_label_data l on l.run_id = p_run_id and l.point_id = n.neighbour_id;
    jp_work.filled('jp_work_nearest');

    jp_work.clear('jp_work_gauges');
    execute immediate 'insert into jp_work_gauges (point_id, cluster_id, is_sampled) ' || gauges_sql(p_run_id);
    jp_work.filled('jp_work_gauges');
    list_gauges(l_run, l_dataset);

    insert into jp_work_predicted (point_id, cluster_id, distance)
    with
      fellows as (
        -- In any other order, each gauge could be joined to its whole cluster.
        select /*+ leading(n b l) use_hash(b l) swap_join_inputs(b) swap_join_inputs(l) */
          b.point_id, b.cluster_id, b.is_sampled, min(n.distance) as gap, max(n.distance) as reach
        from jp_work_neighbours n
        join jp_work_gauges b on b.point_id = n.point_id
        join jp_label_data l on l.run_id = p_run_id and l.point_id = n.neighbour_id and l.cluster_id = b.cluster_id
        group by b.point_id, b.cluster_id, b.is_sampled
      ),
      widest as (
        select f.cluster_id, max(f.gap) as gap from fellows f where f.is_sampled = 1 group by f.cluster_id
      )
    select /*+ use_hash(q f w) */
      q.point_id,
      case when q.distance <= greatest(nvl(f.reach, 0d), nvl(w.gap, 0d)) then q.cluster_id else 0 end,
      q.distance
    from jp_work_nearest q
    left join fellows f on f.point_id = q.neighbour_id
    left join widest w on w.cluster_id = q.cluster_id;
    commit;
  end by_nearest_row;

  procedure by_nearest_within(
    p_run_id in pls_integer,
    p_dataset in jp_dataset_data%rowtype,
    p_queries in varchar2,
    p_targets in varchar2,
    p_radius in binary_double
  ) is
    l_radius constant binary_double := p_radius + jp_probe.rounding_of(p_dataset);
  begin
    jp_search.nearest(p_dataset, 1, p_queries, p_targets, p_skip_self => false);
    insert into jp_work_predicted (point_id, cluster_id, distance)
    select /*+ use_hash(n l) */ n.point_id, case when n.distance <= l_radius then l.cluster_id else 0 end, n.distance
    from jp_work_neighbours n
    join jp_label_data l on l.run_id = p_run_id and l.point_id = n.neighbour_id;
    commit;
  end by_nearest_within;

  function rule_of(p_run in jp_run_data%rowtype) return varchar2 is
    l_package constant varchar2(128) := upper(regexp_substr(p_run.procedure_name, '^[^.]+'));
    l_matches pls_integer;
  begin
    select count(*) into l_matches
    from user_arguments a
    where a.package_name = l_package and a.object_name = 'PREDICT' and a.argument_name = 'P_QUERIES';
    if l_matches = 0 then
      return 'jp_predict.by_nearest_row';
    end if;
    return sys.dbms_assert.simple_sql_name(l_package) || '.predict';
  end rule_of;

  procedure label_rows(p_run in jp_run_data%rowtype, p_source in varchar2, p_id in varchar2) is
    l_queries constant varchar2(128) := jp_reader.read_points(jp_source.stored(p_run.dataset_id), p_source, p_id);
    l_usable_rows number(18);
  begin
    jp_work.clear('jp_work_predicted');
    select count(r.point_id) into l_usable_rows from jp_work_rows r;
    if l_usable_rows > 0 then
      execute immediate 'begin ' || rule_of(p_run) || '(p_run_id => :run_id, p_queries => :queries); end;'
        using p_run.run_id, l_queries;
    end if;
    jp_work.filled('jp_work_predicted');
  end label_rows;

  procedure run(p_name in varchar2, p_source in varchar2, p_id in varchar2 default null) is
    l_run jp_run_data%rowtype;
  begin
    jp_work.begin_call;
    -- First, so that a failure cannot leave the last prediction to be taken for this one.
    execute immediate 'truncate table jp_prediction_data';
    l_run := jp_members.labelled_run(p_name);
    if p_source is null then
      jp_error.fail(jp_error.c_bad_name, 'source is needed: name the table or view that holds the new rows');
    end if;
    begin
      label_rows(l_run, p_source, p_id);
      g_key := jp_reader.key_of(jp_source.stored(l_run.dataset_id), jp_table.described(p_source), p_id);
      -- A prediction holds no claim on the run, whose parts can be freed while they are being read.
      jp_run.check_published(l_run);
      insert into jp_prediction_data (run_id, row_order, row_key, cluster_id, distance)
      select /*+ use_hash(r p) */ l_run.run_id, r.row_order, r.row_key, coalesce(p.cluster_id, 0), p.distance
      from jp_work_rows r
      left join jp_work_predicted p on p.point_id = r.point_id;
      commit;
      jp_work.release_all;
    exception
      when others then
        rollback;
        jp_work.release_all;
        jp_run.check_published(l_run);
        raise;
    end;
  end run;

end jp_predict;
/
