create or replace package body jp_kmeans as

  function given_centre_count(p_clusters in number) return pls_integer is
    l_count pls_integer;
  begin
    select count(distinct r.point_id) into l_count from jp_work_rows r;
    jp_error.check_whole('the number of distinct rows in centres', l_count, 1, jp_means.c_most_clusters);
    if l_count <> p_clusters then
      jp_error.fail(jp_error.c_bad_argument, 'clusters is ' || p_clusters || ', but centres has ' || l_count
        || ' distinct rows');
    end if;
    return l_count;
  end given_centre_count;

  -- The reach takes in every member, so that the run's own rows are never predicted to be noise.
  function typical_sql return varchar2 is
  begin
    return '
      select t.centre_id, t.point_id, r.reach
      from (' || jp_centres.typical_sql || ') t
      left join (
        select /*+ use_hash(f o) */ f.centre_id, sqrt(greatest(f.fence, max(o.squared))) * 1.000000001d as reach
        from jp_work_centre_fences f
        join jp_work_owners o on o.centre_id = f.centre_id
        group by f.centre_id, f.fence
      ) r on r.centre_id = t.centre_id';
  end typical_sql;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_max_clusters in number default null,
    p_outliers in varchar2 default null,
    p_algorithm in varchar2 default null,
    p_centres in varchar2 default null,
    p_starts in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_plan jp_means.t_plan;
    l_dataset jp_dataset_data%rowtype;
    l_clusters pls_integer;
    l_fit jp_lloyd.t_fit;
  begin
    jp_run.begin_run(p_name, 'kmeans', 'jp_kmeans.run');
    l_plan := jp_means.accepted(p_clusters, p_max_clusters, p_starts, p_seed, p_min_size, p_metric);
    jp_argument.take_choice('outliers', p_outliers, 'two-phase, filtering, small-clusters');
    jp_argument.take_choice('algorithm', p_algorithm, 'lloyd, filtering');
    jp_run.given_text('centres', p_centres);
    l_plan.outliers := lower(p_outliers);
    l_plan.is_filtered := lower(coalesce(p_algorithm, p_outliers, 'lloyd')) = 'filtering';
    if l_plan.is_filtered and l_plan.outliers <> 'filtering' then
      jp_error.fail(jp_error.c_bad_argument, 'outliers ' || l_plan.outliers || ' goes with algorithm lloyd');
    elsif p_centres is not null and coalesce(p_starts, p_max_clusters) is not null then
      jp_error.fail(jp_error.c_bad_argument, 'centres gives the one start; leave out starts and max_clusters');
    end if;
    jp_run.resolved_text('outliers', l_plan.outliers);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    jp_centres.check_numeric(l_dataset, 'kmeans');

    if p_centres is null then
      l_clusters := jp_means.cluster_count(l_dataset, l_plan, p_clusters, p_max_clusters);
    else
      l_plan.given_centres := jp_reader.read_points(l_dataset, p_centres);
      l_clusters := given_centre_count(p_clusters);
      jp_error.check_whole('the number of centres', l_clusters, 1, l_dataset.point_count);
      l_clusters := jp_means.cluster_count(l_dataset, l_plan, l_clusters, null);
    end if;
    l_fit := jp_means.fitted(l_dataset, l_plan, l_clusters);
    jp_result.store_labels(l_dataset, p_min_size);
    jp_centres.store(l_dataset, l_fit.centres, typical_sql);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure predict(p_run_id in pls_integer, p_queries in varchar2) is
  begin
    jp_centres.predict(p_run_id, p_queries);
  end predict;

end jp_kmeans;
/
