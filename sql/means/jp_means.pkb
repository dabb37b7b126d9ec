create or replace package body jp_means as

  -- A round that lowers the SSE by less than this share ends a start, and ends the fit of a large table.
  c_slight_gain constant binary_double := 1e-4d;

  -- A suspect is an outlier beyond 3 times its cluster's root mean squared distance.
  c_squared_fence constant binary_double := 9d;

  c_silhouette_rows constant pls_integer := 2000;

  function accepted(
    p_clusters in number,
    p_max_clusters in number,
    p_starts in number,
    p_seed in number,
    p_min_size in number,
    p_metric in varchar2
  ) return t_plan is
    l_plan t_plan;
  begin
    jp_argument.take_whole('clusters', p_clusters, 1, c_most_clusters);
    jp_argument.take_whole('max_clusters', p_max_clusters, 2, 100);
    jp_argument.take_whole('starts', p_starts, 1, 100);
    jp_argument.take_seed(p_seed);
    jp_argument.take_whole('min_size', p_min_size, 1);
    jp_error.check_choice('for a method of means, metric', lower(p_metric), 'euclidean, cosine');
    if p_clusters is not null and p_max_clusters is not null then
      jp_error.fail(jp_error.c_bad_argument, 'max_clusters is for choosing their number; give it or clusters');
    end if;
    -- With very many clusters the luck of a start evens out, and its cost does not.
    l_plan.start_count := coalesce(p_starts, case when p_clusters > 50 then ceil(500 / p_clusters) else 10 end);
    l_plan.is_filtered := false;
    l_plan.seed := nvl(p_seed, 0);
    jp_run.resolved_number('seed', l_plan.seed);
    return l_plan;
  end accepted;

  procedure start_well(
    p_fit in out nocopy jp_lloyd.t_fit,
    p_points in jp_lloyd.t_points,
    p_plan in t_plan,
    p_clusters in pls_integer,
    p_sse out binary_double
  ) is
  begin
    jp_run.resolved_number('starts', p_plan.start_count);
    jp_lloyd.seed(p_fit, p_points, p_clusters, p_plan.start_count, p_plan.seed);
    jp_lloyd.converge(p_fit, p_points, c_slight_gain);
    p_sse := jp_lloyd.keep_best(p_fit);
  end start_well;

  -- Suspects that would leave too few points are all let off.
  function trusted_points(p_dataset in jp_dataset_data%rowtype, p_clusters in pls_integer) return jp_lloyd.t_points is
    l_points jp_lloyd.t_points := jp_lloyd.all_points(p_dataset);
    l_suspects pls_integer;
  begin
    jp_work.filled('jp_work_suspects');
    select count(*) into l_suspects from jp_work_suspects s;
    if l_suspects > p_dataset.point_count - p_clusters then
      jp_work.clear('jp_work_suspects');
    elsif l_suspects > 0 then
      l_points.table_name := jp_rows.subset(p_dataset, 'trusted',
        'select point_id from ' || p_dataset.points_table || ' minus select point_id from jp_work_suspects');
      l_points.point_count := p_dataset.point_count - l_suspects;
    end if;
    return l_points;
  end trusted_points;

  procedure drop_outliers is
  begin
    insert into jp_work_centre_fences (centre_id, fence)
    select /*+ use_hash(o s) */ o.centre_id, c_squared_fence * sum(o.weight * o.squared) / sum(o.weight)
    from jp_work_owners o
    left join jp_work_suspects s on s.point_id = o.point_id
    where s.point_id is null
    group by o.centre_id;
    jp_work.filled('jp_work_centre_fences');
    delete from jp_work_owners w
    where w.point_id in (
      select /*+ hash_sj use_hash(s o f) */ s.point_id
      from jp_work_suspects s
      join jp_work_owners o on o.point_id = s.point_id
      left join jp_work_centre_fences f on f.centre_id = o.centre_id
      where o.squared > coalesce(f.fence, 0d)
    );
    commit;
  end drop_outliers;

  function fitted(p_dataset in jp_dataset_data%rowtype, p_plan in t_plan, p_clusters in pls_integer)
    return jp_lloyd.t_fit
  is
    l_tree jp_filtering.t_tree;
    l_fit jp_lloyd.t_fit;
    l_points jp_lloyd.t_points;
    l_sample jp_lloyd.t_points;
    l_sse binary_double;
    l_enough binary_double := 0d;
  begin
    jp_work.clear('jp_work_suspects');
    jp_work.clear('jp_work_centre_fences');
    if p_plan.is_filtered or p_plan.outliers = 'filtering' then
      jp_run.stage('tree');
      l_tree := jp_filtering.built(p_dataset, jp_suspects.tiny_size(p_dataset, p_clusters));
    end if;
    if p_plan.outliers is not null then
      jp_run.stage('outliers');
    end if;
    if p_plan.outliers = 'filtering' then
      jp_suspects.by_filtering(l_tree);
    elsif p_plan.outliers = 'small-clusters' then
      jp_suspects.by_small_clusters(p_dataset, p_clusters, p_plan.seed);
    elsif p_plan.outliers = 'two-phase' then
      jp_suspects.by_two_phases(p_dataset, p_clusters, p_plan.seed);
    end if;
    l_points := trusted_points(p_dataset, p_clusters);

    jp_run.stage('starts');
    l_fit := jp_lloyd.new_fit(p_dataset);
    if p_plan.given_centres is null then
      l_sample := jp_lloyd.sampled(l_fit, l_points, p_clusters, p_plan.seed);
      start_well(l_fit, l_sample, p_plan, p_clusters, l_sse);
      if l_sample.table_name <> l_points.table_name then
        l_enough := l_sse * c_slight_gain;
      end if;
    else
      jp_work.add_rows(l_fit.centres, 'select 1, point_id, 1, 0d, 0d, '
        || jp_work.repeated('x#', p_dataset.dimensions) || ' from ' || p_plan.given_centres);
      jp_work.filled(l_fit.centres);
      l_fit.centre_count := p_clusters;
      l_fit.start_count := 1;
    end if;

    jp_run.stage('means');
    if p_plan.is_filtered then
      jp_filtering.converge(l_fit, l_tree, l_enough);
    else
      jp_lloyd.converge(l_fit, l_points, jp_lloyd.c_no_gain, l_enough);
    end if;

    jp_run.stage('labels');
    jp_lloyd.assign_all(l_fit);
    if p_plan.outliers is not null then
      drop_outliers;
    end if;
    jp_centres.group_by_owner;
    return l_fit;
  end fitted;

  function best_count(p_dataset in jp_dataset_data%rowtype, p_plan in t_plan, p_most in pls_integer)
    return pls_integer
  is
    l_run_id pls_integer := jp_run.run_id;
    l_fit jp_lloyd.t_fit;
    l_scatter jp_validity.t_scatter;
    l_silhouette jp_silhouette.t_result;
    l_best binary_double := -2d;
    l_best_count pls_integer := 2;
  begin
    for l_count in 2 .. p_most loop
      l_fit := fitted(p_dataset, p_plan, l_count);
      jp_run.stage('scores');
      jp_members.from_groups(p_dataset);
      l_scatter := jp_validity.scatter(p_dataset);
      l_silhouette := jp_silhouette.measured(p_dataset, c_silhouette_rows, p_plan.seed);
      insert into jp_count_scan_data (run_id, cluster_count, noise_count, sse, silhouette)
      values (l_run_id, l_count, p_dataset.row_count - l_scatter.row_count, l_scatter.sse, l_silhouette.mean_value);
      commit;
      if l_silhouette.mean_value > l_best then
        l_best := l_silhouette.mean_value;
        l_best_count := l_count;
      end if;
    end loop;
    jp_run.notice('Of 2 to ' || p_most || ' clusters, ' || l_best_count || ' had the best k-means silhouette'
      || case when l_best_count = p_most and p_most < p_dataset.point_count then '; max_clusters tries more' end);
    return l_best_count;
  end best_count;

  function cluster_count(
    p_dataset in jp_dataset_data%rowtype,
    p_plan in t_plan,
    p_clusters in number,
    p_max_clusters in number
  ) return pls_integer is
    l_count number := jp_centres.possible_count(p_dataset, p_clusters);
    l_most number := least(nvl(p_max_clusters, 10), p_dataset.point_count);
  begin
    jp_error.check_limit(
      'distinct rows times columns times clusters for k-means',
      nvl(l_count, l_most * (l_most + 1) / 2) * p_dataset.point_count * p_dataset.dimensions,
      c_most_work
    );
    if l_count is null then
      l_count := best_count(p_dataset, p_plan, l_most);
    end if;
    jp_run.resolved_number('clusters', l_count);
    return l_count;
  end cluster_count;

end jp_means;
/
