create or replace package jp_screen authid current_user as

  /**
   * A cheap first test of each pair, in single precision, for Euclidean and cosine distance in many columns.
   * It allows for its own rounding, and the pairs that pass get their usual distance, so it changes no result.
   *
   * The test is a dot product of BINARY_FLOAT columns, or on 23ai and later VECTOR_DISTANCE, which appears only
   * in dynamic SQL so that this compiles on 19c. A temporary table cannot have a VECTOR column, so vectors go in
   * an ordinary one. Only the run that read a dataset makes it, and jp_purge drops it if that run fails.
   */

  /** Where it pays, copies the targets and queries, and sets p_space.screen_targets and screen_queries. Commits. */
  procedure prepare(p_space in out nocopy jp_space.t_space);

  /**
   * SQL that selects slot, target_slot and reach for the pairs of jp_work_round that may be within reach.
   *
   * @param p_most  unless null, only the pairs that may be among a query's p_most nearest
   */
  function passed_sql(p_space in jp_space.t_space, p_most in pls_integer) return clob;

  /** Drops the table of vectors, if there is one. Commits. */
  procedure discard(p_space in jp_space.t_space);

end jp_screen;
/
