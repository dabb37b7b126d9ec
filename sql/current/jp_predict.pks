create or replace package jp_predict authid current_user as

  /**
   * Labels new rows from a stored run, which stays as it is. Everything here commits.
   *
   * A method has its own rule if its package has
   *
   *   procedure predict(p_run_id in pls_integer, p_queries in varchar2);
   *
   * p_queries names a work table of the new rows as points, in the run's scaling. The procedure adds to
   * jp_work_predicted at most one row for each; a point that it leaves out is noise. It leaves jp_work_rows alone.
   * Every other method uses by_nearest_row.
   */

  /**
   * Labels each row of p_source, and shows the labels in the view jp_predictions, to this session alone,
   * until its next prediction. A row's label does not depend on the other new rows.
   *
   * @param  p_source  a table or view that has the run's feature columns, under the same names
   * @param  p_id      its key; by default the run's key column, or else as for jp.run
   * @throws jp_error.c_unknown_run, c_missing_stage, c_run_busy, and the errors of reading a source
   */
  procedure run(p_name in varchar2, p_source in varchar2, p_id in varchar2 default null);

  /** The name and declared type of the key in this session's last prediction. */
  function key_column return varchar2;
  function key_type return varchar2;

  /** The work of run, which leaves the rows in jp_work_rows and their points' labels in jp_work_predicted. */
  procedure label_rows(p_run in jp_run_data%rowtype, p_source in varchar2, p_id in varchar2);

  /** The dataset that a run clustered. */
  function dataset_of(p_run_id in pls_integer) return jp_dataset_data%rowtype;

  /**
   * The default rule. A point takes the label of the nearest stored point if it is within that point's reach, and
   * is noise otherwise. The reach is the greater of the distance to the point's farthest neighbour in its own
   * cluster, among its nearest 10, and the widest gap between a member of that cluster and its nearest fellow.
   */
  procedure by_nearest_row(p_run_id in pls_integer, p_queries in varchar2);

  /**
   * A rule for methods with a radius: the label of the nearest target, if that is at most p_radius away.
   *
   * @param p_targets  a table of some of the run's points, or null for them all
   */
  procedure by_nearest_within(
    p_run_id in pls_integer,
    p_dataset in jp_dataset_data%rowtype,
    p_queries in varchar2,
    p_targets in varchar2,
    p_radius in binary_double
  );

end jp_predict;
/
