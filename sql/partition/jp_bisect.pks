create or replace package jp_bisect authid current_user as

  /** Balanced minimum cuts of sets of cells in a jp_coarse graph. A set is a list of cells, indexed from 1. */

  /** The edges between two sets. */
  type t_cut is record (strength binary_double, edge_count binary_double);

  /** The side, 1 or 2, of each cell. */
  subtype t_sides is jp_heap.t_wholes;

  /**
   * A weak cut that leaves at least a quarter of the rows on each side, or as near to that as the cells allow.
   * The weakest is NP-hard to find, so this is a local optimum. For a single cell the cut is null.
   *
   * @param p_cells  a connected set
   */
  procedure bisect(
    p_graph in jp_coarse.t_graph,
    p_cells in jp_heap.t_wholes,
    p_sides out nocopy t_sides,
    p_cut out nocopy t_cut
  );

end jp_bisect;
/
