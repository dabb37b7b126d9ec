create or replace package body jp_chameleon as

  c_most_points constant pls_integer := 2000000;
  c_most_clusters constant pls_integer := 1000;

  -- The graph that PL/SQL works on has about this many cells, however many rows there are.
  c_least_cells constant pls_integer := 1500;
  c_most_cells constant pls_integer := 20000;
  c_cells_in_part constant pls_integer := 6;

  -- Parts that have a border are named below this, so two names make one heap item.
  c_pair_base constant pls_integer := 32768;

  -- Borders are wide if more than this share of the clusters' strength crosses them.
  c_wide_share constant binary_double := 0.15d;

  type t_settings is record (
    cluster_count pls_integer,
    alpha binary_double,
    min_score binary_double,
    may_stop_early boolean
  );

  -- A step at which merging could stop. Less cost is better. leaders are the parts that become the clusters,
  -- if their number is given, and leak is the share of strength that crosses borders.
  type t_stop is record (merge_count pls_integer, cost binary_double, leak binary_double, leaders jp_heap.t_heap);

  -- A part of one cell has no bisection, so the border stands in for it and it counts neither for nor against.
  function score(
    p_parts in jp_parts.t_parts,
    p_part in pls_integer,
    p_other in pls_integer,
    p_alpha in binary_double
  ) return binary_double is
    l_border jp_bisect.t_cut := p_parts.borders(p_part)(p_other);
    l_one jp_bisect.t_cut := p_parts.inner_cuts(p_part);
    l_two jp_bisect.t_cut := p_parts.inner_cuts(p_other);
    l_mean binary_double := l_border.strength / l_border.edge_count;
    l_share binary_double := p_parts.row_counts(p_part) / (p_parts.row_counts(p_part) + p_parts.row_counts(p_other));
    l_interconnectivity binary_double :=
      2d * l_border.strength / (nvl(l_one.strength, l_border.strength) + nvl(l_two.strength, l_border.strength));
    l_closeness binary_double := l_mean / (
      l_share * nvl(l_one.strength / l_one.edge_count, l_mean)
      + (1d - l_share) * nvl(l_two.strength / l_two.edge_count, l_mean)
    );
  begin
    return l_interconnectivity * power(l_closeness, p_alpha);
  end score;

  function pair_of(p_part in pls_integer, p_other in pls_integer) return pls_integer is
  begin
    return least(p_part, p_other) * c_pair_base + greatest(p_part, p_other);
  end pair_of;

  procedure score_borders(
    p_parts in jp_parts.t_parts,
    p_part in pls_integer,
    p_alpha in binary_double,
    p_pairs in out nocopy jp_heap.t_heap
  ) is
    l_other pls_integer := p_parts.borders(p_part).first;
  begin
    while l_other is not null loop
      jp_heap.put(p_pairs, pair_of(p_part, l_other), -score(p_parts, p_part, l_other, p_alpha));
      l_other := p_parts.borders(p_part).next(l_other);
    end loop;
  end score_borders;

  -- Moves the largest parts from p_rest, largest on top, to p_leaders, smallest on top, until it holds p_count.
  procedure choose_leaders(
    p_parts in jp_parts.t_parts,
    p_count in pls_integer,
    p_leaders in out nocopy jp_heap.t_heap,
    p_rest in out nocopy jp_heap.t_heap
  ) is
    l_part pls_integer;
  begin
    while p_rest.items.count > 0
      and (p_leaders.items.count < p_count or -p_rest.priorities(1) > p_leaders.priorities(1))
    loop
      l_part := jp_heap.pop(p_rest);
      jp_heap.put(p_leaders, l_part, p_parts.row_counts(l_part));
      if p_leaders.items.count > p_count then
        l_part := jp_heap.pop(p_leaders);
        jp_heap.put(p_rest, l_part, -p_parts.row_counts(l_part));
      end if;
    end loop;
  end choose_leaders;

  function mean_leak(p_parts in jp_parts.t_parts, p_leaders in jp_heap.t_heap) return binary_double is
    l_sum binary_double := 0d;
  begin
    for i in 1 .. p_leaders.items.count loop
      l_sum := l_sum + p_parts.outer_strengths(p_leaders.items(i)) / p_parts.volumes(p_leaders.items(i));
    end loop;
    return l_sum / p_leaders.items.count;
  end mean_leak;

  procedure consider(
    p_best in out nocopy t_stop,
    p_merge_count in pls_integer,
    p_cost in binary_double,
    p_leak in binary_double,
    p_leaders in jp_heap.t_heap
  ) is
  begin
    if p_best.cost is null or p_cost <= p_best.cost then
      p_best.merge_count := p_merge_count;
      p_best.cost := p_cost;
      p_best.leak := p_leak;
      p_best.leaders := p_leaders;
    end if;
  end consider;

  -- Phase 2, on a copy of the parts. Scraps of noise merge last of all, so to stop at the count wanted would join
  -- true clusters and keep the scraps. p_clearest is the step when that many largest parts stood most clearly apart,
  -- or with no count the last. p_most_modular is the step of greatest modularity (Newman and Girvan, 2004)
  -- before any merged part has twice the mean volume of the clusters wanted.
  procedure try_merges(
    p_graph in jp_coarse.t_graph,
    p_settings in t_settings,
    p_parts in jp_parts.t_parts,
    p_merges out nocopy jp_heap.t_wholes,
    p_clearest out nocopy t_stop,
    p_most_modular out nocopy t_stop
  ) is
    l_parts jp_parts.t_parts := p_parts;
    l_pairs jp_heap.t_heap;
    l_leaders jp_heap.t_heap;
    l_rest jp_heap.t_heap;
    l_part pls_integer := p_parts.cells.first;
    l_other pls_integer;
    l_third pls_integer;
    l_sides jp_bisect.t_sides;
    l_cut jp_bisect.t_cut;
    l_leak binary_double;
    l_volume binary_double := 0d;
    l_largest binary_double := 0d;
    l_crossing binary_double := 0d;
    -- How much the strength that chance would put within parts has grown.
    l_chance binary_double := 0d;
  begin
    while l_part is not null loop
      score_borders(l_parts, l_part, p_settings.alpha, l_pairs);
      jp_heap.put(l_rest, l_part, -l_parts.row_counts(l_part));
      l_volume := l_volume + l_parts.volumes(l_part);
      l_crossing := l_crossing + l_parts.outer_strengths(l_part);
      l_part := l_parts.cells.next(l_part);
    end loop;
    loop
      if p_settings.cluster_count is null then
        p_clearest.merge_count := p_merges.count;
      else
        choose_leaders(l_parts, p_settings.cluster_count, l_leaders, l_rest);
        l_leak := mean_leak(l_parts, l_leaders);
        -- The root is a mild preference against a tiny cluster.
        consider(p_clearest, p_merges.count, l_leak / sqrt(l_leaders.priorities(1)), l_leak, l_leaders);
      end if;
      if l_largest * nvl(p_settings.cluster_count, 1) <= 2d * l_volume then
        consider(p_most_modular, p_merges.count, l_crossing + l_chance, l_crossing / l_volume, l_leaders);
      end if;
      exit when l_pairs.items.count = 0
        or l_parts.cells.count <= p_settings.cluster_count
        or -l_pairs.priorities(1) < p_settings.min_score;

      p_merges(p_merges.count + 1) := l_pairs.items(1);
      l_part := trunc(l_pairs.items(1) / c_pair_base);
      l_other := mod(l_pairs.items(1), c_pair_base);
      l_third := l_parts.borders(l_other).first;
      while l_third is not null loop
        jp_heap.remove(l_pairs, pair_of(l_other, l_third));
        l_third := l_parts.borders(l_other).next(l_third);
      end loop;
      l_crossing := l_crossing - 2d * l_parts.borders(l_part)(l_other).strength;
      l_chance := l_chance + 2d * l_parts.volumes(l_part) * l_parts.volumes(l_other) / l_volume;
      jp_parts.absorb(l_parts, l_part, l_other);
      l_largest := greatest(l_largest, l_parts.volumes(l_part));
      jp_bisect.bisect(p_graph, l_parts.cells(l_part), l_sides, l_cut);
      l_parts.inner_cuts(l_part) := l_cut;
      score_borders(l_parts, l_part, p_settings.alpha, l_pairs);

      jp_heap.remove(l_leaders, l_part);
      jp_heap.remove(l_leaders, l_other);
      jp_heap.remove(l_rest, l_other);
      jp_heap.put(l_rest, l_part, -l_parts.row_counts(l_part));
    end loop;
  end try_merges;

  -- Each part but the leaders, smallest first, joins the one with which it has the strongest border.
  -- Where borders are wide that would always be the largest, so there strength counts per volume.
  procedure absorb_the_rest(
    p_parts in out nocopy jp_parts.t_parts,
    p_leaders in jp_heap.t_heap,
    p_is_wide in boolean
  ) is
    l_rest jp_heap.t_heap;
    l_part pls_integer := p_parts.cells.first;
    l_other pls_integer;
    l_pull binary_double;
    l_best pls_integer;
    l_best_pull binary_double;
  begin
    while l_part is not null loop
      if not p_leaders.places.exists(l_part) then
        jp_heap.put(l_rest, l_part, p_parts.row_counts(l_part));
      end if;
      l_part := p_parts.cells.next(l_part);
    end loop;
    while l_rest.items.count > 0 loop
      l_part := jp_heap.pop(l_rest);
      l_other := p_parts.borders(l_part).first;
      continue when l_other is null;
      l_best_pull := 0d;
      while l_other is not null loop
        l_pull :=
          p_parts.borders(l_part)(l_other).strength / case when p_is_wide then p_parts.volumes(l_other) else 1d end;
        if l_pull > l_best_pull then
          l_best := l_other;
          l_best_pull := l_pull;
        end if;
        l_other := p_parts.borders(l_part).next(l_other);
      end loop;
      jp_parts.absorb(p_parts, l_best, l_part);
      if l_rest.places.exists(l_best) then
        jp_heap.put(l_rest, l_best, p_parts.row_counts(l_best));
      end if;
    end loop;
  end absorb_the_rest;

  -- The group of each cell, as jp_coarse.spread takes it.
  function grouped(p_graph in jp_coarse.t_graph, p_part_size in number, p_settings in t_settings)
    return jp_heap.t_wholes
  is
    l_parts jp_parts.t_parts;
    l_merges jp_heap.t_wholes;
    l_stop t_stop;
    l_most_modular t_stop;
    l_is_wide boolean;
    l_groups jp_heap.t_wholes;
  begin
    if p_graph.row_counts.count = 0 then
      return l_groups;
    end if;
    jp_parts.split_graph(p_graph, p_part_size, p_settings.cluster_count, l_parts);
    jp_run.stage('merging');
    try_merges(p_graph, p_settings, l_parts, l_merges, l_stop, l_most_modular);
    -- Across wide borders, as in text, every merged part has a weak bisection and so goes on to swallow the rest.
    l_is_wide := p_settings.may_stop_early and nvl(l_stop.leak, l_most_modular.leak) > c_wide_share;
    if l_is_wide then
      l_stop := l_most_modular;
      jp_run.notice('the clusters have no clear borders, so merging stopped at the greatest modularity');
    end if;
    jp_run.figure('merges', l_stop.merge_count);
    for i in 1 .. l_stop.merge_count loop
      jp_parts.absorb(l_parts, trunc(l_merges(i) / c_pair_base), mod(l_merges(i), c_pair_base));
    end loop;
    if p_settings.cluster_count is null then
      return jp_parts.part_of_cells(l_parts);
    elsif l_stop.leaders.items.count < p_settings.cluster_count then
      jp_run.notice('the neighbour graph splits into only ' || l_stop.leaders.items.count || ' parts');
    end if;

    absorb_the_rest(l_parts, l_stop.leaders, l_is_wide);
    l_groups := jp_parts.part_of_cells(l_parts);
    for cell in 1 .. l_groups.count loop
      if not l_stop.leaders.places.exists(l_groups(cell)) then
        l_groups(cell) := -l_groups(cell);
      end if;
    end loop;
    return l_groups;
  end grouped;

  -- Parts of under 30 rows have cuts too ragged to compare, but a cluster should still hold several parts.
  function chosen_part_size(p_row_count in number, p_clusters in number) return number is
  begin
    return greatest(3, ceil(least(greatest(30, 0.015 * p_row_count), p_row_count / (4 * nvl(p_clusters, 2)))));
  end chosen_part_size;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_k in number default null,
    p_alpha in number default null,
    p_part_size in number default null,
    p_min_score in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_alpha number := nvl(p_alpha, 4);
    l_min_score number := case when p_clusters is null then nvl(p_min_score, 0.1) end;
    l_dataset jp_dataset_data%rowtype;
    l_settings t_settings;
    l_k pls_integer;
    l_part_size number;
    l_graph jp_coarse.t_graph;
  begin
    jp_run.begin_run(p_name, 'chameleon', 'jp_chameleon.run');
    jp_stages.accept_k(p_k);
    jp_argument.take_whole('clusters', p_clusters, 1, c_most_clusters);
    jp_argument.take_number('alpha', p_alpha, 0, 10);
    jp_argument.take_whole('part_size', p_part_size, 1);
    jp_argument.take_number('min_score', p_min_score, 0);
    jp_argument.take_whole('min_size', p_min_size, 1);
    if p_clusters is not null and p_min_score is not null then
      jp_error.fail(jp_error.c_bad_argument, 'clusters and min_score both say when merging stops; give only one');
    end if;
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    jp_error.check_limit('distinct rows for the chameleon method', l_dataset.point_count, c_most_points);
    jp_error.check_whole('clusters', p_clusters, 1, l_dataset.point_count);

    l_part_size := coalesce(p_part_size, chosen_part_size(l_dataset.row_count, p_clusters));
    l_settings.cluster_count := p_clusters;
    l_settings.alpha := l_alpha;
    l_settings.min_score := l_min_score;
    -- With no count to go by, the greatest modularity would cut up a single round cluster of plain numbers.
    l_settings.may_stop_early :=
      p_clusters is not null or (p_min_score is null and (l_dataset.metric = 'cosine' or l_dataset.kind = 'sets'));
    jp_run.resolved_number('clusters', p_clusters);
    jp_run.resolved_number('alpha', l_alpha);
    jp_run.resolved_number('part_size', l_part_size);
    jp_run.resolved_number('min_score', l_min_score);

    l_k := jp_stages.find_neighbours(
      l_dataset,
      coalesce(p_k, least(20, ceil(sqrt(l_dataset.point_count) / 2) + 1, l_dataset.point_count - 1))
    );
    jp_run.stage('parts');
    jp_coarse.build(
      l_dataset,
      l_k,
      least(c_most_cells, greatest(c_least_cells, c_cells_in_part * l_dataset.row_count / l_part_size)),
      l_graph
    );
    jp_coarse.spread(l_dataset, grouped(l_graph, l_part_size, l_settings));
    jp_run.stage('labels');
    jp_result.store_labels(
      l_dataset,
      coalesce(p_min_size, case when p_clusters is null then ceil(l_dataset.row_count / 200) end)
    );
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_chameleon;
/
