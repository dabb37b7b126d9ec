create or replace package body jp_union as

  -- A root has no entry. Path halving alone keeps a call to log(n) steps on average (Tarjan and van Leeuwen 1984).
  function root_of(p_parents in out nocopy t_parents, p_item in pls_integer) return pls_integer is
    l_item pls_integer := p_item;
    l_parent pls_integer;
  begin
    while p_parents.exists(l_item) loop
      l_parent := p_parents(l_item);
      if not p_parents.exists(l_parent) then
        return l_parent;
      end if;
      p_parents(l_item) := p_parents(l_parent);
      l_item := p_parents(l_item);
    end loop;
    return l_item;
  end root_of;

  procedure unite(p_parents in out nocopy t_parents, p_item in pls_integer, p_into in pls_integer) is
    l_root constant pls_integer := root_of(p_parents, p_item);
    l_into constant pls_integer := root_of(p_parents, p_into);
  begin
    if l_root <> l_into then
      p_parents(l_root) := l_into;
    end if;
  end unite;

  function joins_to_keep(
    p_ones in jp_heap.t_wholes,
    p_others in jp_heap.t_wholes,
    p_sizes in jp_heap.t_doubles,
    p_least_size in binary_double,
    p_wanted in number
  ) return pls_integer is
    l_sizes jp_heap.t_doubles := p_sizes;
    l_parents t_parents;
    l_large pls_integer := 0;
    l_best pls_integer;
    l_kept pls_integer := 0;
    l_one pls_integer;
    l_other pls_integer;
  begin
    for i in 1 .. l_sizes.count loop
      if l_sizes(i) >= p_least_size then
        l_large := l_large + 1;
      end if;
    end loop;
    l_best := least(l_large, p_wanted);
    for i in 1 .. p_ones.count loop
      l_one := root_of(l_parents, p_ones(i));
      l_other := root_of(l_parents, p_others(i));
      if l_sizes(l_one) >= p_least_size and l_sizes(l_other) >= p_least_size then
        l_large := l_large - 1;
      elsif l_sizes(l_one) < p_least_size and l_sizes(l_other) < p_least_size
        and l_sizes(l_one) + l_sizes(l_other) >= p_least_size
      then
        l_large := l_large + 1;
      end if;
      l_sizes(l_one) := l_sizes(l_one) + l_sizes(l_other);
      l_parents(l_other) := l_one;
      if l_large >= l_best then
        l_best := least(l_large, p_wanted);
        l_kept := i;
      end if;
    end loop;
    return l_kept;
  end joins_to_keep;

end jp_union;
/
