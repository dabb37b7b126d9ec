create or replace package jp_kernels authid current_user as

  /** What HCS and CLICK share: splitting a graph by minimum cuts until each part passes a test. */

  /**
   * Splits the graph into kernels and single rows, lets the kernels adopt single rows, and repeats on those left.
   * Returns each vertex's cluster, or 0.
   *
   * @param p_missing_weight  null for the test of HCS: the minimum cut is heavier than half the part's rows.
   *                          Otherwise that of CLICK: it stays positive when each pair of rows across it
   *                          that has no edge adds this weight
   * @param p_least_rows      a smaller part is no kernel
   */
  function clusters_of(
    p_graph in jp_network.t_graph,
    p_missing_weight in binary_double,
    p_least_rows in number
  ) return jp_heap.t_wholes;

end jp_kernels;
/
