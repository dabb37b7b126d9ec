create or replace package body jp_components as

  -- Each round hooks every point to its least neighbour, flattens the trees that this makes, and shrinks
  -- each tree to its root. A root that gains nothing is hooked in the next round, so two rounds at least
  -- halve the points that still have edges.

  -- Up to this many edges, union-find in memory costs less than the statements of another round.
  c_few_edges constant pls_integer := 10000;

  function roots_sql(p_round in pls_integer) return varchar2 is
  begin
    return '(select point_id, root_id from jp_work_roots where round_number = ' || p_round || ')';
  end roots_sql;

  -- Two short row generators, as one long one would be held in memory.
  function all_points_sql(p_point_count in pls_integer) return varchar2 is
  begin
    return '(
      select /*+ no_merge */ point_id, point_id as root_id
      from (
        select cast(thousands.base + units.unit as number(9)) as point_id
        from (
          select (level - 1) * 1000 as base from dual connect by level <= ' || ceil(p_point_count / 1000) || '
        ) thousands
        cross join (select level as unit from dual connect by level <= 1000) units
      )
      where point_id <= ' || p_point_count || ')';
  end all_points_sql;

  function is_flat(p_parents in varchar2) return boolean is
    l_count pls_integer;
  begin
    execute immediate '
      select /*+ ' || jp_work.streaming('c', 'p') || ' */ count(*)
      from ' || p_parents || ' c
      join ' || p_parents || ' p on p.point_id = c.parent_id
      where p.parent_id <> c.parent_id and rownum <= 1'
      into l_count;
    return l_count = 0;
  end is_flat;

  -- Adds to jp_work_roots each root of the last round, with the root of the tree that it is hooked into.
  -- Most points are nobody's parent, so only the others climb: three steps at a time, which quarters every path.
  procedure add_roots(p_edges in varchar2, p_round in pls_integer, p_last_roots in varchar2) is
    l_from varchar2(128) := 'jp_work_parents1';
    l_to varchar2(128) := 'jp_work_parents2';
    l_spare varchar2(128);
  begin
    jp_work.refill('jp_work_hooks', '
      select /*+ ' || jp_work.streaming('r', 'h') || ' */ r.point_id, nvl(h.parent_id, r.point_id)
      from ' || p_last_roots || ' r
      left join (
        select greatest(point_id, neighbour_id) as point_id, min(least(point_id, neighbour_id)) as parent_id
        from ' || p_edges || '
        group by greatest(point_id, neighbour_id)
      ) h on h.point_id = r.point_id
      where r.point_id = r.root_id');
    jp_work.refill(l_from, '
      select * from jp_work_hooks where point_id in (select /*+ hash_sj */ parent_id from jp_work_hooks)');
    loop
      jp_work.refill(l_to, '
        select /*+ ' || jp_work.streaming('a', 'b c d') || ' */ a.point_id, d.parent_id
        from ' || l_from || ' a
        join ' || l_from || ' b on b.point_id = a.parent_id
        join ' || l_from || ' c on c.point_id = b.parent_id
        join ' || l_from || ' d on d.point_id = c.parent_id');
      exit when is_flat(l_to);
      l_spare := l_from;
      l_from := l_to;
      l_to := l_spare;
    end loop;
    jp_work.add_rows('jp_work_roots', '
      select /*+ ' || jp_work.streaming('h', 'p') || ' */ ' || p_round || ', h.point_id, p.parent_id
      from jp_work_hooks h
      join ' || l_to || ' p on p.point_id = h.parent_id');
  end add_roots;

  -- Fills p_into with the edges that are left, and returns how many they are.
  function contracted(p_edges in varchar2, p_roots in varchar2, p_into in varchar2) return number is
  begin
    jp_work.clear(p_into);
    return jp_work.added(p_into, '
      select distinct least(one_root, other_root), greatest(one_root, other_root)
      from (
        select /*+ no_merge ' || jp_work.streaming('e', 'a b') || ' */ a.root_id as one_root, b.root_id as other_root
        from ' || p_edges || ' e
        join ' || p_roots || ' a on a.point_id = e.point_id
        join ' || p_roots || ' b on b.point_id = e.neighbour_id
      )
      where one_root <> other_root');
  end contracted;

  procedure add_roots_in_memory(p_edges in varchar2, p_round in pls_integer) is
    type t_ids is table of pls_integer index by pls_integer;
    l_ones t_ids;
    l_others t_ids;
    l_hooked t_ids;
    l_roots t_ids;
    l_parents jp_union.t_parents;
    l_one pls_integer;
    l_other pls_integer;
    l_greater pls_integer;
  begin
    execute immediate 'select point_id, neighbour_id from ' || p_edges bulk collect into l_ones, l_others;
    for i in 1 .. l_ones.count loop
      l_one := jp_union.root_of(l_parents, l_ones(i));
      l_other := jp_union.root_of(l_parents, l_others(i));
      if l_one <> l_other then
        l_greater := greatest(l_one, l_other);
        l_hooked(l_hooked.count + 1) := l_greater;
        l_parents(l_greater) := least(l_one, l_other);
      end if;
    end loop;
    for i in 1 .. l_hooked.count loop
      l_roots(i) := jp_union.root_of(l_parents, l_hooked(i));
    end loop;
    forall i in 1 .. l_hooked.count
      insert into jp_work_roots (round_number, point_id, root_id) values (p_round, l_hooked(i), l_roots(i));
    commit;
  end add_roots_in_memory;

  function followed_sql(p_groups in clob, p_round in pls_integer) return clob is
  begin
    return '(
      select /*+ no_merge ' || jp_work.streaming('g', 'r') || ' */ g.point_id, nvl(r.root_id, g.root_id) as root_id
      from ' || p_groups || ' g
      left join ' || roots_sql(p_round) || ' r on r.point_id = g.root_id)';
  end followed_sql;

  procedure find(p_point_count in pls_integer) is
    l_edges varchar2(128) := 'jp_work_edges';
    l_next_edges varchar2(128);
    l_edge_count number(18);
    l_round pls_integer := 1;
    l_last_roots varchar2(1000) := all_points_sql(p_point_count);
    l_groups clob := l_last_roots;
  begin
    jp_work.clear('jp_work_roots');
    select count(*) into l_edge_count from jp_work_edges;
    while l_edge_count > c_few_edges loop
      add_roots(l_edges, l_round, l_last_roots);
      l_last_roots := roots_sql(l_round);
      l_groups := case when l_round = 1 then to_clob(l_last_roots) else followed_sql(l_groups, l_round) end;
      l_next_edges := case l_edges when 'jp_work_edges' then 'jp_work_group_edges' else 'jp_work_edges' end;
      l_edge_count := contracted(l_edges, l_last_roots, l_next_edges);
      l_edges := l_next_edges;
      l_round := l_round + 1;
    end loop;
    add_roots_in_memory(l_edges, l_round);
    jp_work.refill('jp_work_groups', 'select * from ' || followed_sql(l_groups, l_round));
    jp_work.filled('jp_work_groups');
    jp_run.figure('component rounds', l_round);
  end find;

end jp_components;
/
