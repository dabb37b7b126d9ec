create or replace package jp_persistence authid current_user as

  /**
   * Lowers a threshold on link strength from the top. Pieces join into branches, and two branches meet at a fork.
   * A branch persists by how far, on average, its points' heights lie above the fork.
   *
   * Fills jp_work_forks with each fork: the two pieces whose link makes it, how prominent it is, and whether it is
   * cut, so that its sides stay separate clusters. Reads jp_work_groups and jp_work_heights. Commits.
   *
   * @param p_bonds  the table that jp_strength.form_pieces returned
   */
  procedure find_forks(p_bonds in varchar2, p_k in pls_integer, p_dimension in number);

end jp_persistence;
/
