create or replace package body jp_persistence as

  -- Evenly scattered points give branches that persist by about this, over the root of the dimension.
  c_chance constant binary_double := 0.7d;
  -- A fork that beats chance by this factor is cut whatever surrounds it. For a branch of three lists' size.
  c_beyond_doubt constant binary_double := 2.2d;
  -- A large branch is better evidence than a small one, and a large neighbour has more chances to grow a stray one.
  c_size_power constant binary_double := 0.125d;
  -- A piece's heights are read in bands of this width, which keeps the walk short.
  c_band constant pls_integer := 100;

  -- Of a branch's points, only those above the threshold count. Mass is their summed density, as a multiple of the
  -- highest in the data. A branch's excess of mass is how much of that lies above a threshold: the measure by which
  -- Campello, Moulavi and Sander (PAKDD 2013) choose between a cluster and its parts.
  type t_branch is record (
    point_count pls_integer,
    height_sum binary_double,
    mass binary_double,
    -- Its lowest fork that is cut, the excess of mass of the clusters so chosen, and the excess above that fork.
    last_cut pls_integer,
    chosen_excess binary_double,
    excess_above binary_double,
    has_sure_cut boolean
  );
  type t_branches is table of t_branch index by pls_integer;

  -- next_cut is the cut fork that this one lies under: undoing that one undoes this one too.
  type t_fork is record (
    fork_number pls_integer,
    one_group pls_integer,
    other_group pls_integer,
    prominence number(18),
    is_cut pls_integer,
    next_cut pls_integer
  );
  type t_forks is table of t_fork index by pls_integer;
  type t_ids is table of pls_integer index by pls_integer;

  function empty_branch return t_branch is
    l_branch t_branch;
  begin
    l_branch.point_count := 0;
    l_branch.height_sum := 0d;
    l_branch.mass := 0d;
    l_branch.chosen_excess := 0d;
    l_branch.excess_above := 0d;
    l_branch.has_sure_cut := false;
    return l_branch;
  end empty_branch;

  procedure find_forks(p_bonds in varchar2, p_k in pls_integer, p_dimension in number) is
    l_chance constant binary_double := jp_strength.c_unit * c_chance / sqrt(cast(p_dimension as binary_double));
    l_branches t_branches;
    l_parents jp_union.t_parents;
    l_pieces t_ids;
    l_forks t_forks;
    l_top pls_integer;
    l_root pls_integer;

    function density_at(p_height in binary_double) return binary_double is
    begin
      return exp((p_height - l_top) / jp_strength.c_unit);
    end density_at;

    -- A branch ends as one cluster if it holds more excess of mass that way than as the clusters inside it.
    function settled_excess(p_branch in t_branch, p_excess in binary_double) return binary_double is
    begin
      if p_branch.has_sure_cut or p_excess - p_branch.excess_above < p_branch.chosen_excess then
        return p_branch.chosen_excess;
      elsif p_branch.last_cut is not null then
        l_forks(p_branch.last_cut).is_cut := 0;
      end if;
      return p_excess - p_branch.excess_above;
    end settled_excess;

    procedure meet(p_weak in t_branch, p_strong in t_branch, p_strength in pls_integer, p_root in pls_integer) is
      l_fork constant pls_integer := l_forks.count;
      l_density constant binary_double := density_at(p_strength);
      l_weak_excess constant binary_double := p_weak.mass - p_weak.point_count * l_density;
      l_strong_excess constant binary_double := p_strong.mass - p_strong.point_count * l_density;
      l_weak_size constant binary_double := p_weak.point_count;
      l_persistence binary_double;
      l_evidence binary_double := 0d;
      l_joined t_branch;
    begin
      if l_weak_size > 0d then
        l_persistence := p_weak.height_sum / l_weak_size - p_strength;
        l_evidence := l_persistence / l_chance * power(l_weak_size / p_strong.point_count, c_size_power);
        l_forks(l_fork).prominence := floor(l_persistence * power(l_weak_size, 2d * c_size_power));
      end if;
      if l_evidence > 1d or (p_weak.last_cut is not null and p_strong.last_cut is not null) then
        l_forks(l_fork).is_cut := 1;
        l_joined.last_cut := l_fork;
        l_joined.chosen_excess := settled_excess(p_weak, l_weak_excess) + settled_excess(p_strong, l_strong_excess);
        l_joined.excess_above := l_weak_excess + l_strong_excess;
        l_joined.has_sure_cut := p_weak.has_sure_cut or p_strong.has_sure_cut
          or l_evidence * power(l_weak_size / (3 * p_k), c_size_power) > c_beyond_doubt;
        if p_weak.last_cut is not null then
          l_forks(p_weak.last_cut).next_cut := l_fork;
        end if;
        if p_strong.last_cut is not null then
          l_forks(p_strong.last_cut).next_cut := l_fork;
        end if;
      elsif p_weak.last_cut is not null then
        l_joined := p_weak;
        l_joined.excess_above := p_weak.excess_above + l_strong_excess;
      else
        l_joined := p_strong;
        l_joined.excess_above := p_strong.excess_above + l_weak_excess;
      end if;
      l_joined.point_count := p_weak.point_count + p_strong.point_count;
      l_joined.height_sum := p_weak.height_sum + p_strong.height_sum;
      l_joined.mass := p_weak.mass + p_strong.mass;
      l_branches(p_root) := l_joined;
    end meet;

    procedure add_link(p_one in pls_integer, p_other in pls_integer, p_strength in pls_integer) is
      l_one_root constant pls_integer := jp_union.root_of(l_parents, p_one);
      l_other_root constant pls_integer := jp_union.root_of(l_parents, p_other);
    begin
      if l_one_root <> l_other_root then
        declare
          l_one constant t_branch := l_branches(l_one_root);
          l_other constant t_branch := l_branches(l_other_root);
          l_strength constant binary_double := p_strength;
          l_fork t_fork;
        begin
          l_fork.fork_number := l_forks.count + 1;
          l_fork.one_group := p_one;
          l_fork.other_group := p_other;
          l_fork.prominence := 0;
          l_fork.is_cut := 0;
          l_forks(l_fork.fork_number) := l_fork;
          if l_one.height_sum - l_one.point_count * l_strength <= l_other.height_sum - l_other.point_count * l_strength
          then
            jp_union.unite(l_parents, l_one_root, p_into => l_other_root);
            meet(l_one, l_other, p_strength, l_other_root);
          else
            jp_union.unite(l_parents, l_other_root, p_into => l_one_root);
            meet(l_other, l_one, p_strength, l_one_root);
          end if;
        end;
      end if;
    end add_link;

    procedure start_branches is
      l_empty constant t_branch := empty_branch;
    begin
      select distinct g.group_id bulk collect into l_pieces
      from jp_work_groups g
      join jp_work_heights h on h.point_id = g.point_id;
      for i in 1 .. l_pieces.count loop
        l_branches(l_pieces(i)) := l_empty;
      end loop;
      select max(h.height) into l_top from jp_work_heights h;
    end start_branches;

    -- At one strength the links come first, so a point counts only if it is strictly above a fork.
    procedure lower_threshold is
      l_strengths t_ids;
      l_groups t_ids;
      l_others t_ids;
      l_counts t_ids;
    begin
      execute immediate '
        select strength, one_group, other_group, point_count
        from (
          select strength, one_group, other_group, 0 as point_count from ' || p_bonds || '
          union all
          select /*+ use_hash(g h) */ trunc(sum(h.height) / count(*)), g.group_id, 0, count(*)
          from jp_work_groups g
          join jp_work_heights h on h.point_id = g.point_id
          group by g.group_id, trunc((' || nvl(l_top, 0) || ' - h.height) / ' || c_band || ')
        )
        order by strength desc, point_count, one_group, other_group'
        bulk collect into l_strengths, l_groups, l_others, l_counts;
      for i in 1 .. l_strengths.count loop
        if l_counts(i) = 0 then
          add_link(l_groups(i), l_others(i), l_strengths(i));
        else
          l_root := jp_union.root_of(l_parents, l_groups(i));
          l_branches(l_root).point_count := l_branches(l_root).point_count + l_counts(i);
          l_branches(l_root).height_sum := l_branches(l_root).height_sum + 1d * l_counts(i) * l_strengths(i);
          l_branches(l_root).mass := l_branches(l_root).mass + l_counts(i) * density_at(l_strengths(i));
        end if;
      end loop;
    end lower_threshold;

    -- With the threshold at zero density, all of a branch's mass is excess.
    procedure settle_roots is
      l_excess binary_double;
    begin
      for i in 1 .. l_pieces.count loop
        l_root := l_pieces(i);
        if jp_union.root_of(l_parents, l_root) = l_root then
          l_excess := settled_excess(l_branches(l_root), l_branches(l_root).mass);
        end if;
      end loop;
      for i in reverse 1 .. l_forks.count loop
        if l_forks(i).next_cut is not null then
          l_forks(i).is_cut := l_forks(i).is_cut * l_forks(l_forks(i).next_cut).is_cut;
        end if;
      end loop;
    end settle_roots;

  begin
    start_branches;
    lower_threshold;
    settle_roots;
    jp_work.clear('jp_work_forks');
    forall i in 1 .. l_forks.count
      insert into jp_work_forks (fork_number, one_group, other_group, prominence, is_cut)
      values (
        l_forks(i).fork_number, l_forks(i).one_group, l_forks(i).other_group, l_forks(i).prominence, l_forks(i).is_cut
      );
    commit;
    jp_run.figure('pieces', l_pieces.count);
  end find_forks;

end jp_persistence;
/
