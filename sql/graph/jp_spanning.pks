create or replace package jp_spanning authid current_user as

  /** The most points: with up to 3 coordinates, with up to jp_bridges.c_most_box_columns, and of any other data. */
  g_most_flat_points pls_integer := 10000000;
  c_most_boxed_points constant pls_integer := 1000000;
  c_most_other_points constant pls_integer := 200000;

  /**
   * Fills jp_work_spanning with an exact minimum spanning tree of the points: one edge fewer than there are
   * points, each with point_id < neighbour_id, and numbered from 1 by distance, point_id and neighbour_id.
   * Where several trees are as short, the same points always give the same one.
   *
   * Distances are those of jp_distance.of_pairs, so the tree is whole for every kind of data. The options
   * max_distance and search are not applied. Uses up jp_work_neighbours, jp_work_pairs, jp_work_edges and
   * jp_work_groups. Commits.
   *
   * @param  p_points  a table shaped like the dataset's points table, with any point_id values; by default that table
   * @throws jp_error.c_too_large
   */
  procedure build(p_dataset in jp_dataset_data%rowtype, p_points in varchar2 default null);

end jp_spanning;
/
