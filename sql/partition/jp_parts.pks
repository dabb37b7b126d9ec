create or replace package jp_parts authid current_user as

  /** CHAMELEON's first phase: connected sets of the cells of a jp_coarse graph, each named by one of its cells. */

  type t_cuts is table of jp_bisect.t_cut index by pls_integer;
  type t_cuts_by_part is table of t_cuts index by pls_integer;

  /** borders(a)(b) is the cut between two parts, and outer_strengths(a) adds up all of a's. */
  type t_parts is record (
    cells jp_pieces.t_sets,
    row_counts jp_heap.t_doubles,
    volumes jp_heap.t_doubles,
    outer_strengths jp_heap.t_doubles,
    inner_cuts t_cuts,
    borders t_cuts_by_part
  );

  /**
   * Bisects the largest part until none has more than p_part_size rows and there are p_least_count, as far as
   * the cells allow. A side that a cut leaves in pieces becomes several parts.
   *
   * @param p_parts  empty
   */
  procedure split_graph(
    p_graph in jp_coarse.t_graph,
    p_part_size in binary_double,
    p_least_count in pls_integer,
    p_parts in out nocopy t_parts
  );

  /** p_part takes in p_other, which borders on it. Its inner cut is left out of date. */
  procedure absorb(p_parts in out nocopy t_parts, p_part in pls_integer, p_other in pls_integer);

  /** The part of each cell. */
  function part_of_cells(p_parts in t_parts) return jp_heap.t_wholes;

end jp_parts;
/
