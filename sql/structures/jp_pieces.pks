create or replace package jp_pieces authid current_user as

  /** Connected pieces of a graph in memory. For a graph in a table, see jp_components. */

  type t_sets is table of jp_heap.t_wholes index by pls_integer;

  /**
   * The pieces of p_vertices, each listed breadth first from the first of its vertices in that list.
   *
   * @param p_first_arcs  v is joined to p_targets(a) for each a in p_first_arcs(v) .. p_first_arcs(v + 1) - 1
   * @param p_sides       has an entry for each of p_vertices and no other; an arc between two sides does not count
   */
  function listed(
    p_first_arcs in jp_heap.t_wholes,
    p_targets in jp_heap.t_wholes,
    p_vertices in jp_heap.t_wholes,
    p_sides in jp_heap.t_wholes
  ) return t_sets;

end jp_pieces;
/
