create or replace package jp_space authid current_user as

  /**
   * What the parts of a search share. A search cuts its targets into blocks of near points, by jp_tree
   * or jp_cells, so that a query can pass over each block that lies out of its reach.
   *
   * Targets and queries are copied to placed tables, which hold point_id, x1 .. and:
   *   slot            the row's place, from 0, in an order that keeps near points together
   *   block_id        the block that holds it or is near it; rises with slot
   *   home_id         a run of at least home_size targets near it, whose distances give a first reach
   *   cell_id         under jp_cells, the nearest pivot
   *   pivot_distance  under jp_cells, how far that is
   */
  type t_space is record (
    dataset jp_dataset_data%rowtype,
    targets varchar2(128),
    target_count pls_integer,
    queries varchar2(128),
    query_count pls_integer,
    block_count pls_integer,
    home_size pls_integer,
    -- Under jp_tree, the table of boxes, and how many times the targets were halved.
    boxes varchar2(128),
    depth pls_integer,
    -- Under jp_cells, the table of pivots.
    pivots varchar2(128),
    pivot_count pls_integer,
    -- Under jp_screen, the copies in single precision, and the reduced distance that is 1 between their rows.
    screen_targets varchar2(128),
    screen_queries varchar2(128),
    screen_unit binary_double
  );

  /** A lower bound is multiplied by this, so that rounding never lifts it above a distance. */
  c_margin constant varchar2(20) := '0.999999999d';

  /** p_template for each column of the points, as jp_work.repeated writes it. */
  function each_column(p_space in t_space, p_template in varchar2, p_separator in varchar2 default ', ') return clob;

  /** An empty placed table. */
  function placed_table(p_space in t_space, p_purpose in varchar2) return varchar2;

  /** SQL for the reduced distance between the rows of aliases q and t. */
  function reduced_sql(p_space in t_space) return clob;

  /** SQL for the fraction at which PERCENTILE_DISC, over p_size values or more, picks at least the p_rank-th. */
  function fraction_sql(p_rank in number, p_size in pls_integer) return varchar2;

  /**
   * SQL that selects p_query, neighbour_id, neighbour_rank and reduced for each query's p_k nearest candidates.
   *
   * @param p_query  the column of p_candidates that names the query
   */
  function lists_sql(p_candidates in clob, p_query in varchar2, p_k in pls_integer) return clob;

end jp_space;
/
