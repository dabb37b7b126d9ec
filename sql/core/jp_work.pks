create or replace package jp_work authid current_user as

  /**
   * Work tables: global temporary tables whose names start with jp_work_.
   * Heavy statements read these, with fresh statistics, and never the shared result tables,
   * which have none. Everything here commits.
   */

  /** The first step of each call that a user makes: commits their work, and disables parallel DML for the session. */
  procedure begin_call;

  /**
   * An empty work table whose columns depend on the data's width. It is created on first need.
   *
   * @param  p_purpose  with p_width, fixes the name and must fix p_columns: jp_work_<purpose>_<width>
   * @param  p_columns  such as 'point_id number(9), x1 binary_double'
   * @return its name
   */
  function shaped_table(p_purpose in varchar2, p_width in pls_integer, p_columns in clob) return varchar2;

  /** Of two work tables that are filled in turn, whose names end in 1 and 2, the one that p_table is not. */
  function other_copy(p_table in varchar2) return varchar2;

  /** Empties a work table before it is filled, and notes it for release_all. Refuses any other table. */
  procedure clear(p_table in varchar2);

  /** Gathers this session's statistics on a table after it is filled. */
  procedure filled(p_table in varchar2);

  /** Empties every work table that this session has used. */
  procedure release_all;

  /**
   * p_template once for each of 1 .. p_count, with # replaced by the number.
   * repeated('a.x# * b.x#', 2, ' + ') is 'a.x1 * b.x1 + a.x2 * b.x2'.
   */
  function repeated(p_template in varchar2, p_count in pls_integer, p_separator in varchar2 default ', ') return clob;

  /** As repeated, for one slice of 1 .. p_count. Slices hold p_size numbers each, and are counted from 0. */
  function sliced(p_template in varchar2, p_count in pls_integer, p_slice in pls_integer, p_size in pls_integer)
    return varchar2;

  /**
   * The sum of p_template over 1 .. p_count, in brackets. Terms are added in order, 64 at a time, and then
   * those sums in order, because the time to plan one long chain grows much faster than its length.
   */
  function summed(p_template in varchar2, p_count in pls_integer) return clob;

  /**
   * Hints that stream the rows of alias p_probe through hash tables of the others, in that order.
   * Each batch is then one pipeline, whatever the statistics say.
   *
   * @param p_built  aliases, separated by blanks
   */
  function streaming(p_probe in varchar2, p_built in varchar2) return varchar2;

  /** Add a query's rows to a work table. The function returns how many. Both commit. */
  procedure add_rows(p_table in varchar2, p_query in clob);
  function added(p_table in varchar2, p_query in clob) return number;

  /** Replaces a work table's rows with a query's. Commits. */
  procedure refill(p_table in varchar2, p_query in clob);

end jp_work;
/
