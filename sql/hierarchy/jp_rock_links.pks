create or replace package jp_rock_links authid current_user as

  /**
   * ROCK's links: the number of other rows that are neighbours of both of two rows, whether or not those two are
   * neighbours. The neighbours are those of jp_work_pairs, and identical rows. Everything here commits.
   */

  /** The most pairs of linked points that one component may have, as PL/SQL holds them all. */
  g_most_pairs number(18) := 2000000;

  /**
   * Fills jp_work_rock_points and jp_work_groups with the sets of points that links connect, without counting
   * a link. Small components are put together in batches, numbered from 1.
   *
   * @param  p_points  the table of points that jp_work_pairs covers
   * @return at least the number of linked pairs in the largest component
   */
  function find_components(p_dataset in jp_dataset_data%rowtype, p_points in varchar2) return number;

  /** Fills jp_work_rock_links with a batch's linked pairs, once each, and the links between all their rows. */
  procedure count_links(p_batch in pls_integer);

end jp_rock_links;
/
