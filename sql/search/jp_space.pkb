create or replace package body jp_space as

  function each_column(p_space in t_space, p_template in varchar2, p_separator in varchar2 default ', ') return clob is
  begin
    return jp_work.repeated(p_template, p_space.dataset.dimensions, p_separator);
  end each_column;

  function placed_table(p_space in t_space, p_purpose in varchar2) return varchar2 is
  begin
    return jp_work.shaped_table(
      p_purpose,
      p_space.dataset.dimensions,
      'slot number(9), block_id number(9), home_id number(9), cell_id number(9), pivot_distance binary_double,
      point_id number(9), ' || each_column(p_space, 'x# binary_double')
    );
  end placed_table;

  function reduced_sql(p_space in t_space) return clob is
  begin
    return jp_metric.reduced_sql(p_space.dataset, 'q.x# - t.x#');
  end reduced_sql;

  function fraction_sql(p_rank in number, p_size in pls_integer) return varchar2 is
  begin
    return jp_format.number_text(least(1, ceil(p_rank * 1000000 / p_size) / 1000000));
  end fraction_sql;

  function lists_sql(p_candidates in clob, p_query in varchar2, p_k in pls_integer) return clob is
  begin
    return '
      select ' || p_query || ', neighbour_id, neighbour_rank, reduced
      from (
        select c.*, row_number() over (partition by ' || p_query || ' order by reduced, neighbour_id) as neighbour_rank
        from (' || p_candidates || ') c
      )
      where neighbour_rank <= ' || to_char(p_k);
  end lists_sql;

end jp_space;
/
