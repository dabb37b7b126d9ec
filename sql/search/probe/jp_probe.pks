create or replace package jp_probe authid current_user as

  /**
   * Exact searches on the kinds whose points have no plain coordinates. jp_search hands those over, and the
   * arguments are as there. Rows with nothing in common are never a pair. Everything here commits.
   *
   * Each kind has a way to find the pairs within a radius that costs less the smaller the radius is:
   * jp_overlap for sets, text and categories, jp_gower for mixed rows and jp_lcs for sequences.
   * A query that finds k targets has its exact list, and the others are asked again with a wider radius.
   */

  /** Distances that are equal on paper can differ by this much from a radius that the caller worked out. */
  c_rounding constant binary_double := 1e-12d;

  /** The pairs of rows that one statement may compare, and below which a search is a single statement. */
  g_batch_work number := 30000000;
  g_small_work number := 250000;

  /** Past these, a search is refused: pairs to compare at one radius, and pairs that within may keep. */
  g_most_work number := 100000000000;
  c_most_pairs constant number := 200000000;

  /** Whether the dataset is searched here. */
  function serves(p_dataset in jp_dataset_data%rowtype) return boolean;

  /** What jp_search.within_radius adds to a radius on this dataset: c_rounding, or 0 if it is not searched here. */
  function rounding_of(p_dataset in jp_dataset_data%rowtype) return binary_double;

  /** @throws jp_error.c_too_large */
  procedure nearest(
    p_dataset in jp_dataset_data%rowtype,
    p_k in pls_integer,
    p_queries in varchar2,
    p_targets in varchar2,
    p_skip_self in boolean
  );

  /**
   * Fills jp_work_pairs with each query and each target at most p_radius from it.
   *
   * @param  p_queries  null for the pairs among the targets, once, with point_id < neighbour_id
   * @throws jp_error.c_too_large
   */
  procedure within(
    p_dataset in jp_dataset_data%rowtype,
    p_radius in binary_double,
    p_queries in varchar2,
    p_targets in varchar2,
    p_most_pairs in number default c_most_pairs
  );

end jp_probe;
/
