create or replace package body jp_validity as

  -- The sums of one query must fit in a block (ORA-01467), so wide centroids are filled a slice of columns at a time.
  c_slice_columns constant pls_integer := 32;

  g_centroids varchar2(128);

  function squared_sql(p_dataset in jp_dataset_data%rowtype, p_left in varchar2, p_right in varchar2) return clob is
    l_euclidean jp_dataset_data%rowtype := p_dataset;
  begin
    l_euclidean.metric := 'sqeuclidean';
    return jp_metric.distance_sql(l_euclidean, p_left, p_right);
  end squared_sql;

  function centroids(p_dataset in jp_dataset_data%rowtype, p_with_noise in boolean default false) return varchar2 is
    l_first_cluster pls_integer := case when p_with_noise then 0 else 1 end;
    l_table varchar2(128) := jp_work.shaped_table(
      'centroids',
      p_dataset.dimensions,
      'cluster_id number(9), row_count number(18), ' || jp_work.repeated('x# binary_double', p_dataset.dimensions)
    );

    function slice_sql(p_slice in pls_integer, p_template in varchar2) return varchar2 is
    begin
      return jp_work.sliced(p_template, p_dataset.dimensions, p_slice, c_slice_columns);
    end slice_sql;

    function means_sql(p_slice in pls_integer) return varchar2 is
    begin
      return 'select m.cluster_id, sum(m.weight) as row_count, '
          || slice_sql(p_slice, 'sum(p.x# * m.weight) / sum(m.weight) as x#') || '
        from jp_work_members m
        join ' || p_dataset.points_table || ' p on p.point_id = m.point_id
        where m.cluster_id >= ' || l_first_cluster || '
        group by m.cluster_id';
    end means_sql;
  begin
    execute immediate 'insert into ' || l_table || ' (cluster_id, row_count, ' || slice_sql(0, 'x#') || ') '
      || means_sql(0);
    for l_slice in 1 .. ceil(p_dataset.dimensions / c_slice_columns) - 1 loop
      execute immediate 'merge into ' || l_table || ' c using (' || means_sql(l_slice) || ') s
        on (s.cluster_id = c.cluster_id)
        when matched then update set ' || slice_sql(l_slice, 'c.x# = s.x#');
    end loop;
    jp_work.filled(l_table);
    return l_table;
  end centroids;

  -- Two passes, since the one-pass formula loses every digit on data that lies far from the origin.
  function scatter(p_dataset in jp_dataset_data%rowtype, p_with_noise in boolean default false) return t_scatter is
    l_scatter t_scatter;
  begin
    g_centroids := centroids(p_dataset, p_with_noise);
    jp_work.clear('jp_work_scatter');
    execute immediate
      'insert into jp_work_scatter (cluster_id, row_count, sse, mean_distance)
      select cluster_id, sum(weight), sum(weight * squared), sum(weight * sqrt(squared)) / sum(weight)
      from (
        select /*+ no_merge */ m.cluster_id, m.weight, ' || squared_sql(p_dataset, 'p', 'c') || ' as squared
        from jp_work_members m
        join ' || p_dataset.points_table || ' p on p.point_id = m.point_id
        join ' || g_centroids || ' c on c.cluster_id = m.cluster_id
      )
      group by cluster_id';
    jp_work.filled('jp_work_scatter');
    select coalesce(sum(s.row_count), 0), count(*), sum(s.sse)
    into l_scatter.row_count, l_scatter.cluster_count, l_scatter.sse
    from jp_work_scatter s;
    execute immediate
      'select sum(row_count * gap * gap)
      from (
        select row_count,
          x - sum(x * row_count) over (partition by feature_number) / sum(row_count) over (partition by feature_number)
            as gap
        from ' || g_centroids || '
        unpivot (x for feature_number in (' || jp_work.repeated('x# as #', p_dataset.dimensions) || '))
      )'
      into l_scatter.ssb;
    if l_scatter.cluster_count > 1 and l_scatter.sse > 0d then
      l_scatter.calinski_harabasz := l_scatter.ssb / l_scatter.sse
        * (l_scatter.row_count - l_scatter.cluster_count) / (l_scatter.cluster_count - 1);
    end if;
    return l_scatter;
  end scatter;

  -- Two clusters with the very same centroid have no ratio, and are passed over as scikit-learn does.
  function davies_bouldin(p_dataset in jp_dataset_data%rowtype, p_scatter in t_scatter) return binary_double is
    l_index binary_double;
  begin
    if p_scatter.cluster_count between 2 and c_most_compared_clusters then
      execute immediate
        'with described as (
          select c.*, s.mean_distance from ' || g_centroids || ' c join jp_work_scatter s on s.cluster_id = c.cluster_id
        )
        select avg(worst)
        from (
          select max((a.mean_distance + b.mean_distance) / sqrt(nullif(' || squared_sql(p_dataset, 'a', 'b') || ', 0d)))
            as worst
          from described a
          cross join described b
          group by a.cluster_id
        )'
        into l_index;
    end if;
    return l_index;
  end davies_bouldin;

end jp_validity;
/
