create or replace package body jp as

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_k in number default null,
    p_min_shared in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null,
    p_mode in varchar2 default null,
    p_linkage in varchar2 default null,
    p_clusters in number default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_k pls_integer;
    l_is_variant boolean;
  begin
    jp_run.begin_run(p_name, 'jp', 'jp.run');
    jp_stages.accept_k(p_k);
    l_is_variant := jp_variants.accepted(p_k, p_min_shared, p_mode, p_linkage);
    jp_stages.accept_thresholds(case when not l_is_variant then p_k end, p_min_shared, p_min_size, p_clusters);
    l_dataset := jp_source.load(
      p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options,
      p_may_adapt => coalesce(p_k, p_min_shared) is null
    );
    if l_is_variant then
      jp_variants.check_size(l_dataset, p_k);
    end if;
    l_k := jp_stages.find_neighbours(l_dataset, p_k, p_min_shared);
    if coalesce(p_k, p_min_shared, p_clusters) is null then
      l_k := jp_automatic.fitted_k(l_dataset, l_k);
    end if;
    jp_stages.count_links(l_k);
    if l_is_variant then
      jp_variants.label(l_dataset, jp_run.run_id, l_k, p_min_size);
    else
      jp_stages.label(l_dataset, jp_run.run_id, l_k, p_min_shared, p_min_size, p_clusters);
    end if;
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure build_neighbours(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_k in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_k pls_integer;
  begin
    jp_run.begin_run(p_name, 'jp', 'jp.build_neighbours');
    jp_stages.accept_k(p_k);
    l_k := jp_stages.find_neighbours(
      jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options), p_k
    );
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end build_neighbours;

  -- Begins a run on p_name's graph. Returns that run, with k set to the one now wanted, and
  -- with no link_set_id if its links are not for that k.
  function begin_on_graph(p_name in varchar2, p_k in number, p_save_as in varchar2) return jp_run_data%rowtype is
    l_base jp_run_data%rowtype;
  begin
    commit;
    l_base := jp_run.published(p_name);
    jp_run.begin_run(nvl(p_save_as, p_name), 'jp', 'jp.run');
    jp_stages.accept_k(nvl(p_k, l_base.k));
    jp_stages.check_graph(l_base, p_k);
    jp_run.build_on(l_base);
    jp_source.inherit_arguments(l_base.run_id);
    jp_run.resolved_number('min_shared', null);
    jp_run.resolved_number('min_size', null);
    jp_run.resolved_number('clusters', null);
    jp_run.resolved_number('min_points', null);
    if p_k <> l_base.k then
      l_base.k := p_k;
      l_base.link_set_id := null;
    end if;
    return l_base;
  end begin_on_graph;

  procedure ensure_links(p_base in out nocopy jp_run_data%rowtype) is
  begin
    if p_base.link_set_id is null then
      jp_result.fetch_neighbours(p_base.graph_id, p_base.k);
      jp_stages.count_links(p_base.k);
      p_base.link_set_id := jp_run.run_id;
    end if;
  end ensure_links;

  procedure build_links(p_name in varchar2, p_k in number default null, p_save_as in varchar2 default null) is
    l_base jp_run_data%rowtype;
  begin
    l_base := begin_on_graph(p_name, p_k, p_save_as);
    ensure_links(l_base);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end build_links;

  procedure build_labels(
    p_name in varchar2,
    p_k in number default null,
    p_min_shared in number default null,
    p_min_size in number default null,
    p_save_as in varchar2 default null,
    p_mode in varchar2 default null,
    p_linkage in varchar2 default null,
    p_clusters in number default null
  ) is
    l_base jp_run_data%rowtype;
    l_is_variant boolean;
  begin
    l_base := begin_on_graph(p_name, p_k, p_save_as);
    l_is_variant := jp_variants.accepted(l_base.k, p_min_shared, p_mode, p_linkage);
    jp_stages.accept_thresholds(case when not l_is_variant then l_base.k end, p_min_shared, p_min_size, p_clusters);
    ensure_links(l_base);
    if l_is_variant then
      jp_variants.label(jp_source.stored(l_base.dataset_id), l_base.graph_id, l_base.k, p_min_size);
    else
      jp_stages.label(
        jp_source.stored(l_base.dataset_id), l_base.link_set_id, l_base.k, p_min_shared, p_min_size, p_clusters
      );
    end if;
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end build_labels;

  procedure rerun(p_name in varchar2) is
  begin
    jp_replay.as_given(jp_run.published(p_name));
  end rerun;

  procedure drop_run(p_name in varchar2) is
  begin
    jp_run.withdraw(p_name);
  end drop_run;

  procedure create_view(p_name in varchar2, p_view in varchar2, p_replace in varchar2 default 'N') is
    l_run jp_run_data%rowtype := jp_run.published(p_name);
    l_dataset jp_dataset_data%rowtype := jp_source.stored(l_run.dataset_id);
    l_view varchar2(128) := jp_names.identifier('view', p_view);
    l_is_this_run varchar2(1000) := 'l.run_name = ' || sys.dbms_assert.enquote_literal(l_run.run_name);
  begin
    jp_error.check_choice('replace', upper(p_replace), 'Y, N');
    if regexp_like(upper(l_view), '^JP(_|$)') then
      jp_error.fail(jp_error.c_bad_name, 'view ' || l_view || ': names that start with JP_ belong to the toolkit');
    elsif nvl(upper(p_replace), 'N') = 'N' and jp_install.owns(jp_names.quoted(l_view)) then
      jp_error.fail(jp_error.c_bad_name, 'there is already a view named ' || l_view
        || '; choose another name, or set replace to Y');
    end if;
    -- The CASE keeps the cast from other runs' keys, which Oracle may reach before it applies the WHERE.
    jp_install.create_object(
      'create or replace view ' || jp_names.quoted(l_view) || ' as
      select '
        || jp_table.key_value_sql(l_dataset.key_type, 'case when ' || l_is_this_run || ' then l.row_key end')
        || ' as ' || jp_names.quoted(l_dataset.key_column) || ', l.cluster_id'
        || case when upper(l_dataset.key_column) = 'CLUSTER_ID' then ' as jp_cluster_id' end || '
      from jp_labels l
      where ' || l_is_this_run
    );
  end create_view;

end jp;
/
