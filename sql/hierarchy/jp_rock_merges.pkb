create or replace package body jp_rock_merges as

  -- A cluster is named by its least place, and a pair of them by low * c_pair_base + high.
  c_pair_base constant pls_integer := 32768;

  -- A cluster's volume is all the links of its points. volume_product multiplies those of the two that merge.
  type t_step is record (pair pls_integer, goodness binary_double, links binary_double, volume_product binary_double);
  type t_steps is table of t_step index by pls_integer;
  type t_merges is record (steps t_steps, volume binary_double);

  -- Merges the clusters of one batch as far as their links go, and adds the steps to p_merges.
  --
  -- The paper keeps a heap for every cluster and mends them all after each merge. Here only the new cluster
  -- looks for its best partner. That covers every pair that has changed, so the others' bids remain upper bounds,
  -- and one that is out of date is put right when it reaches the top.
  procedure merge_batch(
    p_batch in pls_integer,
    p_exponent in binary_double,
    p_weights in jp_heap.t_doubles,
    p_merges in out nocopy t_merges
  ) is
    -- The links of cluster c are at l_firsts(c) .. l_lasts(c). They name places, which l_owners resolves.
    l_others jp_heap.t_wholes;
    l_links jp_heap.t_doubles;
    l_firsts jp_heap.t_wholes;
    l_lasts jp_heap.t_wholes;
    l_places jp_heap.t_wholes;

    -- Here a cluster goes by the place of the member that took in the others, and l_names has its least.
    l_owners jp_heap.t_wholes;
    l_names jp_heap.t_wholes;
    l_next_members jp_heap.t_wholes;
    l_sizes jp_heap.t_doubles;
    l_powers jp_heap.t_doubles;
    l_volumes jp_heap.t_doubles;

    -- A bid's item is twice its pair, plus 1 if the bidder is the higher of the two.
    l_bids jp_heap.t_heap;
    l_bid_items jp_heap.t_wholes;
    l_bid_steps jp_heap.t_wholes;
    l_changed_steps jp_heap.t_wholes;
    l_step pls_integer := 0;

    -- One cluster tends to grow for many steps, so its links stay added up by partner until another's turn.
    l_open pls_integer;
    l_totals jp_heap.t_doubles;
    l_partners jp_heap.t_wholes;
    l_partner_count pls_integer := 0;

    procedure fetch_links is
      l_counts jp_heap.t_wholes;
      l_sums jp_heap.t_doubles;
      l_place pls_integer;
      l_last pls_integer := 0;
    begin
      select k.other_place, k.link_count
      bulk collect into l_others, l_links
      from (
        select a.place, a.other_place, a.link_count from jp_work_rock_links a
        union all
        select b.other_place, b.place, b.link_count from jp_work_rock_links b
      ) k
      order by k.place;
      select k.place, count(*), sum(k.link_count)
      bulk collect into l_places, l_counts, l_sums
      from (
        select a.place, a.link_count from jp_work_rock_links a
        union all
        select b.other_place, b.link_count from jp_work_rock_links b
      ) k
      group by k.place
      order by k.place;
      for i in 1 .. l_places.count loop
        l_place := l_places(i);
        l_firsts(l_place) := l_last + 1;
        l_last := l_last + l_counts(i);
        l_lasts(l_place) := l_last;
        l_owners(l_place) := l_place;
        l_names(l_place) := l_place;
        l_next_members(l_place) := l_place;
        l_sizes(l_place) := p_weights(l_place);
        l_powers(l_place) := power(p_weights(l_place), p_exponent);
        l_volumes(l_place) := l_sums(i);
        p_merges.volume := p_merges.volume + l_sums(i);
        l_changed_steps(l_place) := 0;
        l_totals(l_place) := 0d;
      end loop;
    end fetch_links;

    procedure add_links_of(p_cluster in pls_integer) is
      l_other pls_integer;
    begin
      for i in l_firsts(p_cluster) .. l_lasts(p_cluster) loop
        l_other := l_owners(l_others(i));
        if l_totals(l_other) > 0d then
          l_totals(l_other) := l_totals(l_other) + l_links(i);
        elsif l_other <> l_open then
          l_totals(l_other) := l_links(i);
          l_partner_count := l_partner_count + 1;
          l_partners(l_partner_count) := l_other;
        end if;
      end loop;
    end add_links_of;

    procedure open_cluster(p_cluster in pls_integer) is
      l_at pls_integer;
    begin
      if l_open = p_cluster then
        return;
      elsif l_open is not null then
        if l_partner_count > l_lasts(l_open) - l_firsts(l_open) + 1 then
          l_firsts(l_open) := l_others.count + 1;
        end if;
        l_at := l_firsts(l_open) - 1;
        for i in 1 .. l_partner_count loop
          l_others(l_at + i) := l_partners(i);
          l_links(l_at + i) := l_totals(l_partners(i));
          l_totals(l_partners(i)) := 0d;
        end loop;
        l_lasts(l_open) := l_at + l_partner_count;
      end if;
      l_open := p_cluster;
      l_partner_count := 0;
      add_links_of(p_cluster);
    end open_cluster;

    procedure offer(p_cluster in pls_integer, p_other in pls_integer, p_goodness in binary_double) is
      l_name pls_integer := l_names(p_cluster);
      l_other_name pls_integer := l_names(p_other);
      l_item pls_integer := 2 * (least(l_name, l_other_name) * c_pair_base + greatest(l_name, l_other_name))
        + case when l_name > l_other_name then 1 else 0 end;
    begin
      l_bid_items(p_cluster) := l_item;
      l_bid_steps(p_cluster) := l_step;
      jp_heap.put(l_bids, l_item, -p_goodness);
    end offer;

    -- The divisor is least for a partner of one row, which rules out most partners by their links alone.
    procedure bid_for_open_cluster is
      l_size binary_double := l_sizes(l_open);
      l_power binary_double := l_powers(l_open);
      l_other pls_integer;
      l_goodness binary_double;
      l_best pls_integer;
      l_best_goodness binary_double := 0d;
      l_least_divisor binary_double := 0.999999d * (power(l_size + 1d, p_exponent) - (l_power + 1d));
      l_links_needed binary_double := 0d;
    begin
      for i in 1 .. l_partner_count loop
        continue when l_totals(l_partners(i)) < l_links_needed;
        l_other := l_partners(i);
        l_goodness :=
          l_totals(l_other) / (power(l_size + l_sizes(l_other), p_exponent) - (l_power + l_powers(l_other)));
        if l_goodness >= l_best_goodness and (l_goodness > l_best_goodness or l_names(l_other) < l_names(l_best)) then
          l_best := l_other;
          l_best_goodness := l_goodness;
          l_links_needed := l_goodness * l_least_divisor;
        end if;
      end loop;
      if l_best is not null then
        offer(l_open, l_best, l_best_goodness);
      end if;
    end bid_for_open_cluster;

    procedure take_in(p_other in pls_integer) is
      l_member pls_integer := p_other;
    begin
      if l_bid_items.exists(p_other) then
        jp_heap.remove(l_bids, l_bid_items(p_other));
      end if;
      loop
        l_owners(l_member) := l_open;
        l_member := l_next_members(l_member);
        exit when l_member = p_other;
      end loop;
      -- Swapping two successors joins two rings of members.
      l_member := l_next_members(p_other);
      l_next_members(p_other) := l_next_members(l_open);
      l_next_members(l_open) := l_member;

      l_step := l_step + 1;
      l_changed_steps(l_open) := l_step;
      l_names(l_open) := least(l_names(l_open), l_names(p_other));
      l_sizes(l_open) := l_sizes(l_open) + l_sizes(p_other);
      l_powers(l_open) := power(l_sizes(l_open), p_exponent);
      l_volumes(l_open) := l_volumes(l_open) + l_volumes(p_other);
      l_totals(p_other) := 0d;
      for i in 1 .. l_partner_count loop
        if l_partners(i) = p_other then
          l_partners(i) := l_partners(l_partner_count);
          exit;
        end if;
      end loop;
      l_partner_count := l_partner_count - 1;
      add_links_of(p_other);
    end take_in;

    procedure settle_top_bid is
      l_goodness binary_double := -l_bids.priorities(1);
      l_item pls_integer := jp_heap.pop(l_bids);
      l_pair pls_integer := trunc(l_item / 2);
      l_low pls_integer := l_owners(trunc(l_pair / c_pair_base));
      l_high pls_integer := l_owners(mod(l_pair, c_pair_base));
      l_bidder pls_integer := case mod(l_item, 2) when 0 then l_low else l_high end;
      l_other pls_integer := l_low + l_high - l_bidder;
      l_merge t_step;
    begin
      open_cluster(l_bidder);
      if l_changed_steps(l_other) <= l_bid_steps(l_bidder) then
        l_merge.pair := l_pair;
        l_merge.goodness := l_goodness;
        l_merge.links := l_totals(l_other);
        l_merge.volume_product := l_volumes(l_bidder) * l_volumes(l_other);
        p_merges.steps(p_merges.steps.count + 1) := l_merge;
        take_in(l_other);
      end if;
      bid_for_open_cluster;
    end settle_top_bid;
  begin
    jp_rock_links.count_links(p_batch);
    fetch_links;
    for i in 1 .. l_places.count loop
      open_cluster(l_places(i));
      bid_for_open_cluster;
    end loop;
    while l_bids.items.count > 0 loop
      settle_top_bid;
    end loop;
  end merge_batch;

  -- Batches do not affect each other, so taking the best next step of any gives the order of one merge of them all.
  function all_merges(p_exponent in binary_double, p_weights in jp_heap.t_doubles) return t_merges is
    l_batch_count pls_integer;
    l_merges t_merges;
    l_heads jp_heap.t_heap;
    l_step_of jp_heap.t_wholes;
    l_batch_ends jp_heap.t_wholes;
    l_step pls_integer;
    l_ordered t_steps;

    procedure queue(p_step in pls_integer) is
    begin
      if p_step <= l_merges.steps.count then
        l_step_of(l_merges.steps(p_step).pair) := p_step;
        jp_heap.put(l_heads, l_merges.steps(p_step).pair, -l_merges.steps(p_step).goodness);
      end if;
    end queue;
  begin
    l_merges.volume := 0d;
    select max(p.batch_number) into l_batch_count from jp_work_rock_points p;
    for batch in 1 .. l_batch_count loop
      l_step := l_merges.steps.count + 1;
      merge_batch(batch, p_exponent, p_weights, l_merges);
      l_batch_ends(l_merges.steps.count) := batch;
      queue(l_step);
      jp_run.progress(batch, l_batch_count);
    end loop;
    while l_heads.items.count > 0 loop
      l_step := l_step_of(jp_heap.pop(l_heads));
      l_ordered(l_ordered.count + 1) := l_merges.steps(l_step);
      if not l_batch_ends.exists(l_step) then
        queue(l_step + 1);
      end if;
    end loop;
    l_merges.steps := l_ordered;
    return l_merges;
  end all_merges;

  -- Modularity (Newman and Girvan, 2004): the links within clusters, less those that chance would put there.
  function steps_by_modularity(p_merges in t_merges) return pls_integer is
    l_surplus binary_double := 0d;
    l_most binary_double := 0d;
    l_kept pls_integer := 0;
  begin
    for step in 1 .. p_merges.steps.count loop
      l_surplus := l_surplus + p_merges.steps(step).links - p_merges.steps(step).volume_product / p_merges.volume;
      if l_surplus >= l_most then
        l_most := l_surplus;
        l_kept := step;
      end if;
    end loop;
    return l_kept;
  end steps_by_modularity;

  procedure merge_points(p_exponent in binary_double, p_clusters in pls_integer, p_min_size in number) is
    l_point_ids jp_heap.t_wholes;
    l_weights jp_heap.t_doubles;
    l_groups jp_heap.t_wholes;
    l_merges t_merges;
    l_lows jp_heap.t_wholes;
    l_highs jp_heap.t_wholes;
    l_kept pls_integer;
  begin
    select p.point_id, cast(p.weight as binary_double)
    bulk collect into l_point_ids, l_weights
    from jp_work_rock_points p
    order by p.place;
    l_merges := all_merges(p_exponent, l_weights);
    for step in 1 .. l_merges.steps.count loop
      l_lows(step) := trunc(l_merges.steps(step).pair / c_pair_base);
      l_highs(step) := mod(l_merges.steps(step).pair, c_pair_base);
    end loop;
    l_kept := case
      when p_clusters is null then steps_by_modularity(l_merges)
      else jp_union.joins_to_keep(l_lows, l_highs, l_weights, p_min_size, p_clusters)
    end;
    jp_run.figure('merges', l_kept);

    l_groups := l_point_ids;
    for step in reverse 1 .. l_kept loop
      l_groups(l_highs(step)) := l_groups(l_lows(step));
    end loop;
    jp_work.clear('jp_work_groups');
    forall i in 1 .. l_groups.count
      insert into jp_work_groups (point_id, group_id) values (l_point_ids(i), l_groups(i));
    jp_work.filled('jp_work_groups');
  end merge_points;

end jp_rock_merges;
/
