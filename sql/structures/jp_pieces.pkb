create or replace package body jp_pieces as

  function listed(
    p_first_arcs in jp_heap.t_wholes,
    p_targets in jp_heap.t_wholes,
    p_vertices in jp_heap.t_wholes,
    p_sides in jp_heap.t_wholes
  ) return t_sets is
    l_unseen jp_heap.t_wholes := p_sides;
    l_pieces t_sets;
    l_piece jp_heap.t_wholes;
    l_side pls_integer;
    l_done pls_integer;
    l_other pls_integer;
  begin
    for i in 1 .. p_vertices.count loop
      continue when not l_unseen.exists(p_vertices(i));
      l_side := l_unseen(p_vertices(i));
      l_unseen.delete(p_vertices(i));
      l_piece.delete;
      l_piece(1) := p_vertices(i);
      l_done := 0;
      while l_done < l_piece.count and l_unseen.count > 0 loop
        l_done := l_done + 1;
        for arc in p_first_arcs(l_piece(l_done)) .. p_first_arcs(l_piece(l_done) + 1) - 1 loop
          l_other := p_targets(arc);
          if l_unseen.exists(l_other) and l_unseen(l_other) = l_side then
            l_unseen.delete(l_other);
            l_piece(l_piece.count + 1) := l_other;
          end if;
        end loop;
      end loop;
      l_pieces(l_pieces.count + 1) := l_piece;
    end loop;
    return l_pieces;
  end listed;

end jp_pieces;
/
