create or replace package jp_cuts authid current_user as

  /** Exact minimum cuts. */

  /** side lists the vertices of one side. */
  type t_cut is record (weight binary_double, side jp_heap.t_wholes);

  /**
   * Replaces p_cut by the lightest cut of the subgraph on p_members, if that is lighter.
   *
   * @param p_members  a list of two or more vertices
   * @param p_cut      the best cut known; a light one makes the search quicker
   */
  procedure improve(p_graph in jp_network.t_graph, p_members in jp_heap.t_wholes, p_cut in out nocopy t_cut);

end jp_cuts;
/
