create or replace package jp_lcs authid current_user as

  /**
   * The distance between sequences of characters: |x| + |y| - 2 |LCS(x, y)|. See jp_probe.
   * Many pairs go through the bit-parallel method together (Crochemore, Iliopoulos, Pinzon and Reid, "A fast and
   * practical bit-vector algorithm for the longest common subsequence problem", 2001). Everything here commits.
   */

  /** The most steps that a search may need: the queries' words of 59 characters times the targets' characters. */
  g_most_steps number := 100000000000;

  /**
   * Takes the sequences apart for the calls below.
   *
   * @throws jp_error.c_too_large
   */
  procedure prepare(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2);

  /** As those of jp_overlap. A pair counts as work once for each word of the query. */
  function work return number;
  function found_sql(p_pair_test in varchar2) return clob;
  function distances_sql(
    p_dataset in jp_dataset_data%rowtype,
    p_pairs in varchar2,
    p_left in varchar2,
    p_right in varchar2
  ) return clob;

end jp_lcs;
/
