create or replace package jp_network authid current_user as

  /** A weighted graph of points, held in PL/SQL for the methods that visit one vertex at a time. */

  /**
   * Vertices are numbered from 1. The arcs of v are first_arcs(v) .. first_arcs(v + 1) - 1; each edge is two arcs.
   * An arc's weight is that between two rows times the row counts of both ends. twin_weight joins identical rows.
   */
  type t_graph is record (
    row_counts jp_heap.t_doubles,
    first_arcs jp_heap.t_wholes,
    targets jp_heap.t_wholes,
    weights jp_heap.t_doubles,
    twin_weight binary_double
  );

  /** The weight between two rows at distance d is base + slope * x + bend * x * x, with x = greatest(d, flat_until). */
  type t_curve is record (base binary_double, slope binary_double, bend binary_double, flat_until binary_double);

  /** The curve that is 1 at distance 0 and changes by p_slope for each unit. */
  function line(p_slope in binary_double) return t_curve;

  /** The curve's value with x = p_distance, even below flat_until. */
  function at_distance(p_curve in t_curve, p_distance in binary_double) return binary_double;

  /**
   * Joins the points that are at most p_radius apart and whose weight is positive. Leaves those pairs in
   * jp_work_pairs, and records the radius as the run's setting. Commits.
   *
   * @throws jp_error.c_too_large past 20,000 points or 3,000,000 pairs
   */
  procedure build(
    p_dataset in jp_dataset_data%rowtype,
    p_radius in binary_double,
    p_curve in t_curve,
    p_graph out nocopy t_graph
  );

  /** Fills jp_work_groups from each vertex's group. Group 0 is noise. Commits. */
  procedure store_groups(p_groups in jp_heap.t_wholes);

end jp_network;
/
