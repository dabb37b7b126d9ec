create or replace package jp_journal authid current_user as

  /** The settings and log of this session's run, which wait in memory until they are saved. For jp_run alone. */

  /** 1,000 characters fit a 4,000-byte column in any character set. */
  c_piece_length constant pls_integer := 1000;

  /** Starts an empty journal. A null p_run_id ends it, and forgets whatever was not saved. */
  procedure start_for(p_run_id in pls_integer);

  /** Does nothing outside a run. */
  procedure add_line(
    p_kind in varchar2,
    p_stage in varchar2,
    p_message in varchar2,
    p_amount in number default null,
    p_seconds in number default null
  );

  /** Replaces a setting. With neither text nor number, removes it. */
  procedure put_setting(p_kind in varchar2, p_setting in varchar2, p_text in varchar2, p_number in number);

  /** Adds the resolved settings of another run. */
  procedure take_resolved(p_run_id in pls_integer);

  /** A setting of this run or of a finished one, or null. */
  function number_of(p_run_id in pls_integer, p_kind in varchar2, p_setting in varchar2) return number;
  function text_of(p_run_id in pls_integer, p_kind in varchar2, p_setting in varchar2) return varchar2;

  procedure save_and_commit;

end jp_journal;
/
