create or replace package body jp_probe as

  c_pilot_size constant pls_integer := 40;
  c_most_widenings constant pls_integer := 4;
  c_no_limit constant binary_double := 1e200d;

  type t_radii is table of binary_double index by pls_integer;
  type t_search is record (
    dataset jp_dataset_data%rowtype,
    queries varchar2(128),
    targets varchar2(128),
    query_count number(18),
    target_count number(18),
    pending_count number(18),
    most_pairs number(18),
    -- A condition on aliases a and b that a pair must meet.
    pair_test varchar2(100)
  );

  function serves(p_dataset in jp_dataset_data%rowtype) return boolean is
  begin
    return p_dataset.kind not in ('numeric', 'places');
  end serves;

  function rounding_of(p_dataset in jp_dataset_data%rowtype) return binary_double is
  begin
    return case when serves(p_dataset) then c_rounding else 0d end;
  end rounding_of;

  function started(
    p_dataset in jp_dataset_data%rowtype,
    p_queries in varchar2,
    p_targets in varchar2,
    p_pair_test in varchar2
  ) return t_search is
    l_search t_search;
  begin
    l_search.dataset := p_dataset;
    l_search.queries := lower(sys.dbms_assert.simple_sql_name(nvl(p_queries, p_dataset.points_table)));
    l_search.targets := lower(sys.dbms_assert.simple_sql_name(nvl(p_targets, p_dataset.points_table)));
    l_search.pair_test := p_pair_test;
    execute immediate 'select count(*) from ' || l_search.targets into l_search.target_count;
    -- Turns are shuffled, so that the first few are a fair sample and each batch has much the same work.
    jp_work.clear('jp_work_pending');
    l_search.query_count := jp_work.added('jp_work_pending', 'select point_id, row_number() over (order by '
      || jp_random.hash_sql('abs(point_id)', 0) || ', point_id) from ' || l_search.queries);
    l_search.pending_count := l_search.query_count;
    if p_dataset.kind = 'mixed' then
      jp_gower.prepare(p_dataset, l_search.queries, l_search.targets);
    elsif p_dataset.kind = 'sequences' then
      jp_lcs.prepare(p_dataset, l_search.queries, l_search.targets);
    elsif p_dataset.kind <> 'pairs' then
      jp_overlap.prepare(p_dataset, l_search.queries, l_search.targets);
    end if;
    return l_search;
  end started;

  -- Fills jp_work_askers with the pending queries whose turns lie in a range, and returns how many.
  function asked(p_radius in binary_double, p_after in number, p_last in number) return number is
    l_count number(18);
  begin
    jp_work.clear('jp_work_askers');
    insert into jp_work_askers (point_id, radius)
    select p.point_id, p_radius from jp_work_pending p where p.turn > p_after and p.turn <= p_last;
    l_count := sql%rowcount;
    jp_work.filled('jp_work_askers');
    return l_count;
  end asked;

  -- The pairs of rows that the asked queries would compare.
  function work_of(p_search in t_search, p_radius in binary_double) return number is
  begin
    return case p_search.dataset.kind
      when 'pairs' then 0
      when 'mixed' then jp_gower.work
      when 'sequences' then jp_lcs.work
      else jp_overlap.work(p_radius)
    end;
  end work_of;

  -- Selects point_id, neighbour_id and distance for the asked queries.
  function found_sql(p_search in t_search, p_radius in binary_double) return clob is
  begin
    if p_search.dataset.kind = 'mixed' then
      return jp_gower.found_sql(p_search.pair_test);
    elsif p_search.dataset.kind = 'sequences' then
      return jp_lcs.found_sql(p_search.pair_test);
    elsif p_search.dataset.kind <> 'pairs' then
      return jp_overlap.found_sql(p_search.pair_test, p_radius);
    end if;
    return '
      select /*+ use_hash(a g b s) */ a.point_id, b.point_id as neighbour_id, g.distance
      from jp_work_askers s
      join ' || p_search.queries || ' a on a.point_id = s.point_id
      join jp_pair_data g on g.dataset_id = ' || p_search.dataset.dataset_id || '
        and g.content_id = cast(a.x1 as number(9))
      join ' || p_search.targets || ' b on cast(b.x1 as number(9)) = g.other_id
      where g.distance <= s.radius and ' || p_search.pair_test;
  end found_sql;

  function ranked_sql(p_found in clob, p_k in pls_integer) return clob is
  begin
    return jp_space.lists_sql(
      'select point_id, neighbour_id, distance as reduced from (' || p_found || ')', 'point_id', p_k
    );
  end ranked_sql;

  -- Puts the pending queries' pairs in jp_work_pairs, or with a k their lists in jp_work_found, a batch at a time.
  procedure ask_all(p_search in out nocopy t_search, p_radius in binary_double, p_k in pls_integer) is
    c_pairs constant varchar2(50) := 'pairs of rows within the radius (at least)';
    l_work number := p_search.pending_count * p_search.target_count;
    l_sample_pairs number(18);
    l_sampled number(18);
    l_size number(18);
    l_done number(18) := 0;
    l_kept number(18) := 0;
  begin
    -- Long texts and sequences cost many times their number of pairs.
    if l_work * 50 > g_batch_work then
      l_sampled := asked(p_radius, 0, ceil(p_search.query_count * 200 / p_search.pending_count));
      l_work := work_of(p_search, p_radius) * p_search.pending_count / greatest(l_sampled, 1);
      jp_error.check_limit('pairs of rows to compare (estimated)', round(l_work), g_most_work);
      if l_work > p_search.most_pairs then
        -- Spares the wait for a refusal. The estimate is halved to leave no doubt.
        execute immediate 'select count(*) from (' || found_sql(p_search, p_radius) || ')' into l_sample_pairs;
        jp_error.check_limit(
          c_pairs, trunc(l_sample_pairs * p_search.pending_count / greatest(l_sampled, 1) / 2), p_search.most_pairs
        );
      end if;
    end if;
    l_size := ceil(p_search.query_count / greatest(1, ceil(l_work / g_batch_work)));
    jp_work.clear('jp_work_found');
    while l_done < p_search.query_count loop
      if asked(p_radius, l_done, l_done + l_size) > 0 then
        if p_k is null then
          l_kept := l_kept + jp_work.added('jp_work_pairs', found_sql(p_search, p_radius));
          jp_error.check_limit(c_pairs, l_kept, p_search.most_pairs);
        else
          l_kept := jp_work.added('jp_work_found', ranked_sql(found_sql(p_search, p_radius), p_k));
        end if;
      end if;
      l_done := l_done + l_size;
      jp_run.progress(
        p_search.query_count - p_search.pending_count * greatest(0, 1 - l_done / p_search.query_count),
        p_search.query_count
      );
    end loop;
  end ask_all;

  -- Keeps the full lists of jp_work_found. Their queries are no longer pending.
  procedure keep_full_lists(p_search in out nocopy t_search, p_k in pls_integer) is
  begin
    jp_work.filled('jp_work_found');
    insert into jp_work_neighbours (point_id, neighbour_id, neighbour_rank, distance)
    select f.point_id, f.neighbour_id, f.neighbour_rank, f.distance
    from jp_work_found f
    where f.point_id in (select /*+ hash_sj */ l.point_id from jp_work_found l where l.neighbour_rank = p_k);
    delete from jp_work_pending p
    where p.point_id in (select /*+ hash_sj */ l.point_id from jp_work_found l where l.neighbour_rank = p_k);
    p_search.pending_count := p_search.pending_count - sql%rowcount;
    commit;
  end keep_full_lists;

  -- The radii to try: some of the k-th distances of a few queries, and then wider ones for the outliers.
  function radii_of(p_search in t_search, p_k in pls_integer, p_widest in binary_double) return t_radii is
    l_pilots number(18) := asked(p_widest, 0, c_pilot_size);
    l_reaches t_radii;
    l_radii t_radii;
    l_radius binary_double;
    l_median binary_double;
    l_usual binary_double;

    function pilot_work(p_radius in binary_double) return number is
    begin
      l_pilots := asked(p_radius, 0, c_pilot_size);
      return work_of(p_search, p_radius);
    end pilot_work;

    procedure add_radius(p_radius in binary_double) is
    begin
      if p_radius < p_widest and p_radius > nvl(l_radius, -1d) then
        l_radius := p_radius;
        l_radii(l_radii.count + 1) := p_radius;
      end if;
    end add_radius;
  begin
    jp_work.refill('jp_work_found', ranked_sql(found_sql(p_search, p_widest), p_k));
    select f.distance bulk collect into l_reaches from jp_work_found f where f.neighbour_rank = p_k order by f.distance;
    if l_reaches.count > 0 then
      l_median := l_reaches(ceil(l_reaches.count * 0.5));
      l_usual := l_reaches(ceil(l_reaches.count * 0.85));
      -- Half the queries will be asked twice, so the median has to save about half.
      if l_median < l_usual and pilot_work(l_median) < 0.65 * pilot_work(l_usual) then
        add_radius(l_median);
      end if;
      add_radius(l_usual);
      add_radius(l_reaches(l_reaches.count));
      for i in 1 .. c_most_widenings loop
        add_radius(least(l_radius * 1.5d, l_radius + (p_widest - l_radius) * 0.3d));
      end loop;
    end if;
    return l_radii;
  end radii_of;

  procedure nearest(
    p_dataset in jp_dataset_data%rowtype,
    p_k in pls_integer,
    p_queries in varchar2,
    p_targets in varchar2,
    p_skip_self in boolean
  ) is
    l_search t_search := started(
      p_dataset, p_queries, p_targets, case when p_skip_self then 'a.point_id <> b.point_id' else '1 = 1' end
    );
    l_widest binary_double := least(
      nvl(p_dataset.max_distance + c_rounding, c_no_limit),
      case when p_dataset.kind in ('sequences', 'pairs') then c_no_limit else 1d end
    );
    l_radii t_radii;

    function is_small return boolean is
    begin
      return l_search.pending_count * l_search.target_count <= g_small_work or l_search.pending_count <= c_pilot_size;
    end is_small;
  begin
    jp_work.clear('jp_work_neighbours');
    if p_dataset.kind <> 'pairs' and not is_small then
      l_radii := radii_of(l_search, p_k, l_widest);
    end if;
    for i in 1 .. l_radii.count loop
      exit when is_small;
      ask_all(l_search, l_radii(i), p_k);
      keep_full_lists(l_search, p_k);
    end loop;
    if l_search.pending_count > 0 then
      ask_all(l_search, l_widest, p_k);
      insert into jp_work_neighbours (point_id, neighbour_id, neighbour_rank, distance)
      select f.point_id, f.neighbour_id, f.neighbour_rank, f.distance from jp_work_found f;
    end if;
    jp_work.filled('jp_work_neighbours');
  end nearest;

  procedure within(
    p_dataset in jp_dataset_data%rowtype,
    p_radius in binary_double,
    p_queries in varchar2,
    p_targets in varchar2,
    p_most_pairs in number default c_most_pairs
  ) is
    l_search t_search := started(
      p_dataset,
      nvl(p_queries, p_targets),
      p_targets,
      case when p_queries is null then 'a.point_id < b.point_id' else '1 = 1' end
    );
  begin
    l_search.most_pairs := least(p_most_pairs, c_most_pairs);
    jp_work.clear('jp_work_pairs');
    ask_all(l_search, least(p_radius + c_rounding, c_no_limit), null);
    jp_work.filled('jp_work_pairs');
  end within;

end jp_probe;
/
