create or replace package body jp_pigeonhole as

  type t_numbers is table of pls_integer index by pls_integer;

  g_dataset jp_dataset_data%rowtype;
  g_queries varchar2(128);
  g_targets varchar2(128);
  -- The columns with no gap, from the one that tells rows apart best.
  g_columns t_numbers;
  g_part_count pls_integer;
  g_query_parts varchar2(128);
  g_target_parts varchar2(128);

  procedure prepare(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2) is
    l_rows varchar2(400) := '(select * from ' || p_targets
      || case when p_queries <> p_targets then ' union all select * from ' || p_queries end || ')';
  begin
    g_dataset := p_dataset;
    g_queries := p_queries;
    g_targets := p_targets;
    g_part_count := 0;
    execute immediate
      'select feature_number
      from (
        select feature_number, count(*) as row_count
        from ' || l_rows || '
        unpivot (code for feature_number in (' || jp_work.repeated('x# as #', p_dataset.dimensions) || '))
        group by feature_number, code
      )
      group by feature_number
      having sum(row_count) = (select count(*) from ' || l_rows || ')
      order by sum(row_count * row_count), feature_number'
      bulk collect into g_columns;
  end prepare;

  -- A band is a sum of the part's codes with unrelated factors. If two others give the same sum, it only costs time.
  function parts_of(p_points in varchar2, p_side in pls_integer) return varchar2 is
    l_parts varchar2(128) := jp_work.shaped_table('holes', p_side, 'point_id number(9), band binary_double');
    l_turn pls_integer;
    l_sums clob;
  begin
    for l_part in 0 .. g_part_count - 1 loop
      l_sums := l_sums || ', 0d';
      for i in 1 .. g_columns.count loop
        -- Dealing back and forth gives the parts much the same power.
        l_turn := mod(i - 1, 2 * g_part_count);
        if l_part in (l_turn, 2 * g_part_count - 1 - l_turn) then
          l_sums := l_sums || (' + x' || g_columns(i) || ' * ' || jp_format.literal(sin(to_binary_double(i))));
        end if;
      end loop;
      l_sums := l_sums || (' as part' || (l_part + 1));
    end loop;
    jp_work.refill(l_parts, '
      select point_id, band
      from (select point_id' || l_sums || ' from ' || p_points || ')
      unpivot (band for part_number in (' || jp_work.repeated('part# as #', g_part_count) || '))');
    jp_work.filled(l_parts);
    return l_parts;
  end parts_of;

  function has_cut(p_radius in binary_double) return boolean is
    -- Under jaccard, a column that differs is two items of at most 2 * dimensions.
    l_share binary_double := least(p_radius, 1d)
      / case g_dataset.metric when 'jaccard' then 2d - least(p_radius, 1d) else 1d end;
    l_part_count pls_integer := floor(l_share * g_dataset.dimensions + 1e-9d) + 1;
  begin
    if l_part_count > g_columns.count then
      return false;
    elsif l_part_count <> g_part_count then
      g_part_count := l_part_count;
      g_target_parts := parts_of(g_targets, 1);
      g_query_parts := case when g_queries = g_targets then g_target_parts else parts_of(g_queries, 2) end;
    end if;
    return true;
  end has_cut;

  function entries return varchar2 is
  begin
    return g_target_parts;
  end entries;

  function probes_sql return varchar2 is
  begin
    return '
      select /*+ no_merge ' || jp_work.streaming('e', 's g') || ' */ e.point_id, e.band, g.point_count
      from ' || g_query_parts || ' e
      join jp_work_askers s on s.point_id = e.point_id
      join (select band, count(*) as point_count from ' || g_target_parts || ' group by band) g on g.band = e.band';
  end probes_sql;

end jp_pigeonhole;
/
