create or replace package body jp_afc as

  -- Tolerances that differ by less than this are one level.
  c_rounding constant binary_double := 1e-11d;

  -- The distance at which tolerance is 0.
  function widest(p_dataset in jp_dataset_data%rowtype) return binary_double is
    l_columns binary_double := p_dataset.dimensions;
  begin
    return case when p_dataset.metric = 'euclidean' then sqrt(l_columns) else l_columns end;
  end widest;

  procedure check_widths(p_dataset in jp_dataset_data%rowtype) is
    l_width binary_double;
  begin
    execute immediate '
      select max(x) - min(x)
      from ' || p_dataset.points_table || '
      unpivot (x for feature_number in (' || jp_work.repeated('x# as #', p_dataset.dimensions) || '))
      group by feature_number
      order by 1 desc
      fetch first 1 rows only'
      into l_width;
    if l_width > 1d + c_rounding then
      jp_error.fail(jp_error.c_bad_value, 'afc with scale none needs columns that span at most 1; use max or range');
    end if;
  end check_widths;

  -- The levels of the closure are the spanning tree's edges. Returns the gap just before their greatest jump.
  function closure_gap(p_dataset in jp_dataset_data%rowtype) return binary_double is
    l_widest binary_double := widest(p_dataset);
    l_gap binary_double;
    l_jump binary_double;
    l_repeated pls_integer;
  begin
    select j.gap, j.jump
    into l_gap, l_jump
    from (
      select e.gap, e.jump, max(e.jump) over () as greatest_jump
      from (
        select s.distance / l_widest as gap,
          coalesce(lead(s.distance) over (order by s.edge_number) - s.distance, 0d) / l_widest as jump
        from jp_work_spanning s
      ) e
    ) j
    where j.jump >= j.greatest_jump - c_rounding
    order by j.gap desc
    fetch first 1 rows only;
    if l_jump > c_rounding then
      return l_gap;
    end if;
    -- With one level only, the sole jump is up to the tolerance of 1 between repeated rows, if there are any.
    select count(*) into l_repeated from jp_point_data p where p.dataset_id = p_dataset.dataset_id and p.weight > 1;
    if l_repeated > 0 then
      return 0d;
    end if;
    jp_run.notice('No structure was found: the rows are evenly spaced, so they are one cluster');
    return l_gap;
  end closure_gap;

  -- The closure between two rows is set by the longest edge on the tree's path between them.
  procedure store_closure(p_dataset in jp_dataset_data%rowtype, p_longest in binary_double) is
    l_run_id pls_integer := jp_run.run_id;
    l_widest binary_double := widest(p_dataset);
    l_ends jp_heap.t_wholes;
    l_others jp_heap.t_wholes;
    l_tolerances jp_heap.t_doubles;
    l_first_edges jp_heap.t_wholes;
    l_points jp_heap.t_wholes;
    l_centres jp_heap.t_wholes;
    l_parents jp_heap.t_wholes;
    l_memberships jp_heap.t_doubles;
    l_count pls_integer;
  begin
    select e.point_id, e.neighbour_id, 1d - e.distance / l_widest
    bulk collect into l_ends, l_others, l_tolerances
    from (
      select s.point_id, s.neighbour_id, s.distance from jp_work_spanning s
      union all
      select s.neighbour_id, s.point_id, s.distance from jp_work_spanning s
    ) e
    where e.distance <= p_longest
    order by e.point_id;
    l_first_edges(p_dataset.point_count + 1) := l_ends.count + 1;
    for i in reverse 1 .. l_ends.count loop
      l_first_edges(l_ends(i)) := i;
    end loop;
    for i in reverse 1 .. p_dataset.point_count loop
      if not l_first_edges.exists(i) then
        l_first_edges(i) := l_first_edges(i + 1);
      end if;
    end loop;

    select c.typical_point_id, c.centre_id, 0, 1d
    bulk collect into l_points, l_centres, l_parents, l_memberships
    from jp_centre_data c
    where c.run_id = l_run_id;
    l_count := l_points.count;
    for i in 1 .. p_dataset.point_count loop
      for e in l_first_edges(l_points(i)) .. l_first_edges(l_points(i) + 1) - 1 loop
        continue when l_others(e) = l_parents(i);
        l_count := l_count + 1;
        l_points(l_count) := l_others(e);
        l_parents(l_count) := l_points(i);
        l_centres(l_count) := l_centres(i);
        l_memberships(l_count) := least(l_memberships(i), l_tolerances(e));
      end loop;
    end loop;
    forall i in 1 .. l_count
      insert into jp_membership_data (run_id, point_id, centre_id, membership)
      values (l_run_id, l_points(i), l_centres(i), l_memberships(i));
    commit;
  end store_closure;

  function by_closure(p_dataset in jp_dataset_data%rowtype, p_min_size in number) return binary_double is
    l_centres varchar2(128) := jp_centres.new_table(p_dataset, 'means');
    l_gap binary_double;
    l_longest binary_double;
  begin
    jp_error.check_limit('distinct rows for afc', p_dataset.point_count, c_most_points);
    jp_run.stage('spanning tree');
    jp_spanning.build(p_dataset);
    jp_run.stage('labels');
    l_gap := closure_gap(p_dataset);
    l_longest := (l_gap + c_rounding / 2d) * widest(p_dataset);
    jp_work.clear('jp_work_edges');
    insert into jp_work_edges (point_id, neighbour_id)
    select s.point_id, s.neighbour_id from jp_work_spanning s where s.distance <= l_longest;
    jp_work.filled('jp_work_edges');
    jp_components.find(p_dataset.point_count);
    jp_result.store_labels(p_dataset, p_min_size);

    jp_centres.average(p_dataset, l_centres, '
      select /*+ use_hash(g p) */ 1 as start_id, g.group_id as centre_id, 0d as squared, p.*
      from jp_work_groups g
      join ' || p_dataset.points_table || ' p on p.point_id = g.point_id');
    jp_work.refill('jp_work_owners', '
      select /*+ use_hash(g p c) */ 1, p.point_id, c.centre_id, p.weight, '
        || jp_metric.distance_sql(p_dataset, 'p', 'c') || '
      from jp_work_groups g
      join ' || p_dataset.points_table || ' p on p.point_id = g.point_id
      join ' || l_centres || ' c on c.centre_id = g.group_id');
    jp_work.filled('jp_work_owners');
    jp_centres.store(p_dataset, l_centres, jp_centres.typical_sql);
    store_closure(p_dataset, l_longest);
    return l_gap;
  end by_closure;

  -- A centre is numbered by its typical row. A row in several clusters is labelled by the nearest.
  function by_allotment(
    p_dataset in jp_dataset_data%rowtype,
    p_clusters in pls_integer,
    p_seed in number,
    p_min_size in number
  ) return binary_double is
    l_run_id pls_integer := jp_run.run_id;
    l_centres varchar2(128);
    l_gap binary_double;
  begin
    jp_error.check_limit(
      'distinct rows for afc with clusters (without it, afc takes far more)',
      p_dataset.point_count,
      jp_allotment.c_most_points
    );
    jp_run.resolved_number('clusters', p_clusters);
    l_gap := jp_allotment.best(p_dataset, widest(p_dataset), p_clusters, p_seed);
    jp_run.stage('labels');
    insert into jp_membership_data (run_id, point_id, centre_id, membership)
    select /*+ use_hash(t a) */ l_run_id, t.point_id, t.typical_id, 1d - t.gap
    from jp_work_tolerances t
    join jp_work_allotments a on a.typical_id = t.typical_id
    where t.gap <= l_gap;
    jp_work.refill('jp_work_groups', '
      select point_id, centre_id
      from (
        select m.*, row_number() over (partition by m.point_id order by m.membership desc, m.centre_id) as place
        from jp_membership_data m
        where m.run_id = ' || l_run_id || '
      )
      where place = 1');
    jp_work.filled('jp_work_groups');
    jp_result.store_labels(p_dataset, p_min_size);
    l_centres := jp_centres.new_table(p_dataset, 'means');
    jp_centres.average(p_dataset, l_centres, '
      select /*+ use_hash(m p) */ 1 as start_id, m.centre_id, 0d as squared, p.*
      from jp_membership_data m
      join ' || p_dataset.points_table || ' p on p.point_id = m.point_id
      where m.run_id = ' || l_run_id);
    jp_centres.store(
      p_dataset,
      l_centres,
      'select typical_id as centre_id, typical_id as point_id, cast(null as binary_double) as reach
      from jp_work_allotments'
    );
    return l_gap;
  end by_allotment;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_scale varchar2(10);
    l_gap binary_double;
  begin
    jp_run.begin_run(p_name, 'afc', 'jp_afc.run');
    jp_argument.take_whole('clusters', p_clusters, 1, jp_allotment.c_most_clusters);
    jp_argument.take_seed(p_seed);
    jp_argument.take_whole('min_size', p_min_size, 1);
    jp_error.check_choice('for afc, metric', lower(p_metric), 'euclidean, sqeuclidean, manhattan');
    jp_error.check_choice('for afc, scale', lower(p_scale), 'auto, max, range, none');
    l_scale := replace(nvl(lower(p_scale), 'max'), 'auto', 'max');
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, nvl(p_metric, 'euclidean'), l_scale, p_options);
    if l_dataset.scaling = 'none' then
      check_widths(l_dataset);
    end if;
    if p_clusters is null then
      l_gap := by_closure(l_dataset, p_min_size);
    else
      l_gap := by_allotment(l_dataset, jp_centres.possible_count(l_dataset, p_clusters), p_seed, p_min_size);
    end if;
    jp_run.resolved_number('alpha', round(cast(1d - l_gap as number), 12));
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure predict(p_run_id in pls_integer, p_queries in varchar2) is
    l_dataset jp_dataset_data%rowtype := jp_predict.dataset_of(p_run_id);
    l_reach binary_double := (1d + c_rounding - jp_run.number_setting(p_run_id, 'alpha')) * widest(l_dataset);
    l_targets varchar2(128);
  begin
    if jp_run.number_setting(p_run_id, 'clusters') is not null then
      l_targets := jp_rows.subset(
        l_dataset, 'prototypes', 'select typical_point_id from jp_centre_data where run_id = ' || p_run_id
      );
    end if;
    l_dataset.max_distance := null;
    jp_predict.by_nearest_within(p_run_id, l_dataset, p_queries, l_targets, l_reach);
  end predict;

end jp_afc;
/
