create or replace package body jp_snn as

  function usual_min_shared return pls_integer is
    l_min_shared pls_integer;
  begin
    select nvl(min(s.shared), 0) into l_min_shared
    from (
      select l.shared, sum(count(*)) over (order by l.shared) as up_to_here, sum(count(*)) over () as link_count
      from jp_work_links l
      group by l.shared
    ) s
    where s.up_to_here * 20 >= s.link_count;
    return l_min_shared;
  end usual_min_shared;

  function strong_links_sql(p_min_shared in pls_integer) return varchar2 is
  begin
    return 'select point_id, neighbour_id, -shared as distance from jp_work_links where shared >= ' || p_min_shared;
  end strong_links_sql;

  function usual_min_points return number is
    l_min_points number;
  begin
    select percentile_disc(0.25) within group (order by r.row_count) into l_min_points from jp_work_link_rows r;
    return greatest(l_min_points, 2);
  end usual_min_points;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_k in number default null,
    p_min_shared in number default null,
    p_min_points in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_k pls_integer;
    l_min_shared pls_integer;
    l_min_points number := p_min_points;
  begin
    jp_run.begin_run(p_name, 'snn', 'jp_snn.run');
    jp_stages.accept_k(p_k);
    jp_stages.accept_thresholds(p_k, p_min_shared, p_min_size);
    jp_argument.take_whole('min_points', p_min_points, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    l_k := jp_stages.find_neighbours(l_dataset, p_k, p_min_shared);
    jp_error.check_whole('min_shared', p_min_shared, 0, l_k - 1);
    jp_stages.count_links(l_k);

    jp_run.stage('labels');
    l_min_shared := coalesce(p_min_shared, usual_min_shared);
    jp_density.count_rows(l_dataset, strong_links_sql(l_min_shared));
    l_min_points := coalesce(l_min_points, usual_min_points);
    jp_run.resolved_number('min_shared', l_min_shared);
    jp_run.resolved_number('min_points', l_min_points);
    jp_density.group_points(l_dataset, strong_links_sql(l_min_shared), l_min_points);
    jp_result.store_labels(l_dataset, p_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_snn;
/
