create or replace package body jp_mates as

  c_sample constant pls_integer := 500;
  c_bins constant pls_integer := 200;
  c_steps constant pls_integer := 60;
  c_affordable_pairs constant binary_double := 1e6d;

  -- Bins in order of distance. The shares of pairs of rows add up to 1, and so do those of pairs of points.
  type t_histogram is record (
    distances jp_heap.t_doubles,
    row_shares jp_heap.t_doubles,
    point_shares jp_heap.t_doubles
  );
  type t_gaussian is record (prior_share binary_double, mean binary_double, spread binary_double);
  type t_mixture is record (mates t_gaussian, strangers t_gaussian);

  function histogram(p_dataset in jp_dataset_data%rowtype, p_seed in number) return t_histogram is
    l_sample constant varchar2(128) := jp_random.sample_points(p_dataset, c_sample, p_seed);
    l_histogram t_histogram;
  begin
    jp_distance.of_all_pairs(p_dataset, l_sample);
    -- A bin stands at its greatest distance, which unlike a mean does not depend on the order of a sum.
    execute immediate
      'select max(distance), sum(row_pairs) / sum(sum(row_pairs)) over (), count(*) / sum(count(*)) over ()
      from (
        select w.distance, a.weight * b.weight as row_pairs,
          floor(' || c_bins || ' * (rank() over (order by w.distance) - 1) / count(*) over ()) as bin
        from jp_work_pairs w
        join ' || l_sample || ' a on a.point_id = w.point_id
        join ' || l_sample || ' b on b.point_id = w.neighbour_id
      )
      group by bin
      order by bin'
      bulk collect into l_histogram.distances, l_histogram.row_shares, l_histogram.point_shares;
    return l_histogram;
  end histogram;

  function gaussian_of(p_histogram in t_histogram, p_shares in jp_heap.t_doubles) return t_gaussian is
    l_range constant binary_double := p_histogram.distances(p_shares.count) - p_histogram.distances(1);
    l_gaussian t_gaussian;
    l_total binary_double := 1e-300d;
    l_sum binary_double := 0d;
    l_squares binary_double := 0d;
  begin
    for b in 1 .. p_shares.count loop
      l_total := l_total + p_shares(b);
      l_sum := l_sum + p_shares(b) * p_histogram.distances(b);
      l_squares := l_squares + p_shares(b) * p_histogram.distances(b) * p_histogram.distances(b);
    end loop;
    l_gaussian.prior_share := l_total;
    l_gaussian.mean := l_sum / l_total;
    -- The floor keeps a Gaussian from closing on a single distance.
    l_gaussian.spread := sqrt(
      greatest(l_squares / l_total - l_gaussian.mean * l_gaussian.mean, l_range * l_range * 1e-4d)
    );
    return l_gaussian;
  end gaussian_of;

  function log_ratio_of(p_mixture in t_mixture) return jp_network.t_curve is
    l_mates constant t_gaussian := p_mixture.mates;
    l_others constant t_gaussian := p_mixture.strangers;
    l_mates_pull constant binary_double := 0.5d / (l_mates.spread * l_mates.spread);
    l_others_pull constant binary_double := 0.5d / (l_others.spread * l_others.spread);
    l_curve jp_network.t_curve;
  begin
    l_curve.base := ln(l_mates.prior_share * l_others.spread / (l_others.prior_share * l_mates.spread))
      + l_others_pull * l_others.mean * l_others.mean - l_mates_pull * l_mates.mean * l_mates.mean;
    l_curve.slope := 2d * (l_mates_pull * l_mates.mean - l_others_pull * l_others.mean);
    l_curve.bend := l_others_pull - l_mates_pull;
    -- Rows that are closer than typical mates are no less likely to be mates.
    l_curve.flat_until := l_mates.mean;
    return l_curve;
  end log_ratio_of;

  -- Starts with the first p_mate_bins as mates.
  function mixture_from(p_histogram in t_histogram, p_mate_bins in pls_integer) return t_mixture is
    l_mates jp_heap.t_doubles;
    l_others jp_heap.t_doubles;
    l_mixture t_mixture;
    l_curve jp_network.t_curve;
    l_chance binary_double;
  begin
    for l_step in 0 .. c_steps loop
      for b in 1 .. p_histogram.distances.count loop
        if l_step = 0 then
          l_chance := case when b <= p_mate_bins then 1d else 0d end;
        else
          l_chance := 1d / (1d + exp(least(-jp_network.at_distance(l_curve, p_histogram.distances(b)), 700d)));
        end if;
        l_mates(b) := p_histogram.row_shares(b) * l_chance;
        l_others(b) := p_histogram.row_shares(b) * (1d - l_chance);
      end loop;
      l_mixture.mates := gaussian_of(p_histogram, l_mates);
      l_mixture.strangers := gaussian_of(p_histogram, l_others);
      l_curve := log_ratio_of(l_mixture);
    end loop;
    return l_mixture;
  end mixture_from;

  -- The likeliest mixture often just halves the other pairs, so take the one whose mates stand out most.
  function best_mixture(p_histogram in t_histogram) return t_mixture is
    l_bins pls_integer := 1;
    l_tried t_mixture;
    l_best t_mixture;
    l_gap binary_double;
    l_best_gap binary_double := -binary_double_infinity;
  begin
    while l_bins < p_histogram.distances.count loop
      l_tried := mixture_from(p_histogram, l_bins);
      l_gap := (l_tried.strangers.mean - l_tried.mates.mean) / (l_tried.strangers.spread + l_tried.mates.spread);
      if l_gap > l_best_gap then
        l_best := l_tried;
        l_best_gap := l_gap;
      end if;
      l_bins := l_bins * 3;
    end loop;
    return l_best;
  end best_mixture;

  function fitted(p_dataset in jp_dataset_data%rowtype, p_seed in number) return t_model is
    l_points constant binary_double := p_dataset.point_count;
    l_histogram t_histogram;
    l_mixture t_mixture;
    l_model t_model;
    l_far binary_double;
    l_middle binary_double;
    l_share binary_double := 0d;
    l_beyond binary_double := 1e-300d;
  begin
    jp_run.stage('model');
    l_histogram := histogram(p_dataset, p_seed);
    if l_histogram.distances.count = 1 then
      -- One distance only, as in a graph with no weights: an edge counts for as much as its absence counts against.
      l_model.log_ratio := jp_network.line(0d);
      l_model.radius := l_histogram.distances(1);
      l_model.missing_weight := -1d;
      return l_model;
    end if;
    l_mixture := best_mixture(l_histogram);
    l_model.log_ratio := log_ratio_of(l_mixture);
    -- Where mates are too rare ever to be the likelier, those that are typical of them still count as mates.
    l_model.log_ratio.base := l_model.log_ratio.base
      - least(jp_network.at_distance(l_model.log_ratio, l_mixture.mates.mean + l_mixture.mates.spread), 0d);
    l_model.radius := l_mixture.mates.mean;
    l_far := l_mixture.strangers.mean;
    for l_halving in 1 .. 40 loop
      l_middle := (l_model.radius + l_far) / 2d;
      if jp_network.at_distance(l_model.log_ratio, l_middle) > 0d then
        l_model.radius := l_middle;
      else
        l_far := l_middle;
      end if;
    end loop;

    l_model.missing_weight := 0d;
    for b in 1 .. l_histogram.distances.count loop
      l_share := l_share + l_histogram.point_shares(b);
      if l_model.affordable_radius is null and l_share * l_points * l_points / 2d > c_affordable_pairs then
        l_model.affordable_radius := l_histogram.distances(greatest(b - 1, 1));
      end if;
      if l_histogram.distances(b) > l_model.radius then
        l_beyond := l_beyond + l_histogram.row_shares(b);
        l_model.missing_weight := l_model.missing_weight
          + l_histogram.row_shares(b) * least(jp_network.at_distance(l_model.log_ratio, l_histogram.distances(b)), 0d);
      end if;
    end loop;
    l_model.missing_weight := l_model.missing_weight / l_beyond;
    return l_model;
  end fitted;

  function chosen_radius(p_model in t_model, p_times in binary_double default 1d) return binary_double is
  begin
    if p_model.affordable_radius < p_times * p_model.radius then
      jp_run.notice('The radius was cut to take in about a million pairs, so large clusters may come out in pieces');
      return p_model.affordable_radius;
    end if;
    return p_times * p_model.radius;
  end chosen_radius;

end jp_mates;
/
