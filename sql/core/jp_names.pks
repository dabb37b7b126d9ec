create or replace package jp_names authid current_user as

  /** The one place where names from callers are taken apart, checked and quoted. */

  type t_list is table of varchar2(32767) index by pls_integer;

  /** Without outer blanks, tabs and line ends. */
  function trimmed(p_text in varchar2) return varchar2;

  /**
   * The trimmed items of p_text, from 1. A separator inside double quotes does not count.
   *
   * @throws jp_error.c_bad_name if a quote is left open or an item is empty
   */
  function split(p_argument in varchar2, p_text in varchar2, p_separator in varchar2 default ',') return t_list;

  /** Whether an item is in double quotes. */
  function is_quoted(p_item in varchar2) return boolean;

  /** An item without its double quotes, if it has them. Two inside stand for one. */
  function unquoted(p_item in varchar2) return varchar2;

  /**
   * A name as the dictionary holds it: upper case if p_item is plain, and as it stands if it is quoted.
   *
   * @throws jp_error.c_bad_name
   */
  function identifier(p_argument in varchar2, p_item in varchar2) return varchar2;

  /** A name from the dictionary, ready for SQL. */
  function quoted(p_name in varchar2) return varchar2;

  /**
   * A run's name is case-sensitive text of 1 to 128 characters, with no quote, semicolon,
   * control character or outer blank.
   *
   * @throws jp_error.c_bad_name
   */
  procedure check_run_name(p_name in varchar2);

  /** The table in which a search on 23ai keeps a dataset's points as vectors. */
  function vector_table(p_dataset_id in pls_integer) return varchar2;

end jp_names;
/
