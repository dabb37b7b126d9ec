create or replace package body jp_hierarchical as

  c_most_rows constant pls_integer := 2000000;

  procedure accept_cut(p_clusters in number, p_height in number, p_min_size in number) is
  begin
    jp_argument.take_whole('clusters', p_clusters, 1);
    jp_argument.take_number('height', p_height, 0);
    jp_argument.take_whole('min_size', p_min_size, 1);
    if p_clusters is not null and p_height is not null then
      jp_error.fail(jp_error.c_bad_argument, 'clusters and height both say where to cut; give only one');
    end if;
  end accept_cut;

  function chosen_linkage(p_dataset in jp_dataset_data%rowtype, p_linkage in varchar2) return varchar2 is
    l_has_centres constant boolean := p_dataset.kind = 'numeric' and p_dataset.metric = 'euclidean';
    l_linkage constant varchar2(20) := nvl(lower(p_linkage), case when l_has_centres then 'ward' else 'average' end);
  begin
    if l_linkage in ('ward', 'centroid') and not l_has_centres then
      jp_error.fail(jp_error.c_wrong_kind,
        'linkage ' || l_linkage || ' needs numeric columns and the metric euclidean; use single, complete or average');
    end if;
    jp_error.check_limit('rows for a hierarchy', p_dataset.row_count, c_most_rows);
    jp_error.check_limit(
      'distinct rows for ' || l_linkage || ' linkage',
      p_dataset.point_count,
      case l_linkage when 'single' then c_most_rows when 'ward' then 200000 else 12000 end
    );
    jp_run.resolved_text('linkage', l_linkage);
    return l_linkage;
  end chosen_linkage;

  function merges_of(p_dataset in jp_dataset_data%rowtype, p_linkage in varchar2) return jp_closest.t_merges is
    l_merges jp_closest.t_merges;
    l_clusters jp_closest.t_clusters;
  begin
    jp_run.stage('merges');
    if p_linkage = 'centroid' then
      l_clusters := jp_closest.single_points(p_dataset, p_dataset.points_table);
      jp_closest.merge_down(l_clusters, 1, 1, 1d, l_merges);
      return l_merges;
    elsif p_linkage = 'single' then
      jp_spanning.build(p_dataset);
    elsif p_linkage = 'ward' then
      jp_reciprocal.ward(p_dataset);
    else
      jp_reciprocal.by_matrix(p_dataset, p_linkage);
    end if;
    select s.point_id, s.neighbour_id, s.distance
    bulk collect into l_merges.point_ids, l_merges.neighbour_ids, l_merges.heights
    from jp_work_spanning s
    order by s.distance, s.edge_number, s.point_id;
    return l_merges;
  end merges_of;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_linkage in varchar2 default null,
    p_clusters in number default null,
    p_height in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
  begin
    jp_run.begin_run(p_name, 'hierarchical', 'jp_hierarchical.run');
    jp_argument.take_choice('linkage', p_linkage, 'single, complete, average, centroid, ward');
    accept_cut(p_clusters, p_height, p_min_size);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    jp_error.check_whole('clusters', p_clusters, 1, l_dataset.point_count);
    jp_dendrogram.store(l_dataset, merges_of(l_dataset, chosen_linkage(l_dataset, p_linkage)));
    jp_dendrogram.cut(l_dataset, p_clusters, p_height, p_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure cut(
    p_name in varchar2,
    p_clusters in number default null,
    p_height in number default null,
    p_min_size in number default null,
    p_save_as in varchar2 default null
  ) is
    l_base jp_run_data%rowtype;
    l_run_id pls_integer;
  begin
    commit;
    l_base := jp_run.published(p_name);
    if l_base.method <> 'hierarchical' then
      jp_error.fail(jp_error.c_missing_stage,
        'run ' || jp_format.shown(p_name) || ' has no tree to cut; make one with the method hierarchical');
    end if;
    jp_run.begin_run(nvl(p_save_as, p_name), 'hierarchical', 'jp_hierarchical.run');
    l_run_id := jp_run.run_id;
    accept_cut(p_clusters, p_height, p_min_size);
    jp_run.given_text('linkage', jp_run.text_setting(l_base.run_id, 'linkage', 'given'));
    jp_source.inherit_arguments(l_base.run_id);
    -- Copied first, since build_on then fails if the tree was replaced meanwhile.
    insert into jp_merge_data (run_id, merge_number, left_node, right_node, height, row_count, point_id, neighbour_id)
    select l_run_id, m.merge_number, m.left_node, m.right_node, m.height, m.row_count, m.point_id, m.neighbour_id
    from jp_merge_data m
    where m.run_id = l_base.run_id;
    jp_run.build_on(l_base);
    jp_dendrogram.cut(jp_source.stored(l_base.dataset_id), p_clusters, p_height, p_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end cut;

end jp_hierarchical;
/
