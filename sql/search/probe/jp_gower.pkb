create or replace package body jp_gower as

  -- A sort key, and a group's aggregates, must fit in a database block (ORA-01467).
  c_most_sorted_columns constant pls_integer := 24;
  c_most_boxed_columns constant pls_integer := 48;
  c_block_size constant pls_integer := 32;
  -- Blocks to a group. A query looks at the groups first.
  c_group_size constant pls_integer := 32;

  g_dataset jp_dataset_data%rowtype;
  g_queries varchar2(128);
  g_targets varchar2(128);
  g_blocks varchar2(128);
  g_groups varchar2(128);
  g_distance clob;
  g_may_reach clob;
  g_query_weight clob;

  function each_column(p_template in varchar2, p_separator in varchar2 default ', ') return clob is
  begin
    return jp_work.repeated(p_template, g_dataset.dimensions, p_separator);
  end each_column;

  -- Sorts by the categories, those with fewest values first, then by which numbers are missing,
  -- then along a Z-shaped curve through the numbers.
  function order_sql return clob is
    l_categories clob;
    l_gaps clob;
    l_curve clob := '0';
    l_numbers jp_names.t_list;
    l_bits pls_integer;
    l_dataset_id pls_integer := g_dataset.dataset_id;
  begin
    for f in (
      select d.feature_number, d.treatment
      from jp_feature_data d
      left join jp_term_data t on t.dataset_id = d.dataset_id and t.feature_number = d.feature_number
      where d.dataset_id = l_dataset_id
      group by d.feature_number, d.treatment, d.weight
      order by ln(count(*) + 1d) / d.weight, d.feature_number
      fetch first c_most_sorted_columns rows only
    ) loop
      if f.treatment = 'category' then
        l_categories := l_categories || ('x' || f.feature_number || ', ');
      else
        l_numbers(l_numbers.count + 1) := 'x' || f.feature_number;
        l_gaps := l_gaps || ('nvl2(x' || f.feature_number || ', 0, 1), ');
      end if;
    end loop;
    l_bits := least(12, trunc(48 / greatest(l_numbers.count, 1)));
    for i in 1 .. l_numbers.count loop
      for b in 0 .. l_bits - 1 loop
        l_curve := l_curve || (' + bitand(floor(least(coalesce(' || l_numbers(i) || ', 0d), 0.9999d) * '
          || power(2, l_bits) || 'd), ' || power(2, b) || ') * ' || power(2, b * (l_numbers.count - 1) + i - 1));
      end loop;
    end loop;
    return l_categories || l_gaps || l_curve;
  end order_sql;

  -- A box has the range of each column, or NULL if one of its rows has a gap there.
  function boxes_of(p_level in pls_integer, p_rows in pls_integer) return varchar2 is
    l_boxed pls_integer := least(g_dataset.dimensions, c_most_boxed_columns);
    l_boxes varchar2(128) := jp_work.shaped_table(
      'ranges_' || p_level,
      l_boxed,
      'box_id number(9), parent_id number(9), ' || jp_work.repeated('low# binary_double, high# binary_double', l_boxed)
    );
  begin
    jp_work.refill(l_boxes, '
      select trunc(block_id / ' || p_rows || '), trunc(min(block_id) / ' || c_group_size || '), '
        || jp_work.repeated('case when count(x#) = count(*) then min(x#) end, max(x#)', l_boxed) || '
      from ' || g_targets || '
      group by trunc(block_id / ' || to_char(p_rows) || ')');
    jp_work.filled(l_boxes);
    return l_boxes;
  end boxes_of;

  procedure prepare(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2) is
    l_boxed jp_dataset_data%rowtype := p_dataset;
  begin
    g_dataset := p_dataset;
    g_queries := p_queries;
    g_targets := jp_work.shaped_table(
      'blocked', p_dataset.dimensions, 'block_id number(9), point_id number(9), ' || each_column('x# binary_double')
    );
    jp_work.refill(g_targets, '
      select trunc((row_number() over (order by ' || order_sql || ') - 1) / ' || to_char(c_block_size) || '),
        point_id, '
        || each_column('x#') || '
      from ' || p_targets);
    jp_work.filled(g_targets);
    g_blocks := boxes_of(1, 1);
    g_groups := boxes_of(2, c_group_size);
    g_distance := jp_metric.distance_sql(p_dataset, 'a', 'b');
    g_query_weight := jp_metric.gower_weight_sql(p_dataset, 'q.x# is not null');
    l_boxed.dimensions := least(p_dataset.dimensions, c_most_boxed_columns);
    g_may_reach := jp_metric.gower_sum_sql(l_boxed, 'greatest(r.low# - a.x#, a.x# - r.high#, 0d)') || ' <= a.reach';
  end prepare;

  -- The columns that a pair has in common weigh at most what the query's do. So a weighted sum beyond reach
  -- means a distance beyond the radius.
  function asked_sql return clob is
  begin
    return '(
      select /*+ no_merge use_hash(q s) */ q.*, s.radius, s.radius * ' || g_query_weight || ' * 1.000000001d as reach
      from ' || g_queries || ' q
      join jp_work_askers s on s.point_id = q.point_id
    )';
  end asked_sql;

  -- Selects each asked query once for each block that it may reach.
  function visits_sql return clob is
  begin
    return '
      select /*+ no_merge ' || jp_work.streaming('a', 'r') || ' */ a.*, r.box_id as block_id
      from (
        select /*+ no_merge leading(a r) */ a.*, r.box_id as group_id
        from ' || asked_sql || ' a
        cross join ' || g_groups || ' r
        where ' || g_may_reach || '
      ) a
      join ' || g_blocks || ' r on r.parent_id = a.group_id
      where ' || g_may_reach;
  end visits_sql;

  function work return number is
    l_visits number;
  begin
    execute immediate 'select count(*) from (' || visits_sql || ')' into l_visits;
    return l_visits * c_block_size;
  end work;

  function found_sql(p_pair_test in varchar2) return clob is
  begin
    return '
      select point_id, neighbour_id, distance
      from (
        select /*+ no_merge ' || jp_work.streaming('a', 'b') || ' */
          a.point_id, b.point_id as neighbour_id, a.radius, ' || g_distance || ' as distance
        from (' || visits_sql || ') a
        join ' || g_targets || ' b on b.block_id = a.block_id
        where ' || p_pair_test || ' and ' || jp_metric.gower_sum_sql(g_dataset, 'a.x# - b.x#') || ' <= a.reach
      )
      where distance <= radius and distance < 1d';
  end found_sql;

end jp_gower;
/
