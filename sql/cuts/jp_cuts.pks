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

  /**
   * True only if no cut of the subgraph on p_members is lighter than p_weight. On a dense graph it reads the arcs
   * of few vertices, and seldom fails to prove it.
   *
   * @param p_weight    at most the degree of every member
   * @param p_heaviest  at least the weight of every arc
   */
  function is_surely_least(
    p_graph in jp_network.t_graph,
    p_members in jp_heap.t_wholes,
    p_weight in binary_double,
    p_heaviest in binary_double
  ) return boolean;

end jp_cuts;
/
