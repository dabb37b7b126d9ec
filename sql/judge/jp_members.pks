create or replace package jp_members authid current_user as

  /**
   * The labelling that is being judged or explained, in jp_work_members (cluster 0 is noise), a sample of it
   * in jp_work_drawn, and the distances between its points. Everything here but hold commits.
   */

  /**
   * The published run of that name, after committing the caller's work.
   *
   * @throws jp_error.c_unknown_run, c_missing_stage if it has no labels
   */
  function labelled_run(p_name in varchar2) return jp_run_data%rowtype;

  /**
   * Locks a run until the next commit, so that what is then stored for it is stored once, and is freed with it.
   *
   * @throws jp_error.c_run_busy if it has been replaced or dropped
   */
  procedure hold(p_run in jp_run_data%rowtype);

  /**
   * The two ways to end: commit or roll back, then free the work tables.
   *
   * @throws jp_error.c_run_busy from give_up, if the last labelled_run has gone, which explains any other error
   */
  procedure finish;
  procedure give_up;

  /** Takes a run's labels. With p_largest, all but that many of its largest clusters count as noise. */
  procedure from_run(p_run in jp_run_data%rowtype, p_largest in pls_integer default null);

  /** Takes jp_work_groups, which is left as it is. A point with no group there is noise. Groups may have any ids. */
  procedure from_groups(p_dataset in jp_dataset_data%rowtype);

  /**
   * Draws about p_size points: from each cluster in proportion, and at least p_least. stands_for adds up to
   * each cluster's row count, and is the point's weight where the whole cluster is drawn.
   */
  procedure draw(p_size in pls_integer, p_least in pls_integer, p_with_noise in boolean, p_seed in number);

  /** Whether the dataset's points are plain coordinates, so that a cluster has a centroid. */
  function has_coordinates(p_dataset in jp_dataset_data%rowtype) return boolean;

  /** About how many distances between its points can be had in a second. */
  function affordable_pairs(p_dataset in jp_dataset_data%rowtype) return number;

  /**
   * SQL that selects point_id, cluster_id, other_id, other_cluster_id, other_rows and distance, for each point
   * of p_points with each of p_others. It is good until the next call, and may use up jp_work_pairs.
   *
   * @param p_points       SQL that selects point_id and cluster_id
   * @param p_others       SQL that selects point_id, cluster_id and stands_for, which becomes other_rows
   * @param p_own_cluster  whether only pairs within a cluster are wanted
   */
  function distances_sql(
    p_dataset in jp_dataset_data%rowtype,
    p_points in varchar2,
    p_others in varchar2,
    p_own_cluster in boolean default false
  ) return clob;

end jp_members;
/
