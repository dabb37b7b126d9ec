create or replace package jp_variants authid current_user as

  /**
   * Other rules for joining rows by their shared neighbours: those of ChemmineR's jarvisPatrick, and the weighted
   * count of Jarvis and Patrick's paper. They change the labels only; jp_links still shows the mutual links.
   *
   * A pair passes if its lists, each with its own row added, have min_shared + 2 rows in common. For a mutual pair
   * that is the usual rule, since two of those are the pair itself. The mode says which pairs may join their clusters:
   *   mutual       each is in the other's list
   *   one-way      either is in the other's list
   *   shared-only  any two
   *   weighted     as mutual, but a pair passes if the sum of (k + 1 - one rank) * (k + 1 - the other) over its
   *                shared neighbours is at least min_shared
   * The linkage says what they need for it:
   *   single       the pair passes
   *   average      at least half the pairs across the two clusters pass
   *   complete     all of them do
   * The last two depend on the order in which pairs are taken, which is that of the rows' values.
   */

  /**
   * Records and checks the arguments for the run in progress.
   *
   * @return false for plain Jarvis-Patrick, which is mutual with single linkage
   * @throws jp_error.c_bad_argument, also if another rule is asked for without p_k and p_min_shared
   */
  function accepted(p_k in number, p_min_shared in number, p_mode in varchar2, p_linkage in varchar2) return boolean;

  /**
   * Refuses, before the search, a job for which the rule that was accepted is sure to be past a limit.
   *
   * @throws jp_error.c_too_large
   */
  procedure check_size(p_dataset in jp_dataset_data%rowtype, p_k in number);

  /**
   * Stores the labels of the rule that was accepted, from the first p_k of a stored graph's lists. Commits.
   *
   * @throws jp_error.c_too_large
   */
  procedure label(
    p_dataset in jp_dataset_data%rowtype,
    p_graph_id in pls_integer,
    p_k in pls_integer,
    p_min_size in number
  );

end jp_variants;
/
