create or replace package body jp_stability as

  type t_bounds is record (lows jp_table.t_columns, highs jp_table.t_columns);

  function by_suffix(p_columns in jp_table.t_columns) return t_bounds is
    l_bounds t_bounds;
    l_name varchar2(128);
    l_partner varchar2(128);
    l_found pls_integer;
  begin
    for i in 1 .. p_columns.count loop
      l_name := p_columns(i).column_name;
      continue when nvl(upper(substr(l_name, -4)), '-') not in ('_MIN', '_MAX');
      l_partner := substr(l_name, 1, length(l_name) - 2)
        || case when upper(substr(l_name, -2)) = 'IN' then 'AX' else 'IN' end;
      l_found := null;
      for j in 1 .. p_columns.count loop
        if upper(p_columns(j).column_name) = upper(l_partner) then
          l_found := j;
        end if;
      end loop;
      if l_found is null then
        jp_error.fail(jp_error.c_unknown_column, 'column ' || l_name || ' has no ' || upper(l_partner)
          || ' to go with it; leave it out with exclude, or name the bounds with lower and upper');
      elsif upper(substr(l_name, -4)) = '_MIN' then
        l_bounds.lows(l_bounds.lows.count + 1) := p_columns(i);
        l_bounds.highs(l_bounds.highs.count + 1) := p_columns(l_found);
      end if;
    end loop;
    if l_bounds.lows.count = 0 then
      jp_error.fail(jp_error.c_unknown_column,
        'the source has no NAME_min and NAME_max columns; name the bounds with lower and upper');
    end if;
    return l_bounds;
  end by_suffix;

  function by_name(p_table in jp_table.t_table, p_lower in varchar2, p_upper in varchar2) return t_bounds is
    l_lows jp_names.t_list := jp_names.split('lower', p_lower);
    l_highs jp_names.t_list := jp_names.split('upper', p_upper);
    l_bounds t_bounds;
  begin
    if l_lows.count <> l_highs.count then
      jp_error.fail(jp_error.c_bad_argument, 'lower and upper must name as many columns as each other, not '
        || l_lows.count || ' and ' || l_highs.count);
    end if;
    for i in 1 .. l_lows.count loop
      l_bounds.lows(i) := jp_table.column_named(p_table, 'lower', l_lows(i));
      l_bounds.highs(i) := jp_table.column_named(p_table, 'upper', l_highs(i));
    end loop;
    return l_bounds;
  end by_name;

  function listed(p_columns in jp_table.t_columns) return varchar2 is
    l_list varchar2(32767);
  begin
    for i in 1 .. p_columns.count loop
      l_list := l_list || ', ' || jp_names.quoted(p_columns(i).column_name);
    end loop;
    return substr(l_list, 3);
  end listed;

  -- The upper bounds are checked here too, so that a bad cell is reported before the first run is made.
  procedure check_bounds(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_bounds in t_bounds,
    p_options in varchar2
  ) is
    l_count pls_integer := p_bounds.lows.count;
    l_columns jp_table.t_columns;
    l_copy jp_numeric.t_copy;
    l_features jp_scaling.t_features;
    l_first_fault clob;
    l_keys jp_names.t_list;
    l_faults jp_heap.t_wholes;
    l_varies boolean := false;
  begin
    jp_error.check_limit('intervals in a row', l_count, floor(jp_table.c_most_features / 2));
    for i in 1 .. l_count loop
      l_columns(i) := p_bounds.lows(i);
      l_columns(l_count + i) := p_bounds.highs(i);
      l_columns(i).treatment := 'number';
      l_columns(l_count + i).treatment := 'number';
      l_first_fault := l_first_fault || (' when x' || i || ' > x' || (l_count + i) || ' then ' || i);
    end loop;
    l_copy := jp_numeric.copied(p_table, p_key, l_columns, p_options, 2);
    l_features := jp_numeric.measured(l_copy.rows_sql, p_key, l_columns, l_copy.whole_count, false);
    execute immediate '
      select row_key, fault
      from (select row_order, row_key, case' || l_first_fault || ' end as fault from ' || l_copy.rows_sql || ')
      where fault is not null
      order by row_order
      fetch first 1 rows only'
      bulk collect into l_keys, l_faults;
    if l_keys.count > 0 then
      jp_error.fail(jp_error.c_bad_value, 'the lower bound ' || p_bounds.lows(l_faults(1)).column_name
        || ' is above its upper bound ' || p_bounds.highs(l_faults(1)).column_name || ' in the row with '
        || p_key.column_name || ' ' || jp_format.shown(l_keys(1)));
    end if;
    for i in l_count + 1 .. 2 * l_count loop
      l_varies := l_varies or l_features(i).highest > l_features(i).lowest;
    end loop;
    if not l_varies then
      jp_error.fail(jp_error.c_too_few_rows, 'the rows do not differ in their upper bounds; at least 2 must');
    end if;
    jp_work.release_all;
  exception
    when others then
      rollback;
      jp_work.release_all;
      raise;
  end check_bounds;

  -- Prototypes are the same if they differ by no more than rounding does, in the source's units.
  procedure compare(p_name in varchar2, p_lower in jp_run_data%rowtype, p_upper in jp_run_data%rowtype) is
  begin
    insert into jp_stability_data (
      run_id, lower_run_id, stability_name, lower_cluster_id, upper_cluster_id, shared_rows,
      same_prototype, same_typical_row
    )
    with
      matches as (
        select /*+ use_hash(l u) */ l.cluster_id as lower_id, u.cluster_id as upper_id, count(*) as shared_rows
        from jp_labels l
        join jp_labels u on u.row_key = l.row_key
        where l.run_name = p_lower.run_name and u.run_name = p_upper.run_name and l.cluster_id > 0 and u.cluster_id > 0
        group by l.cluster_id, u.cluster_id
      )
    select /*+ use_hash(m l u f) */
      p_upper.run_id,
      p_lower.run_id,
      p_name,
      m.lower_id,
      m.upper_id,
      m.shared_rows,
      min(case when abs(l.prototype_value - u.prototype_value) <= 1e-12d * f.spread then 1 else 0 end),
      min(case when l.typical_key = u.typical_key then 1 else 0 end)
    from matches m
    join jp_prototypes l on l.run_name = p_lower.run_name and l.cluster_id = m.lower_id
    join jp_prototypes u
      on u.run_name = p_upper.run_name and u.cluster_id = m.upper_id and u.feature_number = l.feature_number
    join jp_feature_data f on f.dataset_id = p_upper.dataset_id and f.feature_number = l.feature_number
    group by m.lower_id, m.upper_id, m.shared_rows;
    if sql%rowcount = 0 then
      jp_error.fail(jp_error.c_too_few_rows, 'no row is in a cluster at both bounds; use a lower min_size');
    end if;
  end compare;

  -- A run that failed stays on show, under the name that it was to have.
  procedure discard(p_name in varchar2, p_bound in varchar2) is
    l_scratch_name constant jp_run_data.run_name%type := jp_scratch.run_name(p_bound);
  begin
    update jp_run_data r
    set r.run_name = p_name || '_' || p_bound
    where r.run_name = l_scratch_name and r.status = 'failed';
    jp_scratch.discard_run(p_bound);
  end discard;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_lower in varchar2 default null,
    p_upper in varchar2 default null,
    p_exclude in varchar2 default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_table jp_table.t_table;
    l_key jp_table.t_column;
    l_bounds t_bounds;
    l_lower jp_run_data%rowtype;
    l_upper jp_run_data%rowtype;

    function run_on(p_bound in varchar2, p_columns in jp_table.t_columns) return jp_run_data%rowtype is
    begin
      jp_afc.run(
        p_name => jp_scratch.run_name(p_bound),
        p_source => p_source,
        p_id => p_id,
        p_columns => listed(p_columns),
        p_min_size => p_min_size,
        p_metric => p_metric,
        p_scale => p_scale,
        p_options => p_options
      );
      return jp_run.published(jp_scratch.run_name(p_bound));
    end run_on;
  begin
    jp_work.begin_call;
    jp_names.check_run_name(p_name);
    jp_error.check_limit('characters in the name, which gains _lower and _upper', length(p_name), 122);
    l_table := jp_table.described(p_source);
    l_key := jp_table.key_of(l_table, p_id);
    if p_lower is null and p_upper is null then
      l_bounds := by_suffix(jp_table.columns_but(l_table, l_key.column_name, null, p_exclude));
    elsif p_lower is null or p_upper is null or p_exclude is not null then
      jp_error.fail(jp_error.c_bad_argument, 'lower and upper go together, and without exclude');
    else
      l_bounds := by_name(l_table, p_lower, p_upper);
    end if;
    check_bounds(l_table, l_key, l_bounds, p_options);
    begin
      l_lower := run_on('lower', l_bounds.lows);
      l_upper := run_on('upper', l_bounds.highs);
      jp_collation.use_binary;
      compare(p_name, l_lower, l_upper);
      jp_collation.restore;
      jp_run.give_name(l_lower, p_name || '_lower');
      jp_run.give_name(l_upper, p_name || '_upper');
      commit;
    exception
      when others then
        rollback;
        jp_collation.restore;
        discard(p_name, 'lower');
        discard(p_name, 'upper');
        raise;
    end;
    jp_recovery.recover;
  end run;

end jp_stability;
/
