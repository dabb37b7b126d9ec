create or replace package jp_coarse authid current_user as

  /**
   * The set-based ends of a multilevel partition (Karypis and Kumar, 1998): a neighbour graph shrinks to a
   * graph of cells that is small enough for PL/SQL, and groups of cells come back as groups of points.
   * Everything here commits.
   */

  /**
   * Cells are numbered from 1, those with arcs first. The arcs of cell c are first_arcs(c) .. first_arcs(c + 1) - 1.
   * A cell's volume is the strength of all its points' arcs, those within it included.
   */
  type t_graph is record (
    row_counts jp_heap.t_doubles,
    volumes jp_heap.t_doubles,
    first_arcs jp_heap.t_wholes,
    targets jp_heap.t_wholes,
    strengths jp_heap.t_doubles,
    edge_counts jp_heap.t_doubles
  );

  /**
   * Joins two points if either is in the other's list in jp_work_neighbours, and contracts the strongest edges
   * until at most p_most_cells cells have arcs. A point with no edge is in no cell.
   *
   * @param p_k  the length of a full list
   */
  procedure build(
    p_dataset in jp_dataset_data%rowtype,
    p_k in pls_integer,
    p_most_cells in pls_integer,
    p_graph out nocopy t_graph
  );

  /**
   * Fills jp_work_groups from the group of each cell of the last graph built. A negative group joins, whole,
   * the positive group that has the nearest point, or else becomes noise. Points on a border then move to
   * the side that they are more strongly tied to.
   */
  procedure spread(p_dataset in jp_dataset_data%rowtype, p_groups in jp_heap.t_wholes);

end jp_coarse;
/
