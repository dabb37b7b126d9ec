create or replace package body jp_argument as

  procedure take_whole(p_argument in varchar2, p_value in number, p_least in number, p_most in number default null) is
  begin
    jp_run.given_number(p_argument, p_value);
    jp_error.check_whole(p_argument, p_value, p_least, p_most);
  end take_whole;

  procedure take_number(p_argument in varchar2, p_value in number, p_least in number, p_most in number default null) is
  begin
    jp_run.given_number(p_argument, p_value);
    jp_error.check_number(p_argument, p_value, p_least, p_most);
  end take_number;

  procedure take_seed(p_seed in number) is
  begin
    take_whole('seed', p_seed, 0, c_most_seed);
  end take_seed;

  procedure take_choice(p_argument in varchar2, p_value in varchar2, p_choices in varchar2) is
  begin
    jp_run.given_text(p_argument, p_value);
    jp_error.check_choice(p_argument, lower(p_value), p_choices);
  end take_choice;

end jp_argument;
/
