create or replace package jp_pigeonhole authid current_user as

  /**
   * A second index for rows of categories, whose items are all common. Cut the columns into m + 1 parts: two rows
   * that differ in at most m columns are the same throughout one of them (Norouzi, Punjani and Fleet, "Fast search
   * in Hamming space with multi-index hashing", 2012). Only columns with no gap are used. Everything here commits.
   */

  /** Chooses the columns for the calls below. */
  procedure prepare(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2);

  /** Cuts the rows for this radius, and returns whether there are enough columns for that. */
  function has_cut(p_radius in binary_double) return boolean;

  /** A work table with each target's point_id and the band of each of its parts. Equal parts have equal bands. */
  function entries return varchar2;

  /** SQL that selects the same for the queries in jp_work_askers, with the point_count of targets in the band. */
  function probes_sql return varchar2;

end jp_pigeonhole;
/
