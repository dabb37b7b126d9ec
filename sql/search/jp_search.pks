create or replace package jp_search authid current_user as

  /**
   * Searches over a dataset's points. Ties break by the lower point_id. Everything here commits.
   * They are exact, except that nearest follows the dataset's option search=approximate when it is given no tables.
   *
   * p_queries and p_targets name tables shaped like the dataset's points table, with any
   * point_id values; each defaults to that table.
   */

  /** The most pairs that within_radius returns: about 15 GB of work space. */
  c_most_pairs constant number(18) := 500000000;

  /**
   * For this session: about how many rows a batch may write to a work table, and the most pairs of
   * query and target that are simply all compared. Neither changes a result.
   */
  g_batch_rows pls_integer := 4000000;
  g_all_pairs_limit pls_integer := 250000;

  /**
   * Fills jp_work_neighbours with each query's p_k nearest targets, ranked from 1, or all if there are fewer.
   * Targets beyond the dataset's max_distance, or with nothing in common with the query, are left out.
   *
   * @param p_skip_self  whether a target with the query's own point_id is passed over
   */
  procedure nearest(
    p_dataset in jp_dataset_data%rowtype,
    p_k in pls_integer,
    p_queries in varchar2 default null,
    p_targets in varchar2 default null,
    p_skip_self in boolean default true
  );

  /**
   * Fills jp_work_pairs with every two points at most p_radius apart, once, with point_id < neighbour_id.
   *
   * @throws jp_error.c_too_large if there would be more than p_most_pairs
   */
  procedure within_radius(
    p_dataset in jp_dataset_data%rowtype,
    p_radius in binary_double,
    p_targets in varchar2 default null,
    p_most_pairs in number default c_most_pairs
  );

end jp_search;
/
