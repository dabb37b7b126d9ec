create or replace package jp_dbscan authid current_user as

  /**
   * DBSCAN (Ester, Kriegel, Sander and Xu, KDD 1996). A row is a core if at least p_min_points rows, itself included,
   * are at most p_eps from it. Cores within p_eps of each other form the clusters. Any other row joins its nearest
   * core within p_eps, or is noise. A tie goes to the core whose values sort first.
   *
   * Takes every kind of data. The other arguments, the commits and the errors are those of jp.run.
   *
   * @param  p_eps         0 or more, after scaling; by default chosen from the distances to near rows
   * @param  p_min_points  1 or more, or up to 1001 without p_eps. By default 5; without p_eps, the natural
   *                       logarithm of the number of distinct rows if that is more
   * @throws jp_error.c_too_large if more than jp_search.c_most_pairs pairs are within p_eps
   */
  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_eps in number default null,
    p_min_points in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  );

  /** For jp_predict: a new row is labelled as a border row is, by the nearest core within eps. */
  procedure predict(p_run_id in pls_integer, p_queries in varchar2);

end jp_dbscan;
/
