create or replace package jp_lloyd authid current_user as

  /** The steps of k-means, for many starts at once. A tie goes to the lower centre_id. Everything here commits. */

  c_most_rounds constant pls_integer := 300;

  /** Below this share of the SSE, a round's gain is rounding alone. */
  c_no_gain constant binary_double := 1e-14d;

  /** A table of point_id, weight and x1 .., and how many rows it has. */
  type t_points is record (table_name varchar2(128), point_count pls_integer);

  /** centres and moved are tables of jp_centres. Each start has centres numbered up to centre_count. */
  type t_fit is record (
    dataset jp_dataset_data%rowtype,
    centres varchar2(128),
    moved varchar2(128),
    centre_count pls_integer,
    start_count pls_integer
  );

  /** A fit with no centres. It takes over the work tables of any other. */
  function new_fit(p_dataset in jp_dataset_data%rowtype) return t_fit;

  function all_points(p_dataset in jp_dataset_data%rowtype) return t_points;

  /**
   * p_points if they are few. Otherwise a weighted sample that is large enough for p_centre_count centres,
   * and favours far rows, so that a small and distant cluster is not missed.
   */
  function sampled(p_fit in t_fit, p_points in t_points, p_centre_count in pls_integer, p_seed in number)
    return t_points;

  /** Replaces the centres with those of greedy k-means++. Uses up jp_work_owners. */
  procedure seed(
    p_fit in out nocopy t_fit,
    p_points in t_points,
    p_centre_count in pls_integer,
    p_start_count in pls_integer,
    p_seed in number
  );

  /** Fills jp_work_owners, for the starts that are moving. */
  procedure assign(p_fit in t_fit, p_points in t_points);

  /**
   * Moves each centre to the mean of its rows; one with none stays. A start stops moving once that lowers
   * its SSE by no more than p_share of it plus p_amount.
   *
   * @param  p_rows  as jp_centres.average takes them
   * @return whether any start is still moving
   */
  function step(p_fit in t_fit, p_rows in clob, p_share in binary_double, p_amount in binary_double) return boolean;

  /** Lloyd's rounds, until every start stops as in step. May use up jp_work_owners. */
  procedure converge(
    p_fit in t_fit,
    p_points in t_points,
    p_share in binary_double,
    p_amount in binary_double default 0d,
    p_most_rounds in pls_integer default c_most_rounds
  );

  /** Keeps only the start with the least SSE, as start 1, sets it moving, and returns that SSE. */
  function keep_best(p_fit in out nocopy t_fit) return binary_double;

  /** Sets every start moving again. */
  procedure wake(p_fit in t_fit);

  /** Fills jp_work_owners for every start and every point of the dataset. */
  procedure assign_all(p_fit in t_fit);

end jp_lloyd;
/
