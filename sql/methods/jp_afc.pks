create or replace package jp_afc authid current_user as

  /** The most distinct rows for D-AFC-TC, whose memberships are worked out in memory. See also jp_spanning. */
  c_most_points constant pls_integer := 1000000;

  /**
   * Viattchenin's allotment among fuzzy clusters. The tolerance of two rows is 1 less their mean absolute difference
   * (p_metric manhattan), root mean squared difference (euclidean, the default) or mean squared difference
   * (sqeuclidean), on columns that p_scale puts within 0 .. 1: max (the default), range, or none if they are already.
   *
   * With p_clusters it is D-AFC(c); see jp_allotment. Without, it is D-AFC-TC: the max-min transitive closure of the
   * tolerance, cut at the greatest jump between its levels. There a cluster's typical row is the member nearest to its
   * prototype, which is its members' mean. A membership is the tolerance, or its closure, to the typical row.
   *
   * See the views jp_memberships and jp_prototypes, and the setting alpha.
   * The other arguments, the commits and the errors are those of jp.run.
   */
  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  );

  /** For jp_predict: the nearest typical row, or under D-AFC-TC any row, if its tolerance is at least alpha. */
  procedure predict(p_run_id in pls_integer, p_queries in varchar2);

end jp_afc;
/
