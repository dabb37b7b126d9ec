create or replace package jp_drift authid current_user as

  /**
   * Adds to the history of the run in progress the clusters that carry on, but have drifted. Commits.
   *
   * Numbers and places: the centre has moved by more than a quarter of the earlier radius, which is the root mean
   * square distance of the cluster's distinct rows from their mean. Both are in the earlier run's scaling.
   * Other data has no centre, so there a cluster has drifted if it has lost more than half of its rows.
   *
   * Reads jp_work_groups, jp_work_flows, and jp_work_clusters with its final ids.
   *
   * @param p_has_keys  whether jp_work_flows counts the very rows of the earlier run
   */
  procedure store(
    p_earlier in jp_run_data%rowtype,
    p_dataset in jp_dataset_data%rowtype,
    p_refresh_number in pls_integer,
    p_has_keys in boolean
  );

end jp_drift;
/
