create or replace package jp_c2p authid current_user as

  g_most_points pls_integer := 10000000;
  c_most_columns constant pls_integer := 256;

  /**
   * C2P (Nanopoulos, Theodoridis and Manolopoulos, VLDB 2001). Phase 1 joins each point to its closest and puts the
   * centre of each component in its place, again and again, until p_subclusters are left. Phase 2 merges the closest
   * two clusters of those centres until p_clusters are left. A cluster stands there as the p_representatives
   * subclusters nearest its own centre. Subclusters of under a third of the mean size sit out phase 2, so that
   * outliers neither form clusters nor bridge them, and then join the nearest one that took part.
   *
   * Takes numbers under euclidean, sqeuclidean or cosine, and places. The other arguments, the commits and the
   * errors are those of jp.run.
   *
   * @param  p_clusters         1 .. 500; by default up to 20, chosen from the merging distances
   * @param  p_subclusters      p_clusters .. 500; by default 100, or 4 times p_clusters if that is more
   * @param  p_representatives  1 or more, by default half of p_subclusters
   * @throws jp_error.c_wrong_kind, and c_too_large past g_most_points distinct rows or c_most_columns columns
   */
  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_subclusters in number default null,
    p_representatives in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  );

end jp_c2p;
/
