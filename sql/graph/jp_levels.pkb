create or replace package body jp_levels as

  -- Each k gets a copy of the points, and several copies are handled as one graph, which spares statements.
  -- Thresholds fall step by step. A step adds only the links that have just qualified, between the components of the
  -- step before, so each link is read once and the graph shrinks as it goes.

  type t_numbers is table of pls_integer index by pls_integer;
  type t_lists is table of t_numbers index by pls_integer;

  function falling(p_set in t_set) return t_numbers is
    l_list t_numbers;
    l_value pls_integer := p_set.last;
  begin
    while l_value is not null loop
      l_list(l_list.count + 1) := l_value;
      l_value := p_set.prior(l_value);
    end loop;
    return l_list;
  end falling;

  procedure add_copy(
    p_dataset in jp_dataset_data%rowtype,
    p_graph_id in pls_integer,
    p_k in pls_integer,
    p_lowest in pls_integer,
    p_offset in pls_integer
  ) is
  begin
    jp_result.fetch_neighbours(p_graph_id, p_k);
    jp_shared.count_links;
    insert /*+ append */ into jp_work_copy_links (k, shared, one_point, other_point)
    select p_k, l.shared, l.point_id + p_offset, l.neighbour_id + p_offset
    from jp_work_links l
    where l.shared >= p_lowest;
    commit;
    insert into jp_work_nodes1 (node_id, k, row_count)
    select p.point_id + p_offset, p_k, p.weight from jp_point_data p where p.dataset_id = p_dataset.dataset_id;
    commit;
  end add_copy;

  -- p_nodes holds the components so far, numbered from 1, and p_members says which one each point is in.
  procedure join_nodes(
    p_links in varchar2,
    p_nodes in out nocopy varchar2,
    p_members in out nocopy varchar2,
    p_node_count in out nocopy pls_integer
  ) is
  begin
    jp_work.clear('jp_work_edges');
    if jp_work.added('jp_work_edges', '
      select /*+ ' || jp_work.streaming('l', 'a b') || ' */ a.node_id, b.node_id
      from jp_work_copy_links l
      join ' || p_members || ' a on a.point_id = l.one_point
      join ' || p_members || ' b on b.point_id = l.other_point
      where a.node_id <> b.node_id and (' || p_links || ')') > 0
    then
      jp_components.find(p_node_count);
      jp_work.clear(jp_work.other_copy(p_nodes));
      p_node_count := jp_work.added(jp_work.other_copy(p_nodes), '
        select rownum, k, row_count, group_id
        from (
          select /*+ use_hash(n g) */ g.group_id, min(n.k) as k, sum(n.row_count) as row_count
          from ' || p_nodes || ' n
          join jp_work_groups g on g.point_id = n.node_id
          group by g.group_id
        )');
      p_nodes := jp_work.other_copy(p_nodes);
      jp_work.refill(jp_work.other_copy(p_members), '
        select /*+ ' || jp_work.streaming('m', 'g n') || ' */ m.point_id, n.node_id
        from ' || p_members || ' m
        join jp_work_groups g on g.point_id = m.node_id
        join ' || p_nodes || ' n on n.group_id = g.group_id');
      p_members := jp_work.other_copy(p_members);
    end if;
  end join_nodes;

  procedure measure_batch(p_thresholds in t_lists, p_min_size in number, p_levels in out nocopy t_levels_by_k) is
    l_nodes varchar2(128) := 'jp_work_nodes1';
    l_members varchar2(128) := 'jp_work_node_points1';
    l_node_count pls_integer;
    l_step pls_integer := 1;
    l_links varchar2(32767);
    l_k pls_integer;
    l_found t_levels;
  begin
    jp_work.clear(l_members);
    l_node_count := jp_work.added(l_members, 'select node_id, node_id from jp_work_nodes1');
    loop
      l_links := null;
      l_k := p_thresholds.first;
      while l_k is not null loop
        if p_thresholds(l_k).exists(l_step) then
          l_links := l_links || case when l_links is not null then ' or ' end
            || 'l.k = ' || l_k || ' and l.shared >= ' || p_thresholds(l_k)(l_step)
            || case when l_step > 1 then ' and l.shared < ' || p_thresholds(l_k)(l_step - 1) end;
        end if;
        l_k := p_thresholds.next(l_k);
      end loop;
      exit when l_links is null;
      join_nodes(l_links, l_nodes, l_members, l_node_count);
      execute immediate '
        select k, count(counted), nvl(sum(counted), 0), nvl(max(counted), 0), sum(0.5d * row_count * (row_count - 1))
        from (
          select k, row_count, case when row_count >= :min_size then row_count end as counted from ' || l_nodes || '
        )
        group by k'
        bulk collect into l_found
        using p_min_size;
      for i in 1 .. l_found.count loop
        l_k := l_found(i).k;
        if p_thresholds(l_k).exists(l_step) then
          p_levels(l_k)(p_thresholds(l_k)(l_step)) := l_found(i);
        end if;
      end loop;
      l_step := l_step + 1;
    end loop;
  end measure_batch;

  function measured(
    p_dataset in jp_dataset_data%rowtype,
    p_graph_id in pls_integer,
    p_grid in t_grid,
    p_min_size in number
  ) return t_levels_by_k is
    l_levels t_levels_by_k;
    l_batch t_lists;
    l_k pls_integer := p_grid.first;
  begin
    while l_k is not null loop
      if l_batch.count = 0 then
        jp_work.clear('jp_work_copy_links');
        jp_work.clear('jp_work_nodes1');
      end if;
      add_copy(p_dataset, p_graph_id, l_k, p_grid(l_k).first, l_batch.count * p_dataset.point_count);
      l_batch(l_k) := falling(p_grid(l_k));
      l_k := p_grid.next(l_k);
      if l_k is null or (l_batch.count + 1) * p_dataset.point_count > jp_search.g_batch_rows / 4 then
        measure_batch(l_batch, p_min_size, l_levels);
        l_batch.delete;
      end if;
    end loop;
    return l_levels;
  end measured;

end jp_levels;
/
