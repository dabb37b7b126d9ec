create or replace package jp_result authid current_user as

  /** Moves results between the work tables and the stored tables of the run in progress. Everything here commits. */

  /** Stores jp_work_neighbours as the run's graph. */
  procedure store_neighbours(p_k in pls_integer);

  /** Stores jp_work_links as the run's links, counted over lists of p_k. */
  procedure store_links(p_k in pls_integer);

  /**
   * Stores jp_work_groups as the run's labels, numbered from 1 by falling row count, then by least point_id.
   * A point with no row there, or in a group of fewer than p_min_size rows, is noise.
   * On return the group_id of each row of jp_work_groups is unchanged; jp_label_data has its cluster_id.
   */
  procedure store_labels(p_dataset in jp_dataset_data%rowtype, p_min_size in number);

  /** Fills jp_work_neighbours with the first p_k of each of a stored graph's lists. */
  procedure fetch_neighbours(p_graph_id in pls_integer, p_k in pls_integer);

  /** Fills jp_work_links with stored links. */
  procedure fetch_links(p_link_set_id in pls_integer);

end jp_result;
/
