create or replace package jp_mst authid current_user as

  /**
   * Zahn's method (IEEE Transactions on Computers, 1971). Drops edges of the exact minimum spanning tree, and the
   * parts that remain are the clusters. An edge is dropped if it is over p_factor times as long as the mean of the
   * edges within p_depth steps of its ends. Unless p_depth is given, so is one that is as long beside the edges of
   * two large parts that it joins. With p_clusters, the longest edges are dropped instead, until that many
   * parts have at least p_min_size rows.
   *
   * Takes every kind of data. The other arguments, the commits and the errors are those of jp.run.
   *
   * @param  p_clusters  1 or more
   * @param  p_factor    1 or more, by default 3; not with p_clusters
   * @param  p_depth     1 .. 50, by default 12; not with p_clusters
   * @param  p_min_size  by default 1 with p_clusters, and otherwise 1% of the rows, from 2 to 10
   * @throws jp_error.c_too_large past the limits of jp_spanning
   */
  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_factor in number default null,
    p_depth in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  );

end jp_mst;
/
