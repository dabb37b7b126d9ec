create or replace package body jp_approximate as

  c_sample_size constant pls_integer := 300;

  -- The first sample may miss only this share of what the user allows, to leave room for its own error.
  c_caution constant number := 0.75;

  -- Slots run through the cells in turn, so every n-th one is a sample from all over the data.
  procedure search_sample(p_search in out nocopy jp_rounds.t_search, p_first_slot in pls_integer) is
    l_count pls_integer := p_search.layout.query_count;
    l_step pls_integer := greatest(2, l_count / c_sample_size);
    l_visit_count number(18);
  begin
    p_search.most_turns := null;
    jp_rounds.start_batch(p_search, p_search.layout.queries, l_count, p_first_slot, l_count, l_step);
    l_visit_count := jp_rounds.search_batch(p_search);
  end search_sample;

  function turns_needed(p_search in jp_rounds.t_search, p_recall in number) return pls_integer is
    l_turns pls_integer;
  begin
    execute immediate '
      select /*+ ' || jp_work.streaming('v', 'n') || ' */
        percentile_disc(' || jp_format.number_text(p_recall) || ') within group (order by v.turn)
      from jp_work_visits v
      join (
        select /*+ no_merge ' || jp_work.streaming('t', 'b') || ' */ b.slot, t.block_id
        from ' || p_search.layout.targets || ' t
        join ' || p_search.best || ' b on b.neighbour_id = t.point_id
      ) n on n.slot = v.slot and n.block_id = v.block_id'
      into l_turns;
    return l_turns;
  end turns_needed;

  function measured(p_search in jp_rounds.t_search) return number is
    l_recall number;
  begin
    execute immediate '
      select /*+ leading(b q n) use_hash(q n) */ round(count(n.point_id) / count(*), 3)
      from ' || p_search.best || ' b
      join ' || p_search.batch || ' q on q.slot = b.slot
      left join jp_work_neighbours n on n.point_id = q.point_id and n.neighbour_id = b.neighbour_id'
      into l_recall;
    return l_recall;
  end measured;

  procedure search_all(p_search in out nocopy jp_rounds.t_search) is
    l_recall number;
  begin
    search_sample(p_search, 0);
    p_search.most_turns := turns_needed(p_search, 1 - (1 - jp_recall.wanted(p_search.layout.dataset)) * c_caution);
    jp_run.figure('blocks visited by a row', p_search.most_turns);
    jp_rounds.search_all(p_search);

    search_sample(p_search, 1);
    l_recall := measured(p_search);
    jp_run.resolved_number('measured_recall', l_recall);
    jp_run.notice('The search was approximate. In a sample of rows it found ' || jp_format.number_text(100 * l_recall)
      || '% of the true neighbours');
  end search_all;

end jp_approximate;
/
