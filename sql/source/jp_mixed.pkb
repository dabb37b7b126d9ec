create or replace package body jp_mixed as

  -- The aggregates of one GROUP BY must fit in a block (ORA-01467).
  c_slice_columns constant pls_integer := 48;

  -- A copy has the numbers and dates as x1 .. x<n>, then the coded columns as t1 .. t<m>.
  type t_places is table of pls_integer index by pls_integer;
  type t_copy is record (
    table_name varchar2(128),
    row_count number(18),
    rows_sql clob,
    numbers jp_table.t_columns,
    coded jp_table.t_columns,
    place_of t_places
  );

  function copied(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_options in varchar2,
    p_least_rows in pls_integer
  ) return t_copy is
    l_copy t_copy;
    l_ordered jp_table.t_columns;
    l_is_whole clob;
  begin
    for i in 1 .. p_features.count loop
      if jp_columns.is_coded(p_features(i).treatment) then
        l_copy.place_of(i) := l_copy.coded.count + 1;
        l_copy.coded(l_copy.place_of(i)) := p_features(i);
      else
        l_copy.place_of(i) := l_copy.numbers.count + 1;
        l_copy.numbers(l_copy.place_of(i)) := p_features(i);
      end if;
    end loop;
    l_ordered := l_copy.numbers;
    for i in 1 .. l_copy.coded.count loop
      l_ordered(l_ordered.count + 1) := l_copy.coded(i);
    end loop;
    l_copy.table_name := jp_work.shaped_table(
      'mixed_' || l_copy.numbers.count,
      l_copy.coded.count,
      'row_order number(18), row_key varchar2(4000)'
        || jp_work.repeated(', x# binary_double', l_copy.numbers.count, null)
        || jp_work.repeated(', t# varchar2(4000)', l_copy.coded.count, null)
    );
    l_copy.row_count := jp_rows.copy_source(
      p_table, p_key, jp_columns.values_sql(l_ordered, p_options), l_copy.table_name, p_least_rows
    );
    l_copy.rows_sql := l_copy.table_name;
    if jp_columns.skips_gaps(p_options) then
      l_is_whole := jp_work.repeated(' and x# is not null', l_copy.numbers.count, null)
        || jp_work.repeated(' and t# is not null', l_copy.coded.count, null);
      l_copy.rows_sql := '(select * from ' || l_copy.table_name || ' where 1 = 1' || l_is_whole || ')';
    end if;
    return l_copy;
  end copied;

  procedure fill_cells(p_copy in t_copy, p_features in jp_table.t_columns) is
    l_names clob;
  begin
    jp_work.clear('jp_work_row_terms');
    if p_copy.coded.count > 0 then
      for i in 1 .. p_features.count loop
        continue when not jp_columns.is_coded(p_features(i).treatment);
        l_names := l_names
          || (case when p_copy.place_of(i) > 1 then ', ' end || 't' || p_copy.place_of(i) || ' as ' || i);
      end loop;
      execute immediate
        'insert into jp_work_row_terms (row_order, feature_number, term, repeats)
        select row_order, feature_number, term, 1
        from (select row_order, ' || jp_work.repeated('t#', p_copy.coded.count) || ' from ' || p_copy.rows_sql || ')
        unpivot (term for feature_number in (' || l_names || '))';
    end if;
    jp_work.filled('jp_work_row_terms');
  end fill_cells;

  procedure find_flags(p_features in out nocopy jp_table.t_columns) is
  begin
    for f in (
      select c.feature_number
      from (select distinct w.feature_number, w.term from jp_work_row_terms w) c
      group by c.feature_number
      having count(case when lower(c.term) not in ('0', '1', 'false', 'true') then 1 end) = 0
    ) loop
      p_features(f.feature_number).treatment := 'flag';
    end loop;
  end find_flags;

  procedure drop_unset_flags(p_dataset_id in pls_integer) is
  begin
    delete from jp_work_row_terms c
    where lower(c.term) in ('0', 'false')
      and c.feature_number in (
        select f.feature_number from jp_feature_data f where f.dataset_id = p_dataset_id and f.treatment = 'flag'
      );
    jp_work.filled('jp_work_row_terms');
  end drop_unset_flags;

  -- Each number's range, with every cell checked.
  function ranges_of(p_copy in t_copy, p_key in jp_table.t_column) return jp_scaling.t_features is
    l_ranges jp_scaling.t_features;
  begin
    if p_copy.numbers.count > 0 then
      l_ranges := jp_numeric.measured(p_copy.rows_sql, p_key, p_copy.numbers, null, false);
      jp_scaling.fit(l_ranges, 'range', null);
    end if;
    return l_ranges;
  end ranges_of;

  -- Option weights is like 'age:2, city:0.5'.
  procedure weigh(p_stored in out nocopy jp_scaling.t_features, p_table in jp_table.t_table, p_options in varchar2) is
    l_items jp_names.t_list := jp_names.split('weights', jp_options.text_value(p_options, 'weights'));
    l_weight number;
    l_column jp_table.t_column;
    l_is_feature boolean;
  begin
    for i in 1 .. l_items.count loop
      l_weight := jp_format.number_from(trim(regexp_substr(l_items(i), '[^:=]+$')));
      if l_weight is null or not regexp_like(l_items(i), '.[:=]') then
        jp_error.fail(jp_error.c_bad_argument, 'weights has ' || jp_format.shown(l_items(i))
          || '; write column:number');
      end if;
      l_column := jp_table.column_named(p_table, 'weights', regexp_replace(l_items(i), '[:=][^:=]+$'));
      jp_error.check_number('the weight of ' || l_column.column_name, l_weight, 0.000001, 1000000);
      l_is_feature := false;
      for j in 1 .. p_stored.count loop
        if p_stored(j).column_name = l_column.column_name then
          p_stored(j).weight := l_weight;
          l_is_feature := true;
        end if;
      end loop;
      if not l_is_feature then
        jp_error.fail(jp_error.c_bad_argument, 'weights names ' || l_column.column_name || ', which is not a feature');
      end if;
    end loop;
  end weigh;

  -- Selects the rows as points, from a work table, since number_points and store_points both read them.
  function points_sql(p_dataset in jp_dataset_data%rowtype, p_copy in t_copy, p_stored in jp_scaling.t_features)
    return clob
  is
    l_points varchar2(128) := jp_numeric.copy_table(p_stored.count);
    l_values clob;
    l_codes clob;
    l_joins clob;
    l_has_value clob;
    l_slice pls_integer;
    l_first pls_integer;
  begin
    for i in 1 .. p_stored.count loop
      if not jp_columns.is_coded(p_stored(i).treatment) then
        l_values := l_values || (', ' || jp_grain.rounded_sql(p_dataset, '(c.x' || p_copy.place_of(i) || ' - '
          || jp_format.literal(p_stored(i).centre) || ') / ' || jp_format.literal(p_stored(i).spread)));
        l_has_value := l_has_value || (' or c.x' || p_copy.place_of(i) || ' is not null');
        continue;
      end if;
      l_slice := ceil(p_copy.place_of(i) / c_slice_columns);
      l_first := nvl(l_first, i);
      l_values := l_values || (', k' || l_slice || '.x' || i);
      l_codes := l_codes || (', max(case when e.feature_number = ' || i || ' then t.term_id end) as x' || i);
      if p_copy.place_of(i) in (l_slice * c_slice_columns, p_copy.coded.count) then
        l_joins := l_joins || '
          left join (
            select /*+ use_hash(e t) */ e.row_order' || l_codes || ('
            from jp_work_row_terms e
            join jp_work_terms t on t.feature_number = e.feature_number and t.term = e.term
            where e.feature_number between ' || l_first || ' and ' || i || '
            group by e.row_order
          ) k' || l_slice || ' on k' || l_slice || '.row_order = c.row_order');
        l_has_value := l_has_value || (' or k' || l_slice || '.row_order is not null');
        l_codes := null;
        l_first := null;
      end if;
    end loop;
    execute immediate
      'insert into ' || l_points || '
      select c.row_order, c.row_key' || l_values || '
      from ' || p_copy.rows_sql || ' c' || l_joins || '
      where 1 = 0' || l_has_value;
    jp_work.filled(l_points);
    return 'select * from ' || l_points;
  end points_sql;

  -- However little a category weighs, rows enough make the lists shorter still.
  function category_step(p_stored in jp_scaling.t_features, p_row_count in number) return binary_double is
    l_step binary_double := 0d;
  begin
    for i in 1 .. p_stored.count loop
      if p_stored(i).weight < 0.1d and p_row_count >= 2000 then
        l_step := p_stored(i).weight;
      end if;
    end loop;
    return l_step;
  end category_step;

  procedure load(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_may_round in boolean default false
  ) is
    l_features jp_table.t_columns := p_features;
    l_copy t_copy := copied(p_table, p_key, p_features, p_dataset.options, 2);
    l_ranges jp_scaling.t_features := ranges_of(l_copy, p_key);
    l_stored jp_scaling.t_features;
  begin
    fill_cells(l_copy, l_features);
    if p_dataset.metric = 'jaccard' then
      find_flags(l_features);
    end if;
    jp_columns.announce(l_features);
    l_stored := jp_scaling.unscaled(l_features);
    for i in 1 .. l_features.count loop
      if not jp_columns.is_coded(l_features(i).treatment) then
        l_stored(i) := l_ranges(l_copy.place_of(i));
      end if;
    end loop;
    weigh(l_stored, p_table, p_dataset.options);
    jp_scaling.store(p_dataset.dataset_id, l_stored);
    if jp_columns.count_of(l_features, 'flag') > 0 then
      drop_unset_flags(p_dataset.dataset_id);
    end if;
    jp_vocabulary.learn(p_dataset.dataset_id);
    p_dataset.dimensions := l_features.count;
    if p_may_round then
      jp_grain.choose(
        p_dataset, l_ranges, l_copy.rows_sql, l_copy.row_count, category_step(l_stored, l_copy.row_count)
      );
    end if;
    jp_rows.store_all(
      p_dataset, points_sql(p_dataset, l_copy, l_stored), l_copy.table_name, l_copy.row_count, 'no values'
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
    l_copy t_copy := copied(p_table, p_key, p_features, p_dataset.options, 0);
    l_checked jp_scaling.t_features := ranges_of(l_copy, p_key);
  begin
    fill_cells(l_copy, p_features);
    drop_unset_flags(p_dataset.dataset_id);
    jp_vocabulary.look_up(p_dataset);
    p_all_rows := l_copy.table_name;
    p_query := points_sql(p_dataset, l_copy, jp_scaling.stored(p_dataset.dataset_id));
  end read;

end jp_mixed;
/
