create or replace package jp_bridges authid current_user as

  /** The part of jp_spanning that finds the edges between groups which the neighbour lists have missed. */

  /** Up to this many coordinates, the boxes of a k-d tree rule out most pairs. */
  c_most_box_columns constant pls_integer := 8;

  /** SQL for a distance beyond all others. */
  c_endless constant varchar2(10) := '1e308d';

  /** The caller sets layout.dataset, layout.target_count, points and is_complete, and keeps the record. */
  type t_search is record (
    layout jp_space.t_space,
    points varchar2(128),
    -- Whether the shortest edge between every two groups has been found, so that no later round needs a search.
    is_complete boolean
  );

  function uses_boxes(p_dataset in jp_dataset_data%rowtype) return boolean;

  /**
   * Fills jp_work_bridges with edges between groups. They include the shortest that leaves each group but
   * p_resting, if that is shorter than the group's reach in jp_work_span_groups. Commits.
   *
   * @param p_members  the table of each point's group, from 1 to p_group_count, and its clearance
   */
  procedure find(
    p_search in out nocopy t_search,
    p_members in varchar2,
    p_group_count in pls_integer,
    p_resting in pls_integer
  );

end jp_bridges;
/
