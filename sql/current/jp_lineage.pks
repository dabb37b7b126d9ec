create or replace package jp_lineage authid current_user as

  /**
   * Makes the next run that this session begins follow p_run, if it has p_run's name; see jp_steady. Commits.
   *
   * Rows are matched by key. Where keys say little, because they are row numbers or most of them are new,
   * each row of p_source counts instead as coming from the cluster that p_run predicts for it.
   */
  procedure follow(p_run in jp_run_data%rowtype, p_source in varchar2);

end jp_lineage;
/
