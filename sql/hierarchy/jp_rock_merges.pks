create or replace package jp_rock_merges authid current_user as

  /** The most points that can be merged: two places and a flag must fit one PLS_INTEGER. */
  c_most_points constant pls_integer := 30000;

  /**
   * Merges the points of jp_work_rock_points, always the two clusters with the greatest
   * links / ((a + b)^e - a^e - b^e) for a and b rows. Of equal pairs, the one with the least points goes first.
   * Fills jp_work_groups with the last state that has p_clusters clusters of at least p_min_size rows, or
   * failing that the last with the most. Commits.
   *
   * @param p_exponent  e, above 1
   * @param p_clusters  null for the state of greatest modularity
   */
  procedure merge_points(p_exponent in binary_double, p_clusters in pls_integer, p_min_size in number);

end jp_rock_merges;
/
