create or replace package jp_automatic authid current_user as

  /**
   * Jarvis-Patrick with no threshold given. The components at all thresholds form a tree, and each branch that
   * persists becomes a cluster, at a threshold of its own. docs/automatic.md gives the rule in full.
   */

  /** A list length for this many distinct rows: 8 at 40, 22 at 1,000, and 30 from about 6,000 on. */
  function chosen_k(p_point_count in pls_integer) return pls_integer;

  /**
   * p_k, or less if the lists in jp_work_neighbours show clusters too small to fill them.
   * jp_work_neighbours is cut to that length. Commits.
   */
  function fitted_k(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer) return pls_integer;

  /**
   * Stores the labels of the run in progress, from jp_work_neighbours, which it uses up, and jp_work_links. Commits.
   * The same graph and arguments always give the same labels.
   *
   * @param p_min_size  null for a third of p_k
   * @param p_clusters  how many clusters to come nearest to; null to have the data decide
   */
  procedure label(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer, p_min_size in number, p_clusters in number);

end jp_automatic;
/
