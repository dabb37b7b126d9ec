create or replace package body jp_bridges as

  c_leaf_size constant pls_integer := 16;
  c_beam_width constant pls_integer := 4;
  c_few_groups constant pls_integer := 32;

  function uses_boxes(p_dataset in jp_dataset_data%rowtype) return boolean is
  begin
    return not jp_probe.serves(p_dataset) and p_dataset.dimensions <= c_most_box_columns;
  end uses_boxes;

  function distance_sql(p_space in jp_space.t_space, p_gap in varchar2) return clob is
  begin
    return jp_metric.from_reduced_sql(p_space.dataset, jp_metric.reduced_sql(p_space.dataset, p_gap));
  end distance_sql;

  -- Of rows with group_id, point_id, neighbour_id and distance, keeps each group's shortest.
  procedure add_shortest(p_edges in clob) is
  begin
    jp_work.add_rows('jp_work_bridges', '
      select point_id, neighbour_id, distance
      from (
        select e.*, row_number() over (partition by group_id order by distance, point_id, neighbour_id) as place
        from (' || p_edges || ') e
      )
      where place = 1');
  end add_shortest;

  -- One step of a dual-tree walk (March, Ram and Gray, KDD 2010). A group's share of a node is paired with each
  -- node within its reach that holds a point of another group. p_leaves is the number of leaves under a node.
  function step_sql(
    p_space in jp_space.t_space,
    p_shares in varchar2,
    p_pairs in varchar2,
    p_leaves in pls_integer,
    p_children in pls_integer
  ) return clob is
    l_node constant varchar2(100) := 'trunc(block_id / ' || p_leaves || ')';
    l_box constant clob := jp_space.each_column(p_space, 'min(low#) as low#, max(high#) as high#');
  begin
    return '
      select group_id, node_id, other_id, reach, apart
      from (
        select /*+ no_merge ' || jp_work.streaming('p', 'q b') || ' */
          p.group_id, q.node_id, b.node_id as other_id, p.reach, b.low_group, b.high_group,
          greatest(
            q.clearance, b.clearance,
            ' || distance_sql(p_space, 'greatest(b.low# - q.high#, q.low# - b.high#, 0d)') || '
              * ' || jp_space.c_margin || '
          ) as gap,
          ' || distance_sql(p_space, '(b.low# - q.low#) + (b.high# - q.high#)') || ' as apart
        from ' || p_pairs || ' p
        join (
          select /*+ no_merge */ group_id, ' || l_node || ' as node_id, min(clearance) as clearance, ' || l_box || '
          from ' || p_shares || '
          group by group_id, ' || l_node || '
        ) q on q.group_id = p.group_id and trunc(q.node_id / ' || to_char(p_children) || ') = p.node_id
        join (
          select /*+ no_merge */
            ' || l_node || ' as node_id, min(group_id) as low_group, max(group_id) as high_group,
            min(clearance) as clearance, ' || l_box || '
          from ' || p_shares || '
          group by ' || l_node || '
        ) b on trunc(b.node_id / ' || to_char(p_children) || ') = p.other_id
      )
      where gap < reach and (low_group <> group_id or high_group <> group_id)';
  end step_sql;

  -- Walks from the root to the leaves and compares the points there. With p_width, a group keeps only so many of
  -- its nearest pairs at each step: that is quick, and finds a short edge, though maybe not the shortest.
  procedure walk(
    p_space in jp_space.t_space,
    p_points in varchar2,
    p_shares in varchar2,
    p_resting in pls_integer,
    p_reaches in varchar2,
    p_width in pls_integer
  ) is
    l_pairs varchar2(128) := 'jp_work_node_pairs1';
    l_depth pls_integer := 0;
    l_levels pls_integer;
    l_step clob;
  begin
    jp_work.refill(l_pairs, '
      select group_id, 1, 1, reach from (' || p_reaches || ') where reach > clearance and group_id <> ' || p_resting);
    while l_depth < p_space.depth loop
      l_levels := least(case when p_width is null and p_space.dataset.dimensions > 3 then 1 else 2 end,
        p_space.depth - l_depth);
      l_depth := l_depth + l_levels;
      l_step := step_sql(p_space, p_shares, l_pairs, power(2, p_space.depth - l_depth), power(2, l_levels));
      if p_width is not null then
        l_step := '
          select *
          from (
            select s.*, row_number() over (partition by group_id order by apart, node_id, other_id) as place
            from (' || l_step || ') s
          )
          where place <= ' || to_char(p_width);
      end if;
      l_pairs := jp_work.other_copy(l_pairs);
      jp_work.refill(l_pairs, 'select group_id, node_id, other_id, reach from (' || l_step || ')');
    end loop;

    add_shortest('
      select group_id, point_id, neighbour_id, distance
      from (
        select /*+ no_merge ' || jp_work.streaming('q', 't') || ' */
          q.group_id, q.point_id, t.point_id as neighbour_id, q.reach,
          ' || distance_sql(p_space, 'q.x# - t.x#') || ' as distance
        from (
          select /*+ no_merge ' || jp_work.streaming('p', 'q b') || ' */
            q.*, p.reach, b.block_id as other_id, b.group_id as other_group,
            greatest(q.clearance, ' || distance_sql(p_space, 'q.x# - least(greatest(q.x#, b.low#), b.high#)') || '
              * ' || jp_space.c_margin || ') as gap
          from ' || l_pairs || ' p
          join ' || p_shares || ' b on b.block_id = p.other_id and b.group_id <> p.group_id
          join ' || p_points || ' q on q.block_id = p.node_id and q.group_id = p.group_id
        ) q
        join ' || p_points || ' t on t.block_id = q.other_id and t.group_id = q.other_group
        where q.gap < q.reach
      )
      where distance < reach');
  end walk;

  procedure search_boxes(p_search in out nocopy t_search, p_members in varchar2, p_resting in pls_integer) is
    c_shared_columns constant varchar2(100) := 'group_id number(9), block_id number(9), clearance binary_double, ';
    l_space jp_space.t_space := p_search.layout;
    l_points varchar2(128);
    l_shares varchar2(128);
  begin
    if l_space.boxes is null then
      l_space.targets := jp_space.placed_table(l_space, 'targets');
      jp_tree.build(l_space, p_search.points, p_block_size => c_leaf_size, p_home_size => c_leaf_size);
      p_search.layout := l_space;
    end if;
    l_points := jp_work.shaped_table('span_points', l_space.dataset.dimensions,
      c_shared_columns || 'point_id number(9), ' || jp_space.each_column(l_space, 'x# binary_double'));
    l_shares := jp_work.shaped_table('span_shares', l_space.dataset.dimensions,
      c_shared_columns || jp_space.each_column(l_space, 'low# binary_double, high# binary_double'));
    jp_work.add_rows(l_points, '
      select /*+ ' || jp_work.streaming('t', 'm') || ' */
        m.group_id, t.block_id, m.clearance, t.point_id, ' || jp_space.each_column(l_space, 't.x#') || '
      from ' || l_space.targets || ' t
      join ' || p_members || ' m on m.point_id = t.point_id');
    jp_work.add_rows(l_shares, '
      select group_id, block_id, min(clearance), ' || jp_space.each_column(l_space, 'min(x#), max(x#)') || '
      from ' || l_points || '
      group by group_id, block_id');

    walk(l_space, l_points, l_shares, p_resting, 'select * from jp_work_span_groups', c_beam_width);
    walk(l_space, l_points, l_shares, p_resting, '
      select /*+ use_hash(g f) */ g.group_id, g.clearance, coalesce(f.distance, g.reach) as reach
      from jp_work_span_groups g
      left join (
        select /*+ no_merge ' || jp_work.streaming('m', 'b') || ' */ m.group_id, b.distance
        from ' || p_members || ' m
        join jp_work_bridges b on b.point_id = m.point_id
      ) f on f.group_id = g.group_id', null);
  end search_boxes;

  -- Adds each group's shortest edge from the points that meet one condition to those that meet another.
  procedure search_between(p_search in t_search, p_members in varchar2, p_from in varchar2, p_to in varchar2) is
    l_queries constant varchar2(128) := jp_rows.empty_table(p_search.layout.dataset, 'span_from');
    l_targets constant varchar2(128) := jp_rows.empty_table(p_search.layout.dataset, 'span_to');
    l_points constant clob := '
      select /*+ ' || jp_work.streaming('p', 'm g') || ' */ p.*
      from ' || p_search.points || ' p
      join ' || p_members || ' m on m.point_id = p.point_id
      join jp_work_span_groups g on g.group_id = m.group_id
      where ';
  begin
    if jp_work.added(l_queries, l_points || p_from) > 0 and jp_work.added(l_targets, l_points || p_to) > 0 then
      jp_work.filled(l_queries);
      jp_work.filled(l_targets);
      jp_search.nearest(p_search.layout.dataset, 1, l_queries, l_targets, p_skip_self => false);
      add_shortest('
        select /*+ ' || jp_work.streaming('n', 'm') || ' */ m.group_id, n.point_id, n.neighbour_id, n.distance
        from jp_work_neighbours n
        join ' || p_members || ' m on m.point_id = n.point_id');
    end if;
  end search_between;

  -- Two groups differ in some bit of their numbers, so two searches for each bit try every pair.
  procedure search_by_bits(
    p_search in t_search,
    p_members in varchar2,
    p_group_count in pls_integer,
    p_resting in pls_integer
  ) is
    l_bit pls_integer := 1;
    l_side varchar2(100);
  begin
    while l_bit < p_group_count loop
      l_side := 'mod(trunc((m.group_id - 1) / ' || l_bit || '), 2)';
      for side in 0 .. 1 loop
        search_between(
          p_search,
          p_members,
          p_from => l_side || ' = ' || side || ' and m.clearance < g.reach and m.group_id <> ' || p_resting,
          p_to => l_side || ' <> ' || side
        );
      end loop;
      l_bit := l_bit * 2;
    end loop;
  end search_by_bits;

  -- Each group is the target of all the smaller ones, so no two points are compared twice.
  procedure search_every_pair(p_search in t_search, p_members in varchar2) is
    l_groups jp_heap.t_wholes;
    l_smaller varchar2(1000) := '0';
  begin
    select g.group_id bulk collect into l_groups from jp_work_span_groups g order by g.point_count, g.group_id;
    for i in 2 .. l_groups.count loop
      l_smaller := l_smaller || ', ' || l_groups(i - 1);
      search_between(p_search, p_members, 'm.group_id in (' || l_smaller || ')', 'm.group_id = ' || l_groups(i));
    end loop;
  end search_every_pair;

  procedure find(
    p_search in out nocopy t_search,
    p_members in varchar2,
    p_group_count in pls_integer,
    p_resting in pls_integer
  ) is
  begin
    jp_work.clear('jp_work_bridges');
    if uses_boxes(p_search.layout.dataset) then
      search_boxes(p_search, p_members, p_resting);
    elsif p_group_count > c_few_groups then
      search_by_bits(p_search, p_members, p_group_count, p_resting);
    else
      search_every_pair(p_search, p_members);
      p_search.is_complete := true;
    end if;
  end find;

end jp_bridges;
/
