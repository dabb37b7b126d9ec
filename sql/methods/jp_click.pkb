create or replace package body jp_click as

  -- Merges two clusters if at least this share of the pairs of rows between them are likelier mates than not.
  c_merged_share constant number := 0.25;

  -- Each round merges the best pairs that have no cluster in common. Leaves the result in jp_work_groups.
  procedure merge_clusters(p_dataset in jp_dataset_data%rowtype, p_clusters in out nocopy jp_heap.t_wholes) is
    l_firsts jp_heap.t_wholes;
    l_seconds jp_heap.t_wholes;
    l_merged_into jp_heap.t_wholes;
  begin
    jp_run.stage('merges');
    loop
      jp_network.store_groups(p_clusters);
      execute immediate
        'with members as (
          select g.point_id, g.group_id, p.weight, sum(p.weight) over (partition by g.group_id) as row_count
          from jp_work_groups g
          join ' || p_dataset.points_table || ' p on p.point_id = g.point_id
        )
        select a.group_id, b.group_id
        from jp_work_arcs0 e
        join members a on a.point_id = e.from_id
        join members b on b.point_id = e.to_id
        where a.group_id < b.group_id
        group by a.group_id, b.group_id, a.row_count, b.row_count
        having sum(a.weight * b.weight) >= :least_share * a.row_count * b.row_count
        order by sum(a.weight * b.weight) / (a.row_count * b.row_count) desc, a.group_id, b.group_id'
        bulk collect into l_firsts, l_seconds
        using c_merged_share;
      exit when l_firsts.count = 0;
      l_merged_into.delete;
      for i in 1 .. l_firsts.count loop
        if not l_merged_into.exists(l_firsts(i)) and not l_merged_into.exists(l_seconds(i)) then
          l_merged_into(l_firsts(i)) := l_firsts(i);
          l_merged_into(l_seconds(i)) := l_firsts(i);
        end if;
      end loop;
      for v in 1 .. p_clusters.count loop
        if l_merged_into.exists(p_clusters(v)) then
          p_clusters(v) := l_merged_into(p_clusters(v));
        end if;
      end loop;
    end loop;
  end merge_clusters;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_min_size constant number := nvl(p_min_size, 3);
    l_model jp_mates.t_model;
    l_graph jp_network.t_graph;
    l_clusters jp_heap.t_wholes;
  begin
    jp_run.begin_run(p_name, 'click', 'jp_click.run');
    jp_argument.take_seed(p_seed);
    jp_argument.take_whole('min_size', p_min_size, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    l_model := jp_mates.fitted(l_dataset, p_seed);
    jp_network.build(l_dataset, jp_mates.chosen_radius(l_model), l_model.log_ratio, l_graph);
    l_clusters := jp_kernels.clusters_of(l_graph, l_model.missing_weight, l_min_size);
    merge_clusters(l_dataset, l_clusters);
    jp_result.store_labels(l_dataset, l_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_click;
/
