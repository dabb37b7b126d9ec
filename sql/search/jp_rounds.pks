create or replace package jp_rounds authid current_user as

  /**
   * Finds the lists of queries that have been placed in a jp_space, a batch at a time. A batch works in
   * rounds: jp_work_round names the blocks that each query scans, and what it finds is merged into its list.
   * Everything that does not return SQL commits.
   */

  type t_search is record (
    layout jp_space.t_space,
    -- Null in a search for all pairs within a radius.
    k pls_integer,
    skips_self boolean,
    -- If set, a query visits no more blocks than this, and its list may be inexact.
    most_turns pls_integer,
    -- The placed table of the batch, and the table of its lists so far, by slot.
    batch varchar2(128),
    best varchar2(128),
    distance_count number(18),
    round_count pls_integer
  );

  /** Makes the batch every p_step-th of the p_count placed rows in p_queries, from slot p_low to below p_high. */
  procedure start_batch(
    p_search in out nocopy t_search,
    p_queries in varchar2,
    p_count in pls_integer,
    p_low in pls_integer,
    p_high in pls_integer,
    p_step in pls_integer default 1
  );

  /** Sizes for batches that write about jp_search.g_batch_rows: the first, and one after a batch of p_size. */
  function first_size(p_space in jp_space.t_space) return pls_integer;
  function next_size(p_size in pls_integer, p_rows_written in number) return pls_integer;

  /** As jp_tree.visits_sql, for either kind of block. */
  function visits_sql(p_space in jp_space.t_space, p_queries in clob) return clob;

  /**
   * SQL that selects slot, point_id, neighbour_id and reduced for the targets within reach in jp_work_round.
   *
   * @param p_later_only  whether to leave out targets that do not come after the query's slot
   */
  function candidates_sql(p_search in t_search, p_later_only in boolean default false) return clob;

  /** Adds the work of jp_work_round to p_search's counts. */
  procedure count_round(p_search in out nocopy t_search);

  /** Finds the batch's lists, and leaves its plan in jp_work_visits. Returns the number of visits planned. */
  function search_batch(p_search in out nocopy t_search) return number;

  /** Adds the list of every query to jp_work_neighbours. */
  procedure search_all(p_search in out nocopy t_search);

end jp_rounds;
/
