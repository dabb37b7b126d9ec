create or replace package jp_fcm authid current_user as

  /** Distinct rows times clusters. */
  c_most_memberships constant number(18) := 50000000;

  /**
   * Fuzzy c-means (Bezdek, 1981), started from the best k-means fit. Each row's memberships add up to 1, and its
   * label is the cluster of the greatest. See the views jp_memberships and jp_prototypes.
   *
   * The other arguments, the commits and the errors are those of jp_kmeans.run.
   *
   * @param p_fuzziness  the exponent m, 1.05 to 10; by default 2, or less if the centres would meet. Near 1 the
   *                     result is that of k-means.
   */
  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_max_clusters in number default null,
    p_fuzziness in number default null,
    p_starts in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  );

  /** For jp_predict: the nearest centre, which has the greatest membership. */
  procedure predict(p_run_id in pls_integer, p_queries in varchar2);

end jp_fcm;
/
