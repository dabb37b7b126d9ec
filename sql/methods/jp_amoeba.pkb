create or replace package body jp_amoeba as

  c_most_points constant pls_integer := 500000;
  c_most_levels constant pls_integer := 100;
  -- A cut that leaves fewer of a group's rows in clusters is wearing it away, not splitting it.
  c_least_kept constant number := 0.9;

  -- Drops the long edges of jp_work_amoeba_edges, and finds the pieces of the rest in jp_work_groups.
  procedure drop_long_edges(p_point_count in pls_integer) is
  begin
    jp_work.clear('jp_work_edges');
    insert into jp_work_edges (point_id, neighbour_id)
    with whole as (
      select e.group_id, avg(e.distance) as mean, stddev_pop(e.distance) as deviation
      from jp_work_amoeba_edges e
      group by e.group_id
    ),
    ends as (
      select s.point_id, avg(s.distance) as mean
      from (
        select e.point_id, e.distance from jp_work_amoeba_edges e
        union all
        select e.neighbour_id, e.distance from jp_work_amoeba_edges e
      ) s
      group by s.point_id
    )
    select e.point_id, e.neighbour_id
    from jp_work_amoeba_edges e
    join whole w on w.group_id = e.group_id
    join ends a on a.point_id = e.point_id
    join ends b on b.point_id = e.neighbour_id
    -- The last factor keeps edges of one length, whatever the rounding of their mean.
    where e.distance <= (w.mean + w.deviation * w.mean / greatest(a.mean, b.mean)) * 1.000000001d;
    jp_work.filled('jp_work_edges');
    delete from jp_work_amoeba_edges e
    where not exists (select 1 from jp_work_edges k where k.point_id = e.point_id and k.neighbour_id = e.neighbour_id);
    jp_components.find(p_point_count);
  end drop_long_edges;

  -- Makes the pieces the new groups of jp_work_amoeba_points, in each group that splits cleanly or if p_always is 1.
  -- Returns whether any edge is left in such a group.
  function descend(p_min_size in number, p_always in pls_integer) return boolean is
  begin
    merge into jp_work_amoeba_points p
    using (
      select s.point_id, s.piece_id
      from (
        select r.point_id, r.piece_id,
          count(distinct case when r.piece_rows >= p_min_size then r.piece_id end) over (partition by r.group_id)
            as large_pieces,
          avg(case when r.piece_rows >= p_min_size then r.weight else 0 end) over (partition by r.group_id)
            / avg(r.weight) over (partition by r.group_id) as kept_share
        from (
          select m.point_id, m.weight, m.group_id, g.group_id as piece_id,
            sum(m.weight) over (partition by g.group_id) as piece_rows
          from jp_work_amoeba_points m
          join jp_work_groups g on g.point_id = m.point_id
          where m.is_open = 1
        ) r
      ) s
      where p_always = 1 or (s.large_pieces >= 2 and s.kept_share >= c_least_kept)
    ) n
    on (p.point_id = n.point_id)
    when matched then update set p.group_id = n.piece_id, p.is_open = 2;
    update jp_work_amoeba_points p set p.is_open = p.is_open - 1 where p.is_open > 0;
    jp_work.filled('jp_work_amoeba_points');

    delete from jp_work_amoeba_edges e
    where e.point_id in (select p.point_id from jp_work_amoeba_points p where p.is_open = 0);
    merge into jp_work_amoeba_edges e
    using jp_work_amoeba_points p
    on (e.point_id = p.point_id)
    when matched then update set e.group_id = p.group_id;
    return sql%rowcount > 0;
  end descend;

  procedure find_groups(p_dataset in jp_dataset_data%rowtype, p_levels in number, p_min_size in number) is
  begin
    jp_run.stage('triangles');
    jp_delaunay.find_edges(p_dataset);
    jp_distance.of_pairs(p_dataset, 'jp_work_edges');
    jp_run.stage('levels');
    jp_work.clear('jp_work_amoeba_edges');
    insert into jp_work_amoeba_edges (point_id, neighbour_id, distance, group_id)
    select w.point_id, w.neighbour_id, w.distance, 1 from jp_work_pairs w;
    jp_run.figure('edges', sql%rowcount);
    jp_work.clear('jp_work_amoeba_points');
    execute immediate
      'insert into jp_work_amoeba_points (point_id, weight, group_id, is_open)
      select point_id, weight, 1, 1 from ' || p_dataset.points_table;
    for l_level in 1 .. nvl(p_levels, c_most_levels) loop
      jp_work.filled('jp_work_amoeba_edges');
      drop_long_edges(p_dataset.point_count);
      exit when not descend(p_min_size, case when l_level = 1 or p_levels is not null then 1 else 0 end);
    end loop;
    jp_work.clear('jp_work_groups');
    insert into jp_work_groups (point_id, group_id) select p.point_id, p.group_id from jp_work_amoeba_points p;
    jp_work.filled('jp_work_groups');
  end find_groups;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_levels in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_min_size number;
  begin
    jp_run.begin_run(p_name, 'amoeba', 'jp_amoeba.run');
    jp_argument.take_whole('levels', p_levels, 1, c_most_levels);
    jp_argument.take_whole('min_size', p_min_size, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    if l_dataset.kind <> 'numeric' or l_dataset.dimensions <> 2 or l_dataset.metric <> 'euclidean' then
      jp_error.fail(jp_error.c_wrong_kind, 'amoeba needs exactly two numeric columns and the metric euclidean');
    end if;
    jp_error.check_limit('distinct rows for the amoeba method', l_dataset.point_count, c_most_points);
    l_min_size := nvl(p_min_size, least(greatest(ceil(l_dataset.row_count / 50), 2), 200));
    jp_run.resolved_number('levels', p_levels);
    find_groups(l_dataset, p_levels, l_min_size);
    jp_result.store_labels(l_dataset, l_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_amoeba;
/
