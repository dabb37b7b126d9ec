create or replace package body jp_significance as

  type t_range is record (lowest binary_double, width binary_double);
  type t_ranges is table of t_range index by pls_integer;

  function scored(p_trial in pls_integer, p_run in jp_run_data%rowtype) return t_trial is
    l_scatter jp_validity.t_scatter;
    l_trial t_trial;
  begin
    jp_members.from_run(p_run);
    l_scatter := jp_validity.scatter(jp_source.stored(p_run.dataset_id), p_with_noise => true);
    l_trial.trial := p_trial;
    l_trial.cluster_count := p_run.cluster_count;
    l_trial.sse := l_scatter.sse;
    l_trial.calinski_harabasz := case
      when l_scatter.cluster_count in (1, l_scatter.row_count) then 0d
      else coalesce(l_scatter.calinski_harabasz, binary_double_infinity)
    end;
    return l_trial;
  end scored;

  function ranges_of(p_dataset in jp_dataset_data%rowtype) return t_ranges is
    l_ranges t_ranges;
  begin
    execute immediate
      'select min(x), max(x) - min(x)
      from ' || p_dataset.points_table || '
      unpivot (x for feature_number in (' || jp_work.repeated('x# as #', p_dataset.dimensions) || '))
      group by feature_number
      order by feature_number'
      bulk collect into l_ranges;
    return l_ranges;
  end ranges_of;

  function random_set(p_dataset_id in pls_integer, p_ranges in t_ranges, p_trial in pls_integer, p_seed in number)
    return varchar2
  is
    l_width pls_integer := p_ranges.count;
    l_table varchar2(128) :=
      jp_work.shaped_table('uniform', l_width, 'id number(18), ' || jp_work.repeated('x# binary_double', l_width));
    l_values clob;
  begin
    for i in 1 .. l_width loop
      l_values := l_values || (', ' || jp_format.literal(p_ranges(i).lowest) || ' + '
        || jp_format.literal(p_ranges(i).width) || ' * '
        || jp_random.fraction_sql('w.row_order', p_seed, p_trial * l_width + i));
    end loop;
    execute immediate
      'insert into ' || l_table || '
      select w.row_order' || l_values || '
      from jp_row_data w
      where w.dataset_id = :dataset_id and w.point_id is not null'
      using p_dataset_id;
    jp_work.filled(l_table);
    return l_table;
  end random_set;

  function trials(p_run in jp_run_data%rowtype, p_count in pls_integer, p_seed in number) return t_trials is
    l_dataset jp_dataset_data%rowtype := jp_source.stored(p_run.dataset_id);
    l_name varchar2(128) := jp_scratch.run_name('trial');
    l_ranges t_ranges;
    l_trials t_trials;
  begin
    if not jp_members.has_coordinates(l_dataset) then
      jp_error.fail(jp_error.c_wrong_kind, 'the significance test needs numeric data, and run '
        || jp_format.shown(p_run.run_name) || ' is on ' || l_dataset.kind || ' data');
    end if;
    jp_error.check_limit('random rows (rows times trials)', l_dataset.row_count * p_count, c_most_rows);
    l_ranges := ranges_of(l_dataset);
    l_trials(0) := scored(0, p_run);
    for i in 1 .. p_count loop
      jp_replay.on_other_rows(p_run, l_name, random_set(l_dataset.dataset_id, l_ranges, i, p_seed));
      l_trials(i) := scored(i, jp_run.published(l_name));
    end loop;
    jp_scratch.discard_run('trial');
    return l_trials;
  exception
    when others then
      rollback;
      jp_scratch.discard_run('trial');
      raise;
  end trials;

end jp_significance;
/
