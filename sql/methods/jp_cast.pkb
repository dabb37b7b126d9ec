create or replace package body jp_cast as

  c_cleaning_rounds constant pls_integer := 10;
  -- Keeps rounding from moving a row in and out for ever.
  c_margin constant binary_double := 1e-9d;

  -- The vertices in order of falling total similarity, so that each cluster opens at the heart of what is left.
  function seeds_of(p_graph in jp_network.t_graph) return jp_heap.t_wholes is
    l_heap jp_heap.t_heap;
    l_seeds jp_heap.t_wholes;
    l_total binary_double;
  begin
    for v in 1 .. p_graph.row_counts.count loop
      l_total := 0d;
      for a in p_graph.first_arcs(v) .. p_graph.first_arcs(v + 1) - 1 loop
        l_total := l_total + p_graph.weights(a);
      end loop;
      jp_heap.put(l_heap, v, -l_total / p_graph.row_counts(v) - p_graph.row_counts(v));
    end loop;
    for i in 1 .. p_graph.row_counts.count loop
      l_seeds(i) := jp_heap.pop(l_heap);
    end loop;
    return l_seeds;
  end seeds_of;

  -- Grows a cluster from a vertex of no cluster, and numbers it p_cluster.
  procedure grow(
    p_graph in jp_network.t_graph,
    p_affinity in binary_double,
    p_seed in pls_integer,
    p_cluster in pls_integer,
    p_clusters in out nocopy jp_heap.t_wholes
  ) is
    -- The members and the free vertices next to them, and the sum of similarities from a row of each to the members.
    l_near jp_heap.t_wholes;
    l_sums jp_heap.t_doubles;
    l_rows binary_double := 0d;
    l_vertex pls_integer;

    procedure move(p_vertex in pls_integer, p_sign in binary_double) is
      l_other pls_integer;
    begin
      p_clusters(p_vertex) := case when p_sign > 0d then p_cluster else 0 end;
      l_rows := l_rows + p_sign * p_graph.row_counts(p_vertex);
      for a in p_graph.first_arcs(p_vertex) .. p_graph.first_arcs(p_vertex + 1) - 1 loop
        l_other := p_graph.targets(a);
        if l_sums.exists(l_other) then
          l_sums(l_other) := l_sums(l_other) + p_sign * p_graph.weights(a) / p_graph.row_counts(l_other);
        elsif p_clusters(l_other) = 0 then
          l_near(l_near.count + 1) := l_other;
          l_sums(l_other) := p_graph.weights(a) / p_graph.row_counts(l_other);
        end if;
      end loop;
    end move;

    function best_outsider return pls_integer is
      l_best pls_integer;
      l_most binary_double := p_affinity * l_rows - c_margin;
    begin
      for i in 1 .. l_near.count loop
        if p_clusters(l_near(i)) = 0 and l_sums(l_near(i)) > l_most then
          l_best := l_near(i);
          l_most := l_sums(l_best);
        end if;
      end loop;
      return l_best;
    end best_outsider;

    function worst_member return pls_integer is
      l_worst pls_integer;
      l_least binary_double := -2d * c_margin;
      l_excess binary_double;
    begin
      for i in 1 .. l_near.count loop
        continue when p_clusters(l_near(i)) = 0;
        l_excess := l_sums(l_near(i)) - p_affinity * (l_rows - p_graph.row_counts(l_near(i)));
        if l_excess < l_least then
          l_worst := l_near(i);
          l_least := l_excess;
        end if;
      end loop;
      return l_worst;
    end worst_member;
  begin
    l_near(1) := p_seed;
    l_sums(p_seed) := 0d;
    l_vertex := p_seed;
    while l_vertex is not null loop
      move(l_vertex, case when p_clusters(l_vertex) = 0 then 1d else -1d end);
      l_vertex := coalesce(best_outsider, worst_member);
    end loop;
  end grow;

  -- Moves each row to the cluster over whose rows its similarity exceeds the threshold by most in all.
  procedure clean(
    p_graph in jp_network.t_graph,
    p_affinity in binary_double,
    p_clusters in out nocopy jp_heap.t_wholes
  ) is
    type t_sums is table of jp_heap.t_doubles index by pls_integer;
    l_sizes jp_heap.t_doubles;
    -- For each vertex, the weight of its arcs to each cluster. A round then reads only the arcs of those that move.
    l_sums t_sums;
    l_cluster pls_integer;
    l_best pls_integer;
    l_any_moved boolean;

    procedure add_arcs(p_vertex in pls_integer, p_sign in binary_double) is
      l_own constant pls_integer := p_clusters(p_vertex);
      l_other pls_integer;
    begin
      for a in p_graph.first_arcs(p_vertex) .. p_graph.first_arcs(p_vertex + 1) - 1 loop
        l_other := p_graph.targets(a);
        l_sums(l_other)(l_own) :=
          case when l_sums(l_other).exists(l_own) then l_sums(l_other)(l_own) else 0d end + p_sign * p_graph.weights(a);
      end loop;
    end add_arcs;

    function excess(p_vertex in pls_integer, p_cluster in pls_integer) return binary_double is
    begin
      return l_sums(p_vertex)(p_cluster) / p_graph.row_counts(p_vertex) - p_affinity * l_sizes(p_cluster);
    end excess;
  begin
    for v in 1 .. p_clusters.count loop
      l_sums(v)(p_clusters(v)) := 0d;
      l_sizes(p_clusters(v)) :=
        case when l_sizes.exists(p_clusters(v)) then l_sizes(p_clusters(v)) else 0d end + p_graph.row_counts(v);
    end loop;
    for v in 1 .. p_clusters.count loop
      add_arcs(v, 1d);
    end loop;
    for l_round in 1 .. c_cleaning_rounds loop
      l_any_moved := false;
      for v in 1 .. p_clusters.count loop
        l_best := p_clusters(v);
        l_sizes(l_best) := l_sizes(l_best) - p_graph.row_counts(v);
        l_cluster := l_sums(v).first;
        while l_cluster is not null loop
          -- A cluster that all its neighbours have left keeps an entry of about 0.
          if l_sums(v)(l_cluster) > c_margin and excess(v, l_cluster) > excess(v, l_best) + c_margin then
            l_best := l_cluster;
          end if;
          l_cluster := l_sums(v).next(l_cluster);
        end loop;
        l_sizes(l_best) := l_sizes(l_best) + p_graph.row_counts(v);
        if l_best <> p_clusters(v) then
          add_arcs(v, -1d);
          p_clusters(v) := l_best;
          add_arcs(v, 1d);
          l_any_moved := true;
        end if;
      end loop;
      exit when not l_any_moved;
    end loop;
  end clean;

  function clusters_of(p_graph in jp_network.t_graph, p_affinity in binary_double) return jp_heap.t_wholes is
    l_seeds constant jp_heap.t_wholes := seeds_of(p_graph);
    l_clusters jp_heap.t_wholes;
    l_count pls_integer := 0;
  begin
    jp_run.stage('clusters');
    for v in 1 .. l_seeds.count loop
      l_clusters(v) := 0;
    end loop;
    for i in 1 .. l_seeds.count loop
      -- A seed may be removed from the cluster that it opened.
      while l_clusters(l_seeds(i)) = 0 loop
        l_count := l_count + 1;
        grow(p_graph, p_affinity, l_seeds(i), l_count, l_clusters);
      end loop;
      if mod(i, 100) = 0 then
        jp_run.progress(i, l_seeds.count);
      end if;
    end loop;
    clean(p_graph, p_affinity, l_clusters);
    return l_clusters;
  end clusters_of;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_affinity in number default null,
    p_radius in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_affinity constant number := nvl(p_affinity, 0.5);
    l_radius binary_double;
    l_graph jp_network.t_graph;
  begin
    jp_run.begin_run(p_name, 'cast', 'jp_cast.run');
    jp_argument.take_number('affinity', p_affinity, 0.01, 1);
    jp_argument.take_number('radius', p_radius, 0);
    jp_argument.take_seed(p_seed);
    jp_argument.take_whole('min_size', p_min_size, 1);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    jp_run.resolved_number('affinity', l_affinity);
    l_radius := nvl(p_radius, case when l_dataset.metric = 'similarity' then 1 end);
    if l_radius is null then
      l_radius := jp_mates.chosen_radius(jp_mates.fitted(l_dataset, p_seed), p_times => 2d);
    end if;
    jp_network.build(l_dataset, l_radius, jp_network.line(-1d / greatest(l_radius, 1e-300d)), l_graph);
    jp_network.store_groups(clusters_of(l_graph, l_affinity));
    jp_result.store_labels(l_dataset, nvl(p_min_size, 3));
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_cast;
/
