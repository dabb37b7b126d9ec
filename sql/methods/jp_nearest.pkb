create or replace package body jp_nearest as

  c_most_k constant pls_integer := 100;

  procedure group_points(p_dataset in jp_dataset_data%rowtype, p_threshold in binary_double) is
    l_reach constant binary_double := p_threshold + jp_probe.rounding_of(p_dataset);
  begin
    jp_work.clear('jp_work_edges');
    insert into jp_work_edges (point_id, neighbour_id)
    select n.point_id, n.neighbour_id from jp_work_neighbours n where n.distance <= l_reach;
    jp_work.filled('jp_work_edges');
    jp_components.find(p_dataset.point_count);
  end group_points;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_threshold in number default null,
    p_k in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_k pls_integer;
    l_threshold number;
  begin
    jp_run.begin_run(p_name, 'nearest', 'jp_nearest.run');
    jp_argument.take_number('threshold', p_threshold, 0);
    jp_argument.take_whole('k', p_k, 1, c_most_k);
    jp_argument.take_whole('min_size', p_min_size, 1);
    l_k := nvl(p_k, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    jp_error.check_limit('distinct rows for the nearest method', l_dataset.point_count, floor(g_most_points / l_k));

    jp_run.stage('neighbours');
    jp_search.nearest(l_dataset, l_k);
    jp_run.stage('labels');
    -- Tukey's fence for values that are far out.
    l_threshold := coalesce(p_threshold, jp_density.usual_reach(p_spreads => 3));
    jp_run.resolved_number('threshold', l_threshold);
    jp_run.resolved_number('k', l_k);
    group_points(l_dataset, l_threshold);
    jp_result.store_labels(l_dataset, nvl(p_min_size, 2));
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure predict(p_run_id in pls_integer, p_queries in varchar2) is
  begin
    jp_predict.by_nearest_within(
      p_run_id, jp_predict.dataset_of(p_run_id), p_queries, null, jp_run.number_setting(p_run_id, 'threshold')
    );
  end predict;

end jp_nearest;
/
