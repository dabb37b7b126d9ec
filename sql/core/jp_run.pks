create or replace package jp_run authid current_user as

  /**
   * The life of the run that this session is making. A method is:
   *
   *   jp_run.begin_run(p_name, 'method', 'jp_method.run');
   *   jp_argument.take_number('theta', p_theta, 0, 1);
   *   l_dataset := jp_source.load(...);
   *   ... fill jp_work_groups ...
   *   jp_result.store_labels(l_dataset, p_min_size);
   *   jp_run.publish;
   * exception when others then
   *   jp_run.abandon(sqlcode, sqlerrm);
   *   raise;
   *
   * begin_run, build_on, stage, progress, publish and abandon commit. Settings and log lines wait in
   * memory until a long stage or the run ends. Nothing that a run stores is visible until publish.
   */

  /**
   * Commits the caller's work, clears away what dead sessions have left, and claims the name.
   *
   * @param  p_procedure  what to call to repeat the run with its given settings
   * @throws jp_error.c_bad_name, c_run_busy
   */
  procedure begin_run(p_name in varchar2, p_method in varchar2, p_procedure in varchar2);

  /** The run in progress. */
  function run_id return pls_integer;

  /**
   * The published run of that name.
   *
   * @throws jp_error.c_unknown_run
   */
  function published(p_name in varchar2) return jp_run_data%rowtype;

  /** @throws jp_error.c_run_busy if p_run has been replaced or dropped since it was looked up */
  procedure check_published(p_run in jp_run_data%rowtype);

  /**
   * Makes the run in progress share p_run's dataset, graph and links, and start from its resolved settings.
   *
   * @throws jp_error.c_run_busy if p_run has just been replaced or dropped
   */
  procedure build_on(p_run in jp_run_data%rowtype);

  /** Record an argument as the caller gave it, named without its p_. Null is not recorded. */
  procedure given_number(p_setting in varchar2, p_value in number);
  procedure given_text(p_setting in varchar2, p_value in varchar2);

  /** Record a value that the run used, given or chosen. A later call replaces an earlier one. */
  procedure resolved_number(p_setting in varchar2, p_value in number);
  procedure resolved_text(p_setting in varchar2, p_value in varchar2);

  /**
   * What a run recorded, or null.
   *
   * @param p_kind  resolved or given
   */
  function number_setting(p_run_id in pls_integer, p_setting in varchar2, p_kind in varchar2 default 'resolved')
    return number;
  function text_setting(p_run_id in pls_integer, p_setting in varchar2, p_kind in varchar2 default 'resolved')
    return varchar2;

  /**
   * The log. These four do nothing outside a run, so shared parts may call them at any time.
   * stage logs the time of the stage before it. figure logs a count, such as 'distances computed'.
   */
  procedure stage(p_stage in varchar2);
  procedure progress(p_done in number, p_total in number);
  procedure figure(p_what in varchar2, p_amount in number);
  procedure notice(p_message in varchar2);

  /** Replaces the name's result in one commit, then frees work space and whatever no run uses any more. */
  procedure publish;

  /**
   * Rolls back, logs the error and frees what the run stored. The name's last result stays.
   * Does nothing outside a run.
   */
  procedure abandon(p_code in pls_integer, p_message in varchar2);

  /**
   * Moves a published run to p_name, in place of that name's result. It does not commit, so that several runs made
   * under scratch names can be shown together. The caller then frees what they replaced.
   *
   * @throws jp_error.c_run_busy, c_unknown_run
   */
  procedure give_name(p_run in jp_run_data%rowtype, p_name in varchar2);

  /**
   * Withdraws a name's result and its failed attempts, and frees what no other run uses.
   *
   * @throws jp_error.c_unknown_run, c_run_busy
   */
  procedure withdraw(p_name in varchar2);

end jp_run;
/
