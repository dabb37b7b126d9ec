create or replace package body jp_cure as

  c_most_sample constant pls_integer := 12000;
  -- Below this many sampled points for each cluster, slow growth says nothing about being an outlier.
  c_least_for_outliers constant pls_integer := 20;

  -- Drops the clusters of at most p_most_rows, unless that would leave fewer than p_wanted.
  procedure sweep(
    p_clusters in out nocopy jp_closest.t_clusters,
    p_most_rows in binary_double,
    p_wanted in pls_integer
  ) is
    l_kept jp_closest.t_clusters;
  begin
    for c in 1 .. p_clusters.count loop
      if p_clusters(c).row_count > p_most_rows then
        l_kept(l_kept.count + 1) := p_clusters(c);
      end if;
    end loop;
    if l_kept.count >= p_wanted then
      jp_run.figure('outlying groups dropped', p_clusters.count - l_kept.count);
      p_clusters := l_kept;
    end if;
  end sweep;

  -- Outliers grow slowly. The paper drops them twice: when a third of the clusters are left, and near the end.
  function clusters_of(
    p_dataset in jp_dataset_data%rowtype,
    p_sample in varchar2,
    p_count in number,
    p_representatives in pls_integer,
    p_shrink in binary_double
  ) return jp_closest.t_clusters is
    l_clusters jp_closest.t_clusters := jp_closest.single_points(p_dataset, p_sample);
    l_points constant pls_integer := l_clusters.count;
    l_late constant pls_integer := greatest(3 * nvl(p_count, 20), 30);
    l_rows binary_double := 0d;
    l_merges jp_closest.t_merges;
    l_trial jp_closest.t_clusters;
    l_trial_merges jp_closest.t_merges;
  begin
    if l_points >= c_least_for_outliers * nvl(p_count, 5) and l_points > 3 * l_late then
      jp_closest.merge_down(l_clusters, ceil(l_points / 3), p_representatives, p_shrink, l_merges);
      sweep(l_clusters, 2d, l_late);
      jp_closest.merge_down(l_clusters, l_late, p_representatives, p_shrink, l_merges);
      for c in 1 .. l_clusters.count loop
        l_rows := l_rows + l_clusters(c).row_count;
      end loop;
      sweep(l_clusters, l_rows / l_late / 4d, nvl(p_count, 2));
    end if;
    if p_count is null then
      l_trial := l_clusters;
      jp_closest.merge_down(l_trial, 1, p_representatives, p_shrink, l_trial_merges);
    end if;
    jp_closest.merge_down(
      l_clusters,
      coalesce(p_count, jp_closest.natural_count(l_trial_merges.heights)),
      p_representatives,
      p_shrink,
      l_merges
    );
    return l_clusters;
  end clusters_of;

  -- Under cluster_id it stores the number of the cluster in p_clusters, until the labels have theirs.
  procedure store_representatives(p_clusters in jp_closest.t_clusters) is
    type t_rows is table of jp_representative_data%rowtype index by pls_integer;
    l_run_id constant pls_integer := jp_run.run_id;
    l_row jp_representative_data%rowtype;
    l_rows t_rows;
  begin
    l_row.representative_id := 0;
    for c in 1 .. p_clusters.count loop
      l_row.cluster_id := c;
      for r in 1 .. p_clusters(c).representatives.count loop
        l_row.representative_id := l_row.representative_id + 1;
        for f in 1 .. p_clusters(c).centre.count loop
          l_row.feature_number := f;
          l_row.feature_value := p_clusters(c).representatives(r)(f);
          l_rows(l_rows.count + 1) := l_row;
        end loop;
      end loop;
    end loop;
    forall i in 1 .. l_rows.count
      insert into jp_representative_data (run_id, representative_id, cluster_id, feature_number, feature_value)
      values (
        l_run_id, l_rows(i).representative_id, l_rows(i).cluster_id, l_rows(i).feature_number, l_rows(i).feature_value
      );
    commit;
  end store_representatives;

  -- Fills jp_work_predicted.
  procedure assign(p_dataset in jp_dataset_data%rowtype, p_run_id in pls_integer, p_queries in varchar2) is
    l_targets constant varchar2(128) := jp_centres.stored_as_points(p_dataset, '
      select representative_id as centre_id, feature_number, feature_value as scaled_value
      from jp_representative_data
      where run_id = ' || p_run_id);
  begin
    jp_search.nearest(p_dataset, 1, p_queries, l_targets, false);
    insert into jp_work_predicted (point_id, cluster_id, distance)
    select /*+ use_hash(n r) */ n.point_id, r.cluster_id, n.distance
    from jp_work_neighbours n
    join jp_representative_data r on r.representative_id = n.neighbour_id
    where r.run_id = p_run_id and r.feature_number = 1;
  end assign;

  procedure label(p_dataset in jp_dataset_data%rowtype, p_min_size in number) is
    l_run_id constant pls_integer := jp_run.run_id;
  begin
    jp_run.stage('labels');
    jp_work.clear('jp_work_predicted');
    assign(p_dataset, l_run_id, p_dataset.points_table);
    jp_work.clear('jp_work_groups');
    insert into jp_work_groups (point_id, group_id) select p.point_id, p.cluster_id from jp_work_predicted p;
    jp_work.filled('jp_work_groups');
    jp_result.store_labels(p_dataset, p_min_size);
    update jp_representative_data r
    set r.cluster_id = coalesce((select c.cluster_id from jp_work_clusters c where c.group_id = r.cluster_id), 0)
    where r.run_id = l_run_id;
  end label;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_representatives in number default null,
    p_shrink in number default null,
    p_sample in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_representatives constant number := nvl(p_representatives, 10);
    l_shrink constant number := nvl(p_shrink, 0.3);
    l_dataset jp_dataset_data%rowtype;
    l_sample pls_integer;
    l_clusters jp_closest.t_clusters;
  begin
    jp_run.begin_run(p_name, 'cure', 'jp_cure.run');
    jp_argument.take_whole('clusters', p_clusters, 1);
    jp_argument.take_whole('representatives', p_representatives, 1, 100);
    jp_argument.take_number('shrink', p_shrink, 0, 1);
    jp_argument.take_whole('sample', p_sample, 2, c_most_sample);
    jp_argument.take_seed(p_seed);
    jp_argument.take_whole('min_size', p_min_size, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    if l_dataset.kind <> 'numeric' or l_dataset.metric <> 'euclidean' then
      jp_error.fail(jp_error.c_wrong_kind, 'cure needs numeric columns and the metric euclidean');
    end if;
    l_sample := least(nvl(p_sample, 2500), l_dataset.point_count);
    jp_error.check_whole('clusters', p_clusters, 1, l_sample);
    jp_run.stage('merges');
    l_clusters := clusters_of(
      l_dataset, jp_random.sample_points(l_dataset, l_sample, p_seed), p_clusters, l_representatives, l_shrink
    );
    jp_run.resolved_number('clusters', l_clusters.count);
    jp_run.resolved_number('representatives', l_representatives);
    jp_run.resolved_number('shrink', l_shrink);
    jp_run.resolved_number('sample', l_sample);
    store_representatives(l_clusters);
    label(l_dataset, p_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure predict(p_run_id in pls_integer, p_queries in varchar2) is
  begin
    assign(jp_predict.dataset_of(p_run_id), p_run_id, p_queries);
  end predict;

end jp_cure;
/
