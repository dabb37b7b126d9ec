create or replace package body jp_table as

  c_most_synonyms constant pls_integer := 10;

  function columns_of(p_owner in varchar2, p_name in varchar2) return t_columns is
    l_columns t_columns;
    l_column t_column;
  begin
    for c in (
      select t.column_name, t.data_type, t.data_precision, t.data_scale, t.char_length
      from all_tab_columns t
      where t.owner = p_owner and t.table_name = p_name
      order by t.column_id
    ) loop
      l_column.column_name := c.column_name;
      l_column.family := case
        when c.data_type in ('NUMBER', 'FLOAT', 'BINARY_DOUBLE', 'BINARY_FLOAT') then 'number'
        when c.data_type in ('VARCHAR2', 'NVARCHAR2', 'CHAR', 'NCHAR') then 'text'
        when c.data_type = 'DATE' or c.data_type like 'TIMESTAMP%' then 'date'
        else 'other'
      end;
      l_column.declared_type := c.data_type || case
        when c.data_type in ('VARCHAR2', 'CHAR') then '(' || c.char_length || ' CHAR)'
        when l_column.family = 'text' then '(' || c.char_length || ')'
        when c.data_type = 'NUMBER' and c.data_scale is not null
          then '(' || nvl(c.data_precision, 38) || ',' || c.data_scale || ')'
      end;
      l_columns(l_columns.count + 1) := l_column;
    end loop;
    return l_columns;
  end columns_of;

  -- Returns false if the name is no synonym.
  function follow_synonym(p_table in out nocopy t_table, p_may_be_public in varchar2) return boolean is
    l_owner varchar2(128) := p_table.owner;
    l_name varchar2(128) := p_table.table_name;
  begin
    for s in (
      select y.table_owner, y.table_name
      from all_synonyms y
      where y.synonym_name = l_name
        and (y.owner = l_owner or (y.owner = 'PUBLIC' and p_may_be_public = 'Y'))
        and y.db_link is null
      order by case when y.owner = 'PUBLIC' then 2 else 1 end
    ) loop
      p_table.owner := s.table_owner;
      p_table.table_name := s.table_name;
      return true;
    end loop;
    return false;
  end follow_synonym;

  function described(p_source in varchar2) return t_table is
    l_parts jp_names.t_list := jp_names.split('source', p_source, '.');
    l_table t_table;
  begin
    if l_parts.count not in (1, 2) then
      jp_error.fail(jp_error.c_bad_name, 'source ' || jp_format.shown(p_source) || ' must be a name or schema.name');
    end if;
    l_table.table_name := jp_names.identifier('source', l_parts(l_parts.count));
    l_table.owner := case when l_parts.count = 2 then jp_names.identifier('schema', l_parts(1)) else user end;
    for i in 1 .. c_most_synonyms loop
      l_table.column_list := columns_of(l_table.owner, l_table.table_name);
      exit when l_table.column_list.count > 0;
      exit when not follow_synonym(l_table, case when l_parts.count = 1 then 'Y' else 'N' end);
    end loop;
    if l_table.column_list.count = 0 then
      jp_error.fail(jp_error.c_unknown_source, 'source ' || jp_format.shown(p_source)
        || ' is not a table or view that ' || user || ' can read');
    end if;
    return l_table;
  end described;

  function name_sql(p_table in t_table) return varchar2 is
  begin
    return jp_names.quoted(p_table.owner) || '.' || jp_names.quoted(p_table.table_name);
  end name_sql;

  -- 0 if there is none.
  function position_of(p_table in t_table, p_item in varchar2) return pls_integer is
    l_is_quoted boolean := jp_names.is_quoted(p_item);
    l_wanted varchar2(32767) := case when l_is_quoted then jp_names.unquoted(p_item) else upper(p_item) end;
    l_loose_match pls_integer := 0;
    l_loose_count pls_integer := 0;
  begin
    for i in 1 .. p_table.column_list.count loop
      if p_table.column_list(i).column_name = l_wanted then
        return i;
      elsif not l_is_quoted and upper(p_table.column_list(i).column_name) = l_wanted then
        l_loose_match := i;
        l_loose_count := l_loose_count + 1;
      end if;
    end loop;
    return case when l_loose_count = 1 then l_loose_match else 0 end;
  end position_of;

  function element_of(p_vector_name in varchar2, p_number in pls_integer) return t_column is
    l_element t_column;
  begin
    l_element.column_name := substrb(p_vector_name, 1, 120) || '[' || p_number || ']';
    l_element.family := 'number';
    l_element.declared_type := 'BINARY_DOUBLE';
    l_element.vector_name := p_vector_name;
    l_element.element_number := p_number;
    return l_element;
  end element_of;

  function array_name(p_vector_name in varchar2) return varchar2 is
    l_array constant t_column := element_of(p_vector_name, 0);
  begin
    return jp_names.quoted(l_array.column_name);
  end array_name;

  -- Each vector becomes a JSON array once, where NO_MERGE keeps that from being done again for every element.
  function rows_sql(p_table in t_table) return varchar2 is
    l_arrays varchar2(32767);
  begin
    for i in 1 .. p_table.column_list.count loop
      if p_table.column_list(i).declared_type like 'VECTOR%' then
        l_arrays := l_arrays || ', json(from_vector(t.' || jp_names.quoted(p_table.column_list(i).column_name)
          || ' returning clob)) as ' || array_name(p_table.column_list(i).column_name);
      end if;
    end loop;
    if l_arrays is null then
      return name_sql(p_table);
    end if;
    return '(select /*+ no_merge */ t.*' || l_arrays || ' from ' || name_sql(p_table) || ' t)';
  end rows_sql;

  function element_sql(p_element in t_column) return varchar2 is
  begin
    return 'json_value(s.' || array_name(p_element.vector_name) || ', ''$[' || (p_element.element_number - 1)
      || ']'' returning binary_double)';
  end element_sql;

  -- Its column_name is null unless p_name is an element's name, as a run stores it.
  function element_named(p_table in t_table, p_name in varchar2) return t_column is
    l_number varchar2(3) := regexp_substr(p_name, '\[([1-9][0-9]{0,2})\]"$', 1, 1, 'c', 1);
    l_element t_column;
  begin
    for i in 1 .. p_table.column_list.count loop
      if l_number is not null and p_table.column_list(i).declared_type like 'VECTOR%' then
        l_element := element_of(p_table.column_list(i).column_name, to_number(l_number));
        exit when jp_names.quoted(l_element.column_name) = p_name;
        l_element.column_name := null;
      end if;
    end loop;
    return l_element;
  end element_named;

  function column_named(p_table in t_table, p_argument in varchar2, p_name in varchar2) return t_column is
    c_most_listed constant pls_integer := 12;
    l_position pls_integer := position_of(p_table, trim(p_name));
    l_listed varchar2(4000);
    l_element t_column;
  begin
    if l_position = 0 then
      l_element := element_named(p_table, p_name);
      if l_element.column_name is not null then
        return l_element;
      end if;
      for i in 1 .. least(p_table.column_list.count, c_most_listed) loop
        l_listed := l_listed || case when i > 1 then ', ' end || p_table.column_list(i).column_name;
      end loop;
      jp_error.fail(jp_error.c_unknown_column, p_argument || ': the source has no column ' || jp_format.shown(p_name)
        || '; it has ' || l_listed || case when p_table.column_list.count > c_most_listed then ' and more' end);
    end if;
    return p_table.column_list(l_position);
  end column_named;

  function default_key(p_table in t_table) return t_column is
    l_owner varchar2(128) := p_table.owner;
    l_name varchar2(128) := p_table.table_name;
    l_primary jp_names.t_list;
    l_position pls_integer;
  begin
    select c.column_name
    bulk collect into l_primary
    from all_constraints k
    join all_cons_columns c on c.owner = k.owner and c.constraint_name = k.constraint_name
    where k.owner = l_owner and k.table_name = l_name and k.constraint_type = 'P';
    if l_primary.count = 1 then
      l_position := position_of(p_table, jp_names.quoted(l_primary(1)));
    else
      l_position := nvl(nullif(position_of(p_table, 'row_id'), 0), position_of(p_table, 'id'));
    end if;
    if l_position = 0 then
      jp_error.fail(jp_error.c_bad_key, 'id is needed: ' || l_name
        || ' has no one-column primary key and no column named ID; name a column that is unique and never null');
    end if;
    return p_table.column_list(l_position);
  end default_key;

  function key_of(p_table in t_table, p_id in varchar2) return t_column is
    l_key t_column;
  begin
    if p_id is null then
      l_key := default_key(p_table);
    else
      l_key := column_named(p_table, 'id', p_id);
    end if;
    if l_key.family not in ('number', 'text') then
      jp_error.fail(jp_error.c_bad_key, 'id ' || l_key.column_name || ' is ' || l_key.declared_type
        || '; a key must be a number or text of up to 4000 bytes');
    end if;
    return l_key;
  end key_of;

  function is_whole(p_declared_type in varchar2) return boolean is
  begin
    return p_declared_type like 'NUMBER(%,0)';
  end is_whole;

  -- A row_key holds a decimal point whatever the session's mark, which is the middle of to_char(1.5).
  function key_text_sql(p_key in t_column) return varchar2 is
    l_column varchar2(200) := 's.' || jp_names.quoted(p_key.column_name);
  begin
    if p_key.family = 'text' or is_whole(p_key.declared_type) then
      return 'to_char(' || l_column || ')';
    end if;
    return 'replace(to_char(cast(' || l_column || ' as number)), substr(to_char(1.5), 2, 1), ''.'')';
  end key_text_sql;

  function key_value_sql(p_declared_type in varchar2, p_row_key in varchar2) return varchar2 is
  begin
    if p_declared_type like '%CHAR%' or is_whole(p_declared_type) then
      return 'cast(' || p_row_key || ' as ' || p_declared_type || ')';
    end if;
    return 'cast(to_number(replace(' || p_row_key || ', ''.'', substr(to_char(1.5), 2, 1))) as '
      || p_declared_type || ')';
  end key_value_sql;

  function columns_but(p_table in t_table, p_key_name in varchar2, p_columns in varchar2, p_exclude in varchar2)
    return t_columns
  is
    type t_name_set is table of boolean index by varchar2(128);
    l_excluded t_name_set;
    l_taken t_name_set;
    l_names jp_names.t_list := jp_names.split('exclude', p_exclude);
    l_column t_column;
    l_features t_columns;
  begin
    for i in 1 .. l_names.count loop
      l_column := column_named(p_table, 'exclude', l_names(i));
      l_excluded(l_column.column_name) := true;
    end loop;

    l_names := jp_names.split('columns', p_columns);
    for i in 1 .. l_names.count loop
      l_column := column_named(p_table, 'columns', l_names(i));
      if l_taken.exists(l_column.column_name) then
        jp_error.fail(jp_error.c_bad_argument, 'columns names ' || l_column.column_name || ' twice');
      elsif not l_excluded.exists(l_column.column_name) then
        l_features(l_features.count + 1) := l_column;
      end if;
      l_taken(l_column.column_name) := true;
    end loop;

    if p_columns is null then
      l_excluded(p_key_name) := true;
      for i in 1 .. p_table.column_list.count loop
        l_column := p_table.column_list(i);
        if not l_excluded.exists(l_column.column_name) then
          l_features(l_features.count + 1) := l_column;
        end if;
      end loop;
    end if;
    return l_features;
  end columns_but;

  procedure add_elements(p_table in t_table, p_vector_name in varchar2, p_features in out nocopy t_columns) is
    l_count_sql varchar2(200) := 'vector_dimension_count(s.' || jp_names.quoted(p_vector_name) || ')';
    l_least pls_integer;
    l_most pls_integer;
  begin
    execute immediate 'select min(' || l_count_sql || '), max(' || l_count_sql || ') from ' || name_sql(p_table) || ' s'
      into l_least, l_most;
    if l_least < l_most then
      jp_error.fail(jp_error.c_bad_value, 'column ' || p_vector_name || ' holds vectors of ' || l_least
        || ' to ' || l_most || ' dimensions; they must all have the same number');
    end if;
    -- With no vector at all, one element lets the usual checks name the fault.
    for i in 1 .. nvl(l_most, 1) loop
      p_features(p_features.count + 1) := element_of(p_vector_name, i);
    end loop;
  end add_elements;

  function features_of(p_table in t_table, p_key in t_column, p_columns in varchar2, p_exclude in varchar2)
    return t_columns
  is
    l_chosen t_columns := columns_but(p_table, p_key.column_name, p_columns, p_exclude);
    l_features t_columns;
  begin
    for i in 1 .. l_chosen.count loop
      if p_columns is null and upper(l_chosen(i).column_name) in ('ID', 'ROW_ID') then
        jp_run.notice(l_chosen(i).column_name
          || ' looks like a key, so it is not a feature; list it in columns to use it');
      elsif l_chosen(i).declared_type like 'VECTOR%' then
        add_elements(p_table, l_chosen(i).column_name, l_features);
      else
        l_features(l_features.count + 1) := l_chosen(i);
      end if;
    end loop;
    if l_features.count = 0 then
      jp_error.fail(jp_error.c_bad_argument, 'no column is left as a feature; at least one is needed beside the key');
    end if;
    jp_error.check_limit('feature columns', l_features.count, c_most_features);
    return l_features;
  end features_of;

end jp_table;
/
