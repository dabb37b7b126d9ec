create or replace package jp_collation authid current_user as
  /**
   * A session's NLS_SORT orders text and the ranges of regular expressions. Under NLS_COMP = LINGUISTIC it also says
   * which texts are equal, so that 'a' can equal 'A'. Keys and terms must compare by their bytes, so jp_work has
   * NLS_SORT set to BINARY for as long as work tables are in use. Nothing here commits.
   */

  /** Each does nothing if it has been done. */
  procedure use_binary;
  procedure restore;

  /**
   * Executes a statement that copies from a source, and returns the number of rows. It runs under the session's own
   * setting, on which the rows of a user's view may depend, so it must compare no text itself.
   */
  function copy_as_caller(p_statement in clob) return number;

end jp_collation;
/
