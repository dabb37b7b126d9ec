create or replace package jp_union authid current_user as

  /**
   * Union-find over whole numbers. t_parents gives an item's parent, and has no entry for the root of a set.
   * For a graph in a table, jp_components is far quicker.
   */

  type t_parents is table of pls_integer index by pls_integer;

  /** The item that names p_item's set. Shortens the path that it walks. */
  function root_of(p_parents in out nocopy t_parents, p_item in pls_integer) return pls_integer;

  /** Joins the sets of two items under the name of p_into's. Does nothing if they are one set already. */
  procedure unite(p_parents in out nocopy t_parents, p_item in pls_integer, p_into in pls_integer);

  /**
   * How many of a list of joins to make, in order: the most that leave p_wanted large sets or, if no number does,
   * as many as can be had. Join i unites p_ones(i) and p_others(i), which are in different sets until then.
   *
   * @param p_sizes  the size of each item, from 1; a set is large if its sizes add up to p_least_size or more
   */
  function joins_to_keep(
    p_ones in jp_heap.t_wholes,
    p_others in jp_heap.t_wholes,
    p_sizes in jp_heap.t_doubles,
    p_least_size in binary_double,
    p_wanted in number
  ) return pls_integer;

end jp_union;
/
