create or replace package body jp_columns as

  c_number constant varchar2(100) := '''^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$''';
  -- In fewer rows, values can all differ, or count upward, by chance.
  c_least_key_rows constant pls_integer := 20;

  type t_profile is record (
    feature_number pls_integer,
    cell_count number,
    value_count number,
    number_cells number,
    number_values number,
    padded_values number
  );
  type t_profiles is table of t_profile index by pls_integer;

  function is_coded(p_treatment in varchar2) return boolean is
  begin
    return p_treatment in ('category', 'flag', 'item', 'sequence', 'pair');
  end is_coded;

  function without_markers(p_value in varchar2, p_is_number in boolean, p_options in varchar2) return varchar2 is
    l_markers jp_names.t_list := jp_names.split('missing', jp_options.text_value(p_options, 'missing'));
    l_marker varchar2(32767);
    l_sql varchar2(32767) := p_value;
  begin
    for i in 1 .. l_markers.count loop
      l_marker := jp_names.unquoted(l_markers(i));
      if not p_is_number and l_marker is not null then
        -- ENQUOTE_LITERAL would take a marker's own outer quotes for those of the literal.
        l_marker := sys.dbms_assert.enquote_literal('''' || replace(l_marker, '''', '''''') || '''');
        l_sql := 'nullif(' || l_sql || ', ' || l_marker || ')';
      elsif jp_format.number_from(l_marker) is not null then
        l_sql := 'nullif(' || l_sql || ', ' || jp_format.literal(jp_format.number_from(l_marker)) || ')';
      end if;
    end loop;
    return l_sql;
  end without_markers;

  function text_sql(p_feature in jp_table.t_column, p_options in varchar2) return varchar2 is
  begin
    return without_markers(
      case p_feature.family
        when 'date' then 'to_char(s.' || jp_names.quoted(p_feature.column_name) || ', ''YYYY-MM-DD HH24:MI:SS'')'
        when 'number' then jp_table.key_text_sql(p_feature)
        else 'trim(' || jp_table.key_text_sql(p_feature) || ')'
      end,
      false,
      p_options
    );
  end text_sql;

  function value_sql(p_feature in jp_table.t_column, p_options in varchar2) return varchar2 is
    l_column varchar2(300) := 's.' || jp_names.quoted(p_feature.column_name);
    l_treatment varchar2(20) := nvl(p_feature.treatment, 'number');
    l_text varchar2(32767);
  begin
    if p_feature.family = 'other'
      or (p_feature.vector_name is not null and is_coded(l_treatment))
      or (not is_coded(l_treatment) and (l_treatment = 'date') <> (p_feature.family = 'date'))
    then
      jp_error.fail(jp_error.c_wrong_kind, 'column ' || p_feature.column_name || ' is ' || p_feature.declared_type
        || ', which cannot be read as ' || case l_treatment when 'item' then 'an ' else 'a ' end || l_treatment
        || '; leave it out with exclude or columns'
        || case when p_feature.declared_type = 'CLOB' then '. Only the option text reads over 4000 bytes' end);
    elsif is_coded(l_treatment) then
      return text_sql(p_feature, p_options);
    elsif l_treatment = 'date' then
      if p_feature.declared_type like '%TIME ZONE' then
        l_column := 'sys_extract_utc(' || l_column || ')';
      end if;
      return 'cast(cast(' || l_column || ' as date) - date ''1970-01-01'' as binary_double)';
    elsif p_feature.family = 'text' then
      l_text := text_sql(p_feature, p_options);
      return 'case when regexp_like(' || l_text || ', ' || c_number || ')
        then to_binary_double(replace(' || l_text || ', ''.'', substr(to_char(1.5), 2, 1))) + 0d
        when ' || l_text || ' is not null then binary_double_nan end';
    end if;
    if p_feature.vector_name is not null then
      l_column := jp_table.element_sql(p_feature);
    end if;
    -- Adding 0 turns -0 into 0.
    return without_markers('cast(' || l_column || ' as binary_double) + 0d', true, p_options);
  end value_sql;

  function values_sql(p_features in jp_table.t_columns, p_options in varchar2) return clob is
    l_sql clob;
  begin
    for i in 1 .. p_features.count loop
      l_sql := l_sql || (case when i > 1 then ', ' end || value_sql(p_features(i), p_options) || ' as x' || i);
    end loop;
    return l_sql;
  end values_sql;

  function skips_gaps(p_options in varchar2) return boolean is
    l_gaps varchar2(32767) := lower(jp_options.text_value(p_options, 'gaps'));
  begin
    jp_error.check_choice('gaps', l_gaps, 'skip');
    return l_gaps is not null;
  end skips_gaps;

  -- Names such as price_index are often a measure's, so they count only when there are rows enough to tell.
  function has_key_name(p_feature in jp_table.t_column, p_row_count in number) return boolean is
    c_things constant varchar2(200) := 'cust|customer|user|client|account|member|order|product|item|passenger'
      || '|patient|employee|record|row|serial|case';
    l_name varchar2(200) := lower(p_feature.column_name);
  begin
    return regexp_like(l_name, '(^|[^[:alpha:]])(id|uuid|guid|rownum|unnamed)($|[^[:alpha:]])')
      or regexp_like(l_name, '(' || c_things || ')[ _]?(id|key|no|num|number)$')
      or (p_row_count >= c_least_key_rows and regexp_like(l_name, '(^|[^[:alpha:]])(key|no|nr|index)[.]?$'));
  end has_key_name;

  -- Whole numbers that all differ are a key if their name says so, or if they open the table and count up in ones.
  -- A name as short as x or t1 is a coordinate's.
  function is_number_key(p_table in jp_table.t_table, p_feature in jp_table.t_column) return boolean is
    l_column varchar2(200) := 's.' || jp_names.quoted(p_feature.column_name);
    l_first pls_integer := case when upper(p_table.column_list(1).column_name) = 'ROW_ID' then 2 else 1 end;
    l_rows number;
    l_distinct number;
    l_span binary_double;
  begin
    if not has_key_name(p_feature, c_least_key_rows) and (
      p_feature.column_name <> p_table.column_list(l_first).column_name
      or p_feature.declared_type not like 'NUMBER%'
      or length(p_feature.column_name) <= 2
    ) then
      return false;
    end if;
    execute immediate
      'select
        count(*),
        count(distinct case when ' || l_column || ' = trunc(' || l_column || ') then ' || l_column || ' end),
        cast(max(' || l_column || ') - min(' || l_column || ') + 1 as binary_double)
      from ' || jp_table.name_sql(p_table) || ' s'
      into l_rows, l_distinct, l_span;
    return l_rows > 1 and l_distinct = l_rows
      and (has_key_name(p_feature, l_rows) or (l_span = l_rows and l_rows >= c_least_key_rows));
  end is_number_key;

  -- A count or a flag under such a name has small values.
  function is_number_code(p_table in jp_table.t_table, p_feature in jp_table.t_column) return boolean is
    c_codes constant varchar2(200) := '(^|[^[:alpha:]])(zip|postal|post[ _]?code|phone|telephone|fax)';
    l_least binary_double;
  begin
    if not regexp_like(lower(p_feature.column_name), c_codes || '[ _]?(code|no|number)?$') then
      return false;
    end if;
    execute immediate 'select cast(min(s.' || jp_names.quoted(p_feature.column_name) || ') as binary_double) from '
      || jp_table.name_sql(p_table) || ' s' into l_least;
    return l_least >= 100d;
  end is_number_code;

  -- One pass over the source serves all its text columns. A column with no value gets no profile.
  function profiles_of(p_table in jp_table.t_table, p_features in jp_table.t_columns, p_options in varchar2)
    return t_profiles
  is
    l_values clob;
    l_names clob;
    l_comma varchar2(2);
    l_found t_profiles;
    l_profiles t_profiles;
  begin
    for i in 1 .. p_features.count loop
      continue when p_features(i).family <> 'text';
      l_values := l_values || (l_comma || text_sql(p_features(i), p_options) || ' as x' || i);
      l_names := l_names || (l_comma || 'x' || i || ' as ' || i);
      l_comma := ', ';
    end loop;
    if l_comma is not null then
      execute immediate
        'select
          feature_number,
          sum(cell_count),
          count(*),
          sum(case when regexp_like(term, ' || c_number || ') then cell_count else 0 end),
          count(case when regexp_like(term, ' || c_number || ') then 1 end),
          count(case when regexp_like(term, ''^0[0-9]+$'') then 1 end)
        from (
          select feature_number, term, count(*) as cell_count
          from (select ' || l_values || ' from ' || jp_table.name_sql(p_table) || ' s)
          unpivot (term for feature_number in (' || l_names || '))
          group by feature_number, term
        )
        group by feature_number'
        bulk collect into l_found;
    end if;
    for i in 1 .. l_found.count loop
      l_profiles(l_found(i).feature_number) := l_found(i);
    end loop;
    return l_profiles;
  end profiles_of;

  function has_stray_words(p_profile in t_profile) return boolean is
    l_words number := p_profile.cell_count - p_profile.number_cells;
  begin
    return l_words > 0 and (
      (l_words <= greatest(1, p_profile.cell_count / 10) and p_profile.number_cells > l_words)
      or p_profile.number_values >= 10 * (p_profile.value_count - p_profile.number_values)
    );
  end has_stray_words;

  procedure refuse_stray_word(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_feature in jp_table.t_column,
    p_options in varchar2
  ) is
    l_text varchar2(32767) := text_sql(p_feature, p_options);
    l_row_key varchar2(4000);
    l_word varchar2(4000);
  begin
    execute immediate
      'select ' || jp_table.key_text_sql(p_key) || ', ' || l_text || '
      from ' || jp_table.name_sql(p_table) || ' s
      where not regexp_like(' || l_text || ', ' || c_number || ')
      order by s.' || jp_names.quoted(p_key.column_name) || '
      fetch first 1 rows only'
      into l_row_key, l_word;
    jp_error.fail(jp_error.c_bad_value, 'column ' || p_feature.column_name || ' holds numbers, but '
      || jp_format.shown(l_word) || ' in the row with ' || p_key.column_name || ' ' || jp_format.shown(l_row_key)
      || '; correct it, name it with missing, or list the column in categories');
  end refuse_stray_word;

  function classified(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_options in varchar2,
    p_may_drop in boolean,
    p_all_categories in boolean
  ) return jp_table.t_columns is
    type t_name_set is table of boolean index by varchar2(128);
    l_listed t_name_set;
    l_names jp_names.t_list := jp_names.split('categories', jp_options.text_value(p_options, 'categories'));
    l_profiles t_profiles := profiles_of(p_table, p_features, p_options);
    l_feature jp_table.t_column;
    l_reason varchar2(200);
    l_kept jp_table.t_columns;

    function reason_to_drop(p_number in pls_integer) return varchar2 is
    begin
      if l_feature.family = 'number' then
        return case
          when l_feature.vector_name is not null then null
          when is_number_key(p_table, l_feature) then 'looks like a key'
          when is_number_code(p_table, l_feature) then 'looks like a code'
        end;
      elsif l_feature.family <> 'text' then
        return null;
      elsif not l_profiles.exists(p_number) then
        return 'is empty';
      elsif l_profiles(p_number).value_count < l_profiles(p_number).cell_count then
        return null;
      elsif has_key_name(l_feature, 0) and l_profiles(p_number).cell_count > 1 then
        return 'looks like a key';
      elsif l_profiles(p_number).cell_count >= c_least_key_rows
        and l_profiles(p_number).number_cells * 2 < l_profiles(p_number).cell_count
      then
        return 'differs in every row, like a key';
      end if;
      return null;
    end reason_to_drop;

    function treatment_of(p_number in pls_integer) return varchar2 is
    begin
      if p_all_categories or l_listed.exists(l_feature.column_name) then
        return 'category';
      elsif l_feature.family <> 'text' then
        return case when l_feature.family = 'date' then 'date' else 'number' end;
      elsif not l_profiles.exists(p_number) or l_profiles(p_number).padded_values > 0 then
        return 'category';
      elsif has_stray_words(l_profiles(p_number)) then
        refuse_stray_word(p_table, p_key, l_feature, p_options);
      elsif l_profiles(p_number).number_cells = l_profiles(p_number).cell_count then
        return 'number';
      end if;
      return 'category';
    end treatment_of;
  begin
    for i in 1 .. l_names.count loop
      l_feature := jp_table.column_named(p_table, 'categories', l_names(i));
      l_listed(l_feature.column_name) := true;
    end loop;
    for i in 1 .. p_features.count loop
      l_feature := p_features(i);
      l_reason := case when p_may_drop and not l_listed.exists(l_feature.column_name) then reason_to_drop(i) end;
      if l_reason is null then
        l_feature.treatment := treatment_of(i);
        l_kept(l_kept.count + 1) := l_feature;
      else
        jp_run.notice(l_feature.column_name || ' ' || l_reason
          || ', so it is not a feature; list it in columns to use it');
      end if;
    end loop;
    if l_kept.count = 0 then
      jp_error.fail(jp_error.c_bad_argument, 'no column is left as a feature: ' || l_feature.column_name || ' '
        || l_reason || '; list it in columns to use it, or name it with text if it holds free text');
    end if;
    return l_kept;
  end classified;

  function count_of(p_features in jp_table.t_columns, p_treatment in varchar2) return pls_integer is
    l_count pls_integer := 0;
  begin
    for i in 1 .. p_features.count loop
      if p_features(i).treatment = p_treatment then
        l_count := l_count + 1;
      end if;
    end loop;
    return l_count;
  end count_of;

  procedure announce(p_features in jp_table.t_columns) is
    c_most_listed constant pls_integer := 8;

    procedure announce_one(p_treatment in varchar2, p_heading in varchar2) is
      l_count pls_integer := 0;
      l_names varchar2(2000);
    begin
      for i in 1 .. p_features.count loop
        continue when p_features(i).treatment <> p_treatment;
        l_count := l_count + 1;
        if l_count <= c_most_listed then
          l_names := l_names || case when l_count > 1 then ', ' end || p_features(i).column_name;
        end if;
      end loop;
      if l_count > 0 then
        jp_run.notice(p_heading || ': ' || l_names
          || case when l_count > c_most_listed then ' and ' || (l_count - c_most_listed) || ' more' end);
      end if;
    end announce_one;
  begin
    announce_one('number', 'Numbers');
    announce_one('date', 'Dates');
    announce_one('category', 'Categories');
    announce_one('flag', 'Flags, which count only where they are set');
    announce_one('latitude', 'Latitude');
    announce_one('longitude', 'Longitude');
  end announce;

end jp_columns;
/
