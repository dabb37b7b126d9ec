create or replace package body jp_bisect as

  -- A pass of refinement gives up after this many moves that bring no better cut.
  c_patience constant pls_integer := 15;
  c_most_passes constant pls_integer := 4;
  c_tries constant pls_integer := 2;

  -- degrees and pulls are the strength of a cell's arcs into the whole set, and into side 2.
  -- Both hold exactly the cells of the set.
  type t_state is record (
    degrees jp_heap.t_doubles,
    pulls jp_heap.t_doubles,
    row_count binary_double,
    second_row_count binary_double,
    strength binary_double
  );

  -- By how many rows a side of p_row_count misses the balance.
  function excess(p_state in t_state, p_row_count in binary_double) return binary_double is
  begin
    return greatest(0d, abs(p_row_count - 0.5d * p_state.row_count) - 0.25d * p_state.row_count);
  end excess;

  -- What the cut would gain in strength if the cell changed sides.
  function cost(p_state in t_state, p_sides in t_sides, p_cell in pls_integer) return binary_double is
  begin
    return (p_state.degrees(p_cell) - 2d * p_state.pulls(p_cell)) * case p_sides(p_cell) when 1 then 1d else -1d end;
  end cost;

  procedure move(
    p_graph in jp_coarse.t_graph,
    p_state in out nocopy t_state,
    p_sides in out nocopy t_sides,
    p_cell in pls_integer
  ) is
    l_sign binary_double := case p_sides(p_cell) when 1 then 1d else -1d end;
    l_other pls_integer;
  begin
    p_state.strength := p_state.strength + cost(p_state, p_sides, p_cell);
    p_state.second_row_count := p_state.second_row_count + l_sign * p_graph.row_counts(p_cell);
    p_sides(p_cell) := 3 - p_sides(p_cell);
    for arc in p_graph.first_arcs(p_cell) .. p_graph.first_arcs(p_cell + 1) - 1 loop
      l_other := p_graph.targets(arc);
      if p_sides.exists(l_other) then
        p_state.pulls(l_other) := p_state.pulls(l_other) + l_sign * p_graph.strengths(arc);
      end if;
    end loop;
  end move;

  procedure start_on_one_side(
    p_graph in jp_coarse.t_graph,
    p_cells in jp_heap.t_wholes,
    p_state in out nocopy t_state,
    p_sides in out nocopy t_sides
  ) is
    l_cell pls_integer;
    l_degree binary_double;
  begin
    p_state.row_count := 0d;
    p_state.second_row_count := 0d;
    p_state.strength := 0d;
    for i in 1 .. p_cells.count loop
      p_sides(p_cells(i)) := 1;
    end loop;
    for i in 1 .. p_cells.count loop
      l_cell := p_cells(i);
      l_degree := 0d;
      for arc in p_graph.first_arcs(l_cell) .. p_graph.first_arcs(l_cell + 1) - 1 loop
        if p_sides.exists(p_graph.targets(arc)) then
          l_degree := l_degree + p_graph.strengths(arc);
        end if;
      end loop;
      p_state.degrees(l_cell) := l_degree;
      p_state.pulls(l_cell) := 0d;
      p_state.row_count := p_state.row_count + p_graph.row_counts(l_cell);
    end loop;
  end start_on_one_side;

  -- Greedy graph growing: side 2 takes the cell that has the greatest share of its ties there, again and again,
  -- and then goes back to the weakest balanced cut that it passed. p_seed returns the cell that was left last.
  procedure grow(
    p_graph in jp_coarse.t_graph,
    p_state in out nocopy t_state,
    p_sides in out nocopy t_sides,
    p_seed in out pls_integer
  ) is
    l_frontier jp_heap.t_heap;
    l_taken jp_heap.t_wholes;
    l_cell pls_integer := p_seed;
    l_other pls_integer;
    l_excess binary_double;
    l_best_count pls_integer;
    l_best_excess binary_double;
    l_best_strength binary_double;
  begin
    for taken_count in 1 .. p_sides.count - 1 loop
      move(p_graph, p_state, p_sides, l_cell);
      l_taken(taken_count) := l_cell;
      l_excess := excess(p_state, p_state.second_row_count);
      if taken_count = 1
        or l_excess < l_best_excess
        or (l_excess = l_best_excess and p_state.strength < l_best_strength)
      then
        l_best_count := taken_count;
        l_best_excess := l_excess;
        l_best_strength := p_state.strength;
      end if;
      for arc in p_graph.first_arcs(l_cell) .. p_graph.first_arcs(l_cell + 1) - 1 loop
        l_other := p_graph.targets(arc);
        if p_sides.exists(l_other) and p_sides(l_other) = 1 then
          jp_heap.put(l_frontier, l_other, -p_state.pulls(l_other) / p_state.degrees(l_other));
        end if;
      end loop;
      l_cell := jp_heap.pop(l_frontier);
    end loop;
    p_seed := l_cell;
    for i in l_best_count + 1 .. l_taken.count loop
      move(p_graph, p_state, p_sides, l_taken(i));
    end loop;
  end grow;

  -- One pass of Fiduccia and Mattheyses (1982): moves border cells, cheapest first and each once, even uphill,
  -- and keeps the moves up to the weakest cut. Returns whether it kept any.
  function improved(
    p_graph in jp_coarse.t_graph,
    p_cells in jp_heap.t_wholes,
    p_state in out nocopy t_state,
    p_sides in out nocopy t_sides
  ) return boolean is
    l_border jp_heap.t_heap;
    l_moved jp_heap.t_wholes;
    l_locked jp_heap.t_wholes;
    l_kept_count pls_integer := 0;
    l_best_strength binary_double := p_state.strength;
    l_cell pls_integer;
    l_other pls_integer;
    l_shift binary_double;
  begin
    for i in 1 .. p_cells.count loop
      l_cell := p_cells(i);
      if p_state.pulls(l_cell) <> case p_sides(l_cell) when 1 then 0d else p_state.degrees(l_cell) end then
        jp_heap.put(l_border, l_cell, cost(p_state, p_sides, l_cell));
      end if;
    end loop;
    while l_border.items.count > 0 and l_moved.count < l_kept_count + c_patience loop
      l_cell := jp_heap.pop(l_border);
      l_shift := p_graph.row_counts(l_cell) * case p_sides(l_cell) when 1 then 1d else -1d end;
      continue when excess(p_state, p_state.second_row_count + l_shift) > 0d;
      move(p_graph, p_state, p_sides, l_cell);
      l_moved(l_moved.count + 1) := l_cell;
      l_locked(l_cell) := 1;
      if p_state.strength < l_best_strength then
        l_best_strength := p_state.strength;
        l_kept_count := l_moved.count;
      end if;
      for arc in p_graph.first_arcs(l_cell) .. p_graph.first_arcs(l_cell + 1) - 1 loop
        l_other := p_graph.targets(arc);
        if p_sides.exists(l_other) and not l_locked.exists(l_other) then
          jp_heap.put(l_border, l_other, cost(p_state, p_sides, l_other));
        end if;
      end loop;
    end loop;
    for i in l_kept_count + 1 .. l_moved.count loop
      move(p_graph, p_state, p_sides, l_moved(i));
    end loop;
    return l_kept_count > 0;
  end improved;

  procedure bisect(
    p_graph in jp_coarse.t_graph,
    p_cells in jp_heap.t_wholes,
    p_sides out nocopy t_sides,
    p_cut out nocopy t_cut
  ) is
    l_start t_state;
    l_start_sides t_sides;
    l_trial t_state;
    l_trial_sides t_sides;
    l_state t_state;
    l_cell pls_integer := p_cells(p_cells.count);
  begin
    if p_cells.count = 1 then
      p_sides(l_cell) := 1;
      return;
    end if;
    start_on_one_side(p_graph, p_cells, l_start, l_start_sides);
    -- jp_pieces lists cells breadth first, so the first try starts at one end of the set and the second at another.
    for try_number in 1 .. c_tries loop
      l_trial := l_start;
      l_trial_sides := l_start_sides;
      grow(p_graph, l_trial, l_trial_sides, l_cell);
      for pass in 1 .. c_most_passes loop
        exit when not improved(p_graph, p_cells, l_trial, l_trial_sides);
      end loop;
      if try_number = 1 or (l_trial.strength < l_state.strength
        and excess(l_trial, l_trial.second_row_count) <= excess(l_state, l_state.second_row_count))
      then
        l_state := l_trial;
        p_sides := l_trial_sides;
      end if;
    end loop;

    p_cut.strength := l_state.strength;
    p_cut.edge_count := 0d;
    for i in 1 .. p_cells.count loop
      l_cell := p_cells(i);
      continue when p_sides(l_cell) = 2 or l_state.pulls(l_cell) = 0d;
      for arc in p_graph.first_arcs(l_cell) .. p_graph.first_arcs(l_cell + 1) - 1 loop
        if p_sides.exists(p_graph.targets(arc)) and p_sides(p_graph.targets(arc)) = 2 then
          p_cut.edge_count := p_cut.edge_count + p_graph.edge_counts(arc);
        end if;
      end loop;
    end loop;
  end bisect;

end jp_bisect;
/
