create or replace package jp_recovery authid current_user as

  /**
   * What is left when a call is cut off before its handlers can run. A run that is stored as running is dead if its
   * session has ended, or if its session is the one that asks, since that is no longer in the run's call.
   */

  /** The ids of the dead runs, each between spaces, or null. For the view jp_runs, which cannot close them. */
  function dead_runs return varchar2;

  /**
   * Closes dead runs, removes the scratch of sessions that have ended, and frees the space of both. If there is
   * nothing to do it costs one query; otherwise it commits. Space that cannot be freed now waits for the next call.
   */
  procedure recover;

end jp_recovery;
/
