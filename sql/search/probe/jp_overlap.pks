create or replace package jp_overlap authid current_user as

  /**
   * Finds the sets, texts or rows of categories within a radius, through an inverted index. See jp_probe.
   *
   * Each point's items are ordered from rare to common. What two points share, from one item on, is limited by
   * what each has left. A pair whose first common item leaves too little is too far apart, so the long lists of
   * common items are mostly never read (Xiao, Wang, Lin and Yu, "Efficient similarity joins for near duplicate
   * detection", 2008). Everything here commits.
   */

  /** Indexes the points for the calls below. */
  procedure prepare(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2);

  /** The pairs that found_sql would compare for the queries in jp_work_askers, whose radius is p_radius. */
  function work(p_radius in binary_double) return number;

  /**
   * SQL that selects point_id, neighbour_id and distance for those queries. It may do part of the work first.
   *
   * @param p_pair_test  a condition on a.point_id and b.point_id
   */
  function found_sql(p_pair_test in varchar2, p_radius in binary_double) return clob;

  /** Without prepare: SQL that selects the same for every pair in p_pairs. For sets and text. */
  function distances_sql(
    p_dataset in jp_dataset_data%rowtype,
    p_pairs in varchar2,
    p_left in varchar2,
    p_right in varchar2
  ) return clob;

end jp_overlap;
/
