create or replace package jp_steady authid current_user as

  /**
   * Carries cluster ids from a run to the one that refreshes it, and records what changed.
   *
   * The rows that go from an earlier cluster to a later one are a flow if they are at least half of the earlier
   * cluster's remaining rows, or at least half of the later cluster. A cluster carries on, and keeps its id, where its
   * largest outflow is also the largest inflow of the cluster that it reaches. Ties go to the lower id.
   *
   *   merged, vanished  an earlier cluster that does not carry on, with an outflow or with none
   *   split, born       a later cluster that carries none on, with an inflow or with none; its id has never been used
   *   drifted           a cluster that carries on, but has moved; see jp_drift
   *
   * Everything here commits.
   */

  /** The history holds this many refreshes. */
  c_refreshes_kept constant pls_integer := 100;

  /**
   * Makes the next run that this session begins follow p_run, if it has p_run's name.
   *
   * @param p_matched_by  key; prediction, with each row's label in jp_work_earlier_labels; or null to follow no run
   */
  procedure follow(p_run in jp_run_data%rowtype, p_matched_by in varchar2);

  /**
   * If the run in progress follows another, gives the clusters in jp_work_clusters their ids, and stores the history.
   *
   * @throws jp_error.c_run_busy if the run to follow has been replaced
   */
  procedure carry_ids(p_dataset in jp_dataset_data%rowtype);

end jp_steady;
/
