create or replace package jp_random authid current_user as

  /**
   * Seeded randomness in whole-number arithmetic, so that a seed gives the same draws on every engine.
   * A seed is a whole number from 0 to 2147483647. Null means 0.
   * Everything that takes one throws jp_error.c_bad_argument for any other.
   */

  /** Hashes lie in 0 .. c_hash_range - 1. */
  c_hash_range constant pls_integer := 2147483579;

  /** Starts this session's sequence of draws. */
  procedure seed(p_seed in number);

  /** The next draw, from 1 to p_most. */
  function next_whole(p_most in pls_integer) return pls_integer;

  /**
   * SQL for a random-looking whole number. Different values of p_whole give different hashes, so
   * ordering by it shuffles with no ties. Leaves the sequence of draws alone.
   *
   * @param p_whole   SQL for a whole number in 0 .. c_hash_range - 1, such as 'p.point_id'
   * @param p_stream  0 or more: picks one of many unrelated hashes under one seed, such as one for each round
   */
  function hash_sql(p_whole in varchar2, p_seed in number, p_stream in pls_integer default 0) return varchar2;

  /** hash_sql as a BINARY_DOUBLE above 0 and below 1. */
  function fraction_sql(p_whole in varchar2, p_seed in number, p_stream in pls_integer default 0) return varchar2;

  /**
   * Fills a work table, shaped like the dataset's points table, with p_size of its points, or all if it has
   * no more. Each point is as likely as any other, and keeps its point_id and weight. Commits.
   *
   * @return the table's name, which is the same for each call on data of one width
   */
  function sample_points(p_dataset in jp_dataset_data%rowtype, p_size in pls_integer, p_seed in number) return varchar2;

end jp_random;
/
