create or replace package jp_mates authid current_user as

  /**
   * CLICK's model of distances: one Gaussian for mates, which are rows of the same cluster, and one for all other
   * pairs. HCS and CAST take their default radius from it too.
   */

  /**
   * log_ratio is the log of the odds that two rows are mates, and falls to 0 at radius.
   * missing_weight is its mean beyond. affordable_radius takes in about a million pairs of points.
   */
  type t_model is record (
    log_ratio jp_network.t_curve,
    radius binary_double,
    missing_weight binary_double,
    affordable_radius binary_double
  );

  /** Fits the model by expectation-maximisation to the pairs of a sample. Commits. */
  function fitted(p_dataset in jp_dataset_data%rowtype, p_seed in number) return t_model;

  /** As much as is affordable of p_times the model's radius. */
  function chosen_radius(p_model in t_model, p_times in binary_double default 1d) return binary_double;

end jp_mates;
/
