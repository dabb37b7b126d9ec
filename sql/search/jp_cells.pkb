create or replace package body jp_cells as

  c_most_pivots constant pls_integer := 2000;
  c_samples_per_pivot constant pls_integer := 16;
  c_medians_per_part constant pls_integer := 50;

  -- Only the best pivot of a point is kept, so a batch can compare more pairs than it could write.
  c_pairs_per_batch_row constant pls_integer := 8;

  function is_euclidean(p_space in jp_space.t_space) return boolean is
  begin
    return p_space.dataset.metric not in ('manhattan', 'chebyshev', 'minkowski');
  end is_euclidean;

  -- A length obeys the triangle inequality, which a squared or cosine distance does not.
  function length_sql(p_space in jp_space.t_space, p_reduced in clob) return clob is
  begin
    if is_euclidean(p_space) then
      return 'sqrt(' || p_reduced || ')';
    end if;
    return jp_metric.from_reduced_sql(p_space.dataset, p_reduced);
  end length_sql;

  function reduced_length_sql(p_space in jp_space.t_space, p_length in varchar2) return clob is
    l_line jp_dataset_data%rowtype := p_space.dataset;
  begin
    l_line.dimensions := 1;
    return jp_metric.reduced_sql(l_line, p_length);
  end reduced_length_sql;

  -- Fills jp_work_nearest_pivots for the p_count rows of p_points.
  -- The factor settles ties the same way on every run, and is far smaller than jp_space.c_margin allows for.
  procedure assign(p_space in jp_space.t_space, p_points in varchar2, p_count in number, p_pivots in varchar2) is
    l_batch_count pls_integer := ceil(p_count * p_space.pivot_count / c_pairs_per_batch_row / jp_search.g_batch_rows);
  begin
    jp_work.clear('jp_work_nearest_pivots');
    for batch in 0 .. l_batch_count - 1 loop
      execute immediate '
        insert into jp_work_nearest_pivots
        select point_id, cell_id, ' || length_sql(p_space, 'reduced') || '
        from (
          select point_id, cell_id, reduced, row_number() over (partition by point_id order by reduced) as choice
          from (
            select /*+ no_merge leading(q t) */
              q.point_id, t.cell_id, ' || jp_space.reduced_sql(p_space) || ' * (1d + t.cell_id * 1e-15d) as reduced
            from ' || p_points || ' q
            cross join ' || p_pivots || ' t
            where mod(' || jp_random.hash_sql('q.point_id', 0) || ', ' || to_char(l_batch_count) || ') = :batch
          )
        )
        where choice = 1'
        using batch;
    end loop;
  end assign;

  function assigned_sql(p_space in jp_space.t_space, p_points in varchar2) return clob is
  begin
    return '
      select /*+ ' || jp_work.streaming('p', 'a') || ' */
        a.cell_id, a.pivot_distance, p.point_id, ' || jp_space.each_column(p_space, 'p.x#') || '
      from ' || p_points || ' p
      join jp_work_nearest_pivots a on a.point_id = p.point_id';
  end assigned_sql;

  -- Oracle refuses a GROUP BY whose aggregates outgrow a block (ORA-01467), so the columns are taken in parts.
  function medians_sql(p_space in jp_space.t_space, p_sample in varchar2) return clob is
    l_sql clob := '
      select c.cell_id, ' || jp_space.each_column(p_space, 'x#') || '
      from (select distinct cell_id from jp_work_nearest_pivots) c';
  begin
    for part in 0 .. trunc((p_space.dataset.dimensions - 1) / c_medians_per_part) loop
      l_sql := l_sql || ' join (select /*+ use_hash(p a) */ a.cell_id as part_cell_id';
      for i in part * c_medians_per_part + 1 .. least((part + 1) * c_medians_per_part, p_space.dataset.dimensions) loop
        l_sql := l_sql || (', median(p.x' || i || ') as x' || i);
      end loop;
      l_sql := l_sql || ('
          from ' || p_sample || ' p
          join jp_work_nearest_pivots a on a.point_id = p.point_id
          group by a.cell_id
        ) m' || part || ' on m' || part || '.part_cell_id = c.cell_id');
    end loop;
    return l_sql;
  end medians_sql;

  -- Random points, each moved to the middle of its cell: in many columns a point is about as far from
  -- its cluster's other points as from anything. The median, unlike a sum, ignores row order and strays.
  procedure choose_pivots(p_space in out nocopy jp_space.t_space, p_points in varchar2) is
    l_width pls_integer := p_space.dataset.dimensions;
    l_values clob := jp_space.each_column(p_space, 'x#');
    l_columns clob := jp_space.each_column(p_space, 'x# binary_double');
    l_sample varchar2(128) := jp_work.shaped_table('pivot_sample', l_width, 'point_id number(9), ' || l_columns);
    l_seeds varchar2(128) := jp_work.shaped_table('pivot_seeds', l_width, 'cell_id number(9), ' || l_columns);
    l_count pls_integer := least(c_most_pivots, ceil(sqrt(least(p_space.target_count, p_space.query_count))));
  begin
    jp_work.refill(l_sample, '
      select /*+ use_hash(d p) */ draw, ' || l_values || '
      from (
        select point_id, row_number() over (order by ' || jp_random.hash_sql('point_id', 0) || ') as draw
        from ' || p_points || '
      ) d
      join ' || p_points || ' p on p.point_id = d.point_id
      where draw <= ' || to_char(l_count * c_samples_per_pivot));
    jp_work.refill(l_seeds, 'select * from ' || l_sample || ' where point_id <= ' || l_count);
    p_space.pivot_count := l_count;
    assign(p_space, l_sample, l_count * c_samples_per_pivot, l_seeds);
    p_space.pivots := jp_work.shaped_table('pivots', l_width, 'cell_id number(9), ' || l_columns);
    p_space.pivot_count := jp_work.added(p_space.pivots, medians_sql(p_space, l_sample));
  end choose_pivots;

  procedure build(
    p_space in out nocopy jp_space.t_space,
    p_points in varchar2,
    p_block_size in pls_integer,
    p_home_size in pls_integer
  ) is
    l_last_home pls_integer;
  begin
    choose_pivots(p_space, p_points);
    assign(p_space, p_points, p_space.target_count, p_space.pivots);
    p_space.home_size := least(p_home_size, p_space.target_count);
    l_last_home := trunc(p_space.target_count / p_space.home_size) - 1;

    -- A block is named by its first slot. The last home also takes the points left over.
    jp_work.refill(p_space.targets, '
      select
        slot,
        slot - mod(slot - min(slot) over (partition by cell_id), ' || p_block_size || '),
        least(trunc(slot / ' || p_space.home_size || '), ' || l_last_home || '),
        cell_id, pivot_distance, point_id, ' || jp_space.each_column(p_space, 'x#') || '
      from (
        select row_number() over (order by c.cell_id, c.pivot_distance, c.point_id) - 1 as slot, c.*
        from (' || assigned_sql(p_space, p_points) || ') c
      )
      order by slot');
    jp_work.filled(p_space.targets);

    jp_work.clear('jp_work_blocks');
    p_space.block_count := jp_work.added('jp_work_blocks', '
      select block_id, count(*), cell_id, min(pivot_distance), max(pivot_distance)
      from ' || p_space.targets || '
      group by block_id, cell_id');
    jp_work.refill('jp_work_pivot_pairs', '
      select q.cell_id, t.cell_id, ' || length_sql(p_space, jp_space.reduced_sql(p_space)) || '
      from ' || p_space.pivots || ' q
      cross join ' || p_space.pivots || ' t');
  end build;

  -- A query whose cell holds no target gets the first home. Any home gives a true reach, if a loose one.
  procedure place_queries(p_space in jp_space.t_space, p_points in varchar2) is
  begin
    assign(p_space, p_points, p_space.query_count, p_space.pivots);
    jp_work.refill(p_space.queries, '
      select /*+ use_hash(h) */
        row_number() over (order by c.cell_id, c.point_id) - 1 as slot, nvl(h.block_id, 0), nvl(h.home_id, 0), c.*
      from (' || assigned_sql(p_space, p_points) || ') c
      left join (
        select cell_id, min(block_id) as block_id, min(home_id) as home_id
        from ' || p_space.targets || '
        group by cell_id
      ) h on h.cell_id = c.cell_id
      order by slot');
    jp_work.filled(p_space.queries);
  end place_queries;

  -- No point of a cell is nearer to the query than the border between that cell and the query's own.
  -- In Euclidean space the border is a plane. Elsewhere the triangle inequality gives a weaker bound.
  function border_sql(p_space in jp_space.t_space) return varchar2 is
  begin
    if is_euclidean(p_space) then
      return 'case
          when s.separation > 1e-140d
          then (d.distance * d.distance * ' || jp_space.c_margin || ' - d.pivot_distance * d.pivot_distance)
            / (2d * s.separation)
          else 0d
        end';
    end if;
    return '(d.distance * ' || jp_space.c_margin || ' - d.pivot_distance) * 0.5d';
  end border_sql;

  function visits_sql(p_space in jp_space.t_space, p_queries in clob) return clob is
    -- Powers of lengths below this lose their digits to underflow.
    l_least_length clob := length_sql(p_space, '1e-280d');
  begin
    return '
      select slot, block_id, reach, ' || reduced_length_sql(p_space, 'clearance') || ' as gap, remoteness
      from (
        select /*+ no_merge ' || jp_work.streaming('c', 'b') || ' */
          c.slot, b.block_id, c.reach, c.reach_length, c.border as remoteness,
          greatest(
            greatest(
              c.border,
              c.distance * ' || jp_space.c_margin || ' - b.outer_radius,
              b.inner_radius * ' || jp_space.c_margin || ' - c.distance
            ) * ' || jp_space.c_margin || ' - ' || l_least_length || ',
            0d
          ) as clearance
        from (
          select * from (
            select /*+ no_merge ' || jp_work.streaming('d', 's') || ' */ d.*, ' || border_sql(p_space) || ' as border
            from (
              select /*+ no_merge leading(q t) */
                q.slot, q.reach, ' || length_sql(p_space, 'q.reach') || ' + ' || l_least_length || ' as reach_length,
                q.cell_id as own_cell_id, q.pivot_distance, t.cell_id,
                ' || length_sql(p_space, jp_space.reduced_sql(p_space)) || ' as distance
              from (' || p_queries || ') q
              cross join ' || p_space.pivots || ' t
            ) d
            join jp_work_pivot_pairs s on s.cell_id = d.own_cell_id and s.other_id = d.cell_id
          )
          where border <= reach_length
        ) c
        join jp_work_blocks b on b.cell_id = c.cell_id
      )
      where clearance <= reach_length';
  end visits_sql;

end jp_cells;
/
