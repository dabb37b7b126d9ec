create or replace package body jp_journal as

  type t_settings is table of jp_setting_data%rowtype index by pls_integer;
  type t_lines is table of jp_log_data%rowtype index by pls_integer;

  g_run_id pls_integer;
  g_settings t_settings;
  g_lines t_lines;
  g_line_count pls_integer;
  g_has_saved boolean;

  -- The finished run that was last asked about. Its settings never change, and callers ask for one at a time.
  g_other_run_id pls_integer;
  g_other_settings t_settings;

  procedure start_for(p_run_id in pls_integer) is
  begin
    g_run_id := p_run_id;
    g_settings.delete;
    g_lines.delete;
    g_line_count := 0;
    g_has_saved := false;
    g_other_run_id := null;
  end start_for;

  procedure add_line(
    p_kind in varchar2,
    p_stage in varchar2,
    p_message in varchar2,
    p_amount in number default null,
    p_seconds in number default null
  ) is
    l_line jp_log_data%rowtype;
  begin
    if g_run_id is not null then
      g_line_count := g_line_count + 1;
      l_line.line_number := g_line_count;
      l_line.logged_at := cast(systimestamp as timestamp);
      l_line.kind := p_kind;
      l_line.stage := p_stage;
      l_line.seconds := p_seconds;
      l_line.amount := p_amount;
      l_line.message := substr(p_message, 1, c_piece_length);
      g_lines(g_lines.count + 1) := l_line;
    end if;
  end add_line;

  procedure put_setting(p_kind in varchar2, p_setting in varchar2, p_text in varchar2, p_number in number) is
    l_kept t_settings;
    l_new jp_setting_data%rowtype;
    l_pieces pls_integer := case when p_number is null then ceil(nvl(length(p_text), 0) / c_piece_length) else 1 end;
  begin
    for i in 1 .. g_settings.count loop
      if g_settings(i).kind <> p_kind or g_settings(i).setting_name <> p_setting then
        l_kept(l_kept.count + 1) := g_settings(i);
      end if;
    end loop;
    l_new.kind := p_kind;
    l_new.setting_name := p_setting;
    l_new.number_value := p_number;
    for i in 1 .. l_pieces loop
      l_new.piece := i;
      l_new.text_value := substr(p_text, (i - 1) * c_piece_length + 1, c_piece_length);
      l_kept(l_kept.count + 1) := l_new;
    end loop;
    g_settings := l_kept;
  end put_setting;

  function settings_of(p_run_id in pls_integer) return t_settings is
  begin
    if p_run_id = g_run_id then
      return g_settings;
    elsif not nvl(p_run_id = g_other_run_id, false) then
      g_other_run_id := null;
      select s.* bulk collect into g_other_settings from jp_setting_data s where s.run_id = p_run_id order by s.piece;
      g_other_run_id := p_run_id;
    end if;
    return g_other_settings;
  end settings_of;

  procedure take_resolved(p_run_id in pls_integer) is
    l_settings t_settings := settings_of(p_run_id);
  begin
    for i in 1 .. l_settings.count loop
      if l_settings(i).kind = 'resolved' then
        g_settings(g_settings.count + 1) := l_settings(i);
      end if;
    end loop;
  end take_resolved;

  function number_of(p_run_id in pls_integer, p_kind in varchar2, p_setting in varchar2) return number is
    l_settings t_settings := settings_of(p_run_id);
  begin
    for i in 1 .. l_settings.count loop
      if l_settings(i).kind = p_kind and l_settings(i).setting_name = p_setting then
        return l_settings(i).number_value;
      end if;
    end loop;
    return null;
  end number_of;

  function text_of(p_run_id in pls_integer, p_kind in varchar2, p_setting in varchar2) return varchar2 is
    l_settings t_settings := settings_of(p_run_id);
    l_text varchar2(32767);
  begin
    for i in 1 .. l_settings.count loop
      if l_settings(i).kind = p_kind and l_settings(i).setting_name = p_setting then
        l_text := l_text || l_settings(i).text_value;
      end if;
    end loop;
    return l_text;
  end text_of;

  procedure save_and_commit is
  begin
    if g_has_saved then
      delete from jp_setting_data s where s.run_id = g_run_id;
    end if;
    g_has_saved := true;
    forall i in 1 .. g_settings.count
      insert into jp_setting_data (run_id, kind, setting_name, piece, text_value, number_value)
      values (
        g_run_id, g_settings(i).kind, g_settings(i).setting_name, g_settings(i).piece,
        g_settings(i).text_value, g_settings(i).number_value
      );
    forall i in 1 .. g_lines.count
      insert into jp_log_data (run_id, line_number, logged_at, kind, stage, seconds, amount, message)
      values (
        g_run_id, g_lines(i).line_number, g_lines(i).logged_at, g_lines(i).kind, g_lines(i).stage,
        g_lines(i).seconds, g_lines(i).amount, g_lines(i).message
      );
    commit;
    g_lines.delete;
  end save_and_commit;

end jp_journal;
/
