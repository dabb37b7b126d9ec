create or replace package jp_mixed authid current_user as

  /**
   * Sources with categories: the kinds mixed (gower), categories (hamming, jaccard) and sequences (lcs), where
   * the one column is coded as a category would be. A point has, for each feature, a term_id, or a number or date
   * scaled to 0 .. 1, or NULL. A row with no value at all is skipped. Everything here commits.
   */

  /**
   * As jp_numeric.load. Under jaccard, a column that holds only 0 and 1, or false and true, becomes a flag,
   * which is NULL where it is not set.
   */
  procedure load(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_may_round in boolean default false
  );

  /** As jp_numeric.read. */
  procedure read(
    p_dataset in jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_all_rows out varchar2,
    p_query out clob
  );

end jp_mixed;
/
