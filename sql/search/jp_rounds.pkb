create or replace package body jp_rounds as

  -- Work tables name a query by its slot, and a round is sorted by it, so that a scan reads memory in order.

  c_most_guess_columns constant pls_integer := 3;

  -- About how many of the queries a guess settles, for reports of progress.
  c_guessed_share constant number := 0.85;

  -- A batch compares at most about this many values, so that a search in many columns reports progress often.
  c_batch_values constant number := 3e10;

  -- Each round ends this many times further down a query's order of blocks than the one before it.
  c_round_growth constant pls_integer := 4;

  procedure start_batch(
    p_search in out nocopy t_search,
    p_queries in varchar2,
    p_count in pls_integer,
    p_low in pls_integer,
    p_high in pls_integer,
    p_step in pls_integer default 1
  ) is
  begin
    p_search.best := null;
    if p_low = 0 and p_high >= p_count and p_step = 1 then
      p_search.batch := p_queries;
      return;
    end if;
    p_search.batch := jp_space.placed_table(p_search.layout, 'batch');
    execute immediate '
      insert /*+ append */ into ' || p_search.batch || '
      select * from ' || p_queries || ' where slot >= :low and slot < :high'
      || case when p_step > 1 then ' and mod(slot, ' || p_step || ') = ' || mod(p_low, p_step) end
      using p_low, p_high;
    commit;
  end start_batch;

  -- A query may have to visit every cell's blocks, but a tree is only built where it rules out most of its own.
  function first_size(p_space in jp_space.t_space) return pls_integer is
    l_visit_count pls_integer := case when p_space.boxes is null then p_space.block_count else 200 end;
  begin
    return ceil(jp_search.g_batch_rows / greatest(l_visit_count, p_space.home_size));
  end first_size;

  function next_size(p_size in pls_integer, p_rows_written in number) return pls_integer is
    l_growth number := least(8, jp_search.g_batch_rows / greatest(p_rows_written, 1));
  begin
    return greatest(1, least(p_size * l_growth, jp_search.g_batch_rows));
  end next_size;

  function visits_sql(p_space in jp_space.t_space, p_queries in clob) return clob is
  begin
    if p_space.boxes is not null then
      return jp_tree.visits_sql(p_space, p_queries);
    end if;
    return jp_cells.visits_sql(p_space, p_queries);
  end visits_sql;

  function candidates_sql(p_search in t_search, p_later_only in boolean default false) return clob is
    l_pairs clob := 'jp_work_round';
    l_match varchar2(100) := 't.block_id = v.block_id';
  begin
    if p_search.layout.screen_targets is not null then
      l_pairs := '(' || jp_screen.passed_sql(p_search.layout, p_search.k + 1) || ')';
      l_match := 't.slot = v.target_slot';
    end if;
    return '
      select slot, point_id, neighbour_id, reduced
      from (
        select /*+ no_merge ' || jp_work.streaming('v', 'q t') || ' */
          v.slot, q.point_id, t.point_id as neighbour_id, v.reach,
          ' || jp_space.reduced_sql(p_search.layout) || ' as reduced
        from ' || l_pairs || ' v
        join ' || p_search.batch || ' q on q.slot = v.slot
        join (
          select /*+ no_merge */ *
          from ' || p_search.layout.targets || '
          where block_id in (select /*+ hash_sj */ distinct block_id from jp_work_round)
        ) t on ' || l_match || case when p_later_only then ' and t.slot > q.slot' end || '
      )
      where reduced <= reach' || case when p_search.skips_self then ' and neighbour_id <> point_id' end;
  end candidates_sql;

  procedure count_round(p_search in out nocopy t_search) is
    l_count number(18);
  begin
    select /*+ leading(v b) use_hash(b) swap_join_inputs(b) */ nvl(sum(b.point_count), 0)
    into l_count
    from jp_work_round v
    join jp_work_blocks b on b.block_id = v.block_id;
    p_search.distance_count := p_search.distance_count + l_count;
    p_search.round_count := p_search.round_count + 1;
  end count_round;

  -- Merges the candidates of jp_work_round into the batch's lists. Those of queries that sit it out are only copied.
  procedure scan_round(p_search in out nocopy t_search) is
    l_before varchar2(128) := p_search.best;
    l_candidates clob := 'select slot, neighbour_id, reduced from (' || candidates_sql(p_search) || ')';
    l_idle_lists varchar2(500);
  begin
    if l_before is not null then
      l_candidates := l_candidates || '
        union all
        select slot, neighbour_id, reduced
        from ' || l_before || '
        where slot in (select /*+ hash_sj */ slot from jp_work_round)';
      l_idle_lists := '
        union all
        select *
        from ' || l_before || ' b
        where not exists (select /*+ hash_aj */ 1 from jp_work_round v where v.slot = b.slot)';
    end if;
    p_search.best := case l_before when 'jp_work_best1' then 'jp_work_best2' else 'jp_work_best1' end;
    jp_work.refill(p_search.best, jp_space.lists_sql(l_candidates, 'slot', p_search.k) || l_idle_lists);
    count_round(p_search);
  end scan_round;

  function full_lists_sql(p_search in t_search) return varchar2 is
  begin
    return '(select slot, reduced from ' || p_search.best || ' where neighbour_rank = ' || p_search.k || ')';
  end full_lists_sql;

  -- What a guess found is the start of the true list, and is already kept.
  procedure keep_lists(p_search in t_search) is
  begin
    jp_work.add_rows('jp_work_neighbours', '
      select /*+ ' || jp_work.streaming('b', 'q s') || ' */
        q.point_id, b.neighbour_id, b.neighbour_rank,
        ' || jp_metric.from_reduced_sql(p_search.layout.dataset, 'b.reduced') || '
      from ' || p_search.best || ' b
      join ' || p_search.batch || ' q on q.slot = b.slot
      left join jp_work_short_lists s on s.point_id = q.point_id
      where b.neighbour_rank > nvl(s.found_count, 0)');
  end keep_lists;

  -- In few columns, near points have much the same reach, so one guess serves a block. A query that finds
  -- k targets within it has its exact list.
  procedure try_guesses(p_search in out nocopy t_search) is
    l_space jp_space.t_space := p_search.layout;
    l_expected number := p_search.k + 1.5 * sqrt(p_search.k) + 1;
    l_size pls_integer := ceil(jp_search.g_batch_rows / (l_expected + 5));
    l_low pls_integer := 0;
  begin
    while l_low < l_space.query_count loop
      start_batch(p_search, l_space.queries, l_space.query_count, l_low, l_low + l_size);
      jp_tree.guess_reaches(l_space, p_search.batch, l_expected);
      jp_work.refill('jp_work_round', jp_tree.guessed_visits_sql(l_space, p_search.batch, l_expected));
      jp_work.add_rows('jp_work_neighbours', '
        select point_id, neighbour_id, neighbour_rank, ' || jp_metric.from_reduced_sql(l_space.dataset, 'reduced') || '
        from (' || jp_space.lists_sql(candidates_sql(p_search), 'point_id', p_search.k) || ')');
      count_round(p_search);
      l_low := least(l_low + l_size, l_space.query_count);
      jp_run.progress(c_guessed_share * l_low, l_space.query_count);
    end loop;
  end try_guesses;

  -- Places in p_rest the queries whose guess failed, and returns how many they are.
  function place_unfinished(p_search in t_search, p_rest in varchar2) return number is
    l_count number(18);
  begin
    l_count := jp_work.added(p_rest, '
      select /*+ ' || jp_work.streaming('p', 'f') || ' */
        row_number() over (order by p.slot) - 1, p.block_id, p.home_id, null, null, p.point_id,
        ' || jp_space.each_column(p_search.layout, 'p.x#') || '
      from ' || p_search.layout.queries || ' p
      left join (
        select point_id from jp_work_neighbours where neighbour_rank = ' || to_char(p_search.k) || '
      ) f on f.point_id = p.point_id
      where f.point_id is null');
    jp_work.add_rows('jp_work_short_lists', '
      select /*+ ' || jp_work.streaming('n', 'r') || ' */ n.point_id, count(*)
      from jp_work_neighbours n
      join ' || p_rest || ' r on r.point_id = n.point_id
      group by n.point_id');
    jp_run.figure('rows whose guessed reach failed', l_count);
    return l_count;
  end place_unfinished;

  -- A query's k-th distance within its home is a reach that is sure to hold its list.
  -- One more is counted, as the home may hold the query itself.
  function reaching_batch_sql(p_search in t_search) return clob is
  begin
    return '
      select /*+ ' || jp_work.streaming('p', 'r') || ' */ p.*, r.reach
      from ' || p_search.batch || ' p
      join (
        select /*+ no_merge ' || jp_work.streaming('q', 't') || ' */
          q.slot,
          percentile_disc(' || jp_space.fraction_sql(p_search.k + 1, p_search.layout.home_size) || ')
            within group (order by ' || jp_space.reduced_sql(p_search.layout) || ') as reach
        from ' || p_search.batch || ' q
        join (
          select /*+ no_merge */ *
          from ' || p_search.layout.targets || '
          where home_id in (select /*+ hash_sj */ home_id from ' || p_search.batch || ')
        ) t on t.home_id = q.home_id
        group by q.slot
      ) r on r.slot = p.slot';
  end reaching_batch_sql;

  -- After each round, a query's reach shrinks to its k-th distance so far. A query whose list is still
  -- short carries on past most_turns. Returns the number of visits in the round.
  function plan_round(p_search in t_search, p_turns_done in pls_integer) return number is
    l_budget_test varchar2(100) := case
      when p_search.most_turns is not null then 'and (v.turn <= ' || p_search.most_turns || ' or f.slot is null)'
    end;
  begin
    jp_work.clear('jp_work_round');
    return jp_work.added('jp_work_round', '
      select /*+ ' || jp_work.streaming('v', 'f') || ' */ v.slot, v.block_id, nvl(f.reduced, v.reach)
      from jp_work_visits v
      left join ' || full_lists_sql(p_search) || ' f on f.slot = v.slot
      where v.turn > ' || p_turns_done || ' and v.turn <= ' || (p_turns_done * c_round_growth) || '
        and v.gap <= nvl(f.reduced, v.reach) ' || l_budget_test || '
      order by v.slot');
  end plan_round;

  function search_batch(p_search in out nocopy t_search) return number is
    -- The first round scans about twice as many targets as a home holds.
    l_turns_done pls_integer :=
      ceil(2 * p_search.layout.home_size / p_search.layout.target_count * p_search.layout.block_count);
    l_turn_count pls_integer;
    l_visit_count number(18);
  begin
    jp_work.clear('jp_work_visits');
    l_visit_count := jp_work.added('jp_work_visits', '
      select slot, block_id, reach, gap, row_number() over (partition by slot order by remoteness, block_id)
      from (' || visits_sql(p_search.layout, reaching_batch_sql(p_search)) || ')');
    select max(v.turn) into l_turn_count from jp_work_visits v;

    jp_work.refill('jp_work_round', '
      select slot, block_id, reach from jp_work_visits where turn <= ' || l_turns_done || ' order by slot');
    scan_round(p_search);
    while l_turns_done < l_turn_count loop
      if plan_round(p_search, l_turns_done) > 0 then
        scan_round(p_search);
      end if;
      l_turns_done := l_turns_done * c_round_growth;
    end loop;
    return l_visit_count;
  end search_batch;

  procedure search_all(p_search in out nocopy t_search) is
    l_space jp_space.t_space := p_search.layout;
    l_queries varchar2(128) := l_space.queries;
    l_count number := l_space.query_count;
    l_size number := first_size(l_space);
    l_low pls_integer := 0;
    l_visit_count number(18);
    l_distances_before number;
    l_distances_each number := case when l_space.boxes is null then l_space.target_count else 1 end;
  begin
    jp_work.clear('jp_work_short_lists');
    if l_space.dataset.dimensions <= c_most_guess_columns and l_space.query_count >= l_space.target_count / 4 then
      l_queries := jp_space.placed_table(l_space, 'rest');
      try_guesses(p_search);
      l_count := place_unfinished(p_search, l_queries);
    end if;
    while l_low < l_count loop
      l_size := least(l_size, ceil(c_batch_values / l_space.dataset.dimensions / l_distances_each));
      l_distances_before := p_search.distance_count;
      start_batch(p_search, l_queries, l_count, l_low, l_low + l_size);
      l_visit_count := search_batch(p_search);
      keep_lists(p_search);
      l_low := least(l_low + l_size, l_count);
      l_distances_each := 1 + (p_search.distance_count - l_distances_before) / l_size;
      l_size := next_size(l_size, greatest(l_visit_count, l_size * l_space.home_size));
      jp_run.progress(l_space.query_count - l_count + l_low, l_space.query_count);
    end loop;
    -- Each of these queries was compared with its home, and with the pivots to be placed and to plan.
    p_search.distance_count := p_search.distance_count
      + l_count * (l_space.home_size + 2 * nvl(l_space.pivot_count, 0));
  end search_all;

end jp_rounds;
/
