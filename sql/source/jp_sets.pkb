create or replace package body jp_sets as

  type t_copy is record (table_name varchar2(128), row_count number(18));

  function copied_items(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_item in jp_table.t_column,
    p_options in varchar2
  ) return t_copy is
    l_copy t_copy;
    l_largest number;
  begin
    jp_work.clear('jp_work_texts');
    l_copy.row_count := jp_rows.copy_source(
      p_table, p_key, jp_columns.value_sql(p_item, p_options), 'jp_work_texts', p_least_rows => 0, p_keys_repeat => true
    );
    l_copy.table_name := 'jp_work_keys';
    jp_work.clear('jp_work_keys');
    insert into jp_work_keys (row_order, row_key)
    select row_number() over (order by min(t.row_order)), t.row_key from jp_work_texts t group by t.row_key;
    l_copy.row_count := sql%rowcount;
    jp_work.filled('jp_work_keys');
    jp_work.clear('jp_work_row_terms');
    insert into jp_work_row_terms (row_order, feature_number, term, repeats)
    select /*+ use_hash(t k) */ k.row_order, 1, t.content, 1
    from jp_work_texts t
    join jp_work_keys k on k.row_key = t.row_key
    where t.content is not null
    group by k.row_order, t.content;
    jp_work.filled('jp_work_row_terms');
    select max(s.items) into l_largest from (select count(*) as items from jp_work_row_terms c group by c.row_order) s;
    jp_error.check_limit('items in one set', l_largest, c_most_items);
    return l_copy;
  end copied_items;

  function copied_texts(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_text in jp_table.t_column,
    p_options in varchar2
  ) return t_copy is
    l_text jp_table.t_column := p_text;
    l_value varchar2(32767);
    l_copy t_copy;
  begin
    if p_text.declared_type like '%CLOB' then
      l_copy.table_name := 'jp_work_long_texts';
      l_value := 'to_clob(s.' || jp_names.quoted(p_text.column_name) || ')';
    else
      l_copy.table_name := 'jp_work_texts';
      l_text.treatment := 'item';
      l_value := jp_columns.value_sql(l_text, p_options);
    end if;
    jp_work.clear(l_copy.table_name);
    l_copy.row_count := jp_rows.copy_source(p_table, p_key, l_value, l_copy.table_name, p_least_rows => 0);
    jp_words.split(l_copy.table_name);
    return l_copy;
  end copied_texts;

  function copied(
    p_dataset in jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_feature in jp_table.t_column
  ) return t_copy is
  begin
    if p_dataset.kind = 'text' then
      return copied_texts(p_table, p_key, p_feature, p_dataset.options);
    end if;
    return copied_items(p_table, p_key, p_feature, p_dataset.options);
  end copied;

  -- Numbers the distinct contents from 1, in the dictionary order of their lists of (term_id, repeats), and returns
  -- the work table that has each row's number as its code. A list can be longer than any text, so each round
  -- replaces every 100 entries by their rank, until one is left.
  function numbered_contents return varchar2 is
    c_columns constant varchar2(100) := 'row_order number(18), place number(9), code number(18)';
    l_from varchar2(30) := jp_work.shaped_table('parts', 1, c_columns);
    l_into varchar2(30) := jp_work.shaped_table('parts', 2, c_columns);
    l_spare varchar2(30);
    l_last_place number;
  begin
    jp_work.clear('jp_work_row_items');
    insert into jp_work_row_items (row_order, term_id, repeats, weight)
    select /*+ use_hash(c t) */ c.row_order, t.term_id, c.repeats, c.repeats * t.weight
    from jp_work_row_terms c
    join jp_work_terms t on t.term = c.term;
    jp_work.filled('jp_work_row_items');
    execute immediate
      'insert into ' || l_from || ' (row_order, place, code)
      select row_order, row_number() over (partition by row_order order by term_id) - 1, term_id * 1000000 + repeats
      from jp_work_row_items';
    loop
      jp_work.clear(l_into);
      execute immediate
        'insert into ' || l_into || ' (row_order, place, code)
        select row_order, place, dense_rank() over (order by codes)
        from (
          select
            row_order,
            trunc(place / 100) as place,
            listagg(lpad(to_char(code), 16, ''0'')) within group (order by code_place) as codes
          from (select row_order, place, place as code_place, code from ' || l_from || ')
          group by row_order, trunc(place / 100)
        )';
      execute immediate 'select max(place) from ' || l_into into l_last_place;
      exit when nvl(l_last_place, 0) = 0;
      l_spare := l_from;
      l_from := l_into;
      l_into := l_spare;
    end loop;
    jp_work.filled(l_into);
    return l_into;
  end numbered_contents;

  -- Selects content_id, term_id and amount.
  function contents_sql(p_dataset in jp_dataset_data%rowtype, p_numbered in varchar2) return varchar2 is
  begin
    return
      'select /*+ use_hash(i f) */ f.content_id, i.term_id, '
        || case p_dataset.kind
          when 'text' then 'floor(i.weight / sqrt(sum(i.weight * i.weight) over (partition by i.row_order)) * '
            || jp_format.literal(c_text_length) || ' + 0.5d)'
          else '1d'
        end || ' as amount
      from jp_work_row_items i
      join (select code as content_id, min(row_order) as row_order from ' || p_numbered || ' group by code) f
        on f.row_order = i.row_order';
  end contents_sql;

  function points_sql(p_copy in t_copy, p_numbered in varchar2, p_sign in varchar2) return varchar2 is
  begin
    return 'select c.row_order, c.row_key, cast(' || p_sign || 'n.code as binary_double) as x1
      from ' || p_copy.table_name || ' c join ' || p_numbered || ' n on n.row_order = c.row_order';
  end points_sql;

  procedure load(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns
  ) is
    l_copy t_copy := copied(p_dataset, p_table, p_key, p_features(1));
    l_numbered varchar2(30);
  begin
    jp_rows.check_count(l_copy.row_count, 2);
    jp_scaling.store(p_dataset.dataset_id, jp_scaling.unscaled(p_features));
    jp_vocabulary.learn(p_dataset.dataset_id, case when p_dataset.kind = 'text' then l_copy.row_count end);
    l_numbered := numbered_contents;
    execute immediate
      'insert into jp_item_data (dataset_id, content_id, term_id, amount)
      select :dataset_id, content_id, term_id, amount from (' || contents_sql(p_dataset, l_numbered) || ')'
      using p_dataset.dataset_id;
    p_dataset.dimensions := 1;
    jp_rows.store_all(
      p_dataset,
      points_sql(l_copy, l_numbered, '+'),
      l_copy.table_name,
      l_copy.row_count,
      case p_dataset.kind when 'text' then 'no words' else 'no items' end
    );
  end load;

  procedure read(
    p_dataset in jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_all_rows out varchar2,
    p_query out clob
  ) is
    l_copy t_copy := copied(p_dataset, p_table, p_key, p_features(1));
    l_numbered varchar2(30);
  begin
    jp_vocabulary.look_up(p_dataset);
    l_numbered := numbered_contents;
    jp_work.clear('jp_work_items');
    execute immediate
      'insert into jp_work_items (content_id, term_id, amount)
      select -content_id, term_id, amount from (' || contents_sql(p_dataset, l_numbered) || ')';
    jp_work.filled('jp_work_items');
    p_all_rows := l_copy.table_name;
    p_query := points_sql(l_copy, l_numbered, '-');
  end read;

  function items_sql(p_dataset in jp_dataset_data%rowtype, p_points in varchar2) return clob is
  begin
    if p_dataset.kind = 'categories' then
      return 'select point_id, cast(code as number(9)) as term_id, 1d as amount from ' || p_points
        || ' unpivot (code for feature_number in (' || jp_work.repeated('x# as #', p_dataset.dimensions) || '))';
    end if;
    return
      'select /*+ use_hash(i p) */ p.point_id, i.term_id, i.amount
      from (
        select content_id, term_id, amount from jp_item_data where dataset_id = ' || p_dataset.dataset_id || '
        union all
        select content_id, term_id, amount from jp_work_items
      ) i
      join (select point_id, cast(x1 as number(9)) as content_id from ' || p_points || ') p
        on p.content_id = i.content_id';
  end items_sql;

end jp_sets;
/
