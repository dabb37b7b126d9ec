create or replace package body jp_suspects as

  c_isolated constant varchar2(10) := '3d';
  c_rough_gain constant binary_double := 1e-2d;

  function most_suspects(p_dataset in jp_dataset_data%rowtype) return number is
  begin
    return greatest(floor(p_dataset.row_count / 10), 1);
  end most_suspects;

  function tiny_size(p_dataset in jp_dataset_data%rowtype, p_clusters in pls_integer) return binary_double is
  begin
    return greatest(p_dataset.row_count / p_clusters / 10, 2);
  end tiny_size;

  function many_centres(p_dataset in jp_dataset_data%rowtype, p_clusters in pls_integer) return pls_integer is
  begin
    return least(greatest(p_clusters + least(4 * p_clusters, 200), 60),
      greatest(floor(p_dataset.point_count / 5), p_clusters + 2), p_dataset.point_count);
  end many_centres;

  procedure by_filtering(p_tree in jp_filtering.t_tree) is
  begin
    jp_work.add_rows('jp_work_suspects', '
      select /*+ use_hash(p b) */ p.point_id
      from ' || p_tree.placed || ' p
      join (
        select /*+ no_merge */ node_id, isolation, median(isolation) over () as usual,
          sum(row_count) over (order by isolation desc, node_id rows unbounded preceding) as rows_so_far
        from ' || p_tree.leaves || '
      ) b on b.node_id = p.leaf_id
      where b.isolation > b.usual * ' || c_isolated || ' and b.rows_so_far <= ' || most_suspects(p_tree.dataset));
  end by_filtering;

  -- jp_work_groups, here by centre_id, says which centres are one part. Takes the parts of fewer than p_tiny rows.
  procedure take_tiny_parts(p_dataset in jp_dataset_data%rowtype, p_tiny in binary_double) is
    l_most number := most_suspects(p_dataset);
  begin
    jp_work.filled('jp_work_groups');
    insert into jp_work_suspects (point_id)
    with parts as (
      select /*+ use_hash(o g) */ g.group_id, sum(o.weight) as row_count,
        sum(sum(o.weight)) over (order by sum(o.weight), g.group_id rows unbounded preceding) as rows_so_far
      from jp_work_owners o
      join jp_work_groups g on g.point_id = o.centre_id
      group by g.group_id
    )
    select /*+ use_hash(o g t) */ o.point_id
    from jp_work_owners o
    join jp_work_groups g on g.point_id = o.centre_id
    join parts t on t.group_id = g.group_id
    where t.row_count < p_tiny and t.rows_so_far <= l_most;
    commit;
  end take_tiny_parts;

  procedure by_small_clusters(p_dataset in jp_dataset_data%rowtype, p_clusters in pls_integer, p_seed in number) is
    l_fit jp_lloyd.t_fit := jp_lloyd.new_fit(p_dataset);
    l_count pls_integer := many_centres(p_dataset, p_clusters);
    l_sample jp_lloyd.t_points := jp_lloyd.sampled(l_fit, jp_lloyd.all_points(p_dataset), l_count, p_seed);
  begin
    jp_lloyd.seed(l_fit, l_sample, l_count, 1, p_seed);
    jp_lloyd.converge(l_fit, l_sample, c_rough_gain);
    jp_lloyd.assign_all(l_fit);
    jp_work.refill('jp_work_groups', 'select centre_id, centre_id from ' || l_fit.centres);
    take_tiny_parts(p_dataset, p_dataset.row_count / l_count / 2);
  end by_small_clusters;

  -- The paper takes the rows one at a time. Here each cluster offers its farthest row in a round, and those that
  -- are at least half as far as the farthest of all are taken together.
  function new_centres_sql(p_fit in jp_lloyd.t_fit, p_points in jp_lloyd.t_points) return clob is
    l_columns clob := jp_work.repeated('x#', p_fit.dataset.dimensions);
  begin
    return '
      insert into ' || p_fit.centres || ' (start_id, centre_id, is_moving, ' || l_columns || ')
      select /*+ use_hash(f p) */ 1, :centre_count + f.place, 1, ' || l_columns || '
      from (
        select point_id, squared, max(squared) over () as farthest,
          row_number() over (order by squared desc, point_id) as place
        from (
          select o.*, row_number() over (partition by o.centre_id order by o.squared desc, o.point_id) as own_place
          from jp_work_owners o
        )
        where own_place = 1
      ) f
      join ' || p_points.table_name || ' p on p.point_id = f.point_id
      where f.place <= :room
        and f.squared * 4d >= f.farthest
        and f.squared > (
          select coalesce(min(' || jp_validity.squared_sql(p_fit.dataset, 'a', 'b') || '), 0d)
          from ' || p_fit.centres || ' a
          join ' || p_fit.centres || ' b on b.centre_id > a.centre_id
        )';
  end new_centres_sql;

  procedure grow(p_fit in out nocopy jp_lloyd.t_fit, p_clusters in pls_integer, p_seed in number) is
    l_limit pls_integer := many_centres(p_fit.dataset, p_clusters);
    l_sample jp_lloyd.t_points := jp_lloyd.sampled(p_fit, jp_lloyd.all_points(p_fit.dataset), l_limit, p_seed);
    l_new_centres clob := new_centres_sql(p_fit, l_sample);
    l_added pls_integer;
  begin
    -- From as few centres as are wanted, all would be far apart and no row would ever count as far.
    jp_lloyd.seed(p_fit, l_sample, greatest(floor(l_limit / 2), p_clusters), 1, p_seed);
    loop
      jp_lloyd.converge(p_fit, l_sample, 0d, p_most_rounds => 1);
      jp_lloyd.wake(p_fit);
      jp_lloyd.assign(p_fit, l_sample);
      execute immediate l_new_centres using p_fit.centre_count, l_limit - p_fit.centre_count;
      l_added := sql%rowcount;
      exit when l_added = 0;
      p_fit.centre_count := p_fit.centre_count + l_added;
    end loop;
  end grow;

  -- Cutting the longest edges first is joining the shortest first, and stopping in time.
  function edges_to_keep(p_fit in jp_lloyd.t_fit, p_clusters in pls_integer, p_tiny in binary_double)
    return pls_integer
  is
    l_ones jp_heap.t_wholes;
    l_others jp_heap.t_wholes;
    l_rows jp_heap.t_doubles;
  begin
    for i in 1 .. p_fit.centre_count loop
      l_rows(i) := 0d;
    end loop;
    for c in (select o.centre_id, sum(o.weight) as row_count from jp_work_owners o group by o.centre_id) loop
      l_rows(c.centre_id) := c.row_count;
    end loop;
    select s.point_id, s.neighbour_id bulk collect into l_ones, l_others from jp_work_spanning s order by s.edge_number;
    return jp_union.joins_to_keep(l_ones, l_others, l_rows, p_tiny, p_clusters);
  end edges_to_keep;

  procedure by_two_phases(p_dataset in jp_dataset_data%rowtype, p_clusters in pls_integer, p_seed in number) is
    l_fit jp_lloyd.t_fit := jp_lloyd.new_fit(p_dataset);
    l_tiny binary_double := tiny_size(p_dataset, p_clusters);
    l_kept pls_integer;
  begin
    grow(l_fit, p_clusters, p_seed);
    jp_lloyd.assign_all(l_fit);
    jp_spanning.build(jp_centres.as_euclidean(p_dataset), jp_centres.as_points(p_dataset, l_fit.centres));
    l_kept := edges_to_keep(l_fit, p_clusters, l_tiny);
    jp_work.refill(
      'jp_work_edges', 'select point_id, neighbour_id from jp_work_spanning where edge_number <= ' || l_kept
    );
    jp_work.filled('jp_work_edges');
    jp_components.find(l_fit.centre_count);
    take_tiny_parts(p_dataset, l_tiny);
  end by_two_phases;

end jp_suspects;
/
