create or replace package jp_distance authid current_user as

  /** Distances between chosen points, for every kind of data. */

  /** Whether jp_metric.distance_sql serves this dataset: it does for numeric, places, mixed and categories. */
  function is_inline(p_dataset in jp_dataset_data%rowtype) return boolean;

  /**
   * Fills jp_work_pairs with the distance of each pair. None is null: rows with nothing in common are 1 apart
   * (sequences: the sum of their lengths), and a pair that was not given is as far apart as the farthest that was.
   * Commits.
   *
   * @param p_pairs  a work table other than jp_work_pairs, with columns point_id and neighbour_id and no pair twice
   * @param p_left   the points that point_id names, shaped like the dataset's points table; by default that table
   * @param p_right  the same for neighbour_id
   */
  procedure of_pairs(
    p_dataset in jp_dataset_data%rowtype,
    p_pairs in varchar2,
    p_left in varchar2 default null,
    p_right in varchar2 default null
  );

  /**
   * As of_pairs, for every two of the dataset's points in p_points, once, with point_id < neighbour_id.
   * Uses up jp_work_edges.
   */
  procedure of_all_pairs(p_dataset in jp_dataset_data%rowtype, p_points in varchar2);

end jp_distance;
/
