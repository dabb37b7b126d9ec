create or replace package body jp_variants as

  c_batch_work constant number := 50000000;
  c_most_work constant number := 50000000000;
  -- Average and complete linkage hold the pairs in memory.
  c_most_held_pairs constant pls_integer := 10000000;

  type t_numbers is table of pls_integer index by pls_integer;
  type t_counts is table of t_numbers index by pls_integer;

  function accepted(p_k in number, p_min_shared in number, p_mode in varchar2, p_linkage in varchar2) return boolean is
    l_mode varchar2(32767) := nvl(lower(p_mode), 'mutual');
    l_linkage varchar2(32767) := nvl(lower(p_linkage), 'single');
    l_is_variant boolean := l_mode <> 'mutual' or l_linkage <> 'single';
  begin
    jp_run.given_text('mode', p_mode);
    jp_run.given_text('linkage', p_linkage);
    jp_error.check_choice('mode', l_mode, 'mutual, one-way, shared-only, weighted');
    jp_error.check_choice('linkage', l_linkage, 'single, average, complete');
    jp_run.resolved_text('mode', case when l_is_variant then l_mode end);
    jp_run.resolved_text('linkage', case when l_is_variant then l_linkage end);
    if l_is_variant then
      if p_k is null or p_min_shared is null then
        jp_error.fail(jp_error.c_bad_argument, 'mode ' || l_mode || ' with linkage ' || l_linkage
          || ' needs k and min_shared; they are chosen only for plain Jarvis-Patrick');
      elsif l_mode = 'weighted' then
        jp_error.check_whole('min_shared', p_min_shared, 1, p_k * (p_k + 1) * (2 * p_k + 1) / 6 - 1);
      else
        jp_error.check_whole('min_shared', p_min_shared, 0, p_k - 1);
      end if;
      jp_run.resolved_number('min_shared', p_min_shared);
    end if;
    return l_is_variant;
  end accepted;

  procedure check_size(p_dataset in jp_dataset_data%rowtype, p_k in number) is
    l_listed constant number := p_dataset.point_count * (p_k + 1);
  begin
    -- Meetings are fewest when every row is in equally many lists.
    jp_error.check_limit('meetings of two lists (at least)', l_listed * (p_k + 1) / 2, c_most_work);
    if jp_run.text_setting(jp_run.run_id, 'linkage') <> 'single' then
      jp_error.check_limit('listed pairs for this linkage', l_listed, c_most_held_pairs);
    end if;
  end check_size;

  -- Fills jp_work_votes with the pairs that pass, once each. jp_work_neighbours gains each point as its own rank 0.
  procedure find_passing(p_dataset_id in pls_integer, p_k in pls_integer, p_mode in varchar2) is
    l_needed number(18) := jp_run.number_setting(jp_run.run_id, 'min_shared');
    l_is_weighted pls_integer := case when p_mode = 'weighted' then 1 else 0 end;
    l_work number;
    l_batches pls_integer;
  begin
    insert into jp_work_neighbours (point_id, neighbour_id, neighbour_rank, distance)
    select p.point_id, p.point_id, 0, 0d from jp_point_data p where p.dataset_id = p_dataset_id;
    jp_work.filled('jp_work_neighbours');
    select sum(count_of * count_of) / 2
    into l_work
    from (select count(*) as count_of from jp_work_neighbours n group by n.neighbour_id);
    jp_error.check_limit('meetings of two lists', l_work, c_most_work);
    l_batches := ceil(l_work / c_batch_work);
    jp_work.clear('jp_work_votes');
    for l_batch in 0 .. l_batches - 1 loop
      insert into jp_work_votes (point_id, neighbour_id, listings)
      select /*+ use_hash(a b) */
        a.point_id, b.point_id, count(case when a.neighbour_rank * b.neighbour_rank = 0 then 1 end)
      from jp_work_neighbours a
      join jp_work_neighbours b on b.neighbour_id = a.neighbour_id and b.point_id > a.point_id
      where mod(a.point_id, l_batches) = l_batch
      group by a.point_id, b.point_id
      having l_needed <= case
        when l_is_weighted = 0 then count(*) - 2
        else sum(sign(a.neighbour_rank * b.neighbour_rank)
          * (p_k + 1 - a.neighbour_rank) * (p_k + 1 - b.neighbour_rank))
      end;
      jp_run.progress(l_batch + 1, l_batches);
    end loop;
    jp_work.filled('jp_work_votes');
  end find_passing;

  procedure join_singly(p_point_count in pls_integer, p_mode in varchar2) is
    l_listings pls_integer := case p_mode when 'shared-only' then 0 when 'one-way' then 1 else 2 end;
  begin
    jp_work.clear('jp_work_edges');
    insert into jp_work_edges (point_id, neighbour_id)
    select v.point_id, v.neighbour_id from jp_work_votes v where v.listings >= l_listings;
    jp_work.filled('jp_work_edges');
    jp_components.find(p_point_count);
  end join_singly;

  procedure join_in_order(p_point_count in pls_integer, p_mode in varchar2, p_linkage in varchar2) is
    l_points t_numbers;
    l_others t_numbers;
    l_none t_numbers;
    -- A cluster goes by its first member, and l_next_member chains the rest to that.
    l_cluster_of t_numbers;
    l_next_member t_numbers;
    l_sizes t_numbers;
    -- The passing pairs across each two clusters that have any.
    l_passes t_counts;
    l_pair_count number;

    function may_join(p_one in pls_integer, p_other in pls_integer) return boolean is
    begin
      if not l_passes(p_one).exists(p_other) then
        return false;
      end if;
      return l_passes(p_one)(p_other) * case when p_linkage = 'average' then 2 else 1 end
        >= l_sizes(p_one) * l_sizes(p_other);
    end may_join;

    procedure absorb(p_kept in pls_integer, p_gone in pls_integer) is
      l_member pls_integer := p_gone;
      l_last pls_integer;
      l_third pls_integer;
      l_sum pls_integer;
    begin
      while l_member is not null loop
        l_cluster_of(l_member) := p_kept;
        l_last := l_member;
        l_member := l_next_member(l_member);
      end loop;
      l_next_member(l_last) := l_next_member(p_kept);
      l_next_member(p_kept) := p_gone;
      l_sizes(p_kept) := l_sizes(p_kept) + l_sizes(p_gone);
      l_third := l_passes(p_gone).first;
      while l_third is not null loop
        l_passes(l_third).delete(p_gone);
        if l_third <> p_kept then
          l_sum := l_passes(p_gone)(l_third);
          if l_passes(p_kept).exists(l_third) then
            l_sum := l_sum + l_passes(p_kept)(l_third);
          end if;
          l_passes(p_kept)(l_third) := l_sum;
          l_passes(l_third)(p_kept) := l_sum;
        end if;
        l_third := l_passes(p_gone).next(l_third);
      end loop;
      l_passes.delete(p_gone);
    end absorb;

    procedure try_pair(p_point in pls_integer, p_other in pls_integer) is
      l_one pls_integer := l_cluster_of(p_point);
      l_other pls_integer := l_cluster_of(p_other);
    begin
      if not may_join(l_one, l_other) then
        return;
      elsif l_sizes(l_one) >= l_sizes(l_other) then
        absorb(l_one, l_other);
      else
        absorb(l_other, l_one);
      end if;
    end try_pair;

    -- The first point after p_after whose cluster may join p_point's. It stands for trying every pair in turn.
    function next_partner(p_point in pls_integer, p_after in pls_integer) return pls_integer is
      l_own pls_integer := l_cluster_of(p_point);
      l_other pls_integer := l_passes(l_own).first;
      l_member pls_integer;
      l_partner pls_integer;
    begin
      while l_other is not null loop
        l_member := case when may_join(l_own, l_other) then l_other end;
        while l_member is not null loop
          if l_member > p_after and (l_partner is null or l_member < l_partner) then
            l_partner := l_member;
          end if;
          l_member := l_next_member(l_member);
        end loop;
        l_other := l_passes(l_own).next(l_other);
      end loop;
      return l_partner;
    end next_partner;

    procedure try_every_pair is
      l_partner pls_integer;
    begin
      for i in 1 .. p_point_count loop
        l_partner := next_partner(i, i);
        while l_partner is not null loop
          try_pair(i, l_partner);
          l_partner := next_partner(i, l_partner);
        end loop;
      end loop;
    end try_every_pair;

    procedure try_listed_pairs is
    begin
      select a.point_id, a.neighbour_id
      bulk collect into l_points, l_others
      from jp_work_neighbours a
      left join jp_work_neighbours b on b.point_id = a.neighbour_id and b.neighbour_id = a.point_id
      where a.neighbour_rank > 0 and (b.point_id is not null or p_mode = 'one-way')
      order by a.point_id, a.neighbour_id;
      for i in 1 .. l_points.count loop
        try_pair(l_points(i), l_others(i));
      end loop;
    end try_listed_pairs;
  begin
    select (select count(*) from jp_work_votes v) + (select count(*) from jp_work_neighbours n)
    into l_pair_count
    from dual;
    jp_error.check_limit('listed and passing pairs for linkage ' || p_linkage, l_pair_count, c_most_held_pairs);
    for i in 1 .. p_point_count loop
      l_cluster_of(i) := i;
      l_next_member(i) := null;
      l_sizes(i) := 1;
      l_passes(i) := l_none;
    end loop;
    select v.point_id, v.neighbour_id bulk collect into l_points, l_others from jp_work_votes v;
    for i in 1 .. l_points.count loop
      l_passes(l_points(i))(l_others(i)) := 1;
      l_passes(l_others(i))(l_points(i)) := 1;
    end loop;
    if p_mode = 'shared-only' then
      try_every_pair;
    else
      try_listed_pairs;
    end if;
    for i in 1 .. p_point_count loop
      l_points(i) := i;
    end loop;
    jp_work.clear('jp_work_groups');
    forall i in 1 .. p_point_count
      insert into jp_work_groups (point_id, group_id) values (l_points(i), l_cluster_of(i));
    jp_work.filled('jp_work_groups');
  end join_in_order;

  procedure label(
    p_dataset in jp_dataset_data%rowtype,
    p_graph_id in pls_integer,
    p_k in pls_integer,
    p_min_size in number
  ) is
    l_mode varchar2(20) := jp_run.text_setting(jp_run.run_id, 'mode');
    l_linkage varchar2(20) := jp_run.text_setting(jp_run.run_id, 'linkage');
  begin
    jp_run.stage('labels');
    jp_result.fetch_neighbours(p_graph_id, p_k);
    find_passing(p_dataset.dataset_id, p_k, l_mode);
    if l_linkage = 'single' then
      join_singly(p_dataset.point_count, l_mode);
    else
      join_in_order(p_dataset.point_count, l_mode, l_linkage);
    end if;
    jp_result.store_labels(p_dataset, p_min_size);
  end label;

end jp_variants;
/
