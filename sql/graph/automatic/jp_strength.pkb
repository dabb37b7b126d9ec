create or replace package body jp_strength as

  -- Tied distances make the estimate endless, and beyond this it would only magnify chance differences.
  c_most_dimensions constant pls_integer := 16;

  -- Keeps every strength above zero: no radius is wider than 1e206.
  c_base constant pls_integer := 10000000;

  -- The greatest of strength * 1e9 + id gives the strongest link and its far end in one aggregate.
  c_packed constant varchar2(100) := 'cast(strength as number(18)) * 1000000000 + far_group';

  -- Most sources repeat no row, and are spared a join of every neighbour to its weight.
  function list_rows_sql(p_dataset in jp_dataset_data%rowtype) return varchar2 is
  begin
    if p_dataset.row_count = p_dataset.point_count then
      return 'select n.point_id, n.distance, 1 as weight from jp_work_neighbours n';
    end if;
    return '
      select /*+ ' || jp_work.streaming('n', 'w') || ' */ n.point_id, n.distance, w.weight
      from jp_work_neighbours n
      join ' || p_dataset.points_table || ' w on w.point_id = n.neighbour_id';
  end list_rows_sql;

  function measure_lists(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer) return number is
    l_inner_share binary_double;
    l_least_radius binary_double;
  begin
    jp_work.refill('jp_work_radii', '
      select /*+ use_hash(p l) */
        p.point_id,
        p.weight,
        l.total / l.places,
        case when l.places > 1 and l.farthest > 0d then (l.total - l.farthest) / (l.places - 1) / l.farthest end,
        ln(cast(p.weight + l.row_count as binary_double) / ' || (p_k + 1) || ')
      from ' || p_dataset.points_table || ' p
      left join (
        select point_id, count(*) as places, sum(distance) as total, max(distance) as farthest, sum(weight) as row_count
        from (' || list_rows_sql(p_dataset) || ')
        group by point_id
      ) l on l.point_id = p.point_id');
    select avg(r.inner_share), min(case when r.radius > 0d then r.radius end)
    into l_inner_share, l_least_radius
    from jp_work_radii r;
    -- Distinct rows can be no distance apart, as two spellings of one text are.
    update jp_work_radii r set r.radius = coalesce(l_least_radius, 1d) where r.radius <= 0d;
    jp_work.filled('jp_work_radii');

    -- Points that fill a ball of d dimensions evenly lie, on average, d / (d + 1) of the way to its rim.
    l_inner_share := least(nvl(l_inner_share, 0d), c_most_dimensions / (c_most_dimensions + 1d));
    return greatest(1, round(cast(l_inner_share / (1d - l_inner_share) as number), 1));
  end measure_lists;

  -- The two points count as common to their lists, so a link that shares nothing else still has a strength.
  procedure weigh_links(p_k in pls_integer, p_dimension in binary_double) is
  begin
    jp_work.clear('jp_work_bonds1');
    insert /*+ append */ into jp_work_bonds1 (one_group, other_group, strength)
    select /*+ leading(n l a b) use_hash(l a b) swap_join_inputs(a) swap_join_inputs(b) */
      l.point_id,
      l.neighbour_id,
      c_base + floor(c_unit * (
        least(a.crowding, b.crowding)
        - p_dimension * ln(greatest(a.radius, b.radius, n.distance))
        + ln((l.shared + 2d) / (p_k + 1))
      ) + 0.5d)
    from jp_work_neighbours n
    join jp_work_links l on l.point_id = n.point_id and l.neighbour_id = n.neighbour_id
    join jp_work_radii a on a.point_id = l.point_id
    join jp_work_radii b on b.point_id = l.neighbour_id
    where n.point_id < n.neighbour_id;
    commit;
  end weigh_links;

  function strongest_sql(p_bonds in varchar2) return varchar2 is
  begin
    return '
      select group_id, mod(best, 1000000000) as far_group, trunc(best / 1000000000) as strength
      from (
        select group_id, max(' || c_packed || ') as best
        from (
          select one_group as group_id, other_group as far_group, strength from ' || p_bonds || '
          union all
          select other_group, one_group, strength from ' || p_bonds || '
        )
        group by group_id
      )';
  end strongest_sql;

  function contracted_sql(p_bonds in varchar2) return varchar2 is
  begin
    return '
      select /*+ ' || jp_work.streaming('e', 'a b') || ' */
        least(a.group_id, b.group_id), greatest(a.group_id, b.group_id), max(e.strength)
      from ' || p_bonds || ' e
      join jp_work_groups a on a.point_id = e.one_group
      join jp_work_groups b on b.point_id = e.other_group
      where a.group_id <> b.group_id
      group by least(a.group_id, b.group_id), greatest(a.group_id, b.group_id)';
  end contracted_sql;

  procedure join_groups(p_dataset in jp_dataset_data%rowtype) is
  begin
    insert into jp_work_edges (point_id, neighbour_id)
    select g.point_id, g.group_id from jp_work_groups g where g.point_id <> g.group_id;
    jp_work.filled('jp_work_edges');
    jp_components.find(p_dataset.point_count);
  end join_groups;

  -- Boruvka's rounds, for small pieces only. Each at least doubles them, so there are few rounds, and what is left
  -- is a graph small enough to walk in PL/SQL.
  function form_pieces(
    p_dataset in jp_dataset_data%rowtype,
    p_k in pls_integer,
    p_dimension in number,
    p_least_points in pls_integer,
    p_least_rows in number
  ) return varchar2 is
    l_bonds varchar2(128) := 'jp_work_bonds1';
    l_next_bonds varchar2(128);
    l_strongest varchar2(4000) := 'select point_id as group_id, neighbour_id as far_group from jp_work_heights';
  begin
    weigh_links(p_k, p_dimension);
    jp_work.refill('jp_work_heights', strongest_sql(l_bonds));
    jp_work.refill('jp_work_groups', 'select point_id, point_id from jp_work_radii');
    loop
      jp_work.clear('jp_work_edges');
      execute immediate '
        insert into jp_work_edges (point_id, neighbour_id)
        select /*+ use_hash(s b) */ b.group_id, b.far_group
        from (
          select /*+ use_hash(g r) */ g.group_id
          from jp_work_groups g
          join jp_work_radii r on r.point_id = g.point_id
          group by g.group_id
          having count(*) < :least_points or sum(r.weight) < :least_rows
        ) s
        join (' || l_strongest || ') b on b.group_id = s.group_id'
        using p_least_points, p_least_rows;
      exit when sql%rowcount = 0;
      join_groups(p_dataset);
      l_next_bonds := jp_work.other_copy(l_bonds);
      jp_work.refill(l_next_bonds, contracted_sql(l_bonds));
      l_bonds := l_next_bonds;
      l_strongest := strongest_sql(l_bonds);
    end loop;
    commit;
    return l_bonds;
  end form_pieces;

end jp_strength;
/
