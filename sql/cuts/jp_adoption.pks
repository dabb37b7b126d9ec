create or replace package jp_adoption authid current_user as

  /**
   * A single row goes to the cluster that has most of its neighbours, if that has more of them than are single.
   * Its choice can only change when a neighbour joins a cluster, so no other row is looked at.
   *
   * @param p_clusters  each vertex's cluster, or 0
   * @param p_placed    the vertices that have joined a cluster since their neighbours were looked at; kept so
   */
  procedure adopt(
    p_graph in jp_network.t_graph,
    p_clusters in out nocopy jp_heap.t_wholes,
    p_placed in out nocopy jp_heap.t_wholes
  );

end jp_adoption;
/
