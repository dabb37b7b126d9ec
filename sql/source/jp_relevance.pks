create or replace package jp_relevance authid current_user as

  /**
   * Chooses what the categories of a mixed table count for. Under equal weights a category that differs counts 1,
   * while near rows differ by a few hundredths of a number's range, so each combination of categories is an island.
   *
   * A category that is related to no other column is left out. The others weigh little beside the numbers, unless
   * they are many, or no number is related to anything. docs/automatic.md gives the rule in full.
   * Nothing changes if no two columns are related, in under 50 rows, or past 60 columns.
   *
   * @param p_features  as jp_columns.classified gave them; loses those that are left out
   * @param p_may_drop  if not, an unrelated category stays, and weighs as the related ones do
   * @param p_left_out  their names, as argument exclude takes them; or null
   * @param p_weights   as option weights takes them; or null
   */
  procedure weigh_categories(
    p_table in jp_table.t_table,
    p_features in out nocopy jp_table.t_columns,
    p_options in varchar2,
    p_may_drop in boolean,
    p_left_out out varchar2,
    p_weights out varchar2
  );

end jp_relevance;
/
