create or replace package jp_scratch authid current_user as

  /**
   * Tables and runs that a session needs only for a while. Each is marked with that session, so that jp_recovery
   * removes it if the session ends first. A table's name is given as the dictionary spells it.
   */

  /** Creates the table p_table by the statement p_ddl. Commits. */
  procedure create_table(p_table in varchar2, p_ddl in clob);

  /**
   * Makes a table the user's own, named p_name, in place of any other if p_replace is Y. Commits.
   * If this stops between the drop and the rename, release_table does the rename.
   */
  procedure hand_over(p_table in varchar2, p_name in varchar2, p_replace in varchar2);

  /** Drops a table. One that a run has read stays, until jp_purge frees that run's data. Commits. */
  procedure release_table(p_table in varchar2);

  /** The name of this session's scratch run for p_purpose, which is one word. */
  function run_name(p_purpose in varchar2) return varchar2;

  /** Withdraws that run and its failed attempts, if there are any, and frees what no run uses. Commits. */
  procedure discard_run(p_purpose in varchar2);

end jp_scratch;
/
