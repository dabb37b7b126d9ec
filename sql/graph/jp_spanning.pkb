create or replace package body jp_spanning as

  -- Boruvka's rounds: each group of points takes the shortest edge that leaves it. The candidates are at first the
  -- edges of short neighbour lists. No edge that is missing from them is shorter than the clearance of either end,
  -- which is the last distance in that point's list. So a group's best candidate is right if no member's clearance
  -- is less. When that holds for too few groups, jp_bridges finds what is missing.

  c_flat_columns constant pls_integer := 3;
  c_short_list constant pls_integer := 7;
  c_long_list constant pls_integer := 16;
  c_least_sure_share constant number := 0.2;

  type t_state is record (members varchar2(128), candidates varchar2(128), group_count pls_integer);

  procedure replace_rows(p_table in out nocopy varchar2, p_query in clob) is
  begin
    p_table := jp_work.other_copy(p_table);
    jp_work.refill(p_table, p_query);
  end replace_rows;

  -- Candidates are numbered in one strict order, so that equal distances can never close a ring.
  procedure add_candidates(p_state in out nocopy t_state, p_pairs in varchar2) is
    l_query clob := '
      select
        row_number() over (order by distance, point_id, neighbour_id),
        group_id, other_id, point_id, neighbour_id, distance
      from (
        select /*+ ' || jp_work.streaming('e', 'a b') || ' */
          a.group_id, b.group_id as other_id, e.point_id, e.neighbour_id, e.distance
        from (
          select /*+ no_merge */
            least(point_id, neighbour_id) as point_id, greatest(point_id, neighbour_id) as neighbour_id,
            min(distance) as distance
          from ' || p_pairs || '
          where point_id <> neighbour_id
          group by least(point_id, neighbour_id), greatest(point_id, neighbour_id)
        ) e
        join ' || p_state.members || ' a on a.point_id = e.point_id
        join ' || p_state.members || ' b on b.point_id = e.neighbour_id
        union all
        select group_id, other_id, point_id, neighbour_id, distance from ' || p_state.candidates || '
      )';
  begin
    replace_rows(p_state.candidates, l_query);
  end add_candidates;

  -- No search returns two rows with nothing in common. They are at least as far from each other as either is from
  -- the shortest sequence, or for the other kinds from any row, so the edges to that one row stand in for them all.
  procedure add_star(p_state in out nocopy t_state, p_dataset in jp_dataset_data%rowtype, p_points in varchar2) is
    l_hub pls_integer;
  begin
    execute immediate '
      select /*+ use_hash(p t) */ p.point_id
      from ' || p_points || ' p
      left join jp_term_data t on t.dataset_id = :dataset_id and t.term_id = cast(p.x1 as number(9))
      order by length(t.term), p.point_id
      fetch first 1 rows only'
      into l_hub
      using case when p_dataset.kind = 'sequences' then p_dataset.dataset_id else 0 end;
    jp_work.refill('jp_work_edges', 'select point_id, ' || l_hub || ' from ' || p_points);
    jp_distance.of_pairs(p_dataset, 'jp_work_edges', p_points, p_points);
    add_candidates(p_state, 'jp_work_pairs');
  end add_star;

  function started(p_dataset in jp_dataset_data%rowtype, p_points in varchar2, p_count in pls_integer) return t_state is
    l_k constant pls_integer := case
      when jp_bridges.uses_boxes(p_dataset) and p_dataset.dimensions <= c_flat_columns then c_short_list
      else c_long_list
    end;
    l_state t_state;
  begin
    l_state.members := 'jp_work_span_members1';
    l_state.candidates := 'jp_work_span_candidates1';
    l_state.group_count := p_count;
    jp_search.nearest(p_dataset, l_k, p_points, p_points);
    jp_work.refill(l_state.members, '
      select /*+ ' || jp_work.streaming('p', 'n') || ' */
        p.point_id, row_number() over (order by p.point_id), coalesce(n.distance, ' || jp_bridges.c_endless || ')
      from ' || p_points || ' p
      left join (select point_id, distance from jp_work_neighbours where neighbour_rank = ' || l_k || ') n
        on n.point_id = p.point_id');
    jp_work.clear(l_state.candidates);
    add_candidates(l_state, 'jp_work_neighbours');
    if jp_probe.serves(p_dataset) then
      add_star(l_state, p_dataset, p_points);
    end if;
    return l_state;
  end started;

  procedure choose_edges(p_state in t_state) is
  begin
    jp_work.refill('jp_work_span_groups', '
      select /*+ ' || jp_work.streaming('g', 'c') || ' */
        g.group_id, g.point_count, g.clearance, c.edge_number, coalesce(c.distance, ' || jp_bridges.c_endless || ')
      from (
        select /*+ no_merge */ group_id, count(*) as point_count, min(clearance) as clearance
        from ' || p_state.members || '
        group by group_id
      ) g
      left join (
        select /*+ no_merge */ group_id, min(edge_number) as edge_number, min(distance) as distance
        from (
          select group_id, edge_number, distance from ' || p_state.candidates || '
          union all
          select other_id, edge_number, distance from ' || p_state.candidates || '
        )
        group by group_id
      ) c on c.group_id = g.group_id');
  end choose_edges;

  function sure_count return pls_integer is
    l_count pls_integer;
  begin
    select count(*) into l_count from jp_work_span_groups g where g.reach <= g.clearance;
    return l_count;
  end sure_count;

  function largest_group return pls_integer is
    l_group pls_integer;
  begin
    select g.group_id
    into l_group
    from jp_work_span_groups g
    order by g.point_count desc, g.group_id
    fetch first 1 rows only;
    return l_group;
  end largest_group;

  -- p_sure is the condition on jp_work_span_groups under which a group's best candidate joins the tree.
  procedure join_groups(p_state in out nocopy t_state, p_sure in varchar2) is
    l_chosen constant varchar2(1000) := '
      from ' || p_state.candidates || '
      where edge_number in (select /*+ hash_sj */ g.edge_number from jp_work_span_groups g where ' || p_sure || ')';
    l_members constant varchar2(128) := p_state.members;
    l_candidates constant varchar2(128) := p_state.candidates;
    l_joined_count pls_integer;
  begin
    l_joined_count := jp_work.added('jp_work_span_taken', 'select point_id, neighbour_id, distance' || l_chosen);
    if l_joined_count < p_state.group_count - 1 then
      jp_work.refill('jp_work_edges', 'select group_id, other_id' || l_chosen);
      jp_components.find(p_state.group_count);
      jp_work.refill('jp_work_edges', 'select point_id, dense_rank() over (order by group_id) from jp_work_groups');
      replace_rows(p_state.members, '
        select /*+ ' || jp_work.streaming('m', 'n') || ' */ m.point_id, n.neighbour_id, m.clearance
        from ' || l_members || ' m
        join jp_work_edges n on n.point_id = m.group_id');
      replace_rows(p_state.candidates, '
        select /*+ ' || jp_work.streaming('c', 'a b') || ' */
          c.edge_number, a.neighbour_id, b.neighbour_id, c.point_id, c.neighbour_id, c.distance
        from ' || l_candidates || ' c
        join jp_work_edges a on a.point_id = c.group_id
        join jp_work_edges b on b.point_id = c.other_id and b.neighbour_id <> a.neighbour_id');
    end if;
    p_state.group_count := p_state.group_count - l_joined_count;
  end join_groups;

  procedure grow(p_dataset in jp_dataset_data%rowtype, p_points in varchar2, p_count in pls_integer) is
    l_state t_state := started(p_dataset, p_points, p_count);
    l_search jp_bridges.t_search;
    l_resting pls_integer;
    l_sure varchar2(100);
    l_round_count pls_integer := 0;
  begin
    l_search.layout.dataset := p_dataset;
    l_search.layout.target_count := p_count;
    l_search.points := p_points;
    l_search.is_complete := false;
    while l_state.group_count > 1 loop
      choose_edges(l_state);
      l_sure := case when l_search.is_complete then '1 = 1' else 'g.reach <= g.clearance' end;
      if not l_search.is_complete and sure_count < c_least_sure_share * l_state.group_count then
        -- The largest group would cost most to search from, and the others come to it anyway.
        l_resting := largest_group;
        jp_bridges.find(l_search, l_state.members, l_state.group_count, l_resting);
        add_candidates(l_state, 'jp_work_bridges');
        choose_edges(l_state);
        l_sure := 'g.group_id <> ' || l_resting;
      end if;
      join_groups(l_state, l_sure);
      l_round_count := l_round_count + 1;
      jp_run.progress(p_count - l_state.group_count, p_count - 1);
    end loop;
    jp_run.figure('spanning tree rounds', l_round_count);
  end grow;

  procedure build(p_dataset in jp_dataset_data%rowtype, p_points in varchar2 default null) is
    l_points constant varchar2(128) := lower(sys.dbms_assert.simple_sql_name(nvl(p_points, p_dataset.points_table)));
    l_dataset jp_dataset_data%rowtype := p_dataset;
    l_count pls_integer;
  begin
    execute immediate 'select count(*) from ' || l_points into l_count;
    jp_error.check_limit('distinct rows for a spanning tree of such data', l_count, case
      when not jp_bridges.uses_boxes(p_dataset) then c_most_other_points
      when p_dataset.dimensions > c_flat_columns then c_most_boxed_points
      else g_most_flat_points
    end);
    l_dataset.max_distance := null;
    jp_work.clear('jp_work_span_taken');
    if l_count > 1 then
      grow(l_dataset, l_points, l_count);
    end if;
    jp_work.refill('jp_work_spanning', '
      select row_number() over (order by distance, point_id, neighbour_id), point_id, neighbour_id, distance
      from jp_work_span_taken');
    jp_work.filled('jp_work_spanning');
  end build;

end jp_spanning;
/
