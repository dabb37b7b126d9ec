create or replace package jp_argument authid current_user as

  /**
   * Takes a method's argument: records it as given to the run in progress, so that the run can be repeated,
   * and checks it as jp_error does. An argument is named without its p_. Null passes.
   * Everything here throws jp_error.c_bad_argument.
   */

  c_most_seed constant pls_integer := 2147483647;

  procedure take_whole(p_argument in varchar2, p_value in number, p_least in number, p_most in number default null);
  procedure take_number(p_argument in varchar2, p_value in number, p_least in number, p_most in number default null);
  procedure take_seed(p_seed in number);

  /** @param p_choices  in lower case, such as 'lloyd, filtering'; p_value may be in any case */
  procedure take_choice(p_argument in varchar2, p_value in varchar2, p_choices in varchar2);

end jp_argument;
/
