create or replace package body jp_numeric as

  -- Leaves room to square a value and add up any number of the squares.
  c_usable constant varchar2(100) := 'abs(feature_value) <= 1e100d';

  function copy_table(p_dimensions in pls_integer) return varchar2 is
  begin
    return jp_work.shaped_table(
      'copy',
      p_dimensions,
      'row_order number(18), row_key varchar2(4000), ' || jp_work.repeated('x# binary_double', p_dimensions)
    );
  end copy_table;

  function copied(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_options in varchar2,
    p_least_rows in pls_integer
  ) return t_copy is
    l_copy t_copy;
  begin
    l_copy.table_name := copy_table(p_features.count);
    l_copy.row_count := jp_rows.copy_source(
      p_table, p_key, jp_columns.values_sql(p_features, p_options), l_copy.table_name, p_least_rows
    );
    l_copy.rows_sql := l_copy.table_name;
    l_copy.whole_count := l_copy.row_count;
    if jp_columns.skips_gaps(p_options) then
      l_copy.rows_sql := '(select * from ' || l_copy.table_name || ' where '
        || jp_work.repeated('x# is not null', p_features.count, ' and ') || ')';
      execute immediate 'select count(*) from ' || l_copy.rows_sql into l_copy.whole_count;
    end if;
    return l_copy;
  end copied;

  procedure refuse_cell(
    p_copy in clob,
    p_key_column in varchar2,
    p_number in pls_integer,
    p_column in varchar2,
    p_allows_gaps in boolean
  ) is
    l_row_key varchar2(4000);
    l_fault varchar2(20);
  begin
    execute immediate
      'select
        row_key,
        case
          when feature_value is null then ''empty (NULL)''
          when feature_value is nan then ''NaN (not a number)''
          when feature_value is infinite then ''infinite''
          else ''beyond 1e100''
        end
      from (select row_order, row_key, x' || p_number || ' as feature_value from ' || p_copy || ')
      where not (' || c_usable || ')' || case when not p_allows_gaps then ' or feature_value is null' end || '
      order by row_order
      fetch first 1 rows only'
      into l_row_key, l_fault;
    jp_error.fail(jp_error.c_bad_value, 'column ' || p_column || ' is ' || l_fault || ' in the row with '
      || p_key_column || ' ' || jp_format.shown(l_row_key) || case
        when l_fault like 'empty%' then '; fill it in, set gaps to skip, or use jp with metric gower'
        else '; a feature must be a number from -1e100 to 1e100'
      end);
  end refuse_cell;

  function measured(
    p_copy in clob,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_row_count in number,
    p_with_spans in boolean
  ) return jp_scaling.t_features is
    type t_summary is record (
      feature_number pls_integer,
      cell_count number,
      usable_count number,
      lowest binary_double,
      highest binary_double,
      usual_span binary_double
    );
    type t_summaries is table of t_summary index by pls_integer;
    l_found t_summaries;
    l_summaries t_summaries;
    l_empty t_summary;
    l_summary t_summary;
    l_measured jp_scaling.t_features;
  begin
    execute immediate
      'select feature_number, count(*), count(case when ' || c_usable || ' then 1 end),
        min(feature_value), max(feature_value), '
        || case
          when p_with_spans then 'percentile_disc(0.95) within group (order by feature_value)
            - percentile_disc(0.05) within group (order by feature_value)'
          else '0d'
        end || '
      from (' || jp_scaling.cells_sql(p_copy, p_features.count) || ')
      group by feature_number'
      bulk collect into l_found;
    for i in 1 .. l_found.count loop
      l_summaries(l_found(i).feature_number) := l_found(i);
    end loop;
    l_measured := jp_scaling.unscaled(p_features);
    for i in 1 .. p_features.count loop
      l_summary := l_empty;
      if l_summaries.exists(i) then
        l_summary := l_summaries(i);
      end if;
      if nvl(l_summary.usable_count, 0) < nvl(p_row_count, l_summary.cell_count) then
        refuse_cell(p_copy, p_key.column_name, i, p_features(i).column_name, p_row_count is null);
      end if;
      l_measured(i).lowest := nvl(l_summary.lowest, 0d);
      l_measured(i).highest := nvl(l_summary.highest, 0d);
      -- A column that is nearly always one value is judged by its few others.
      l_measured(i).usual_span := case
        when l_summary.usual_span > 0d then l_summary.usual_span
        else l_measured(i).highest - l_measured(i).lowest
      end;
    end loop;
    return l_measured;
  end measured;

  -- Dividing first by the largest value avoids overflow, and makes (1, 2, 3) and (3, 6, 9) the very same point.
  -- NO_MERGE keeps each divisor from being worked out again for every column.
  function points_sql(p_dataset in jp_dataset_data%rowtype, p_features in jp_scaling.t_features, p_copy in clob)
    return clob
  is
    l_width pls_integer := p_features.count;
    l_sql clob := jp_scaling.scaled_sql(p_features, p_copy);
    l_rounded constant varchar2(200) := jp_grain.rounded_sql(p_dataset, 'x#');

    function divided_sql(p_rows in clob, p_divisor in clob) return clob is
    begin
      return 'select d.row_order, d.row_key, ' || jp_work.repeated('d.x# / d.divisor as x#', l_width)
        || ' from (select /*+ no_merge */ v.*, ' || p_divisor || ' as divisor from (' || p_rows || ') v) d'
        || ' where d.divisor > 0d';
    end divided_sql;
  begin
    if l_rounded <> 'x#' then
      l_sql := 'select row_order, row_key, ' || jp_work.repeated(l_rounded || ' as x#', l_width)
        || ' from (' || l_sql || ')';
    elsif p_dataset.metric = 'cosine' then
      l_sql := divided_sql(l_sql, 'greatest(' || jp_work.repeated('abs(v.x#)', l_width) || ')');
      l_sql := divided_sql(l_sql, 'sqrt' || jp_work.summed('v.x# * v.x#', l_width));
    end if;
    return l_sql;
  end points_sql;

  -- Gaps are raised to a power. If that overflowed, or fell to 0, all distances would tie.
  procedure check_powers(p_dataset in jp_dataset_data%rowtype, p_features in jp_scaling.t_features) is
    l_power number := case
      when p_dataset.metric in ('euclidean', 'sqeuclidean') then 2
      else p_dataset.minkowski_power
    end;
    l_widest binary_double := 0d;
  begin
    for i in 1 .. p_features.count loop
      l_widest := greatest(l_widest, (p_features(i).highest - p_features(i).lowest) / p_features(i).spread);
    end loop;
    if l_power is not null and l_widest > 0d and abs(ln(l_widest)) * l_power > 500d then
      jp_error.fail(jp_error.c_bad_value, 'the values are too ' || case when l_widest > 1d then 'large' else 'small' end
        || ' to raise to the power ' || jp_format.number_text(l_power) || '; use scale range');
    end if;
  end check_powers;

  procedure resolve_power(p_dataset in out nocopy jp_dataset_data%rowtype) is
  begin
    p_dataset.minkowski_power := jp_options.number_value(p_dataset.options, 'power');
    if p_dataset.metric = 'minkowski' then
      jp_error.check_number('power', p_dataset.minkowski_power, 1, 20);
      p_dataset.minkowski_power := nvl(p_dataset.minkowski_power, 2);
      jp_run.resolved_number('power', p_dataset.minkowski_power);
    end if;
  end resolve_power;

  procedure load(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_may_round in boolean default false
  ) is
    l_copy t_copy;
    l_features jp_scaling.t_features;
  begin
    resolve_power(p_dataset);
    if p_dataset.scaling = 'auto' and (p_dataset.metric = 'cosine' or p_features.count = 1) then
      p_dataset.scaling := 'none';
    end if;
    p_dataset.dimensions := p_features.count;

    l_copy := copied(p_table, p_key, p_features, p_dataset.options, 2);
    l_features := measured(l_copy.rows_sql, p_key, p_features, l_copy.whole_count, p_dataset.scaling = 'auto');
    if p_dataset.scaling = 'auto' then
      p_dataset.scaling := jp_scaling.automatic(l_features);
    end if;
    jp_scaling.fit(l_features, p_dataset.scaling, l_copy.rows_sql);
    check_powers(p_dataset, l_features);
    if p_may_round and l_features.count > 1 then
      jp_grain.choose(p_dataset, l_features, l_copy.rows_sql, l_copy.whole_count);
    end if;
    jp_scaling.store(p_dataset.dataset_id, l_features);
    jp_rows.store_all(
      p_dataset,
      points_sql(p_dataset, l_features, l_copy.rows_sql),
      l_copy.table_name,
      l_copy.row_count,
      case when p_dataset.metric = 'cosine' then 'only zeros (no direction under cosine)' end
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
    l_checked jp_scaling.t_features := measured(l_copy.rows_sql, p_key, p_features, l_copy.whole_count, false);
  begin
    p_all_rows := l_copy.table_name;
    p_query := points_sql(p_dataset, jp_scaling.stored(p_dataset.dataset_id), l_copy.rows_sql);
  end read;

end jp_numeric;
/
