create or replace package jp_recall authid current_user as

  /** The options search=approximate and recall=R. Recall is the share of the true neighbours that the lists hold. */

  /**
   * Checks the dataset's options search and recall, and records them.
   *
   * @throws jp_error.c_bad_argument
   */
  procedure accept_options(p_dataset in jp_dataset_data%rowtype);

  /** The recall asked for, or null if the search is to be exact. */
  function wanted(p_dataset in jp_dataset_data%rowtype) return number;

end jp_recall;
/
