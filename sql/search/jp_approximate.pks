create or replace package jp_approximate authid current_user as

  /** The search that jp_recall's options ask for. Each query visits only its likeliest blocks. */

  /**
   * As jp_rounds.search_all. One sample of queries, searched exactly, sets how many blocks a query visits.
   * A second one measures the recall, which is recorded as the setting measured_recall. Commits.
   */
  procedure search_all(p_search in out nocopy jp_rounds.t_search);

end jp_approximate;
/
