create or replace package body jp_grid as

  c_most_columns constant pls_integer := 3;
  c_most_rounds constant pls_integer := 9;

  -- Past this many distances for each point of the dataset, a round costs more than jp_search's layout.
  c_most_distances_per_point constant pls_integer := 16;

  type t_numbers is table of pls_integer index by pls_integer;

  -- The most that two points within p_distance can differ by in one column, allowing for rounding and underflow.
  function widest_gap_sql(p_dataset in jp_dataset_data%rowtype, p_distance in varchar2) return varchar2 is
    l_distance constant varchar2(1000) :=
      '(' || p_distance || ' * 1.000001d + ' || jp_metric.from_reduced_sql(p_dataset, '1e-300d') || ')';
  begin
    return case p_dataset.metric
      when 'sqeuclidean' then 'sqrt' || l_distance
      when 'cosine' then 'sqrt(2d * ' || l_distance || ')'
      -- A chord is shorter than its arc, and the Earth's radius is over 6,300 km.
      when 'haversine' then l_distance || ' / 6300d'
      else l_distance
    end;
  end widest_gap_sql;

  -- The fineness is the number of cells in a unit. As it is a power of two, no rounding moves a point to another cell.
  function list_end_sql(p_dataset in jp_dataset_data%rowtype, p_distance in varchar2) return varchar2 is
  begin
    return p_distance || ', power(2d, -ceil(ln(' || widest_gap_sql(p_dataset, p_distance) || ') / ln(2d)))';
  end list_end_sql;

  function widest_columns(p_points in varchar2, p_dimensions in pls_integer) return t_numbers is
    l_columns t_numbers;
  begin
    execute immediate '
      select column_number
      from ' || p_points || '
      unpivot (x for column_number in (' || jp_work.repeated('x# as #', p_dimensions) || '))
      group by column_number
      order by max(x) - min(x) desc, column_number
      fetch first ' || to_char(c_most_columns) || ' rows only'
      bulk collect into l_columns;
    return l_columns;
  end widest_columns;

  -- Selects point_id, fineness, cell1 .. for the cells round each row of alias f, in the grid of alias g.
  -- Far from 0, a cell's number can equal the next one's.
  function marks_sql(p_from in varchar2, p_columns in t_numbers) return varchar2 is
    l_cells varchar2(1000);
    l_steps varchar2(1000);
  begin
    for i in 1 .. p_columns.count loop
      l_cells := l_cells || ', floor(f.x' || p_columns(i) || ' * g.fineness) + s' || i || '.step as cell' || i;
      l_steps := l_steps || ' cross join (select level - 2 as step from dual connect by level <= 3) s' || i;
    end loop;
    return 'select /*+ no_merge */ distinct f.point_id, g.fineness' || l_cells || ' from ' || p_from || l_steps;
  end marks_sql;

  -- Whether the row of alias p lies, in the grid of alias g, in the cell of alias m.
  function in_cell_sql(p_columns in t_numbers) return varchar2 is
    l_test varchar2(1000) := 'm.fineness = g.fineness';
  begin
    for i in 1 .. p_columns.count loop
      l_test := l_test || ' and m.cell' || i || ' = floor(p.x' || p_columns(i) || ' * g.fineness)';
    end loop;
    return l_test;
  end in_cell_sql;

  function reaching_sql(p_dataset in jp_dataset_data%rowtype, p_few in varchar2) return clob is
    l_columns constant t_numbers := widest_columns(p_few, p_dataset.dimensions);
    l_marks constant varchar2(4000) :=
      marks_sql(p_few || ' f cross join (select distinct fineness from jp_work_list_ends) g', l_columns);
  begin
    return '
      select /*+ ' || jp_work.streaming('p', 'g m a') || ' */ p.point_id
      from ' || p_dataset.points_table || ' p
      join jp_work_list_ends g on g.point_id = p.point_id
      join (' || l_marks || ') m on ' || in_cell_sql(l_columns) || '
      join ' || p_few || ' a on a.point_id = m.point_id
      where ' || jp_metric.distance_sql(p_dataset, 'p', 'a') || ' <= g.reach * 1.000000001d';
  end reaching_sql;

  -- Adds the list of each query that has p_k points within its reach. Returns false, and adds none, for a crowd.
  function tried_reaches(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer, p_few in varchar2) return boolean is
    l_width constant pls_integer := p_dataset.dimensions;
    l_cells constant varchar2(1000) := 'fineness, ' || jp_work.repeated('cell#', l_width);
    l_cell_columns constant varchar2(1000) :=
      'point_id number(9), fineness binary_double, ' || jp_work.repeated('cell# binary_double', l_width);
    l_same_cell constant varchar2(1000) :=
      'm.fineness = t.fineness and ' || jp_work.repeated('m.cell# = t.cell#', l_width, ' and ');
    l_marks constant varchar2(128) := jp_work.shaped_table('grid_marks', l_width, l_cell_columns);
    l_targets constant varchar2(128) := jp_work.shaped_table('grid_targets', l_width,
      l_cell_columns || ', ' || jp_work.repeated('x# binary_double', l_width));
    l_columns t_numbers;
    l_count number;
  begin
    for i in 1 .. l_width loop
      l_columns(i) := i;
    end loop;
    jp_work.add_rows(l_marks,
      marks_sql(p_few || ' f join jp_work_grid_tries g on g.point_id = f.point_id', l_columns));
    jp_work.add_rows(l_targets, '
      select /*+ leading(g p m) use_nl(p) use_hash(m) swap_join_inputs(m) */
        p.point_id, m.*, ' || jp_work.repeated('p.x#', l_width) || '
      from ' || p_dataset.points_table || ' p
      cross join (select /*+ no_merge */ distinct fineness from ' || l_marks || ') g
      join (select /*+ no_merge */ distinct ' || l_cells || ' from ' || l_marks || ') m on ' || in_cell_sql(l_columns));
    execute immediate '
      select /*+ use_hash(m t) */ sum(t.point_count)
      from ' || l_marks || ' m
      join (select ' || l_cells || ', count(*) as point_count from ' || l_targets || ' group by ' || l_cells || ') t
        on ' || l_same_cell
      into l_count;
    if l_count / c_most_distances_per_point > p_dataset.point_count then
      return false;
    end if;
    jp_run.figure('distances computed', l_count);
    jp_work.add_rows('jp_work_neighbours', '
      select point_id, neighbour_id, neighbour_rank, distance
      from (
        select
          c.*,
          row_number() over (partition by point_id order by reduced, neighbour_id) as neighbour_rank,
          count(*) over (partition by point_id) as found
        from (
          select r.*, ' || jp_metric.from_reduced_sql(p_dataset, 'reduced') || ' as distance
          from (
            select /*+ no_merge ' || jp_work.streaming('t', 'm q') || ' */
              q.point_id, t.point_id as neighbour_id, q.reach,
              ' || jp_metric.reduced_sql(p_dataset, 'q.x# - t.x#') || ' as reduced
            from ' || l_targets || ' t
            join ' || l_marks || ' m on ' || l_same_cell || '
            join (
              select /*+ no_merge */ f.*, g.reach
              from ' || p_few || ' f
              join jp_work_grid_tries g on g.point_id = f.point_id
            ) q on q.point_id = m.point_id
          ) r
        ) c
        where distance <= reach and neighbour_id <> point_id
      )
      where neighbour_rank <= ' || to_char(p_k) || ' and found >= ' || to_char(p_k));
    return true;
  end tried_reaches;

  -- A list that has lost a point mostly finds another a little farther out. A new point starts from a usual reach.
  procedure guess_reaches(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer, p_few in varchar2) is
    l_margin constant varchar2(100) := jp_format.literal(power(1 + 5 / p_k, 1 / p_dataset.dimensions));
  begin
    jp_work.refill('jp_work_grid_tries', '
      select point_id, ' || list_end_sql(p_dataset, 'reach') || '
      from (
        select /*+ use_hash(f e) */
          f.point_id, coalesce(e.reach, median(e.reach) over (), 1d) * ' || l_margin || ' as reach
        from ' || p_few || ' f
        left join jp_work_list_ends e on e.point_id = f.point_id
      )');
  end guess_reaches;

  procedure nearest(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer, p_few in varchar2) is
    l_left number;
  begin
    execute immediate 'select count(*) from ' || p_few into l_left;
    jp_work.clear('jp_work_neighbours');
    if p_dataset.dimensions <= c_most_columns and l_left * p_k <= jp_search.g_batch_rows then
      guess_reaches(p_dataset, p_k, p_few);
      for l_round in 1 .. c_most_rounds loop
        exit when l_left = 0;
        exit when not tried_reaches(p_dataset, p_k, p_few);
        execute immediate 'delete from ' || p_few || '
          where point_id in (select n.point_id from jp_work_neighbours n where n.neighbour_rank = 1)';
        l_left := l_left - sql%rowcount;
        update jp_work_grid_tries t set t.reach = t.reach * 2d, t.fineness = t.fineness / 2d;
        commit;
      end loop;
    end if;
    if l_left > 0 then
      jp_work.refill('jp_work_grid_lists', 'select * from jp_work_neighbours');
      jp_search.nearest(p_dataset, p_k, p_few);
      jp_work.add_rows('jp_work_neighbours', 'select * from jp_work_grid_lists');
    end if;
    jp_work.filled('jp_work_neighbours');
  end nearest;

end jp_grid;
/
