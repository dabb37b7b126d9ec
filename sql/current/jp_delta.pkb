create or replace package body jp_delta as

  -- A graph that would hold more than this share of its lists itself takes a copy of the rest, and lets its base go.
  c_most_own_share constant number := 0.25;

  -- Stored rows of the earlier graph: its own, or its base's. ids is a work table that gives each stored_id its
  -- new point_id, which is null if the point has gone, and says whether its list in this part is the one in force.
  type t_part is record (graph_id pls_integer, link_set_id pls_integer, ids varchar2(128));
  type t_parts is table of t_part index by pls_integer;

  type t_patch is record (earlier jp_run_data%rowtype, dataset jp_dataset_data%rowtype, parts t_parts);

  g_borrowed t_part;

  function part_sql(p_part in t_part, p_template in varchar2) return varchar2 is
  begin
    return replace(replace(replace(p_template,
      '<graph>', to_char(p_part.graph_id)), '<links>', to_char(p_part.link_set_id)), '<ids>', p_part.ids);
  end part_sql;

  function all_parts_sql(p_patch in t_patch, p_template in varchar2) return varchar2 is
  begin
    if p_patch.parts.count = 1 then
      return part_sql(p_patch.parts(1), p_template);
    end if;
    return part_sql(p_patch.parts(1), p_template) || ' union all ' || part_sql(p_patch.parts(2), p_template);
  end all_parts_sql;

  -- Returns how many points have come or gone.
  function renumber(p_patch in t_patch) return number is
    l_earlier constant jp_dataset_data%rowtype := jp_source.stored(p_patch.earlier.dataset_id);
    l_kept number;
  begin
    jp_work.refill('jp_work_own_ids', '
      select /*+ use_hash(e p) */ e.point_id, p.point_id, case when p.point_id is null then 0 else 1 end
      from ' || l_earlier.points_table || ' e
      left join ' || p_patch.dataset.points_table || ' p
        on ' || jp_work.repeated('p.x# = e.x#', l_earlier.dimensions, ' and '));
    jp_work.filled('jp_work_own_ids');
    select count(i.point_id) into l_kept from jp_work_own_ids i;
    return l_earlier.point_count + p_patch.dataset.point_count - 2 * l_kept;
  end renumber;

  -- The last part is the largest, and the one that the new graph borrows from.
  function parts_of(p_earlier in jp_run_data%rowtype) return t_parts is
    l_parts t_parts;
  begin
    l_parts(1).graph_id := p_earlier.graph_id;
    l_parts(1).link_set_id := p_earlier.link_set_id;
    l_parts(1).ids := 'jp_work_own_ids';
    for g in (select d.base_graph_id, d.base_link_set_id from jp_base_data d where d.graph_id = p_earlier.graph_id) loop
      l_parts(2).graph_id := g.base_graph_id;
      -- Links that were counted again since, for a smaller k, are all the earlier run's own.
      l_parts(2).link_set_id := case when p_earlier.link_set_id = p_earlier.graph_id then g.base_link_set_id else 0 end;
      l_parts(2).ids := 'jp_work_base_ids';
    end loop;
    if l_parts.count = 2 then
      jp_work.refill('jp_work_base_ids', '
        select /*+ use_hash(b i) */ b.base_point_id, i.point_id, b.keeps_list * i.keeps_list
        from jp_base_point_data b
        join jp_work_own_ids i on i.stored_id = b.point_id
        where b.graph_id = ' || p_earlier.graph_id);
      jp_work.filled('jp_work_base_ids');
    end if;
    return l_parts;
  end parts_of;

  procedure find_list_ends(p_patch in t_patch) is
  begin
    jp_work.refill('jp_work_list_ends', all_parts_sql(p_patch, '
      select /*+ ' || jp_work.streaming('n', 'i') || ' */
        i.point_id, ' || jp_grid.list_end_sql(p_patch.dataset, 'n.distance') || '
      from jp_neighbour_data n
      join <ids> i on i.stored_id = n.point_id
      where n.graph_id = <graph> and n.neighbour_rank = ' || p_patch.earlier.graph_k || ' and i.keeps_list = 1'));
    jp_work.filled('jp_work_list_ends');
  end find_list_ends;

  function losers_sql(p_patch in t_patch) return varchar2 is
  begin
    return all_parts_sql(p_patch, '
      select i.point_id
      from <ids> i
      where i.keeps_list = 1 and i.stored_id in (
        select /*+ hash_sj */ n.point_id
        from jp_neighbour_data n
        where n.graph_id = <graph>
          and n.neighbour_id in (select /*+ hash_sj */ g.stored_id from <ids> g where g.point_id is null)
      )');
  end losers_sql;

  -- Fills jp_work_stale, and marks the stored lists of its points as no longer in force.
  procedure find_stale(p_patch in t_patch) is
    l_added constant varchar2(128) := jp_rows.empty_table(p_patch.dataset, 'added');
    l_stale clob := 'select point_id from ' || l_added || ' union all ' || losers_sql(p_patch);
  begin
    if jp_work.added(l_added, '
      select /*+ use_hash(p i) */ p.*
      from ' || p_patch.dataset.points_table || ' p
      left join jp_work_own_ids i on i.point_id = p.point_id
      where i.point_id is null') > 0
    then
      jp_work.filled(l_added);
      l_stale := l_stale || ' union all ' || jp_grid.reaching_sql(p_patch.dataset, l_added);
    end if;
    jp_work.clear('jp_work_stale');
    jp_run.figure('lists redone', jp_work.added('jp_work_stale', 'select distinct point_id from (' || l_stale || ')'));
    jp_work.filled('jp_work_stale');
    for i in 1 .. p_patch.parts.count loop
      execute immediate 'update ' || p_patch.parts(i).ids || ' i set i.keeps_list = 0
        where i.point_id in (select /*+ hash_sj */ s.point_id from jp_work_stale s)';
    end loop;
    commit;
  end find_stale;

  procedure search_stale(p_patch in t_patch) is
    l_queries constant varchar2(128) :=
      jp_rows.subset(p_patch.dataset, 'stale', 'select /*+ hash_sj */ point_id from jp_work_stale');
  begin
    jp_grid.nearest(p_patch.dataset, p_patch.earlier.graph_k, l_queries);
    jp_result.store_neighbours(p_patch.earlier.graph_k);
  end search_stale;

  -- Selects a part's lists that are still in force, under the new ids, for the points whose row a passes p_test.
  function kept_lists_sql(p_test in varchar2) return varchar2 is
  begin
    return '
      select /*+ ' || jp_work.streaming('n', 'a b') || ' */
        a.point_id, b.point_id as neighbour_id, n.neighbour_rank, n.distance
      from jp_neighbour_data n
      join (select /*+ no_merge */ * from <ids> where keeps_list = 1 and ' || p_test || ') a on a.stored_id = n.point_id
      join <ids> b on b.stored_id = n.neighbour_id
      where n.graph_id = <graph>';
  end kept_lists_sql;

  -- The stale points' new lists are in jp_work_neighbours. Their links also need the lists of those they name.
  procedure count_stale_links(p_patch in t_patch) is
    l_k constant pls_integer := p_patch.earlier.k;
  begin
    delete from jp_work_neighbours n where n.neighbour_rank > l_k;
    execute immediate 'insert into jp_work_neighbours (point_id, neighbour_id, neighbour_rank, distance) '
      || all_parts_sql(p_patch,
        kept_lists_sql('point_id in (select /*+ hash_sj */ neighbour_id from jp_work_neighbours)')
        || ' and n.neighbour_rank <= ' || l_k);
    jp_work.filled('jp_work_neighbours');
    jp_shared.count_links;
    delete from jp_work_links w
    where not exists (select /*+ hash_aj */ 1 from jp_work_stale s where s.point_id = w.point_id)
      and not exists (select /*+ hash_aj */ 1 from jp_work_stale s where s.point_id = w.neighbour_id);
    jp_result.store_links(l_k);
  end count_stale_links;

  function kept_links_sql(p_values in varchar2) return varchar2 is
  begin
    return '
      select /*+ ' || jp_work.streaming('k', 'a b') || ' */ ' || p_values || '
      from jp_link_data k
      join (select stored_id, point_id from <ids> where keeps_list = 1) a on a.stored_id = k.point_id
      join (select stored_id, point_id from <ids> where keeps_list = 1) b on b.stored_id = k.neighbour_id
      where k.link_set_id = <links>';
  end kept_links_sql;

  -- These two keep a part's lists and links, and return the number of links.
  function copied_links(p_part in t_part) return number is
    l_run_id constant pls_integer := jp_run.run_id;
    l_link_count number(18);
  begin
    execute immediate part_sql(p_part, '
      insert into jp_neighbour_data (graph_id, point_id, neighbour_id, neighbour_rank, distance)
      select ' || l_run_id || ', point_id, neighbour_id, neighbour_rank, distance
      from (' || kept_lists_sql('1 = 1') || ')');
    execute immediate part_sql(p_part, '
      insert into jp_link_data (link_set_id, point_id, neighbour_id, shared)'
      || kept_links_sql(l_run_id || ', a.point_id, b.point_id, k.shared'));
    l_link_count := sql%rowcount;
    commit;
    return l_link_count;
  end copied_links;

  function borrowed_links(p_part in t_part) return number is
    l_run_id constant pls_integer := jp_run.run_id;
    l_link_count number(18);
  begin
    insert into jp_base_data (graph_id, base_graph_id, base_link_set_id)
    values (l_run_id, p_part.graph_id, p_part.link_set_id);
    execute immediate '
      insert into jp_base_point_data (graph_id, base_point_id, point_id, keeps_list)
      select :graph_id, stored_id, point_id, keeps_list from ' || p_part.ids || ' where point_id is not null'
      using l_run_id;
    commit;
    g_borrowed := p_part;
    execute immediate part_sql(p_part, kept_links_sql('count(*)')) into l_link_count;
    return l_link_count;
  end borrowed_links;

  function is_worth_borrowing(p_patch in t_patch, p_part in t_part) return boolean is
    l_kept_lists number;
  begin
    execute immediate 'select sum(keeps_list) from ' || p_part.ids into l_kept_lists;
    return l_kept_lists >= (1 - c_most_own_share) * p_patch.dataset.point_count;
  end is_worth_borrowing;

  procedure keep_the_rest(p_patch in t_patch) is
    l_run_id constant pls_integer := jp_run.run_id;
    l_link_count number(18) := 0;
  begin
    for i in 1 .. p_patch.parts.count loop
      if i = p_patch.parts.count and is_worth_borrowing(p_patch, p_patch.parts(i)) then
        l_link_count := l_link_count + borrowed_links(p_patch.parts(i));
      else
        l_link_count := l_link_count + copied_links(p_patch.parts(i));
      end if;
    end loop;
    update jp_run_data r set r.link_count = r.link_count + l_link_count where r.run_id = l_run_id;
    commit;
  end keep_the_rest;

  function patched(p_earlier in jp_run_data%rowtype, p_dataset in jp_dataset_data%rowtype) return boolean is
    l_patch t_patch;
    l_changed number;
  begin
    g_borrowed.ids := null;
    l_patch.earlier := p_earlier;
    l_patch.dataset := p_dataset;
    jp_run.stage('comparing');
    l_changed := renumber(l_patch);
    jp_run.figure('distinct rows added or removed', l_changed);
    -- Each change touches about k lists.
    if l_changed * p_earlier.graph_k > p_dataset.point_count or p_earlier.graph_k >= p_dataset.point_count then
      return false;
    end if;
    l_patch.parts := parts_of(p_earlier);
    find_list_ends(l_patch);
    find_stale(l_patch);
    jp_run.stage('neighbours');
    search_stale(l_patch);
    jp_run.stage('links');
    count_stale_links(l_patch);
    keep_the_rest(l_patch);
    return true;
  end patched;

  procedure fetch_edges(p_min_shared in pls_integer) is
    l_edges varchar2(4000) := '
      select point_id, neighbour_id
      from jp_link_data
      where link_set_id = ' || jp_run.run_id || ' and shared >= ' || p_min_shared;
  begin
    if g_borrowed.ids is not null then
      l_edges := l_edges || ' union all '
        || part_sql(g_borrowed, kept_links_sql('a.point_id, b.point_id') || ' and k.shared >= ' || p_min_shared);
    end if;
    jp_work.refill('jp_work_edges', l_edges);
    jp_work.filled('jp_work_edges');
  end fetch_edges;

end jp_delta;
/
