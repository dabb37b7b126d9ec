create or replace package jp_stability authid current_user as

  /**
   * Whether the clusters of rows whose values are intervals hold from one bound to the other (Viattchenin, 2009).
   * Makes two runs of D-AFC-TC, <p_name>_lower and <p_name>_upper, and compares them. The verdict, in the view
   * jp_stabilities, is stable (the same count and prototypes), quasi-stable (the same count) or unstable.
   * It lasts as long as both runs do. jp_stability_matches says what became of each cluster.
   *
   * The other arguments, the commits and the errors are those of jp_afc.run. Both runs and the verdict
   * replace the earlier ones in one commit, at the end. Until then the runs have scratch names, which start with jp$.
   *
   * @param  p_lower    columns of lower bounds, separated by commas; by default each NAME_min, which needs a NAME_max
   * @param  p_upper    their upper bounds, in the same order. A column of exact values may be in both lists.
   * @param  p_exclude  columns that the default passes over
   * @throws jp_error.c_bad_value, naming the row, if a lower bound is above its upper bound
   */
  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_lower in varchar2 default null,
    p_upper in varchar2 default null,
    p_exclude in varchar2 default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  );

end jp_stability;
/
