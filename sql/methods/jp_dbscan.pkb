create or replace package body jp_dbscan as

  c_usual_min_points constant pls_integer := 5;
  c_most_min_points_to_choose constant pls_integer := 1001;
  c_sample_size constant pls_integer := 2000;
  c_pairs constant varchar2(100) := 'select point_id, neighbour_id, distance from jp_work_pairs';

  -- The paper reads eps off the sorted k-distances, where they start to climb. Repeats do not count here,
  -- or rounded data would get an eps of 0.
  function usual_eps(p_dataset in jp_dataset_data%rowtype, p_min_points in number) return number is
    l_sample constant varchar2(128) := jp_random.sample_points(p_dataset, c_sample_size, 0);
  begin
    jp_search.nearest(p_dataset, greatest(1, least(p_min_points, p_dataset.point_count) - 1), l_sample);
    return jp_density.usual_reach(p_spreads => 1);
  end usual_eps;

  procedure store_cores(p_min_points in number) is
    l_run_id constant pls_integer := jp_run.run_id;
  begin
    insert into jp_core_data (run_id, point_id)
    select l_run_id, r.point_id from jp_work_link_rows r where r.row_count >= p_min_points;
    if sql%rowcount = 0 then
      jp_run.notice('No row has min_points rows within eps, so all are noise; raise eps or lower min_points');
    end if;
    commit;
  end store_cores;

  procedure notice_one_cluster is
    l_count pls_integer;
  begin
    select count(*) into l_count from jp_work_clusters;
    if l_count = 1 then
      jp_run.notice('At the chosen eps the core rows form one cluster; a lower eps may divide it');
    end if;
  end notice_one_cluster;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_eps in number default null,
    p_min_points in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_eps number := p_eps;
    l_min_points number := nvl(p_min_points, c_usual_min_points);
  begin
    jp_run.begin_run(p_name, 'dbscan', 'jp_dbscan.run');
    jp_argument.take_number('eps', p_eps, 0);
    jp_argument.take_whole('min_points', p_min_points, 1, case when p_eps is null then c_most_min_points_to_choose end);
    jp_argument.take_whole('min_size', p_min_size, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);

    jp_run.stage('neighbours');
    if p_eps is null then
      l_min_points := nvl(p_min_points, greatest(c_usual_min_points, floor(ln(l_dataset.point_count))));
      l_eps := usual_eps(l_dataset, l_min_points);
    end if;
    if l_eps > l_dataset.max_distance then
      l_eps := l_dataset.max_distance;
    end if;
    jp_run.resolved_number('eps', l_eps);
    jp_run.resolved_number('min_points', l_min_points);
    jp_search.within_radius(l_dataset, l_eps);

    jp_run.stage('labels');
    jp_density.count_rows(l_dataset, c_pairs);
    jp_density.group_points(l_dataset, c_pairs, l_min_points);
    store_cores(l_min_points);
    jp_result.store_labels(l_dataset, p_min_size);
    if p_eps is null then
      notice_one_cluster;
    end if;
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure predict(p_run_id in pls_integer, p_queries in varchar2) is
    l_dataset constant jp_dataset_data%rowtype := jp_predict.dataset_of(p_run_id);
    l_cores constant varchar2(128) := jp_rows.subset(
      l_dataset, 'cores', 'select /*+ hash_sj */ point_id from jp_core_data where run_id = ' || p_run_id
    );
  begin
    jp_predict.by_nearest_within(p_run_id, l_dataset, p_queries, l_cores, jp_run.number_setting(p_run_id, 'eps'));
  end predict;

end jp_dbscan;
/
