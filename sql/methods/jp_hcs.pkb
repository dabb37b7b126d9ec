create or replace package body jp_hcs as

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_radius in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_min_size constant number := nvl(p_min_size, 3);
    l_radius binary_double := p_radius;
    l_graph jp_network.t_graph;
  begin
    jp_run.begin_run(p_name, 'hcs', 'jp_hcs.run');
    jp_argument.take_number('radius', p_radius, 0);
    jp_argument.take_seed(p_seed);
    jp_argument.take_whole('min_size', p_min_size, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    if l_radius is null then
      l_radius := jp_mates.chosen_radius(jp_mates.fitted(l_dataset, p_seed));
    end if;
    jp_network.build(l_dataset, l_radius, jp_network.line(0d), l_graph);
    jp_network.store_groups(jp_kernels.clusters_of(l_graph, null, l_min_size));
    jp_result.store_labels(l_dataset, l_min_size);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_hcs;
/
