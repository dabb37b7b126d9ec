create or replace package body jp_parts as

  procedure add_part(
    p_graph in jp_coarse.t_graph,
    p_parts in out nocopy t_parts,
    p_cells in jp_heap.t_wholes,
    p_largest in out nocopy jp_heap.t_heap
  ) is
    l_part pls_integer := p_cells(1);
    l_row_count binary_double := 0d;
    l_volume binary_double := 0d;
  begin
    for i in 1 .. p_cells.count loop
      l_part := least(l_part, p_cells(i));
      l_row_count := l_row_count + p_graph.row_counts(p_cells(i));
      l_volume := l_volume + p_graph.volumes(p_cells(i));
    end loop;
    p_parts.cells(l_part) := p_cells;
    p_parts.row_counts(l_part) := l_row_count;
    p_parts.volumes(l_part) := l_volume;
    jp_heap.put(p_largest, l_part, -l_row_count);
  end add_part;

  function part_of_cells(p_parts in t_parts) return jp_heap.t_wholes is
    l_part_of jp_heap.t_wholes;
    l_part pls_integer := p_parts.cells.first;
  begin
    while l_part is not null loop
      for i in 1 .. p_parts.cells(l_part).count loop
        l_part_of(p_parts.cells(l_part)(i)) := l_part;
      end loop;
      l_part := p_parts.cells.next(l_part);
    end loop;
    return l_part_of;
  end part_of_cells;

  procedure add_to_border(
    p_parts in out nocopy t_parts,
    p_part in pls_integer,
    p_other in pls_integer,
    p_cut in jp_bisect.t_cut
  ) is
    l_sum jp_bisect.t_cut := p_cut;
  begin
    if p_parts.borders(p_part).exists(p_other) then
      l_sum.strength := l_sum.strength + p_parts.borders(p_part)(p_other).strength;
      l_sum.edge_count := l_sum.edge_count + p_parts.borders(p_part)(p_other).edge_count;
    end if;
    p_parts.borders(p_part)(p_other) := l_sum;
  end add_to_border;

  procedure find_borders(p_graph in jp_coarse.t_graph, p_parts in out nocopy t_parts) is
    l_part_of jp_heap.t_wholes := part_of_cells(p_parts);
    l_none t_cuts;
    l_part pls_integer;
    l_cut jp_bisect.t_cut;
  begin
    for cell in 1 .. l_part_of.count loop
      l_part := l_part_of(cell);
      if l_part = cell then
        p_parts.borders(l_part) := l_none;
        p_parts.outer_strengths(l_part) := 0d;
      end if;
      for arc in p_graph.first_arcs(cell) .. p_graph.first_arcs(cell + 1) - 1 loop
        continue when l_part_of(p_graph.targets(arc)) = l_part;
        l_cut.strength := p_graph.strengths(arc);
        l_cut.edge_count := p_graph.edge_counts(arc);
        add_to_border(p_parts, l_part, l_part_of(p_graph.targets(arc)), l_cut);
        p_parts.outer_strengths(l_part) := p_parts.outer_strengths(l_part) + l_cut.strength;
      end loop;
    end loop;
  end find_borders;

  procedure split_graph(
    p_graph in jp_coarse.t_graph,
    p_part_size in binary_double,
    p_least_count in pls_integer,
    p_parts in out nocopy t_parts
  ) is
    l_largest jp_heap.t_heap;
    l_part pls_integer;
    l_cells jp_heap.t_wholes;
    l_sides jp_bisect.t_sides;
    l_cut jp_bisect.t_cut;

    procedure add_pieces is
      l_pieces jp_pieces.t_sets := jp_pieces.listed(p_graph.first_arcs, p_graph.targets, l_cells, l_sides);
    begin
      for i in 1 .. l_pieces.count loop
        add_part(p_graph, p_parts, l_pieces(i), l_largest);
      end loop;
    end add_pieces;
  begin
    for cell in 1 .. p_graph.row_counts.count loop
      l_cells(cell) := cell;
      l_sides(cell) := 1;
    end loop;
    add_pieces;
    while l_largest.items.count > 0 loop
      l_part := jp_heap.pop(l_largest);
      l_cells := p_parts.cells(l_part);
      jp_bisect.bisect(p_graph, l_cells, l_sides, l_cut);
      if l_cells.count > 1 and (p_parts.row_counts(l_part) > p_part_size or p_parts.cells.count < p_least_count) then
        add_pieces;
      else
        p_parts.inner_cuts(l_part) := l_cut;
      end if;
    end loop;
    find_borders(p_graph, p_parts);
    jp_run.figure('parts', p_parts.cells.count);
  end split_graph;

  procedure absorb(p_parts in out nocopy t_parts, p_part in pls_integer, p_other in pls_integer) is
    l_borders t_cuts := p_parts.borders(p_other);
    l_count pls_integer := p_parts.cells(p_part).count;
    l_third pls_integer := l_borders.first;
  begin
    for i in 1 .. p_parts.cells(p_other).count loop
      p_parts.cells(p_part)(l_count + i) := p_parts.cells(p_other)(i);
    end loop;
    p_parts.row_counts(p_part) := p_parts.row_counts(p_part) + p_parts.row_counts(p_other);
    p_parts.volumes(p_part) := p_parts.volumes(p_part) + p_parts.volumes(p_other);
    p_parts.outer_strengths(p_part) :=
      p_parts.outer_strengths(p_part) + p_parts.outer_strengths(p_other) - 2d * l_borders(p_part).strength;
    while l_third is not null loop
      p_parts.borders(l_third).delete(p_other);
      if l_third <> p_part then
        add_to_border(p_parts, p_part, l_third, l_borders(l_third));
        add_to_border(p_parts, l_third, p_part, l_borders(l_third));
      end if;
      l_third := l_borders.next(l_third);
    end loop;
    p_parts.cells.delete(p_other);
    p_parts.borders.delete(p_other);
  end absorb;

end jp_parts;
/
