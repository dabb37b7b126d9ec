create or replace package body jp_c2p as

  -- Both phases only add edges to jp_work_c2p_edges, whose components are the clusters.
  -- A centre goes by the least point_id that it stands for.

  c_most_subclusters constant pls_integer := 500;
  c_usual_subclusters constant pls_integer := 100;
  c_most_chosen_clusters constant pls_integer := 20;
  c_clear_jump constant binary_double := 1.3d;
  -- The sums of one query block must fit in a database block (ORA-01467).
  c_slice_columns constant pls_integer := 128;

  -- Centres are numbered from 1 here. squares holds the squared distance of i and j at (i - 1) * count + j.
  type t_centres is record (point_ids jp_heap.t_wholes, weights jp_heap.t_doubles, squares jp_heap.t_doubles);
  type t_pairs is record (firsts jp_heap.t_wholes, seconds jp_heap.t_wholes, squares jp_heap.t_doubles);

  -- Sums run in the order of point_id, since the last bit of a centre could break a tie.
  function centres_sql(p_points in varchar2, p_width in pls_integer) return clob is
    c_order constant varchar2(100) := ' over (partition by group_id order by point_id';
    c_so_far constant varchar2(200) := c_order || ' rows between unbounded preceding and current row)';
    l_sums clob := ',
      lead(point_id)' || c_order || ') as next_id,
      min(point_id)' || c_so_far || ' as first_id,
      sum(weight)' || c_so_far || ' as row_count';
    l_rows clob := '
      select /*+ ' || jp_work.streaming('p', 'g') || ' */ g.group_id, p.*
      from ' || p_points || ' p
      join jp_work_groups g on g.point_id = p.point_id';
  begin
    for i in 1 .. p_width loop
      l_sums := l_sums || (', sum(x' || i || ' * weight)' || c_so_far || ' as sum' || i);
      if mod(i, c_slice_columns) = 0 or i = p_width then
        l_rows := 'select r.*' || l_sums || ' from (' || l_rows || ') r';
        l_sums := null;
      end if;
    end loop;
    return 'select first_id, row_count, ' || jp_work.repeated('sum# / row_count', p_width) || '
      from (' || l_rows || ')
      where next_id is null';
  end centres_sql;

  -- Phase 1. Each round at least halves the points; the last takes only as many of the closest pairs as it needs.
  -- Returns the table of centres.
  function subclusters(p_dataset in jp_dataset_data%rowtype, p_wanted in pls_integer) return varchar2 is
    l_points varchar2(128) := p_dataset.points_table;
    l_centres varchar2(128);
    l_count pls_integer := p_dataset.point_count;
    l_round pls_integer := 0;
  begin
    while l_count > p_wanted loop
      l_round := l_round + 1;
      jp_search.nearest(p_dataset, 1, l_points, l_points);
      jp_work.refill('jp_work_edges', '
        select least(point_id, neighbour_id) as one_id, greatest(point_id, neighbour_id) as other_id
        from jp_work_neighbours
        group by least(point_id, neighbour_id), greatest(point_id, neighbour_id)
        order by min(distance), one_id, other_id
        fetch first ' || (l_count - p_wanted) || ' rows only');
      jp_work.add_rows('jp_work_c2p_edges', 'select point_id, neighbour_id from jp_work_edges');
      jp_components.find(p_dataset.point_count);
      l_centres := jp_rows.empty_table(p_dataset, 'c2p_centres' || mod(l_round, 2));
      l_count := jp_work.added(l_centres, centres_sql(l_points, p_dataset.dimensions));
      jp_work.filled(l_centres);
      l_points := l_centres;
    end loop;
    return l_points;
  end subclusters;

  -- Joins each small subcluster to the nearest of the others, and returns SQL for those others, numbered from 1.
  function large_subclusters_sql(
    p_dataset in jp_dataset_data%rowtype,
    p_centres in varchar2,
    p_count in pls_integer,
    p_least_count in pls_integer
  ) return varchar2 is
    l_least_rows number(18) := ceil(p_dataset.point_count / p_count / 3);
    l_large_count pls_integer;
  begin
    execute immediate 'select count(*) from ' || p_centres || ' where weight >= :least_rows'
      into l_large_count
      using l_least_rows;
    if l_large_count < p_least_count then
      l_least_rows := 0;
    end if;
    jp_work.add_rows('jp_work_c2p_edges', 'select point_id, neighbour_id from (' || jp_space.lists_sql('
      select a.point_id, b.point_id as neighbour_id,
        ' || jp_metric.reduced_sql(p_dataset, 'a.x# - b.x#') || ' as reduced
      from ' || p_centres || ' a
      cross join ' || p_centres || ' b
      where a.weight < ' || to_char(l_least_rows) || ' and b.weight >= ' || to_char(l_least_rows),
      'point_id', 1) || ')');
    return '(select row_number() over (order by c.point_id) as place, c.* from ' || p_centres || ' c
      where c.weight >= ' || l_least_rows || ')';
  end large_subclusters_sql;

  procedure read_centres(
    p_dataset in jp_dataset_data%rowtype,
    p_query in varchar2,
    p_centres in out nocopy t_centres,
    p_pairs in out nocopy t_pairs
  ) is
    l_pairs constant clob := '
      select a.place as one, b.place as other, ' || jp_metric.reduced_sql(p_dataset, 'a.x# - b.x#') || ' as square
      from ' || p_query || ' a
      cross join ' || p_query || ' b';
    l_firsts jp_heap.t_wholes;
    l_seconds jp_heap.t_wholes;
    l_values jp_heap.t_doubles;
  begin
    execute immediate 'select point_id, to_binary_double(weight) from ' || p_query || ' order by place'
      bulk collect into l_firsts, l_values;
    p_centres.point_ids := l_firsts;
    p_centres.weights := l_values;
    execute immediate 'select square from (' || l_pairs || ') order by one, other' bulk collect into l_values;
    p_centres.squares := l_values;
    execute immediate 'select one, other, square from (' || l_pairs || ') where one < other order by square, one, other'
      bulk collect into l_firsts, l_seconds, l_values;
    p_pairs.firsts := l_firsts;
    p_pairs.seconds := l_seconds;
    p_pairs.squares := l_values;
  end read_centres;

  -- Phase 2, down to one cluster. The member nearest a cluster's centre is the one with the least weighted sum of
  -- squared distances to all members, so no coordinates are needed.
  -- p_largest is the share of the rows that the largest cluster holds after each merge.
  function merges_of(
    p_centres in t_centres,
    p_pairs in t_pairs,
    p_representatives in number,
    p_largest out nocopy jp_heap.t_doubles
  ) return t_pairs is
    type t_flags is table of boolean index by pls_integer;
    l_count constant pls_integer := p_centres.point_ids.count;
    l_cluster_of jp_heap.t_wholes;
    l_scatters jp_heap.t_doubles;
    l_represents t_flags;
    l_merges t_pairs;
    l_next pls_integer := 1;
    l_sizes jp_heap.t_doubles := p_centres.weights;
    l_rows binary_double := 0d;
    l_largest binary_double := 0d;

    procedure join_clusters(p_one in pls_integer, p_other in pls_integer) is
      l_moved jp_heap.t_wholes;
      l_members jp_heap.t_heap;
      l_member pls_integer;
      l_square binary_double;
    begin
      for i in 1 .. l_count loop
        if l_cluster_of(i) = p_other then
          l_moved(l_moved.count + 1) := i;
        end if;
      end loop;
      for i in 1 .. l_count loop
        if l_cluster_of(i) = p_one then
          for j in 1 .. l_moved.count loop
            l_member := l_moved(j);
            l_square := p_centres.squares((i - 1) * l_count + l_member);
            l_scatters(i) := l_scatters(i) + p_centres.weights(l_member) * l_square;
            l_scatters(l_member) := l_scatters(l_member) + p_centres.weights(i) * l_square;
          end loop;
          jp_heap.put(l_members, i, l_scatters(i));
        end if;
      end loop;
      for j in 1 .. l_moved.count loop
        l_cluster_of(l_moved(j)) := p_one;
        jp_heap.put(l_members, l_moved(j), l_scatters(l_moved(j)));
      end loop;
      for place in 1 .. l_members.items.count loop
        l_member := jp_heap.pop(l_members);
        if place <= p_representatives and not l_represents(l_member) then
          -- Its pairs have been passed over, and count again.
          l_next := 1;
        end if;
        l_represents(l_member) := place <= p_representatives;
      end loop;
    end join_clusters;
  begin
    for i in 1 .. l_count loop
      l_cluster_of(i) := i;
      l_scatters(i) := 0d;
      l_represents(i) := true;
      l_rows := l_rows + l_sizes(i);
      l_largest := greatest(l_largest, l_sizes(i));
    end loop;
    for step in 1 .. l_count - 1 loop
      while not (l_represents(p_pairs.firsts(l_next)) and l_represents(p_pairs.seconds(l_next)))
        or l_cluster_of(p_pairs.firsts(l_next)) = l_cluster_of(p_pairs.seconds(l_next))
      loop
        l_next := l_next + 1;
      end loop;
      l_merges.firsts(step) := p_centres.point_ids(p_pairs.firsts(l_next));
      l_merges.seconds(step) := p_centres.point_ids(p_pairs.seconds(l_next));
      l_merges.squares(step) := p_pairs.squares(l_next);
      declare
        -- Copies, as Oracle may pass an element by reference, and these two change.
        l_one constant pls_integer := l_cluster_of(p_pairs.firsts(l_next));
        l_other constant pls_integer := l_cluster_of(p_pairs.seconds(l_next));
      begin
        join_clusters(l_one, l_other);
        l_sizes(l_one) := l_sizes(l_one) + l_sizes(l_other);
        l_largest := greatest(l_largest, l_sizes(l_one));
        p_largest(step) := l_largest / l_rows;
      end;
    end loop;
    return l_merges;
  end merges_of;

  -- The first clear jump in the merging distance, or else the greatest. The greatest alone would take clusters that
  -- lie in distant groups for those groups.
  function count_at_jump(p_squares in jp_heap.t_doubles) return pls_integer is
    l_count pls_integer := 1;
    l_best binary_double := 1d;
    l_last pls_integer;
  begin
    for candidate in 2 .. least(c_most_chosen_clusters, trunc((p_squares.count + 1) / 2)) loop
      l_last := p_squares.count + 1 - candidate;
      if p_squares(l_last) > 0d and p_squares(l_last + 1) > l_best * p_squares(l_last) then
        l_best := least(p_squares(l_last + 1) / p_squares(l_last), c_clear_jump * c_clear_jump);
        l_count := candidate;
      end if;
    end loop;
    return l_count;
  end count_at_jump;

  -- In noise the distances rise evenly, and a jump only cuts off a scrap. Then every merge that is long beside the
  -- others is undone.
  function chosen_count(p_squares in jp_heap.t_doubles, p_largest in jp_heap.t_doubles) return pls_integer is
    l_count constant pls_integer := count_at_jump(p_squares);
    l_last constant pls_integer := p_squares.count + 1 - l_count;
    l_lengths jp_heap.t_heap;
    l_sorted jp_heap.t_doubles;
    l_merge pls_integer;
    l_fence binary_double;
    l_long pls_integer := 0;
  begin
    if p_squares.count < c_most_chosen_clusters or l_count = 1 or p_largest(l_last) <= 0.5d
      or (p_largest(l_last) <= 0.95d and p_squares(l_last + 1) > c_clear_jump * c_clear_jump * p_squares(l_last))
    then
      return l_count;
    end if;
    for i in 1 .. p_squares.count loop
      jp_heap.put(l_lengths, i, p_squares(i));
    end loop;
    for i in 1 .. p_squares.count loop
      l_merge := jp_heap.pop(l_lengths);
      l_sorted(i) := sqrt(p_squares(l_merge));
    end loop;
    l_fence := 1.5d * l_sorted(ceil(0.75 * l_sorted.count)) - 0.5d * l_sorted(ceil(0.25 * l_sorted.count));
    for i in 1 .. l_sorted.count loop
      l_long := l_long + case when l_sorted(i) > l_fence then 1 else 0 end;
    end loop;
    return greatest(l_count, least(l_long + 1, c_most_chosen_clusters));
  end chosen_count;

  procedure group_points(
    p_dataset in jp_dataset_data%rowtype,
    p_clusters in pls_integer,
    p_subclusters in pls_integer,
    p_representatives in number
  ) is
    l_table varchar2(128);
    l_centres t_centres;
    l_pairs t_pairs;
    l_largest jp_heap.t_doubles;
    l_clusters pls_integer;
    l_firsts jp_heap.t_wholes;
    l_seconds jp_heap.t_wholes;
  begin
    jp_run.stage('subclusters');
    jp_work.clear('jp_work_c2p_edges');
    l_table := subclusters(p_dataset, p_subclusters);

    jp_run.stage('merges');
    read_centres(
      p_dataset,
      large_subclusters_sql(p_dataset, l_table, least(p_subclusters, p_dataset.point_count), nvl(p_clusters, 2)),
      l_centres,
      l_pairs
    );
    l_pairs := merges_of(l_centres, l_pairs, p_representatives, l_largest);
    l_clusters := coalesce(p_clusters, chosen_count(l_pairs.squares, l_largest));
    jp_run.resolved_number('clusters', l_clusters);

    jp_run.stage('labels');
    l_firsts := l_pairs.firsts;
    l_seconds := l_pairs.seconds;
    jp_work.refill('jp_work_edges', 'select point_id, neighbour_id from jp_work_c2p_edges');
    forall i in 1 .. l_centres.point_ids.count - l_clusters
      insert into jp_work_edges (point_id, neighbour_id) values (l_firsts(i), l_seconds(i));
    jp_work.filled('jp_work_edges');
    jp_components.find(p_dataset.point_count);
  end group_points;

  procedure check_dataset(p_dataset in jp_dataset_data%rowtype, p_clusters in number) is
  begin
    if jp_probe.serves(p_dataset) or p_dataset.metric not in ('euclidean', 'sqeuclidean', 'cosine', 'haversine') then
      jp_error.fail(jp_error.c_wrong_kind, 'c2p takes means of rows, so it needs numbers under euclidean, sqeuclidean,'
        || ' cosine or haversine, not ' || p_dataset.kind || ' under ' || p_dataset.metric || '; mst takes any data');
    elsif p_dataset.max_distance is not null then
      jp_error.fail(jp_error.c_bad_argument, 'max_distance does not apply to c2p; leave it out, or use mst');
    end if;
    jp_error.check_limit('distinct rows for the c2p method', p_dataset.point_count, g_most_points);
    jp_error.check_limit('columns for the c2p method', p_dataset.dimensions, c_most_columns);
    if p_clusters > p_dataset.point_count then
      jp_run.notice('There are only ' || p_dataset.point_count || ' distinct rows, so each is a cluster');
    end if;
  end check_dataset;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_subclusters in number default null,
    p_representatives in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_subclusters pls_integer;
    l_representatives number;
  begin
    jp_run.begin_run(p_name, 'c2p', 'jp_c2p.run');
    jp_argument.take_whole('clusters', p_clusters, 1, c_most_subclusters);
    jp_argument.take_whole('subclusters', p_subclusters, nvl(p_clusters, 2), c_most_subclusters);
    jp_argument.take_whole('representatives', p_representatives, 1);
    jp_argument.take_whole('min_size', p_min_size, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    check_dataset(l_dataset, p_clusters);

    l_subclusters :=
      nvl(p_subclusters, least(greatest(c_usual_subclusters, 4 * nvl(p_clusters, 0)), c_most_subclusters));
    l_representatives := nvl(p_representatives, ceil(l_subclusters / 2));
    jp_run.resolved_number('subclusters', l_subclusters);
    jp_run.resolved_number('representatives', l_representatives);
    group_points(l_dataset, p_clusters, l_subclusters, l_representatives);
    jp_result.store_labels(l_dataset, p_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_c2p;
/
