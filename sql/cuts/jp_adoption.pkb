create or replace package body jp_adoption as

  -- A cluster adopts only a row that is joined to this share of it.
  c_adopted_share constant binary_double := 0.1d;
  c_rounds constant pls_integer := 10;

  function sizes_of(p_graph in jp_network.t_graph, p_clusters in jp_heap.t_wholes) return jp_heap.t_doubles is
    l_sizes jp_heap.t_doubles;
    l_cluster pls_integer;
  begin
    for v in 1 .. p_clusters.count loop
      l_cluster := p_clusters(v);
      l_sizes(l_cluster) :=
        case when l_sizes.exists(l_cluster) then l_sizes(l_cluster) else 0d end + p_graph.row_counts(v);
    end loop;
    return l_sizes;
  end sizes_of;

  -- The cluster that would adopt p_vertex, or 0.
  function adopter(
    p_graph in jp_network.t_graph,
    p_clusters in jp_heap.t_wholes,
    p_sizes in jp_heap.t_doubles,
    p_vertex in pls_integer
  ) return pls_integer is
    l_neighbours jp_heap.t_doubles;
    l_other pls_integer;
    l_cluster pls_integer;
    l_best pls_integer := 0;
  begin
    l_neighbours(0) := 0d;
    for a in p_graph.first_arcs(p_vertex) .. p_graph.first_arcs(p_vertex + 1) - 1 loop
      l_other := p_graph.targets(a);
      l_cluster := p_clusters(l_other);
      l_neighbours(l_cluster) :=
        case when l_neighbours.exists(l_cluster) then l_neighbours(l_cluster) else 0d end + p_graph.row_counts(l_other);
    end loop;
    l_cluster := l_neighbours.next(0);
    while l_cluster is not null loop
      if l_neighbours(l_cluster) > l_neighbours(l_best) then
        l_best := l_cluster;
      end if;
      l_cluster := l_neighbours.next(l_cluster);
    end loop;
    return case when l_neighbours(l_best) >= c_adopted_share * p_sizes(l_best) then l_best else 0 end;
  end adopter;

  procedure adopt(
    p_graph in jp_network.t_graph,
    p_clusters in out nocopy jp_heap.t_wholes,
    p_placed in out nocopy jp_heap.t_wholes
  ) is
    l_sizes jp_heap.t_doubles;
    l_choices jp_heap.t_wholes;
    l_adopted jp_heap.t_wholes;
    l_other pls_integer;
  begin
    for l_round in 1 .. c_rounds loop
      exit when p_placed.count = 0;
      l_sizes := sizes_of(p_graph, p_clusters);
      l_choices.delete;
      l_adopted.delete;
      for i in 1 .. p_placed.count loop
        for a in p_graph.first_arcs(p_placed(i)) .. p_graph.first_arcs(p_placed(i) + 1) - 1 loop
          l_other := p_graph.targets(a);
          continue when p_clusters(l_other) > 0 or l_choices.exists(l_other);
          l_choices(l_other) := adopter(p_graph, p_clusters, l_sizes, l_other);
          if l_choices(l_other) > 0 then
            l_adopted(l_adopted.count + 1) := l_other;
          end if;
        end loop;
      end loop;
      for i in 1 .. l_adopted.count loop
        p_clusters(l_adopted(i)) := l_choices(l_adopted(i));
      end loop;
      p_placed := l_adopted;
    end loop;
  end adopt;

end jp_adoption;
/
