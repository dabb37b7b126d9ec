create or replace package body jp_mst as

  c_usual_factor constant number := 3;
  c_usual_depth constant pls_integer := 12;
  c_most_depth constant pls_integer := 50;
  c_least_part constant pls_integer := 30;

  -- Each pass sees one step further. What lies beyond an end of an edge is all that its other edges lead to, which
  -- is the total for that point less the edge's own share. So a point with many edges costs no more than a chain.
  procedure keep_consistent(p_factor in number, p_depth in pls_integer) is
    l_sides varchar2(128) := 'jp_work_sides1';
    l_pass varchar2(4000);
  begin
    jp_work.refill(l_sides, 'select point_id, neighbour_id, distance, 0, 0d, 0, 0d from jp_work_spanning');
    for step in 1 .. p_depth loop
      jp_work.refill('jp_work_side_totals', '
        select point_id, sum(edge_count), sum(total)
        from (
          select point_id, 1 + far_count as edge_count, distance + far_total as total from ' || l_sides || '
          union all
          select neighbour_id, 1 + near_count, distance + near_total from ' || l_sides || '
        )
        group by point_id');
      l_pass := '
        select /*+ ' || jp_work.streaming('e', 'a b') || ' */
          e.point_id, e.neighbour_id, e.distance,
          a.edge_count - (1 + e.far_count), a.total - (e.distance + e.far_total),
          b.edge_count - (1 + e.near_count), b.total - (e.distance + e.near_total)
        from ' || l_sides || ' e
        join jp_work_side_totals a on a.point_id = e.point_id
        join jp_work_side_totals b on b.point_id = e.neighbour_id';
      l_sides := jp_work.other_copy(l_sides);
      jp_work.refill(l_sides, l_pass);
    end loop;
    -- The margin keeps an edge that is at the limit on paper, in whatever order the sums were added.
    jp_work.refill('jp_work_edges', '
      select point_id, neighbour_id
      from ' || l_sides || '
      where distance * (near_count + far_count) * ' || jp_space.c_margin || '
        <= ' || jp_format.literal(p_factor) || ' * (near_total + far_total)');
  end keep_consistent;

  -- A bridge of noise has long edges all along it, so none stands out from those near it. It does stand out from the
  -- edges of the two large parts that it would join, which shorter edges have built by then.
  procedure drop_bridges(p_point_count in pls_integer, p_factor in binary_double) is
    l_least constant pls_integer := greatest(ceil(p_point_count / 100), c_least_part);
    l_ones jp_heap.t_wholes;
    l_others jp_heap.t_wholes;
    l_lengths jp_heap.t_doubles;
    l_sizes jp_heap.t_wholes;
    l_totals jp_heap.t_doubles;
    l_parents jp_union.t_parents;
    l_one pls_integer;
    l_other pls_integer;
  begin
    select /*+ use_hash(s e) */ s.point_id, s.neighbour_id, s.distance bulk collect into l_ones, l_others, l_lengths
    from jp_work_spanning s
    join jp_work_edges e on e.point_id = s.point_id and e.neighbour_id = s.neighbour_id
    order by s.edge_number;
    for i in 1 .. p_point_count loop
      l_sizes(i) := 1;
      l_totals(i) := 0d;
    end loop;
    for i in 1 .. l_ones.count loop
      l_one := jp_union.root_of(l_parents, l_ones(i));
      l_other := jp_union.root_of(l_parents, l_others(i));
      if l_sizes(l_one) >= l_least and l_sizes(l_other) >= l_least
        and l_lengths(i) * (l_sizes(l_one) + l_sizes(l_other) - 2) > p_factor * (l_totals(l_one) + l_totals(l_other))
      then
        l_one := l_ones(i);
        l_other := l_others(i);
        delete from jp_work_edges e where e.point_id = l_one and e.neighbour_id = l_other;
      else
        l_sizes(l_one) := l_sizes(l_one) + l_sizes(l_other);
        l_totals(l_one) := l_totals(l_one) + l_totals(l_other) + l_lengths(i);
        jp_union.unite(l_parents, l_other, l_one);
      end if;
    end loop;
    commit;
  end drop_bridges;

  -- How many of the shortest edges to keep.
  function kept_count(p_dataset in jp_dataset_data%rowtype, p_clusters in number, p_min_size in number)
    return pls_integer
  is
    l_ones jp_heap.t_wholes;
    l_others jp_heap.t_wholes;
    l_sizes jp_heap.t_doubles;
  begin
    if p_min_size = 1 then
      return greatest(p_dataset.point_count - p_clusters, 0);
    end if;
    select s.point_id, s.neighbour_id bulk collect into l_ones, l_others from jp_work_spanning s order by s.edge_number;
    execute immediate 'select to_binary_double(weight) from ' || p_dataset.points_table || ' order by point_id'
      bulk collect into l_sizes;
    return jp_union.joins_to_keep(l_ones, l_others, l_sizes, p_min_size, p_clusters);
  end kept_count;

  -- Rows beyond max_distance never join, and nor do sets or texts with nothing in common unless a count is asked for.
  procedure drop_barred(p_dataset in jp_dataset_data%rowtype, p_clusters in number) is
    l_longest binary_double := p_dataset.max_distance * (1d + 1e-12d);
  begin
    if p_clusters is null and p_dataset.kind in ('sets', 'text') then
      l_longest := least(nvl(l_longest, 1d), 1d - jp_probe.c_rounding);
    end if;
    delete from jp_work_spanning s where s.distance > l_longest;
    commit;
  end drop_barred;

  procedure give_notices(p_clusters in number, p_min_size in number) is
    l_count pls_integer;
    l_largest number;
    l_rows number;
  begin
    select count(*), max(c.row_count), sum(c.row_count) into l_count, l_largest, l_rows from jp_work_clusters c;
    if l_count <> p_clusters then
      jp_run.notice('No cut of the tree gives ' || p_clusters || ' clusters of min_size rows; it has ' || l_count);
    elsif p_clusters > 1 and p_min_size is null and l_largest > 0.95 * l_rows then
      jp_run.notice('The longest edges only cut off outlying rows; give min_size to count larger clusters only');
    elsif p_clusters is null and l_count = 1 then
      jp_run.notice('No edge that stands out divides the rows; lower factor, or give clusters');
    end if;
  end give_notices;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_factor in number default null,
    p_depth in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_min_size number := nvl(p_min_size, 1);
    l_length binary_double;
    l_kept pls_integer;
  begin
    jp_run.begin_run(p_name, 'mst', 'jp_mst.run');
    jp_argument.take_whole('clusters', p_clusters, 1);
    jp_argument.take_number('factor', p_factor, 1);
    jp_argument.take_whole('depth', p_depth, 1, c_most_depth);
    jp_argument.take_whole('min_size', p_min_size, 1);
    if p_clusters is not null and coalesce(p_factor, p_depth) is not null then
      jp_error.fail(jp_error.c_bad_argument, 'factor and depth do not apply when clusters is given; leave one out');
    end if;
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);

    jp_run.stage('spanning tree');
    jp_spanning.build(l_dataset);
    select sum(s.distance) into l_length from jp_work_spanning s;
    jp_run.figure('length of the spanning tree', least(l_length, jp_format.c_largest));

    jp_run.stage('labels');
    drop_barred(l_dataset, p_clusters);
    if p_clusters is null then
      jp_run.resolved_number('factor', nvl(p_factor, c_usual_factor));
      jp_run.resolved_number('depth', p_depth);
      keep_consistent(nvl(p_factor, c_usual_factor), nvl(p_depth, c_usual_depth));
      if p_depth is null then
        drop_bridges(l_dataset.point_count, nvl(p_factor, c_usual_factor));
      end if;
      l_min_size := nvl(p_min_size, least(greatest(ceil(l_dataset.row_count / 100), 2), 10));
    else
      jp_run.resolved_number('clusters', p_clusters);
      l_kept := kept_count(l_dataset, p_clusters, l_min_size);
      jp_work.refill('jp_work_edges', '
        select point_id, neighbour_id from jp_work_spanning where edge_number <= ' || l_kept);
    end if;
    jp_components.find(l_dataset.point_count);
    jp_result.store_labels(l_dataset, l_min_size);
    give_notices(p_clusters, p_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_mst;
/
