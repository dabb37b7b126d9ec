create or replace package body jp_scan as

  c_most_ks constant pls_integer := 20;
  c_most_settings constant pls_integer := 2000;
  c_longest_list constant pls_integer := 30;
  c_default_min_size constant pls_integer := 5;

  type t_settings is table of jp_scan_data%rowtype index by pls_integer;

  function parsed(p_argument in varchar2, p_list in varchar2, p_least in pls_integer) return jp_levels.t_set is
    l_values jp_levels.t_set;
    l_item varchar2(32767);
    l_first number;
    l_last number;
  begin
    if p_list is not null then
      for i in 1 .. length(p_list) - nvl(length(replace(p_list, ',')), 0) + 1 loop
        l_item := replace(regexp_substr(p_list, '[^,]+', 1, i), ' ');
        if l_item is null or not regexp_like(l_item, '^[0-9]{1,9}(\.\.[0-9]{1,9})?$')
          or regexp_like(p_list, '[0-9] +[0-9]')
        then
          jp_error.fail(jp_error.c_bad_argument, p_argument || ' is ' || jp_format.shown(p_list)
            || '; it must be whole numbers or ranges, separated by commas, such as 5, 10..12');
        end if;
        l_first := to_number(regexp_substr(l_item, '^[0-9]+'));
        l_last := to_number(regexp_substr(l_item, '[0-9]+$'));
        jp_error.check_whole(p_argument, l_first, p_least, jp_stages.c_most_k);
        jp_error.check_whole('the end of a range of ' || p_argument, l_last, l_first, jp_stages.c_most_k);
        for v in l_first .. l_last loop
          l_values(v) := true;
        end loop;
      end loop;
    end if;
    return l_values;
  end parsed;

  function accepted_ks(p_ks in varchar2, p_min_size in number) return jp_levels.t_set is
    l_ks constant jp_levels.t_set := parsed('k', p_ks, 1);
  begin
    jp_error.check_limit('values of k in one scan', l_ks.count, c_most_ks);
    jp_error.check_whole('min_size', p_min_size, 1, 1e17);
    return l_ks;
  end accepted_ks;

  function accepted_thresholds(p_min_shareds in varchar2, p_ks in jp_levels.t_set) return jp_levels.t_set is
    l_thresholds constant jp_levels.t_set := parsed('min_shared', p_min_shareds, 0);
  begin
    jp_error.check_limit('settings in one scan', p_ks.count * l_thresholds.count, c_most_settings);
    return l_thresholds;
  end accepted_thresholds;

  procedure check_room(p_thresholds in jp_levels.t_set, p_longest in pls_integer) is
  begin
    jp_error.check_whole('min_shared', p_thresholds.last, 0, p_longest - 1);
  end check_room;

  function tenths_of(p_k in pls_integer) return jp_levels.t_set is
    l_tenths jp_levels.t_set;
  begin
    for i in 0 .. 9 loop
      l_tenths(trunc(p_k * i / 10)) := true;
    end loop;
    return l_tenths;
  end tenths_of;

  -- The next tenth of k. At k itself no link is left.
  function stricter(p_k in pls_integer, p_min_shared in pls_integer) return pls_integer is
    l_tenths constant jp_levels.t_set := tenths_of(p_k);
  begin
    return nvl(l_tenths.next(p_min_shared), p_k);
  end stricter;

  -- A stricter threshold only splits clusters, so the adjusted Rand index of the two follows from how many
  -- pairs of rows each keeps together.
  function validity(p_level in jp_levels.t_level, p_stricter in jp_levels.t_level, p_row_count in number) return number
  is
    l_all_pairs constant binary_double := 0.5d * p_row_count * (p_row_count - 1);
    l_here constant binary_double := p_level.pair_count / l_all_pairs;
    l_there constant binary_double := p_stricter.pair_count / l_all_pairs;
    l_range constant binary_double := (l_here + l_there) / 2d - l_here * l_there;
  begin
    if l_range <= 0d then
      return 0;
    end if;
    return round(cast(
      (l_there - l_here * l_there) / l_range * (1d - l_here) * p_level.clustered_count / p_row_count as number
    ), 4);
  end validity;

  -- Leaves its rows uncommitted.
  procedure scan_graph(
    p_dataset in jp_dataset_data%rowtype,
    p_graph_id in pls_integer,
    p_longest in pls_integer,
    p_ks in jp_levels.t_set,
    p_thresholds in jp_levels.t_set,
    p_min_size in number
  ) is
    l_min_size constant number := nvl(p_min_size, c_default_min_size);
    l_ks jp_levels.t_set := p_ks;
    l_wanted jp_levels.t_grid;
    l_needed jp_levels.t_grid;
    l_levels jp_levels.t_levels_by_k;
    l_settings t_settings;
    l_row jp_scan_data%rowtype;
    l_level jp_levels.t_level;
  begin
    if p_ks.count = 0 then
      for sixths in 2 .. 6 loop
        l_ks(greatest(1, round(p_longest * sixths / 6))) := true;
      end loop;
    end if;
    for k in 1 .. p_longest loop
      continue when not l_ks.exists(k) or k <= p_thresholds.first;
      if p_thresholds.count = 0 then
        l_wanted(k) := tenths_of(k);
      else
        l_wanted(k) := p_thresholds;
      end if;
      for threshold in 0 .. k - 1 loop
        continue when not l_wanted(k).exists(threshold);
        l_needed(k)(threshold) := true;
        l_needed(k)(stricter(k, threshold)) := true;
      end loop;
    end loop;
    l_levels := jp_levels.measured(p_dataset, p_graph_id, l_needed, l_min_size);

    for k in 1 .. p_longest loop
      continue when not l_wanted.exists(k);
      for threshold in 0 .. k - 1 loop
        continue when not l_wanted(k).exists(threshold);
        l_level := l_levels(k)(threshold);
        l_row.k := k;
        l_row.min_shared := threshold;
        l_row.cluster_count := l_level.cluster_count;
        l_row.noise_count := p_dataset.row_count - l_level.clustered_count;
        l_row.largest_count := l_level.largest_count;
        l_row.validity := validity(l_level, l_levels(k)(stricter(k, threshold)), p_dataset.row_count);
        l_settings(l_settings.count + 1) := l_row;
      end loop;
    end loop;
    -- This locks the row of the run that built the graph, so two scans of it cannot both leave their rows.
    update jp_run_data r set r.graph_k = r.graph_k where r.run_id = p_graph_id and r.graph_id = p_graph_id;
    if sql%rowcount = 0 then
      jp_error.fail(jp_error.c_run_busy, 'the run was replaced or dropped during its scan; try again');
    end if;
    delete from jp_scan_data s where s.graph_id = p_graph_id;
    forall i in 1 .. l_settings.count
      insert into jp_scan_data (graph_id, k, min_shared, min_size, cluster_count, noise_count, largest_count, validity)
      values (
        p_graph_id, l_settings(i).k, l_settings(i).min_shared, l_min_size, l_settings(i).cluster_count,
        l_settings(i).noise_count, l_settings(i).largest_count, l_settings(i).validity
      );
  end scan_graph;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_ks in varchar2 default null,
    p_min_shareds in varchar2 default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_ks jp_levels.t_set;
    l_thresholds jp_levels.t_set;
    l_longest pls_integer;
  begin
    jp_run.begin_run(p_name, 'scan', 'jp_scan.run');
    jp_run.given_text('ks', p_ks);
    jp_run.given_text('min_shareds', p_min_shareds);
    jp_run.given_number('min_size', p_min_size);
    l_ks := accepted_ks(p_ks, p_min_size);
    l_thresholds := accepted_thresholds(p_min_shareds, l_ks);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    l_longest := coalesce(l_ks.last, greatest(
      least(c_longest_list, ceil(l_dataset.point_count / 3)),
      least(nvl(l_thresholds.last, 0) + 1, l_dataset.point_count - 1, jp_stages.c_most_k)
    ));
    check_room(l_thresholds, l_longest);
    l_longest := jp_stages.find_neighbours(l_dataset, l_longest);
    jp_run.stage('scan');
    scan_graph(l_dataset, jp_run.run_id, l_longest, l_ks, l_thresholds, p_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure of_run(
    p_name in varchar2,
    p_ks in varchar2 default null,
    p_min_shareds in varchar2 default null,
    p_min_size in number default null
  ) is
    l_run constant jp_run_data%rowtype := jp_run.published(p_name);
    l_ks constant jp_levels.t_set := accepted_ks(p_ks, p_min_size);
    l_thresholds constant jp_levels.t_set := accepted_thresholds(p_min_shareds, l_ks);
    l_longest constant pls_integer := coalesce(l_ks.last, l_run.graph_k);
  begin
    jp_work.begin_call;
    jp_stages.check_graph(l_run, l_longest);
    check_room(l_thresholds, l_longest);
    begin
      scan_graph(jp_source.stored(l_run.dataset_id), l_run.graph_id, l_longest, l_ks, l_thresholds, p_min_size);
      jp_run.check_published(l_run);
      commit;
    exception
      when others then
        rollback;
        jp_work.release_all;
        jp_run.check_published(l_run);
        raise;
    end;
    jp_work.release_all;
  end of_run;

end jp_scan;
/
