create or replace package body jp_coarse as

  c_refining_rounds constant pls_integer := 2;

  -- The tables that hold the present level.
  g_arcs varchar2(128);
  g_point_cells varchar2(128);

  -- An edge is strong if it is short and comes early in both lists. Ranks let it fade out at the end of a list,
  -- so that a cut hangs less on which edges just got in. Whole numbers add up the same in any order.
  procedure weigh_edges(p_k in pls_integer) is
    l_usual binary_double;
  begin
    select nvl(percentile_disc(0.5) within group (order by n.distance), 1d)
    into l_usual
    from jp_work_neighbours n
    where n.distance > 0;
    jp_work.clear('jp_work_arcs0');
    insert /*+ append */ into jp_work_arcs0 (from_id, to_id, strength, edge_count)
    with edges as (
      select
        least(n.point_id, n.neighbour_id) as low_id,
        greatest(n.point_id, n.neighbour_id) as high_id,
        sum(p_k + 1 - n.neighbour_rank) * 16777216d as earliness,
        1d + least(min(n.distance) / l_usual, 1e9d) as remoteness
      from jp_work_neighbours n
      group by least(n.point_id, n.neighbour_id), greatest(n.point_id, n.neighbour_id)
    )
    select e.low_id, e.high_id, ceil(e.earliness / (e.remoteness * e.remoteness)), 1 from edges e
    union all
    select e.high_id, e.low_id, ceil(e.earliness / (e.remoteness * e.remoteness)), 1 from edges e;
    commit;
    g_arcs := 'jp_work_arcs0';
    g_point_cells := 'jp_work_point_cells1';
    jp_work.refill(g_point_cells, 'select distinct from_id, from_id as cell_id from jp_work_arcs0');
  end weigh_edges;

  -- Fills jp_work_coarse_cells with the cells that have a neighbour, and returns how many they are.
  function count_cells return pls_integer is
  begin
    jp_work.clear('jp_work_coarse_cells');
    return jp_work.added('jp_work_coarse_cells', '
      select cell_id, count(*)
      from ' || g_point_cells || '
      where cell_id in (select /*+ hash_sj */ from_id from ' || g_arcs || ' where from_id <> to_id)
      group by cell_id');
  end count_cells;

  -- Each cell picks the neighbour to which its points are tied most densely, and two that pick each other
  -- become one. With p_gathers, the cells that picked one of such a pair join it too.
  -- A jitter of 5% keeps evenly spaced points from all picking the same way, which would make no pairs.
  procedure match_cells(p_most_points in number, p_gathers in boolean) is
  begin
    jp_work.refill('jp_work_moves', '
      with picks as (
        select from_id, to_id
        from (
          select /*+ ' || jp_work.streaming('e', 'a b') || ' */
            e.from_id,
            e.to_id,
            row_number() over (
              partition by e.from_id
              order by
                e.strength * (20000 + mod((mod(e.from_id, 1009) + 7) * (mod(e.to_id, 1009) + 7) * 389, 1009))
                  / (cast(a.point_count as binary_double) * b.point_count) desc,
                e.to_id
            ) as choice
          from ' || g_arcs || ' e
          join jp_work_coarse_cells a on a.cell_id = e.from_id
          join jp_work_coarse_cells b on b.cell_id = e.to_id
          where e.from_id <> e.to_id and a.point_count + b.point_count <= ' || p_most_points || '
        )
        where choice = 1
      )
      select /*+ ' || jp_work.streaming('p', 'q r') || ' */ p.from_id, least(q.from_id, q.to_id)
      from picks p
      join picks q on q.from_id = p.to_id
      join picks r on r.from_id = q.to_id
      where r.to_id = q.from_id' || case when not p_gathers then ' and q.to_id = p.from_id' end);
  end match_cells;

  -- Renames cells as jp_work_moves says. Edges within a cell remain as an arc from it to itself.
  procedure contract is
    l_arcs varchar2(128) := jp_work.other_copy(g_arcs);
    l_point_cells varchar2(128) := jp_work.other_copy(g_point_cells);
  begin
    jp_work.refill(l_arcs, '
      select /*+ ' || jp_work.streaming('e', 'a b') || ' */
        nvl(a.to_id, e.from_id), nvl(b.to_id, e.to_id), sum(e.strength), sum(e.edge_count)
      from ' || g_arcs || ' e
      left join jp_work_moves a on a.from_id = e.from_id
      left join jp_work_moves b on b.from_id = e.to_id
      group by nvl(a.to_id, e.from_id), nvl(b.to_id, e.to_id)');
    jp_work.refill(l_point_cells, '
      select /*+ ' || jp_work.streaming('p', 'm') || ' */ p.point_id, nvl(m.to_id, p.cell_id)
      from ' || g_point_cells || ' p
      left join jp_work_moves m on m.from_id = p.cell_id');
    g_arcs := l_arcs;
    g_point_cells := l_point_cells;
  end contract;

  procedure fetch_graph(p_dataset in jp_dataset_data%rowtype, p_graph in out nocopy t_graph) is
    l_arc_counts jp_heap.t_wholes;
  begin
    jp_work.refill('jp_work_moves', '
      select from_id, row_number() over (order by max(case when from_id <> to_id then 1 else 0 end) desc, from_id)
      from ' || g_arcs || '
      group by from_id');
    contract;
    execute immediate '
      select /*+ ' || jp_work.streaming('p', 'c') || ' */ cast(sum(p.weight) as binary_double)
      from ' || p_dataset.points_table || ' p
      join ' || g_point_cells || ' c on c.point_id = p.point_id
      group by c.cell_id
      order by c.cell_id'
      bulk collect into p_graph.row_counts;
    execute immediate '
      select sum(strength), count(nullif(to_id, from_id)) from ' || g_arcs || ' group by from_id order by from_id'
      bulk collect into p_graph.volumes, l_arc_counts;
    execute immediate '
      select to_id, strength, cast(edge_count as binary_double)
      from ' || g_arcs || '
      where from_id <> to_id
      order by from_id, to_id'
      bulk collect into p_graph.targets, p_graph.strengths, p_graph.edge_counts;
    p_graph.first_arcs(1) := 1;
    for cell in 1 .. l_arc_counts.count loop
      p_graph.first_arcs(cell + 1) := p_graph.first_arcs(cell) + l_arc_counts(cell);
    end loop;
    jp_run.figure('cells', l_arc_counts.count);
  end fetch_graph;

  procedure build(
    p_dataset in jp_dataset_data%rowtype,
    p_k in pls_integer,
    p_most_cells in pls_integer,
    p_graph out nocopy t_graph
  ) is
    l_most_points number := ceil(4 * (p_dataset.point_count / p_most_cells));
    l_count pls_integer;
    l_count_before pls_integer;
    l_is_stalled boolean := false;
  begin
    weigh_edges(p_k);
    l_count := count_cells;
    while l_count > p_most_cells loop
      match_cells(l_most_points, p_gathers => l_is_stalled or l_count > 2 * p_most_cells);
      contract;
      l_count_before := l_count;
      l_count := count_cells;
      -- Round a hub that is full, no cell has a partner left.
      l_is_stalled := l_count > 0.95 * l_count_before;
      if l_is_stalled then
        l_most_points := 2 * l_most_points;
      end if;
    end loop;
    fetch_graph(p_dataset, p_graph);
  end build;

  procedure place_islands(p_dataset in jp_dataset_data%rowtype) is
    c_points constant varchar2(100) := 'select point_id from jp_work_groups where ';
    l_islands varchar2(128) := jp_rows.subset(p_dataset, 'islands', c_points || 'group_id < 0');
    l_mainland varchar2(128) := jp_rows.subset(p_dataset, 'mainland', c_points || 'group_id > 0');
  begin
    jp_search.nearest(p_dataset, 1, l_islands, l_mainland);
    merge into jp_work_groups g
    using (
      select /*+ use_hash(i c) */ i.point_id, c.nearest_group_id
      from jp_work_groups i
      left join (
        select /*+ use_hash(n a b) */
          a.group_id,
          b.group_id as nearest_group_id,
          row_number() over (partition by a.group_id order by n.distance, n.neighbour_id) as choice
        from jp_work_neighbours n
        join jp_work_groups a on a.point_id = n.point_id
        join jp_work_groups b on b.point_id = n.neighbour_id
      ) c on c.group_id = i.group_id and c.choice = 1
      where i.group_id < 0
    ) m on (m.point_id = g.point_id)
    when matched then update set g.group_id = m.nearest_group_id;
    commit;
  end place_islands;

  -- The cuts were made between cells, which may straddle a border.
  procedure refine is
  begin
    merge into jp_work_groups g
    using (
      select v.from_id, v.group_id
      from (
        select /*+ leading(e b) use_hash(b) swap_join_inputs(b) */
          e.from_id,
          b.group_id,
          row_number() over (partition by e.from_id order by sum(e.strength) desc, b.group_id) as choice
        from jp_work_arcs0 e
        join jp_work_groups b on b.point_id = e.to_id
        group by e.from_id, b.group_id
      ) v
      where v.choice = 1
    ) m on (m.from_id = g.point_id)
    when matched then update set g.group_id = m.group_id where g.group_id <> m.group_id;
    commit;
  end refine;

  procedure spread(p_dataset in jp_dataset_data%rowtype, p_groups in jp_heap.t_wholes) is
    l_cells jp_heap.t_wholes;
    l_point_count pls_integer;
    l_has_islands boolean := false;
  begin
    for cell in 1 .. p_groups.count loop
      l_cells(cell) := cell;
      l_has_islands := l_has_islands or p_groups(cell) < 0;
    end loop;
    jp_work.clear('jp_work_moves');
    forall i in 1 .. l_cells.count
      insert into jp_work_moves (from_id, to_id) values (l_cells(i), p_groups(i));
    jp_work.clear('jp_work_groups');
    l_point_count := jp_work.added('jp_work_groups', '
      select /*+ ' || jp_work.streaming('p', 'm') || ' */ p.point_id, m.to_id
      from ' || g_point_cells || ' p
      join jp_work_moves m on m.from_id = p.cell_id');
    jp_work.filled('jp_work_groups');
    if l_has_islands then
      place_islands(p_dataset);
    end if;
    if l_point_count > l_cells.count then
      for turn in 1 .. c_refining_rounds loop
        refine;
      end loop;
    end if;
  end spread;

end jp_coarse;
/
