create or replace package body jp_tree as

  -- Nodes are numbered as in a heap: the root is 1, and halving node n gives 2n and 2n + 1.
  -- Every leaf lies at p_space.depth, and its node_id is its block_id.

  function nodes_at(p_depth in pls_integer) return pls_integer is
  begin
    return power(2, p_depth);
  end nodes_at;

  function boxes_sql(p_space in jp_space.t_space, p_depth in pls_integer) return varchar2 is
  begin
    return '(select * from ' || p_space.boxes || ' where node_id between ' || nodes_at(p_depth)
      || ' and ' || (2 * nodes_at(p_depth) - 1) || ')';
  end boxes_sql;

  -- Each level costs a sort, so in few columns the first levels cut in many parts. The last ones halve,
  -- which keeps leaves near square.
  function next_depth(p_space in jp_space.t_space, p_depth in pls_integer) return pls_integer is
    l_most_halvings pls_integer := greatest(1, 6 - greatest(p_space.dataset.dimensions, 2));
  begin
    return p_depth + least(l_most_halvings, ceil((p_space.depth - p_depth) / 2));
  end next_depth;

  function levels_below(p_space in jp_space.t_space, p_depth in pls_integer) return pls_integer is
  begin
    return case when p_depth < p_space.depth then 1 + levels_below(p_space, next_depth(p_space, p_depth)) else 0 end;
  end levels_below;

  -- The nodes of a depth share out the slots evenly, so a target's slot gives its node at any depth.
  function node_sql(p_space in jp_space.t_space, p_slot in varchar2, p_depth in pls_integer) return varchar2 is
  begin
    return nodes_at(p_depth) || ' + trunc((' || p_slot || ') * ' || nodes_at(p_depth) || ' / '
      || p_space.target_count || ')';
  end node_sql;

  function first_slot_sql(p_space in jp_space.t_space, p_depth in pls_integer) return varchar2 is
  begin
    return 'trunc(((block_id - ' || nodes_at(p_depth) || ') * ' || p_space.target_count || ' + '
      || (nodes_at(p_depth) - 1) || ') / ' || nodes_at(p_depth) || ')';
  end first_slot_sql;

  -- Adds sort_value: each point's value in the column in which its node is widest.
  function across_widest_sql(p_space in jp_space.t_space, p_nodes in clob) return clob is
  begin
    return '
      select /*+ ' || jp_work.streaming('p', 'b') || ' */
        p.*, case b.widest ' || jp_space.each_column(p_space, 'when # then p.x#', ' ') || ' end as sort_value
      from (' || p_nodes || ') p
      join (
        select /*+ no_merge */
          block_id,
          case greatest(' || jp_space.each_column(p_space, 'max(x#) - min(x#)') || ')
            ' || jp_space.each_column(p_space, 'when max(x#) - min(x#) then #', ' ') || '
          end as widest
        from (' || p_nodes || ')
        group by block_id
      ) b on b.block_id = p.block_id';
  end across_widest_sql;

  function home_depth(p_space in jp_space.t_space, p_home_size in pls_integer) return pls_integer is
    l_depth pls_integer := p_space.depth;
  begin
    while l_depth > 0 and trunc(p_space.target_count / nodes_at(l_depth)) < p_home_size loop
      l_depth := l_depth - 1;
    end loop;
    return l_depth;
  end home_depth;

  -- Numbers p_rows in the order of p_order. p_leaf may use that slot.
  procedure place(
    p_space in jp_space.t_space,
    p_rows in clob,
    p_order in varchar2,
    p_leaf in varchar2,
    p_into in varchar2
  ) is
    l_blocks_per_home varchar2(20) := nodes_at(p_space.depth - home_depth(p_space, p_space.home_size));
  begin
    jp_work.refill(p_into, '
      select
        slot, ' || p_leaf || ', trunc((' || p_leaf || ') / ' || l_blocks_per_home || '), null, null, point_id,
        ' || jp_space.each_column(p_space, 'x#') || '
      from (select r.*, row_number() over (order by ' || p_order || ', point_id) - 1 as slot from (' || p_rows || ') r)
      order by slot');
    jp_work.filled(p_into);
  end place;

  -- Boxes are kept for the leaves and for every second depth above them.
  procedure add_boxes(p_space in jp_space.t_space) is
  begin
    jp_work.add_rows(p_space.boxes, '
      select trunc(b.block_id / s.leaf_count), sum(b.point_count),
        ' || jp_space.each_column(p_space, 'min(b.low#), max(b.high#)') || '
      from (
        select /*+ no_merge */
          block_id, count(*) as point_count,
          ' || jp_space.each_column(p_space, 'min(x#) as low#, max(x#) as high#') || '
        from ' || p_space.targets || '
        group by block_id
      ) b
      cross join (
        select power(4, level - 1) as leaf_count
        from dual
        connect by level <= ' || to_char(1 + trunc(p_space.depth / 2)) || '
      ) s
      group by trunc(b.block_id / s.leaf_count)');
    jp_work.filled(p_space.boxes);
  end add_boxes;

  procedure build(
    p_space in out nocopy jp_space.t_space,
    p_points in varchar2,
    p_block_size in pls_integer,
    p_home_size in pls_integer
  ) is
    l_width pls_integer := p_space.dataset.dimensions;
    l_depth pls_integer := 0;
    l_level varchar2(128);
    l_slot varchar2(300);
    l_values constant clob := 'point_id, ' || jp_space.each_column(p_space, 'x#');
    l_nodes clob := 'select 1 as block_id, ' || l_values || ' from ' || p_points;
  begin
    p_space.depth := greatest(0, round(ln(p_space.target_count / p_block_size) / ln(2)));
    p_space.block_count := nodes_at(p_space.depth);
    p_space.home_size := trunc(p_space.target_count / nodes_at(home_depth(p_space, p_home_size)));
    p_space.boxes := jp_work.shaped_table('boxes', l_width, 'node_id number(9), point_count number(9), '
      || jp_space.each_column(p_space, 'low# binary_double, high# binary_double'));

    while next_depth(p_space, l_depth) < p_space.depth loop
      -- Each level reads one table and writes the other, and the last must write the targets.
      l_level := case
        when mod(levels_below(p_space, l_depth), 2) = 0 then jp_space.placed_table(p_space, 'rest')
        else p_space.targets
      end;
      l_slot := first_slot_sql(p_space, l_depth)
        || ' + row_number() over (partition by block_id order by sort_value, point_id) - 1';
      l_depth := next_depth(p_space, l_depth);
      jp_work.refill(l_level, '
        select null, ' || node_sql(p_space, l_slot, l_depth) || ', null, null, null, ' || l_values || '
        from (' || across_widest_sql(p_space, l_nodes) || ')');
      l_nodes := 'select block_id, ' || l_values || ' from ' || l_level;
    end loop;
    place(
      p_space,
      across_widest_sql(p_space, l_nodes),
      p_order => 'block_id, sort_value',
      p_leaf => node_sql(p_space, 'slot', p_space.depth),
      p_into => p_space.targets
    );

    add_boxes(p_space);
    jp_work.refill('jp_work_blocks', '
      select node_id, point_count, null, null, null from ' || boxes_sql(p_space, p_space.depth));
  end build;

  -- Rounding keeps order, so the gap to a box never exceeds the distance to a point inside it.
  function gap_sql(p_space in jp_space.t_space) return clob is
  begin
    return jp_metric.reduced_sql(p_space.dataset, 'q.x# - least(greatest(q.x#, b.low#), b.high#)');
  end gap_sql;

  -- Walks queries from the root to the leaves in one pipeline. Each step joins them to the next
  -- boxes down, and keeps the rows that pass p_test, which sees the value of p_measure.
  function descent_sql(
    p_space in jp_space.t_space,
    p_queries in clob,
    p_carried in clob,
    p_measure in clob,
    p_test in varchar2
  ) return clob is
    l_sql clob := 'select ' || p_carried || ', 1 as block_id, 0d as measured from (' || p_queries || ') q';
    l_from pls_integer := 0;
    l_to pls_integer;
    l_stride pls_integer;
  begin
    while l_from < p_space.depth loop
      -- High up in few columns a query meets few boxes, so a long step adds little, and it spares a join.
      l_stride := case when p_space.dataset.dimensions <= 3 and p_space.depth - l_from >= 6 then 4 else 2 end;
      l_to := least(p_space.depth, l_from + l_stride + mod(p_space.depth - l_from, 2));
      l_sql := '
        select * from (
          select /*+ no_merge ' || jp_work.streaming('q', 'b') || ' */
            ' || p_carried || ', b.node_id as block_id, ' || p_measure || ' as measured
          from (' || l_sql || ') q
          join ' || boxes_sql(p_space, l_to) || ' b
            on trunc(b.node_id / ' || to_char(nodes_at(l_to - l_from)) || ') = q.block_id
        )
        where ' || p_test;
      l_from := l_to;
    end loop;
    return l_sql;
  end descent_sql;

  procedure place_queries(p_space in jp_space.t_space, p_points in varchar2) is
  begin
    place(
      p_space,
      descent_sql(
        p_space,
        p_queries => 'select * from ' || p_points,
        p_carried => 'q.point_id, ' || jp_space.each_column(p_space, 'q.x#'),
        p_measure => 'row_number() over (partition by q.point_id order by ' || gap_sql(p_space) || ')',
        p_test => 'measured = 1'
      ),
      p_order => 'block_id',
      p_leaf => 'block_id',
      p_into => p_space.queries
    );
  end place_queries;

  procedure guess_reaches(p_space in jp_space.t_space, p_batch in varchar2, p_count in number) is
  begin
    jp_work.refill('jp_work_guesses', '
      select /*+ ' || jp_work.streaming('t', 'q') || ' */
        q.block_id,
        percentile_disc(' || jp_space.fraction_sql(p_count, p_space.home_size) || ')
          within group (order by ' || jp_space.reduced_sql(p_space) || ')
      from ' || p_space.targets || ' t
      join (
        select /*+ no_merge */ block_id, home_id, ' || jp_space.each_column(p_space, 'avg(x#) as x#') || '
        from ' || p_batch || '
        group by block_id, home_id
      ) q on q.home_id = t.home_id
      group by q.block_id');
  end guess_reaches;

  -- A block's queries walk the tree together, as one box. Only at the leaves is each tested alone.
  function guessed_visits_sql(p_space in jp_space.t_space, p_batch in varchar2, p_count in number) return clob is
    l_crowd pls_integer := power(3, p_space.dataset.dimensions)
      * (3 + p_count * p_space.block_count / p_space.target_count);
    l_near_blocks clob := descent_sql(
      p_space,
      p_queries => '
        select /*+ no_merge ' || jp_work.streaming('p', 'g') || ' */
          p.block_id as own_id, g.reach,
          ' || jp_space.each_column(p_space, 'min(p.x#) as low#, max(p.x#) as high#') || '
        from ' || p_batch || ' p
        join jp_work_guesses g on g.block_id = p.block_id
        group by p.block_id, g.reach',
      p_carried => 'q.own_id, q.reach, ' || jp_space.each_column(p_space, 'q.low#, q.high#'),
      p_measure => jp_metric.reduced_sql(p_space.dataset, 'greatest(b.low# - q.high#, q.low# - b.high#, 0d)')
        || ' * ' || jp_space.c_margin,
      p_test => 'measured <= reach'
    );
  begin
    return '
      select slot, block_id, reach
      from (
        select /*+ no_merge ' || jp_work.streaming('q', 'b') || ' */
          q.slot, b.node_id as block_id, b.reach, ' || gap_sql(p_space) || ' as gap
        from ' || p_batch || ' q
        join (
          select /*+ no_merge ' || jp_work.streaming('n', 'x') || ' */ n.own_id, n.reach, x.*
          from (
            select own_id, block_id, reach, count(*) over (partition by own_id) as block_count
            from (' || l_near_blocks || ')
          ) n
          join ' || boxes_sql(p_space, p_space.depth) || ' x on x.node_id = n.block_id
          where n.block_count <= ' || to_char(l_crowd) || '
        ) b on b.own_id = q.block_id
      )
      where gap * ' || jp_space.c_margin || ' <= reach';
  end guessed_visits_sql;

  function visits_sql(p_space in jp_space.t_space, p_queries in clob) return clob is
  begin
    return 'select slot, block_id, reach, measured as gap, measured as remoteness from (' || descent_sql(
      p_space,
      p_queries => p_queries,
      p_carried => 'q.slot, q.reach, ' || jp_space.each_column(p_space, 'q.x#'),
      p_measure => gap_sql(p_space) || ' * ' || jp_space.c_margin,
      p_test => 'measured <= reach'
    ) || ')';
  end visits_sql;

end jp_tree;
/
