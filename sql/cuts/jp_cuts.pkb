create or replace package body jp_cuts as

  -- Nagamochi, Ono and Ibaraki (1994): visit the vertices in order of their attachment to those visited before.
  -- An edge that brings a vertex's attachment up to the best cut so far crosses no lighter cut, and is contracted.

  -- Sums of the same weights in another order may differ by this share.
  c_rounding constant binary_double := 1e-12d;

  -- The graph whose vertex i stands for p_blocks(i) of p_graph. Arcs to vertices in no block are left out.
  procedure contract(
    p_graph in jp_network.t_graph,
    p_blocks in jp_pieces.t_sets,
    p_result out nocopy jp_network.t_graph,
    p_degrees out nocopy jp_heap.t_doubles
  ) is
    l_block_of jp_heap.t_wholes;
    l_arc_to jp_heap.t_wholes;
    l_arcs pls_integer := 0;
    l_first pls_integer;
    l_other pls_integer;
    l_degree binary_double;
  begin
    for b in 1 .. p_blocks.count loop
      l_arc_to(b) := 0;
      for i in 1 .. p_blocks(b).count loop
        l_block_of(p_blocks(b)(i)) := b;
      end loop;
    end loop;
    for b in 1 .. p_blocks.count loop
      l_first := l_arcs + 1;
      l_degree := 0d;
      for i in 1 .. p_blocks(b).count loop
        for a in p_graph.first_arcs(p_blocks(b)(i)) .. p_graph.first_arcs(p_blocks(b)(i) + 1) - 1 loop
          l_other := p_graph.targets(a);
          continue when not l_block_of.exists(l_other);
          l_other := l_block_of(l_other);
          continue when l_other = b;
          l_degree := l_degree + p_graph.weights(a);
          if l_arc_to(l_other) >= l_first then
            p_result.weights(l_arc_to(l_other)) := p_result.weights(l_arc_to(l_other)) + p_graph.weights(a);
          else
            l_arcs := l_arcs + 1;
            l_arc_to(l_other) := l_arcs;
            p_result.targets(l_arcs) := l_other;
            p_result.weights(l_arcs) := p_graph.weights(a);
          end if;
        end loop;
      end loop;
      p_result.first_arcs(b) := l_first;
      p_degrees(b) := l_degree;
    end loop;
    p_result.first_arcs(p_blocks.count + 1) := l_arcs + 1;
  end contract;

  -- The members of the first p_count of the listed blocks.
  function joined(p_blocks in jp_pieces.t_sets, p_listed in jp_heap.t_wholes, p_count in pls_integer)
    return jp_heap.t_wholes
  is
    l_members jp_heap.t_wholes;
  begin
    for b in 1 .. p_count loop
      for i in 1 .. p_blocks(p_listed(b)).count loop
        l_members(l_members.count + 1) := p_blocks(p_listed(b))(i);
      end loop;
    end loop;
    return l_members;
  end joined;

  -- One visit to every vertex. p_originals gives each one's members; p_blocks are the sets that may be contracted.
  -- Attachments count only up to the best cut (Henzinger and others, 2019), which spares most heap operations.
  -- A vertex that reaches it is visited next, and so stays with the block that is being built.
  procedure scan(
    p_graph in jp_network.t_graph,
    p_degrees in jp_heap.t_doubles,
    p_originals in jp_pieces.t_sets,
    p_cut in out nocopy t_cut,
    p_blocks out nocopy jp_pieces.t_sets
  ) is
    l_count constant pls_integer := p_degrees.count;
    l_order jp_heap.t_wholes;
    l_attachments jp_heap.t_doubles;
    l_queued jp_heap.t_wholes;
    l_heap jp_heap.t_heap;
    l_vertex pls_integer;
    l_other pls_integer;
    l_attachment binary_double;
    l_crossing binary_double := 0d;
    l_enough binary_double := p_cut.weight * (1d - c_rounding);
    l_best_prefix pls_integer;
  begin
    for v in 1 .. l_count loop
      l_attachments(v) := 0d;
      jp_heap.put(l_heap, v, 0d);
    end loop;
    for l_place in 1 .. l_count loop
      if l_order.count < l_place then
        l_vertex := jp_heap.pop(l_heap);
        l_order(l_place) := l_vertex;
        l_queued(l_vertex) := l_place;
        -- The last vertex's attachment is its degree, which the best cut does not exceed.
        if l_place < l_count then
          p_blocks(p_blocks.count + 1)(1) := l_vertex;
        else
          p_blocks(p_blocks.count)(p_blocks(p_blocks.count).count + 1) := l_vertex;
        end if;
      end if;
      l_vertex := l_order(l_place);
      l_crossing := l_crossing + p_degrees(l_vertex) - 2d * l_attachments(l_vertex);
      if l_crossing < l_enough and l_place < l_count then
        p_cut.weight := greatest(l_crossing, 0d);
        l_enough := p_cut.weight * (1d - c_rounding);
        l_best_prefix := l_place;
      end if;
      for a in p_graph.first_arcs(l_vertex) .. p_graph.first_arcs(l_vertex + 1) - 1 loop
        l_other := p_graph.targets(a);
        l_attachment := l_attachments(l_other) + p_graph.weights(a);
        l_attachments(l_other) := l_attachment;
        continue when l_queued.exists(l_other);
        if l_attachment < l_enough then
          jp_heap.put(l_heap, l_other, -l_attachment);
        else
          jp_heap.remove(l_heap, l_other);
          l_order(l_order.count + 1) := l_other;
          l_queued(l_other) := l_order.count;
          p_blocks(p_blocks.count)(p_blocks(p_blocks.count).count + 1) := l_other;
        end if;
      end loop;
    end loop;
    if l_best_prefix is not null then
      p_cut.side := joined(p_originals, l_order, l_best_prefix);
    end if;
  end scan;

  procedure improve(p_graph in jp_network.t_graph, p_members in jp_heap.t_wholes, p_cut in out nocopy t_cut) is
    l_graph jp_network.t_graph;
    l_smaller jp_network.t_graph;
    l_degrees jp_heap.t_doubles;
    l_originals jp_pieces.t_sets;
    l_merged jp_pieces.t_sets;
    l_blocks jp_pieces.t_sets;
  begin
    for i in 1 .. p_members.count loop
      l_originals(i)(1) := p_members(i);
    end loop;
    contract(p_graph, l_originals, l_graph, l_degrees);
    loop
      for v in 1 .. l_degrees.count loop
        if l_degrees(v) < p_cut.weight * (1d - c_rounding) then
          p_cut.weight := l_degrees(v);
          p_cut.side := l_originals(v);
        end if;
      end loop;
      exit when p_cut.weight = 0d;
      scan(l_graph, l_degrees, l_originals, p_cut, l_blocks);
      exit when l_blocks.count = 1;
      l_merged.delete;
      for b in 1 .. l_blocks.count loop
        l_merged(b) := joined(l_originals, l_blocks(b), l_blocks(b).count);
      end loop;
      l_originals := l_merged;
      contract(l_graph, l_blocks, l_smaller, l_degrees);
      l_graph := l_smaller;
    end loop;
  end improve;

  -- Grows a core that no lighter cut can part. A side with no core vertex is either so small that its degrees
  -- outweigh its inner arcs, or so large that its arcs to the core suffice, once every vertex has p_heaviest of
  -- those. This is Matula's (1987) dominating set, with weights.
  function is_surely_least(
    p_graph in jp_network.t_graph,
    p_members in jp_heap.t_wholes,
    p_weight in binary_double,
    p_heaviest in binary_double
  ) return boolean is
    c_passes constant pls_integer := 4;
    l_enough constant binary_double := p_weight * (1d - c_rounding);
    l_covered constant binary_double := least(p_heaviest, l_enough);
    l_in_core constant binary_double := 1e300d;
    -- For each member, the weight of its arcs to the core.
    l_attachments jp_heap.t_doubles;
    l_tried jp_heap.t_wholes;
    l_core_size pls_integer := 0;
    l_size_before pls_integer;
    l_all_covered boolean;

    procedure add_to_core(p_vertex in pls_integer) is
      l_other pls_integer;
    begin
      l_attachments(p_vertex) := l_in_core;
      l_core_size := l_core_size + 1;
      for a in p_graph.first_arcs(p_vertex) .. p_graph.first_arcs(p_vertex + 1) - 1 loop
        l_other := p_graph.targets(a);
        if l_attachments.exists(l_other) then
          l_attachments(l_other) := l_attachments(l_other) + p_graph.weights(a);
        end if;
      end loop;
    end add_to_core;

    -- Paths of one or two arcs to the core share no arc, so their weights add up.
    procedure try(p_vertex in pls_integer) is
      l_flow binary_double := 0d;
      l_other pls_integer;
    begin
      l_tried(p_vertex) := 1;
      for a in p_graph.first_arcs(p_vertex) .. p_graph.first_arcs(p_vertex + 1) - 1 loop
        l_other := p_graph.targets(a);
        continue when not l_attachments.exists(l_other);
        l_flow := l_flow + least(l_attachments(l_other), p_graph.weights(a));
        if l_flow >= l_enough then
          add_to_core(p_vertex);
          return;
        end if;
      end loop;
    end try;

    procedure cover(p_vertex in pls_integer) is
      l_other pls_integer;
    begin
      try(p_vertex);
      for a in p_graph.first_arcs(p_vertex) .. p_graph.first_arcs(p_vertex + 1) - 1 loop
        exit when l_attachments(p_vertex) >= l_covered;
        l_other := p_graph.targets(a);
        continue when l_tried.exists(l_other) or not l_attachments.exists(l_other);
        if l_attachments(l_other) > 0d and l_attachments(l_other) < l_in_core then
          try(l_other);
        end if;
      end loop;
    end cover;

    function best_joined return pls_integer is
      l_best pls_integer := p_members(1);
    begin
      for i in 2 .. p_members.count loop
        if p_graph.first_arcs(p_members(i) + 1) - p_graph.first_arcs(p_members(i))
          > p_graph.first_arcs(l_best + 1) - p_graph.first_arcs(l_best)
        then
          l_best := p_members(i);
        end if;
      end loop;
      return l_best;
    end best_joined;
  begin
    for i in 1 .. p_members.count loop
      l_attachments(p_members(i)) := 0d;
    end loop;
    add_to_core(best_joined);
    for l_pass in 1 .. c_passes loop
      l_tried.delete;
      l_size_before := l_core_size;
      l_all_covered := true;
      for i in 1 .. p_members.count loop
        if l_attachments(p_members(i)) < l_covered then
          cover(p_members(i));
          l_all_covered := l_all_covered and l_attachments(p_members(i)) >= l_covered;
        end if;
      end loop;
      exit when l_all_covered or l_core_size = l_size_before;
    end loop;
    return l_all_covered;
  end is_surely_least;

end jp_cuts;
/
