create or replace package body jp_source as

  c_arguments constant varchar2(100) := 'source, id, columns, exclude, metric, scale, options';
  c_longest_options constant pls_integer := 4000;
  c_options constant varchar2(200) :=
    'item, text, missing, gaps, categories, weights, max_distance, grain, power, search, recall';
  c_metrics constant varchar2(300) := jp_numeric.c_metrics
    || ', gower, hamming, jaccard, tanimoto, dice, haversine, lcs, distance, similarity';

  function has_option(p_dataset in jp_dataset_data%rowtype, p_option in varchar2) return boolean is
  begin
    return jp_options.text_value(p_dataset.options, p_option) is not null;
  end has_option;

  -- Refuses what the kind would ignore, and settles the scaling.
  procedure accept_kind(p_dataset in out nocopy jp_dataset_data%rowtype, p_kind in varchar2) is
    l_scaling varchar2(20) :=
      case p_kind when 'numeric' then p_dataset.scaling when 'mixed' then 'range' else 'none' end;

    procedure check_option(p_option in varchar2, p_fits in boolean, p_metrics in varchar2) is
    begin
      if not p_fits and has_option(p_dataset, p_option) then
        jp_error.fail(jp_error.c_bad_argument, p_option || ' goes with metric ' || p_metrics || ', not '
          || p_dataset.metric);
      end if;
    end check_option;
  begin
    check_option('power', p_dataset.metric = 'minkowski', 'minkowski');
    check_option('search', p_kind = 'numeric', jp_numeric.c_metrics || ' on numbers');
    check_option('grain', p_kind in ('numeric', 'mixed') and p_dataset.metric <> 'cosine', 'euclidean or gower');
    check_option('weights', p_kind = 'mixed', 'gower');
    check_option('categories', p_kind in ('mixed', 'categories'), 'gower, hamming or jaccard');
    if p_dataset.scaling not in ('auto', l_scaling) then
      jp_error.fail(jp_error.c_bad_argument, 'scale is ' || p_dataset.scaling || '; with metric ' || p_dataset.metric
        || ' it must be auto or ' || l_scaling);
    end if;
    p_dataset.kind := p_kind;
    p_dataset.scaling := l_scaling;
  end accept_kind;

  procedure use_key(p_dataset in out nocopy jp_dataset_data%rowtype, p_key in jp_table.t_column) is
  begin
    p_dataset.key_column := p_key.column_name;
    p_dataset.key_type := p_key.declared_type;
  end use_key;

  -- The key of a table of items is not unique, so it cannot be the primary key or the row number.
  function set_key(p_table in jp_table.t_table, p_item in jp_table.t_column) return jp_table.t_column is
    l_others jp_table.t_columns := jp_table.columns_but(p_table, 'ROW_ID', null, jp_names.quoted(p_item.column_name));
  begin
    for i in 1 .. l_others.count loop
      if l_others.count = 1 or upper(l_others(i).column_name) = 'ID' then
        return jp_table.key_of(p_table, jp_names.quoted(l_others(i).column_name));
      end if;
    end loop;
    jp_error.fail(jp_error.c_bad_key, 'id is needed: name the column that says which set an item is in');
  end set_key;

  procedure load_sets(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_id in varchar2,
    p_columns in varchar2
  ) is
    l_option varchar2(4) := case when has_option(p_dataset, 'item') then 'item' else 'text' end;
    l_features jp_table.t_columns;
    l_key jp_table.t_column;
  begin
    if p_columns is not null or (l_option = 'item' and has_option(p_dataset, 'text')) then
      jp_error.fail(jp_error.c_bad_argument, l_option || ' names the one column to cluster by, so '
        || case when p_columns is null then 'text' else 'columns' end || ' cannot go with it');
    end if;
    p_dataset.metric := nvl(p_dataset.metric, case l_option when 'item' then 'jaccard' else 'cosine' end);
    jp_error.check_choice('with ' || l_option || ', metric', p_dataset.metric,
      case l_option when 'item' then 'jaccard, tanimoto, dice, cosine' else 'cosine' end);
    accept_kind(p_dataset, case l_option when 'item' then 'sets' else 'text' end);
    l_features(1) := jp_table.column_named(p_table, l_option, jp_options.text_value(p_dataset.options, l_option));
    l_features(1).treatment := l_option;
    if l_option = 'item' and p_id is null then
      l_key := set_key(p_table, l_features(1));
    else
      l_key := jp_table.key_of(p_table, p_id);
    end if;
    use_key(p_dataset, l_key);
    jp_sets.load(p_dataset, p_table, l_key, l_features);
  end load_sets;

  function default_metric(
    p_dataset in jp_dataset_data%rowtype,
    p_features in jp_table.t_columns,
    p_category_metric in varchar2
  ) return varchar2 is
  begin
    return case
      when has_option(p_dataset, 'weights') then 'gower'
      when jp_columns.count_of(p_features, 'number') = p_features.count then 'euclidean'
      when jp_columns.count_of(p_features, 'category') = p_features.count then p_category_metric
      else 'gower'
    end;
  end default_metric;

  procedure check_numbers(p_dataset in jp_dataset_data%rowtype, p_features in jp_table.t_columns) is
  begin
    for i in 1 .. p_features.count loop
      if p_features(i).treatment <> 'number' then
        jp_error.fail(jp_error.c_wrong_kind, 'column ' || p_features(i).column_name || ' is '
          || p_features(i).declared_type || ', and metric ' || p_dataset.metric
          || ' needs numbers; leave it out with exclude, or use jp with metric gower');
      end if;
    end loop;
  end check_numbers;

  function with_option(p_options in varchar2, p_option in varchar2, p_value in varchar2) return varchar2 is
  begin
    if p_value is null or jp_options.text_value(p_options, p_option) is not null then
      return p_options;
    end if;
    return ltrim(p_options || ', ', ', ') || p_option || '="' || replace(p_value, '"', '""') || '"';
  end with_option;

  procedure weigh_categories(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_features in out nocopy jp_table.t_columns,
    p_columns in varchar2,
    p_exclude in varchar2
  ) is
    l_kept jp_table.t_columns := p_features;
    l_left_out varchar2(32767);
    l_weights varchar2(32767);
  begin
    jp_relevance.weigh_categories(p_table, l_kept, p_dataset.options, p_columns is null, l_left_out, l_weights);
    if lengthb(with_option(p_dataset.options, 'weights', l_weights)) > c_longest_options then
      return;
    end if;
    p_features := l_kept;
    p_dataset.options := with_option(p_dataset.options, 'weights', l_weights);
    jp_run.resolved_text('weights', l_weights);
    if l_left_out is not null then
      jp_run.resolved_text('exclude', p_exclude || case when p_exclude is not null then ', ' end || l_left_out);
      jp_run.notice('Left out, as related to no other column: ' || l_left_out || '; list them in columns to use them');
    end if;
  end weigh_categories;

  -- The kinds that have one source row for each row of the result, and a value for each feature.
  procedure load_columns(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_columns in varchar2,
    p_exclude in varchar2,
    p_category_metric in varchar2,
    p_may_adapt in boolean
  ) is
    l_features jp_table.t_columns := jp_table.features_of(p_table, p_key, p_columns, p_exclude);
  begin
    use_key(p_dataset, p_key);
    if p_dataset.metric = 'dice' then
      jp_error.fail(jp_error.c_bad_argument, 'metric dice is for sets; name their column of items with item');
    elsif p_dataset.metric = 'haversine' then
      accept_kind(p_dataset, 'places');
      jp_places.load(p_dataset, p_table, p_key, jp_places.coordinates(l_features));
    elsif p_dataset.metric = 'lcs' then
      if l_features.count > 1 then
        jp_error.fail(jp_error.c_bad_argument, 'metric lcs takes one column; name it in columns');
      end if;
      accept_kind(p_dataset, 'sequences');
      l_features(1).treatment := 'sequence';
      jp_mixed.load(p_dataset, p_table, p_key, l_features);
    else
      l_features := jp_columns.classified(
        p_table, p_key, l_features, p_dataset.options,
        p_may_drop => p_columns is null,
        p_all_categories => nvl(p_dataset.metric, '-') in ('hamming', 'jaccard')
      );
      p_dataset.metric := nvl(p_dataset.metric, default_metric(p_dataset, l_features, p_category_metric));
      if p_dataset.metric = 'gower' and p_may_adapt then
        weigh_categories(p_dataset, p_table, l_features, p_columns, p_exclude);
      end if;
      if p_dataset.metric in ('gower', 'hamming', 'jaccard') then
        accept_kind(p_dataset, case p_dataset.metric when 'gower' then 'mixed' else 'categories' end);
        jp_mixed.load(p_dataset, p_table, p_key, l_features, p_may_adapt and p_dataset.kind = 'mixed');
      else
        accept_kind(p_dataset, 'numeric');
        check_numbers(p_dataset, l_features);
        jp_numeric.load(p_dataset, p_table, p_key, l_features, p_may_adapt);
      end if;
    end if;
  end load_columns;

  function load(
    p_source in varchar2,
    p_id in varchar2,
    p_columns in varchar2,
    p_exclude in varchar2,
    p_metric in varchar2,
    p_scale in varchar2,
    p_options in varchar2,
    p_category_metric in varchar2 default 'hamming',
    p_may_adapt in boolean default false
  ) return jp_dataset_data%rowtype is
    l_table jp_table.t_table;
    l_dataset jp_dataset_data%rowtype;
  begin
    jp_run.given_text('source', p_source);
    jp_run.given_text('id', p_id);
    jp_run.given_text('columns', p_columns);
    jp_run.given_text('exclude', p_exclude);
    jp_run.given_text('metric', p_metric);
    jp_run.given_text('scale', p_scale);
    jp_run.given_text('options', p_options);
    jp_error.check_choice('metric', lower(p_metric), c_metrics);
    jp_error.check_choice('scale', lower(p_scale), 'auto, none, standard, range, max');
    jp_error.check_limit('bytes of options', lengthb(p_options), c_longest_options);
    jp_options.check_known(p_options, c_options);
    jp_error.check_number('max_distance', jp_options.number_value(p_options, 'max_distance'), 0);
    jp_error.check_number('grain', jp_options.number_value(p_options, 'grain'), 0);
    l_table := jp_table.described(p_source);

    l_dataset.dataset_id := jp_run.run_id;
    l_dataset.source_owner := l_table.owner;
    l_dataset.source_name := l_table.table_name;
    l_dataset.points_table := 'jp_points_' || l_dataset.dataset_id;
    l_dataset.metric := replace(lower(p_metric), 'tanimoto', 'jaccard');
    l_dataset.max_distance := jp_options.number_value(p_options, 'max_distance');
    l_dataset.scaling := nvl(lower(p_scale), 'auto');
    l_dataset.options := p_options;
    jp_recall.accept_options(l_dataset);
    -- Claimed before anything is stored, so that a failure at any later step frees it all.
    update jp_run_data r set r.dataset_id = r.run_id where r.run_id = l_dataset.dataset_id;
    jp_run.stage('reading');

    if has_option(l_dataset, 'item') or has_option(l_dataset, 'text') then
      load_sets(l_dataset, l_table, p_id, p_columns);
    elsif l_dataset.metric in ('distance', 'similarity') then
      accept_kind(l_dataset, 'pairs');
      jp_pairs.load(l_dataset, l_table, p_columns, p_exclude);
    else
      load_columns(
        l_dataset, l_table, jp_table.key_of(l_table, p_id), p_columns, p_exclude, p_category_metric,
        p_may_adapt and p_metric is null and not has_option(l_dataset, 'weights')
      );
    end if;

    jp_work.clear('jp_work_rows');
    jp_run.resolved_text('metric', l_dataset.metric);
    jp_run.resolved_text('scale', l_dataset.scaling);
    jp_run.resolved_number('max_distance', jp_options.number_value(p_options, 'max_distance'));
    jp_run.resolved_number('grain', jp_options.number_value(l_dataset.options, 'grain'));
    return l_dataset;
  end load;

  -- An argument as it was given, or as it would have to be to repeat what the run chose.
  function used(p_run_id in pls_integer, p_argument in varchar2) return varchar2 is
    l_given constant varchar2(32767) := jp_run.text_setting(p_run_id, p_argument, 'given');
  begin
    return case p_argument
      when 'exclude' then coalesce(jp_run.text_setting(p_run_id, 'exclude'), l_given)
      when 'metric' then case when jp_run.text_setting(p_run_id, 'exclude') is null then l_given else 'gower' end
      when 'options' then with_option(
        with_option(l_given, 'weights', jp_run.text_setting(p_run_id, 'weights')),
        'grain',
        jp_format.number_text(jp_run.number_setting(p_run_id, 'grain'))
      )
      else l_given
    end;
  end used;

  function load_again(p_run_id in pls_integer, p_source in varchar2) return jp_dataset_data%rowtype is
    l_arguments constant jp_names.t_list := jp_names.split('arguments', 'exclude, metric, options');
    l_dataset constant jp_dataset_data%rowtype := load(
      p_source, used(p_run_id, 'id'), used(p_run_id, 'columns'), used(p_run_id, 'exclude'), used(p_run_id, 'metric'),
      used(p_run_id, 'scale'), used(p_run_id, 'options')
    );
  begin
    -- What was chosen must not pass for given, or a refit would not choose again.
    for i in 1 .. l_arguments.count loop
      jp_run.given_text(l_arguments(i), jp_run.text_setting(p_run_id, l_arguments(i), 'given'));
    end loop;
    return l_dataset;
  end load_again;

  procedure inherit_arguments(p_run_id in pls_integer) is
    l_arguments jp_names.t_list := jp_names.split('arguments', c_arguments);
  begin
    for i in 1 .. l_arguments.count loop
      jp_run.given_text(l_arguments(i), used(p_run_id, l_arguments(i)));
    end loop;
  end inherit_arguments;

  function stored(p_dataset_id in pls_integer) return jp_dataset_data%rowtype is
    l_dataset jp_dataset_data%rowtype;
  begin
    select d.* into l_dataset from jp_dataset_data d where d.dataset_id = p_dataset_id;
    return l_dataset;
  exception
    when no_data_found then
      jp_error.fail(jp_error.c_run_busy, 'the run has just been replaced or dropped; try again');
  end stored;

end jp_source;
/
