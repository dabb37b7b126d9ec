create or replace package jp_gower authid current_user as

  /**
   * Finds the mixed rows within a radius. See jp_probe. The targets are sorted so that like rows are together,
   * and cut into blocks. A query passes over each block whose ranges put it out of reach. Everything here commits.
   */

  /** Lays out the points for the calls below. */
  procedure prepare(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2);

  /** As those of jp_overlap. */
  function work return number;
  function found_sql(p_pair_test in varchar2) return clob;

end jp_gower;
/
