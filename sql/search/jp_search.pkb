create or replace package body jp_search as

  -- Up to this many queries, a pass over the targets for each costs less than cutting them into blocks.
  c_few_queries constant pls_integer := 8;

  c_estimate_size constant pls_integer := 100;
  c_pairs constant varchar2(100) := 'pairs of rows within the radius (at least)';

  function points_table(p_dataset in jp_dataset_data%rowtype, p_table in varchar2) return varchar2 is
  begin
    return lower(sys.dbms_assert.simple_sql_name(nvl(p_table, p_dataset.points_table)));
  end points_table;

  function count_of(p_table in varchar2) return pls_integer is
    l_count pls_integer;
  begin
    execute immediate 'select count(*) from ' || p_table into l_count;
    return l_count;
  end count_of;

  function new_search(
    p_dataset in jp_dataset_data%rowtype,
    p_queries in varchar2,
    p_targets in varchar2,
    p_k in pls_integer,
    p_skip_self in boolean
  ) return jp_rounds.t_search is
    l_search jp_rounds.t_search;
  begin
    l_search.layout.dataset := p_dataset;
    l_search.layout.query_count := count_of(p_queries);
    l_search.layout.target_count := count_of(p_targets);
    l_search.k := p_k;
    l_search.skips_self := p_skip_self;
    l_search.distance_count := 0;
    l_search.round_count := 0;
    return l_search;
  end new_search;

  function pair_count(p_space in jp_space.t_space) return number is
    l_query_count number := p_space.query_count;
  begin
    return l_query_count * p_space.target_count;
  end pair_count;

  procedure lay_out(
    p_space in out nocopy jp_space.t_space,
    p_queries in varchar2,
    p_targets in varchar2,
    p_k in pls_integer
  ) is
    -- Boxes rule out little unless the tree is deep enough to cut every column, with a few levels to spare.
    l_uses_tree boolean := p_space.dataset.dimensions <= greatest(6, ln(p_space.target_count) / ln(2) - 8);
    -- A box costs more to test in more columns, and few queries do not repay a deep tree.
    l_leaf_size pls_integer := greatest(
      20, 8 * p_space.dataset.dimensions - 8, p_k / 2, p_space.target_count / p_space.query_count
    );
  begin
    p_space.targets := jp_space.placed_table(p_space, 'targets');
    if l_uses_tree then
      jp_tree.build(p_space, p_targets, p_block_size => l_leaf_size, p_home_size => greatest(64, 8 * (p_k + 1)));
    else
      jp_cells.build(p_space, p_targets, p_block_size => 128, p_home_size => greatest(64, 4 * (p_k + 1)));
    end if;

    if p_queries = p_targets then
      p_space.queries := p_space.targets;
      -- jp_shared counts fastest in this order.
      jp_work.refill('jp_work_slots', 'select point_id, slot from ' || p_space.targets);
    else
      p_space.queries := jp_space.placed_table(p_space, 'queries');
      if l_uses_tree then
        jp_tree.place_queries(p_space, p_queries);
      else
        jp_cells.place_queries(p_space, p_queries);
      end if;
    end if;
    jp_screen.prepare(p_space);
  end lay_out;

  function all_pairs_sql(p_search in jp_rounds.t_search, p_queries in varchar2, p_targets in varchar2) return clob is
  begin
    return '
      select q.point_id, t.point_id as neighbour_id, ' || jp_space.reduced_sql(p_search.layout) || ' as reduced
      from ' || p_queries || ' q
      cross join ' || p_targets || ' t' || case when p_search.skips_self then ' where t.point_id <> q.point_id' end;
  end all_pairs_sql;

  procedure finish(p_search in jp_rounds.t_search) is
  begin
    jp_screen.discard(p_search.layout);
    jp_run.figure('distances computed', p_search.distance_count);
    jp_run.figure('search rounds', p_search.round_count);
  end finish;

  procedure nearest(
    p_dataset in jp_dataset_data%rowtype,
    p_k in pls_integer,
    p_queries in varchar2 default null,
    p_targets in varchar2 default null,
    p_skip_self in boolean default true
  ) is
    l_queries varchar2(128) := points_table(p_dataset, p_queries);
    l_targets varchar2(128) := points_table(p_dataset, p_targets);
    l_search jp_rounds.t_search;
  begin
    if jp_probe.serves(p_dataset) then
      jp_probe.nearest(p_dataset, p_k, l_queries, l_targets, p_skip_self);
      return;
    end if;
    l_search := new_search(p_dataset, l_queries, l_targets, p_k, p_skip_self);
    jp_work.clear('jp_work_neighbours');
    if pair_count(l_search.layout) <= g_all_pairs_limit or l_search.layout.query_count <= c_few_queries then
      jp_work.add_rows('jp_work_neighbours', '
        select point_id, neighbour_id, neighbour_rank, ' || jp_metric.from_reduced_sql(p_dataset, 'reduced') || '
        from (' || jp_space.lists_sql(all_pairs_sql(l_search, l_queries, l_targets), 'point_id', p_k) || ')');
      l_search.distance_count := pair_count(l_search.layout);
    else
      lay_out(l_search.layout, l_queries, l_targets, p_k);
      if p_queries is null and p_targets is null
        and l_search.layout.pivots is not null and jp_recall.wanted(p_dataset) < 1
      then
        jp_approximate.search_all(l_search);
      else
        jp_rounds.search_all(l_search);
      end if;
    end if;
    if p_dataset.max_distance is not null then
      delete from jp_work_neighbours n where n.distance > p_dataset.max_distance * (1d + 1e-12d);
    end if;
    jp_work.filled('jp_work_neighbours');
    finish(l_search);
  end nearest;

  -- Spares the wait for a refusal, by counting the pairs of a few points first.
  procedure estimate_pairs(p_search in jp_rounds.t_search, p_reach in varchar2, p_most_pairs in number) is
    l_points varchar2(128) := p_search.layout.targets;
    l_step pls_integer := ceil(p_search.layout.target_count / c_estimate_size);
    l_sample varchar2(300) := '(select * from ' || l_points || ' where mod(slot, ' || l_step || ') = 0)';
    l_count number(18);
  begin
    if pair_count(p_search.layout) / 2 > p_most_pairs then
      execute immediate '
        select count(*)
        from (' || all_pairs_sql(p_search, l_sample, l_points) || ')
        where reduced <= ' || p_reach
        into l_count;
      -- Each pair is seen from both ends, and the estimate is halved again to leave no doubt.
      jp_error.check_limit(c_pairs, trunc(l_count * l_step / 4), p_most_pairs);
    end if;
  end estimate_pairs;

  -- Each pair is computed once, from its earlier slot.
  procedure add_pairs(p_search in out nocopy jp_rounds.t_search, p_radius in binary_double, p_most_pairs in number) is
    l_space jp_space.t_space := p_search.layout;
    -- A little wide, so that rounding loses no pair. The distance itself has the last word.
    l_reach varchar2(100) :=
      jp_format.literal(least(jp_metric.to_reduced(l_space.dataset, p_radius) * 1.000000001d, 1e300d));
    l_distance clob := jp_metric.from_reduced_sql(l_space.dataset, 'reduced');
    l_queries varchar2(300);
    l_low pls_integer := 0;
    l_size pls_integer := jp_rounds.first_size(l_space);
    l_visit_count number(18);
    l_pair_count number(18) := 0;
  begin
    estimate_pairs(p_search, l_reach, p_most_pairs);
    while l_low < l_space.query_count loop
      jp_rounds.start_batch(p_search, l_space.queries, l_space.query_count, l_low, l_low + l_size);
      l_queries := 'select p.*, ' || l_reach || ' as reach from ' || p_search.batch || ' p';
      jp_work.clear('jp_work_round');
      l_visit_count := jp_work.added('jp_work_round', '
        select /*+ ' || jp_work.streaming('v', 'p') || ' */ v.slot, v.block_id, v.reach
        from (' || jp_rounds.visits_sql(l_space, l_queries) || ') v
        join ' || p_search.batch || ' p on p.slot = v.slot
        where v.block_id >= p.block_id');
      l_pair_count := l_pair_count + jp_work.added('jp_work_pairs', '
        select least(point_id, neighbour_id), greatest(point_id, neighbour_id), ' || l_distance || '
        from (' || jp_rounds.candidates_sql(p_search, p_later_only => true) || ')
        where ' || l_distance || ' <= ' || jp_format.literal(least(p_radius, 1e300d)));
      jp_error.check_limit(c_pairs, l_pair_count, p_most_pairs);
      jp_rounds.count_round(p_search);
      l_low := least(l_low + l_size, l_space.query_count);
      l_size := jp_rounds.next_size(l_size, l_visit_count);
      jp_run.progress(l_low, l_space.query_count);
    end loop;
  end add_pairs;

  procedure within_radius(
    p_dataset in jp_dataset_data%rowtype,
    p_radius in binary_double,
    p_targets in varchar2 default null,
    p_most_pairs in number default c_most_pairs
  ) is
    l_points varchar2(128) := points_table(p_dataset, p_targets);
    l_search jp_rounds.t_search;
  begin
    if jp_probe.serves(p_dataset) then
      jp_probe.within(p_dataset, p_radius, null, l_points, p_most_pairs);
      return;
    end if;
    l_search := new_search(p_dataset, l_points, l_points, p_k => null, p_skip_self => true);
    jp_work.clear('jp_work_pairs');
    if l_search.layout.target_count > 1 then
      lay_out(l_search.layout, l_points, l_points, p_k => 1);
      add_pairs(l_search, p_radius, p_most_pairs);
    end if;
    jp_work.filled('jp_work_pairs');
    finish(l_search);
  end within_radius;

end jp_search;
/
