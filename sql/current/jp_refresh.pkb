create or replace package body jp_refresh as

  function given(p_run in jp_run_data%rowtype, p_setting in varchar2) return varchar2 is
  begin
    return jp_run.text_setting(p_run.run_id, p_setting, 'given');
  end given;

  procedure refit(p_name in varchar2, p_source in varchar2 default null) is
    l_run jp_run_data%rowtype;
  begin
    jp_work.begin_call;
    l_run := jp_run.published(p_name);
    jp_lineage.follow(l_run, coalesce(p_source, given(l_run, 'source')));
    jp_replay.as_given(l_run, p_source);
  exception
    when others then
      jp_work.release_all;
      raise;
  end refit;

  -- The other modes and linkages are always given their parameters, so a repeat keeps them anyway.
  function is_plain_jarvis_patrick(p_run in jp_run_data%rowtype) return boolean is
  begin
    return p_run.method = 'jp' and p_run.cluster_count is not null
      and coalesce(lower(given(p_run, 'mode')), 'mutual') = 'mutual'
      and coalesce(lower(given(p_run, 'linkage')), 'single') = 'single';
  end is_plain_jarvis_patrick;

  procedure inherit_settings(p_run in jp_run_data%rowtype) is
  begin
    for s in (
      select d.kind, d.setting_name, d.number_value from jp_setting_data d where d.run_id = p_run.run_id and d.piece = 1
    ) loop
      if s.kind = 'given' and s.number_value is null then
        jp_run.given_text(s.setting_name, given(p_run, s.setting_name));
      elsif s.kind = 'given' then
        jp_run.given_number(s.setting_name, s.number_value);
      elsif s.number_value is null then
        jp_run.resolved_text(s.setting_name, jp_run.text_setting(p_run.run_id, s.setting_name));
      else
        jp_run.resolved_number(s.setting_name, s.number_value);
      end if;
    end loop;
  end inherit_settings;

  -- As jp_source.load, but with p_earlier's columns and scaling.
  function load_like(p_earlier in jp_dataset_data%rowtype, p_source in varchar2) return jp_dataset_data%rowtype is
    l_id constant varchar2(300) := jp_names.quoted(p_earlier.key_column);
    l_table constant jp_table.t_table := jp_table.described(p_source);
    l_key constant jp_table.t_column := jp_table.key_of(l_table, l_id);
    l_dataset jp_dataset_data%rowtype := p_earlier;
    l_all_rows varchar2(128);
    l_points clob;
    l_skipped number(18);
  begin
    jp_run.given_text('source', p_source);
    jp_run.resolved_text('scale_fit', case when p_earlier.scaling <> 'none' then 'kept' end);
    l_dataset.dataset_id := jp_run.run_id;
    l_dataset.source_owner := l_table.owner;
    l_dataset.source_name := l_table.table_name;
    l_dataset.key_type := l_key.declared_type;
    l_dataset.points_table := 'jp_points_' || l_dataset.dataset_id;
    update jp_run_data r set r.dataset_id = r.run_id where r.run_id = l_dataset.dataset_id;
    jp_run.stage('reading');
    jp_reader.read_rows(p_earlier, p_source, l_id, l_all_rows, l_points);
    jp_rows.number_points(l_points, l_dataset.dimensions);
    execute immediate
      'select (select count(*) from ' || l_all_rows || ') - (select count(*) from jp_work_rows) from dual'
      into l_skipped;
    if l_skipped > 0 then
      jp_run.notice('Rows that were skipped, and are labelled as noise: ' || jp_rows.add_skipped(l_all_rows));
    end if;
    insert into jp_feature_data (dataset_id, feature_number, column_name, treatment, centre, spread, weight)
    select l_dataset.dataset_id, f.feature_number, f.column_name, f.treatment, f.centre, f.spread, f.weight
    from jp_feature_data f
    where f.dataset_id = p_earlier.dataset_id;
    jp_rows.store(l_dataset);
    jp_rows.store_points(l_dataset, l_points);
    return l_dataset;
  end load_like;

  procedure search_in_full(p_run in jp_run_data%rowtype, p_dataset in jp_dataset_data%rowtype) is
    l_searched_k constant pls_integer := jp_stages.find_neighbours(p_dataset, p_run.graph_k);
  begin
    if p_run.k < l_searched_k then
      jp_result.fetch_neighbours(jp_run.run_id, p_run.k);
    end if;
    jp_stages.count_links(p_run.k);
  end search_in_full;

  procedure refresh_jarvis_patrick(p_run in jp_run_data%rowtype, p_source in varchar2) is
    l_dataset jp_dataset_data%rowtype := jp_source.stored(p_run.dataset_id);
    l_min_shared constant pls_integer := jp_run.number_setting(p_run.run_id, 'min_shared');
    l_is_patched boolean := false;
  begin
    jp_lineage.follow(p_run, p_source);
    jp_run.begin_run(p_run.run_name, p_run.method, p_run.procedure_name);
    jp_run.check_published(p_run);
    inherit_settings(p_run);
    if l_dataset.kind in ('numeric', 'places') then
      l_dataset := load_like(l_dataset, p_source);
      l_is_patched := l_dataset.max_distance is null and jp_recall.wanted(l_dataset) is null
        and jp_delta.patched(p_run, l_dataset);
    else
      -- New categories and words must count, and they change the terms in which every row is stored.
      l_dataset := jp_source.load_again(p_run.run_id, p_source);
    end if;
    if not l_is_patched then
      search_in_full(p_run, l_dataset);
    end if;
    if l_is_patched and l_min_shared is not null then
      jp_run.stage('labels');
      jp_delta.fetch_edges(l_min_shared);
      jp_components.find(l_dataset.point_count);
      jp_result.store_labels(l_dataset, jp_run.number_setting(p_run.run_id, 'min_size'));
    else
      jp_stages.relabel(l_dataset, jp_run.run_id, p_run.k, p_run.run_id);
    end if;
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end refresh_jarvis_patrick;

  procedure run(p_name in varchar2, p_source in varchar2 default null) is
    l_run jp_run_data%rowtype;
  begin
    jp_work.begin_call;
    l_run := jp_run.published(p_name);
    if is_plain_jarvis_patrick(l_run) then
      refresh_jarvis_patrick(l_run, coalesce(p_source, given(l_run, 'source')));
    else
      refit(p_name, p_source);
    end if;
  exception
    when others then
      jp_work.release_all;
      raise;
  end run;

end jp_refresh;
/
