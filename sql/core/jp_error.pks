create or replace package jp_error authid current_user as

  /** Every error that the toolkit raises, one code for each cause. */
  c_bad_argument constant pls_integer := -20001;
  c_bad_name constant pls_integer := -20002;
  c_unknown_source constant pls_integer := -20003;
  c_unknown_column constant pls_integer := -20004;
  c_bad_key constant pls_integer := -20005;
  c_bad_value constant pls_integer := -20006;
  c_too_few_rows constant pls_integer := -20007;
  c_unknown_run constant pls_integer := -20008;
  c_run_busy constant pls_integer := -20009;
  c_too_large constant pls_integer := -20010;
  c_missing_stage constant pls_integer := -20011;
  c_wrong_kind constant pls_integer := -20012;
  c_unknown_job constant pls_integer := -20080;
  c_missing_privilege constant pls_integer := -20081;

  /** Raises p_code with a one-line message. */
  procedure fail(p_code in pls_integer, p_message in varchar2);

  /**
   * Checks on an argument. Each message gives its name, its value and what is allowed.
   * A null p_value passes, and so does a null bound: null means "choose for me". With no p_most,
   * a whole number must still fit a PLS_INTEGER.
   *
   * @throws c_bad_argument
   */
  procedure check_whole(p_argument in varchar2, p_value in number, p_least in number, p_most in number default null);
  procedure check_number(p_argument in varchar2, p_value in number, p_least in number, p_most in number default null);

  /** @param p_choices  such as 'none, standard, range' */
  procedure check_choice(p_argument in varchar2, p_value in varchar2, p_choices in varchar2);

  /**
   * Refuses a job past a stated limit.
   *
   * @param  p_what  what is counted, such as 'distinct rows for the hcs method'
   * @throws c_too_large
   */
  procedure check_limit(p_what in varchar2, p_amount in number, p_limit in number);

end jp_error;
/
