create or replace package body jp_reciprocal as

  -- Ward's partner is sought among this many nearest centres, unless there are so few that all pairs cost less.
  c_listed constant pls_integer := 8;
  c_few_clusters constant pls_integer := 1000;

  -- Merges the reciprocal pairs among p_candidates (point_id, neighbour_id, merge_cost), and returns their number.
  -- Ties break by a hash of the pair. By id, points on a grid would all choose one way and merge one pair a round.
  function merged(p_candidates in clob, p_height in varchar2, p_round in pls_integer) return pls_integer is
    l_count pls_integer;
  begin
    jp_work.clear('jp_work_partners');
    execute immediate
      'insert into jp_work_partners (point_id, neighbour_id, merge_cost)
      select point_id, neighbour_id, merge_cost
      from (
        select c.point_id, c.neighbour_id, c.merge_cost, row_number() over (
          partition by c.point_id order by c.merge_cost, mod(c.point_id * c.neighbour_id * 7919, 65521), c.neighbour_id
        ) as place
        from (' || p_candidates || ') c
      )
      where place = 1';
    jp_work.filled('jp_work_partners');
    execute immediate
      'insert into jp_work_spanning (edge_number, point_id, neighbour_id, distance)
      select /*+ use_hash(a b) */ :round_number, a.point_id, a.neighbour_id, ' || p_height || '
      from jp_work_partners a
      join jp_work_partners b on b.point_id = a.neighbour_id and b.neighbour_id = a.point_id
      where a.point_id < a.neighbour_id'
      using p_round;
    l_count := sql%rowcount;
    if l_count = 0 then
      raise program_error;
    end if;
    jp_work.filled('jp_work_spanning');
    return l_count;
  end merged;

  -- A centre beyond a cluster's list can only be a cheaper partner if it has few rows. So sizes fall into classes by
  -- powers of 2, and a cluster is compared with all of a class only if its list does not rule that class out.
  function ward_candidates(p_dataset in jp_dataset_data%rowtype, p_clusters in varchar2) return clob is
    l_cost constant clob := '2d * a.weight * b.weight / (a.weight + b.weight) * '
      || jp_metric.reduced_sql(p_dataset, 'a.x# - b.x#');
    l_classed constant varchar2(400) :=
      '(select t.*, floor(ln(t.weight * 1d) / ln(2d)) as size_class from ' || p_clusters || ' t)';
  begin
    return
      'with listed as (
        select /*+ use_hash(n a b) */ n.point_id, n.neighbour_id, n.distance, ' || l_cost || ' as merge_cost
        from jp_work_neighbours n
        join ' || p_clusters || ' a on a.point_id = n.point_id
        join ' || p_clusters || ' b on b.point_id = n.neighbour_id
      ),
      bounds as (select point_id, min(merge_cost) as least_cost, max(distance) as reach from listed group by point_id),
      doubts as (
        select /*+ no_merge */ t.*, s.size_class, coalesce(u.least_cost, binary_double_infinity) as least_cost
        from ' || p_clusters || ' t
        left join bounds u on u.point_id = t.point_id
        cross join (select size_class, min(weight) as weight from ' || l_classed || ' group by size_class) s
        where coalesce(1.999999d * t.weight * s.weight / (t.weight + s.weight) * u.reach * u.reach - u.least_cost, 0d)
          <= 0d
      )
      select l.point_id, l.neighbour_id, l.merge_cost
      from listed l
      join bounds u on u.point_id = l.point_id and u.least_cost = l.merge_cost
      union all
      select point_id, neighbour_id, merge_cost
      from (
        select /*+ no_merge use_hash(a b) */ a.point_id, b.point_id as neighbour_id, a.least_cost,
          ' || l_cost || ' as merge_cost
        from doubts a
        join ' || l_classed || ' b on b.size_class = a.size_class
      )
      where point_id <> neighbour_id and merge_cost <= least_cost';
  end ward_candidates;

  procedure ward(p_dataset in jp_dataset_data%rowtype) is
    l_dataset jp_dataset_data%rowtype := p_dataset;
    l_clusters varchar2(128) := p_dataset.points_table;
    l_next varchar2(128);
    l_count pls_integer := p_dataset.point_count;
    l_round pls_integer := 0;
  begin
    l_dataset.max_distance := null;
    jp_work.clear('jp_work_spanning');
    while l_count > 1 loop
      l_round := l_round + 1;
      if l_count > c_few_clusters then
        jp_search.nearest(l_dataset, c_listed, l_clusters, l_clusters);
      else
        jp_work.clear('jp_work_neighbours');
        jp_work.filled('jp_work_neighbours');
      end if;
      l_count := l_count - merged(ward_candidates(l_dataset, l_clusters), 'sqrt(a.merge_cost)', l_round);
      l_next := jp_rows.empty_table(l_dataset, 'ward' || mod(l_round, 2));
      execute immediate
        'insert into ' || l_next || '
        select /*+ use_hash(a s b d) */ a.point_id, a.weight + coalesce(b.weight, 0), '
          || jp_work.repeated(
            'a.x# + coalesce((b.x# - a.x#) * b.weight / (a.weight + b.weight), 0d)', l_dataset.dimensions
          ) || '
        from ' || l_clusters || ' a
        left join jp_work_spanning s on s.point_id = a.point_id and s.edge_number = :round_number
        left join ' || l_clusters || ' b on b.point_id = s.neighbour_id
        left join jp_work_spanning d on d.neighbour_id = a.point_id
        where d.neighbour_id is null'
        using l_round;
      jp_work.filled(l_next);
      l_clusters := l_next;
      jp_run.progress(p_dataset.point_count - l_count, p_dataset.point_count);
    end loop;
    jp_run.figure('merge rounds', l_round);
  end ward;

  procedure fill_matrix(p_dataset in jp_dataset_data%rowtype) is
  begin
    jp_distance.of_all_pairs(p_dataset, p_dataset.points_table);
    jp_work.clear('jp_work_matrix0');
    execute immediate
      'insert into jp_work_matrix0 (point_id, neighbour_id, distance, row_pairs)
      select /*+ use_hash(w a b) */ w.point_id, w.neighbour_id, w.distance, a.weight * b.weight
      from jp_work_pairs w
      join ' || p_dataset.points_table || ' a on a.point_id = w.point_id
      join ' || p_dataset.points_table || ' b on b.point_id = w.neighbour_id';
    jp_work.filled('jp_work_matrix0');
    jp_work.clear('jp_work_pairs');
  end fill_matrix;

  procedure by_matrix(p_dataset in jp_dataset_data%rowtype, p_linkage in varchar2) is
    -- Up to four pairs become one. Two sums of at most two terms give the same bits in any order.
    l_update constant varchar2(400) := case p_linkage
      when 'complete' then 'max(distance)'
      else '(sum(distance * row_pairs * is_mixed) + sum(distance * row_pairs * (1 - is_mixed))) / sum(row_pairs)'
    end;
    l_matrix varchar2(128) := 'jp_work_matrix0';
    l_next varchar2(128);
    l_both_ways varchar2(400);
    l_count pls_integer := p_dataset.point_count;
    l_round pls_integer := 0;
  begin
    fill_matrix(p_dataset);
    jp_work.clear('jp_work_spanning');
    while l_count > 1 loop
      l_round := l_round + 1;
      l_both_ways := '(select point_id, neighbour_id, distance from ' || l_matrix
        || ' union all select neighbour_id, point_id, distance from ' || l_matrix || ')';
      l_count := l_count - merged(
        'select /*+ use_hash(m u) */ m.point_id, m.neighbour_id, m.distance as merge_cost
        from ' || l_both_ways || ' m
        join (select point_id, min(distance) as distance from ' || l_both_ways || ' group by point_id) u
          on u.point_id = m.point_id and u.distance = m.distance',
        'a.merge_cost',
        l_round
      );
      l_next := 'jp_work_matrix' || mod(l_round, 2);
      jp_work.clear(l_next);
      execute immediate
        'insert into ' || l_next || ' (point_id, neighbour_id, distance, row_pairs)
        select least(first_id, second_id), greatest(first_id, second_id), ' || l_update || ', sum(row_pairs)
        from (
          select /*+ use_hash(m a b) */ m.distance, m.row_pairs,
            coalesce(a.point_id, m.point_id) as first_id, coalesce(b.point_id, m.neighbour_id) as second_id,
            abs(nvl2(a.point_id, 1, 0) - nvl2(b.point_id, 1, 0)) as is_mixed
          from ' || l_matrix || ' m
          left join jp_work_spanning a on a.neighbour_id = m.point_id
          left join jp_work_spanning b on b.neighbour_id = m.neighbour_id
        )
        where first_id <> second_id
        group by least(first_id, second_id), greatest(first_id, second_id)';
      jp_work.filled(l_next);
      jp_work.clear(l_matrix);
      l_matrix := l_next;
      jp_run.progress(p_dataset.point_count - l_count, p_dataset.point_count);
    end loop;
    jp_run.figure('merge rounds', l_round);
  end by_matrix;

end jp_reciprocal;
/
