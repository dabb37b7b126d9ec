create or replace package body jp_kernels as

  -- Both papers remove vertices of low degree without a search, since most minimum cuts are a single vertex.
  -- Here "low" is up to this multiple of the heaviest minimum cut on the way to the part.
  c_low_degree constant binary_double := 1.25d;
  -- About how many of a part's lightest vertices are listed, so that the next to go is found among few.
  c_listed constant pls_integer := 64;

  -- Proving that one row is a minimum cut is dear when it fails, and what is left after a wide cut usually has more.
  type t_part is record (members jp_heap.t_wholes, low_degree binary_double, expects_one_row boolean);
  type t_parts is table of t_part index by pls_integer;

  function rows_in(p_graph in jp_network.t_graph, p_members in jp_heap.t_wholes) return binary_double is
    l_rows binary_double := 0d;
  begin
    for i in 1 .. p_members.count loop
      l_rows := l_rows + p_graph.row_counts(p_members(i));
    end loop;
    return l_rows;
  end rows_in;

  -- Adds the connected pieces of p_vertices to p_parts.
  procedure add_pieces(
    p_graph in jp_network.t_graph,
    p_vertices in jp_heap.t_wholes,
    p_low_degree in binary_double,
    p_expects_one_row in boolean,
    p_parts in out nocopy t_parts
  ) is
    l_sides jp_heap.t_wholes;
    l_pieces jp_pieces.t_sets;
    l_part t_part;
  begin
    for i in 1 .. p_vertices.count loop
      l_sides(p_vertices(i)) := 1;
    end loop;
    l_pieces := jp_pieces.listed(p_graph.first_arcs, p_graph.targets, p_vertices, l_sides);
    l_part.low_degree := p_low_degree;
    l_part.expects_one_row := p_expects_one_row;
    for i in 1 .. l_pieces.count loop
      l_part.members := l_pieces(i);
      p_parts(p_parts.count + 1) := l_part;
    end loop;
  end add_pieces;

  -- Cuts pieces off a part, and adds them to p_parts, until it is a kernel or too small. Says if it is a kernel.
  function trimmed_to_kernel(
    p_graph in jp_network.t_graph,
    p_missing_weight in binary_double,
    p_least_rows in number,
    p_heaviest in binary_double,
    p_part in out nocopy t_part,
    p_parts in out nocopy t_parts
  ) return boolean is
    l_rows binary_double := rows_in(p_graph, p_part.members);
    -- The weight of the edges of one of its rows, for each vertex that is still in the part.
    l_degrees jp_heap.t_doubles;
    l_places jp_heap.t_wholes;
    -- Every vertex whose degree is at most l_bar.
    l_light jp_heap.t_wholes;
    l_bar binary_double;
    l_cut jp_cuts.t_cut;
    l_is_one_row boolean;

    procedure measure_degrees is
      l_vertex pls_integer;
      l_sum binary_double;
    begin
      for i in 1 .. p_part.members.count loop
        l_degrees(p_part.members(i)) := 0d;
        l_places(p_part.members(i)) := i;
      end loop;
      for i in 1 .. p_part.members.count loop
        l_vertex := p_part.members(i);
        l_sum := 0d;
        for a in p_graph.first_arcs(l_vertex) .. p_graph.first_arcs(l_vertex + 1) - 1 loop
          if l_degrees.exists(p_graph.targets(a)) then
            l_sum := l_sum + p_graph.weights(a);
          end if;
        end loop;
        l_degrees(l_vertex) :=
          l_sum / p_graph.row_counts(l_vertex) + (p_graph.row_counts(l_vertex) - 1d) * p_graph.twin_weight;
      end loop;
    end measure_degrees;

    procedure drop_departed(p_vertices in out nocopy jp_heap.t_wholes) is
      l_kept jp_heap.t_wholes;
    begin
      for i in 1 .. p_vertices.count loop
        if l_degrees.exists(p_vertices(i)) then
          l_kept(l_kept.count + 1) := p_vertices(i);
        end if;
      end loop;
      p_vertices := l_kept;
    end drop_departed;

    procedure list_light is
    begin
      drop_departed(p_part.members);
      l_bar := l_degrees(p_part.members(1));
      for i in 1 .. trunc(p_part.members.count / c_listed) loop
        l_bar := least(l_bar, l_degrees(p_part.members(i * c_listed)));
      end loop;
      for i in 1 .. p_part.members.count loop
        if l_degrees(p_part.members(i)) <= l_bar then
          l_light(l_light.count + 1) := p_part.members(i);
        end if;
      end loop;
    end list_light;

    -- A minimum cut that parts identical rows cuts off one row, and its twins then follow it.
    procedure cut_off_lightest_row is
      l_best pls_integer := 1;
      l_least binary_double;
      l_degree binary_double;
    begin
      if l_light.count = 0 then
        list_light;
      end if;
      l_least := l_degrees(l_light(1));
      for i in 2 .. l_light.count loop
        l_degree := l_degrees(l_light(i));
        continue when l_degree > l_least;
        if l_degree < l_least or l_places(l_light(i)) < l_places(l_light(l_best)) then
          l_best := i;
          l_least := l_degree;
        end if;
      end loop;
      l_cut.weight := l_least;
      l_cut.side.delete;
      l_cut.side(1) := l_light(l_best);
      l_is_one_row := true;
    end cut_off_lightest_row;

    -- Most minimum cuts are one row, which is far quicker to prove than to search for.
    function one_row_is_least return boolean is
      l_count binary_double;
    begin
      for i in 1 .. p_part.members.count loop
        l_count := p_graph.row_counts(p_part.members(i));
        if l_count * (l_degrees(p_part.members(i)) - (l_count - 1d) * p_graph.twin_weight) < l_cut.weight then
          return false;
        end if;
      end loop;
      return jp_cuts.is_surely_least(p_graph, p_part.members, l_cut.weight, p_heaviest);
    end one_row_is_least;

    function passes return boolean is
      l_on_side jp_heap.t_wholes;
      l_side_rows constant binary_double := rows_in(p_graph, l_cut.side);
      l_missing binary_double := l_side_rows * (l_rows - l_side_rows);
    begin
      if p_missing_weight is null then
        return l_cut.weight > l_rows / 2d;
      end if;
      for i in 1 .. l_cut.side.count loop
        l_on_side(l_cut.side(i)) := 1;
      end loop;
      for i in 1 .. l_cut.side.count loop
        for a in p_graph.first_arcs(l_cut.side(i)) .. p_graph.first_arcs(l_cut.side(i) + 1) - 1 loop
          if l_degrees.exists(p_graph.targets(a)) and not l_on_side.exists(p_graph.targets(a)) then
            l_missing := l_missing - p_graph.row_counts(l_cut.side(i)) * p_graph.row_counts(p_graph.targets(a));
          end if;
        end loop;
      end loop;
      return l_cut.weight + p_missing_weight * l_missing / case when l_is_one_row then l_side_rows else 1d end > 0d;
    end passes;

    procedure split is
      l_other pls_integer;
      l_before binary_double;
      l_after binary_double;
    begin
      for i in 1 .. l_cut.side.count loop
        l_degrees.delete(l_cut.side(i));
      end loop;
      for i in 1 .. l_cut.side.count loop
        for a in p_graph.first_arcs(l_cut.side(i)) .. p_graph.first_arcs(l_cut.side(i) + 1) - 1 loop
          l_other := p_graph.targets(a);
          if l_degrees.exists(l_other) then
            l_before := l_degrees(l_other);
            l_after := l_before - p_graph.weights(a) / p_graph.row_counts(l_other);
            l_degrees(l_other) := l_after;
            if l_after <= l_bar and l_before > l_bar then
              l_light(l_light.count + 1) := l_other;
            end if;
          end if;
        end loop;
      end loop;
      drop_departed(l_light);
      l_rows := l_rows - rows_in(p_graph, l_cut.side);
      if l_cut.side.count > 1 then
        add_pieces(p_graph, l_cut.side, p_part.low_degree, l_cut.side.count < l_degrees.count, p_parts);
      end if;
    end split;
  begin
    measure_degrees;
    while l_rows >= p_least_rows and l_degrees.count > 1 loop
      cut_off_lightest_row;
      -- A graph in which each row is joined to over half the rows has no lighter cut (Chartrand, 1966).
      exit when p_missing_weight is null and passes;
      if l_cut.weight > p_part.low_degree or passes then
        drop_departed(p_part.members);
        if not (p_part.expects_one_row and one_row_is_least) then
          jp_cuts.improve(p_graph, p_part.members, l_cut);
        end if;
        l_is_one_row := l_cut.side.count = 1;
        p_part.expects_one_row := l_is_one_row;
        exit when passes;
        p_part.low_degree := greatest(p_part.low_degree, l_cut.weight * c_low_degree);
      end if;
      split;
    end loop;
    drop_departed(p_part.members);
    return l_rows >= p_least_rows;
  end trimmed_to_kernel;

  function clusters_of(
    p_graph in jp_network.t_graph,
    p_missing_weight in binary_double,
    p_least_rows in number
  ) return jp_heap.t_wholes is
    l_clusters jp_heap.t_wholes;
    l_single jp_heap.t_wholes;
    l_newly_placed jp_heap.t_wholes;
    l_parts t_parts;
    l_part t_part;
    l_count pls_integer := 0;
    l_count_before pls_integer;
    l_placed pls_integer;
    l_heaviest binary_double := 0d;
  begin
    jp_run.stage('cuts');
    for a in 1 .. p_graph.weights.count loop
      if p_graph.weights(a) > l_heaviest then
        l_heaviest := p_graph.weights(a);
      end if;
    end loop;
    for v in 1 .. p_graph.row_counts.count loop
      l_clusters(v) := 0;
    end loop;
    loop
      l_single.delete;
      for v in 1 .. l_clusters.count loop
        if l_clusters(v) = 0 then
          l_single(l_single.count + 1) := v;
        end if;
      end loop;
      l_placed := l_clusters.count - l_single.count;
      l_count_before := l_count;
      add_pieces(p_graph, l_single, 0d, true, l_parts);
      while l_parts.count > 0 loop
        l_part := l_parts(l_parts.count);
        l_parts.delete(l_parts.count);
        if trimmed_to_kernel(p_graph, p_missing_weight, p_least_rows, l_heaviest, l_part, l_parts) then
          l_count := l_count + 1;
          for i in 1 .. l_part.members.count loop
            l_clusters(l_part.members(i)) := l_count;
            l_newly_placed(l_newly_placed.count + 1) := l_part.members(i);
          end loop;
          l_placed := l_placed + l_part.members.count;
          jp_run.progress(l_placed, l_clusters.count);
        end if;
      end loop;
      exit when l_count = l_count_before;
      jp_adoption.adopt(p_graph, l_clusters, l_newly_placed);
    end loop;
    return l_clusters;
  end clusters_of;

end jp_kernels;
/
