create or replace package body jp_projection as

  c_most_landmarks constant pls_integer := 300;
  c_least_landmarks constant pls_integer := 30;
  -- Where more steps would still move the axes, the next ones are almost as good.
  c_steps constant pls_integer := 25;

  function as_they_are(p_dataset in jp_dataset_data%rowtype, p_seed in number) return jp_axis_data%rowtype is
    l_features jp_scaling.t_features := jp_scaling.stored(p_dataset.dataset_id);
    -- Latitude comes first in the data, and goes up the page.
    l_across pls_integer := case when p_dataset.kind = 'places' then 2 else 1 end;
    l_suffix varchar2(30) := case when jp_terms.is_direction(p_dataset) then ' / row_length' end;
    l_up varchar2(4000) := jp_random.fraction_sql('p.point_id', p_seed, 2);
    l_axes jp_axis_data%rowtype;

    function unscaled_sql(p_feature in pls_integer) return varchar2 is
    begin
      return jp_terms.number_sql(p_dataset, p_feature) || case when p_dataset.kind = 'numeric' and l_suffix is null then
        ' * ' || jp_format.literal(l_features(p_feature).spread)
          || ' + ' || jp_format.literal(l_features(p_feature).centre)
      end;
    end unscaled_sql;
  begin
    l_axes.layout := 'columns';
    l_axes.x_title := l_features(l_across).column_name || l_suffix;
    if l_features.count = 2 then
      l_axes.y_title := l_features(3 - l_across).column_name || l_suffix;
      l_up := unscaled_sql(3 - l_across);
    end if;
    jp_work.refill('jp_work_axes', 'select 0, p.point_id, ' || unscaled_sql(l_across) || ', ' || l_up || '
      from jp_work_drawn d
      join ' || p_dataset.points_table || ' p on p.point_id = d.point_id');
    return l_axes;
  end as_they_are;

  -- Gower, Hamming, Jaccard and cosine distances behave as the squares of straight-line ones.
  function squares_sql(p_dataset in jp_dataset_data%rowtype, p_points in pls_integer, p_landmarks in pls_integer)
    return clob
  is
    l_dataset jp_dataset_data%rowtype := p_dataset;
  begin
    if jp_members.has_coordinates(p_dataset) then
      l_dataset.metric := 'sqeuclidean';
    end if;
    return 'select point_id, other_id, distance'
      || case when p_dataset.kind = 'pairs' then ' * distance' end || ' as squared
      from (' || jp_members.distances_sql(
        l_dataset,
        'select point_id, cluster_id from jp_work_drawn where draw <= ' || p_points,
        'select point_id, cluster_id, stands_for from jp_work_drawn where draw <= ' || p_landmarks
      ) || ')';
  end squares_sql;

  -- Orthogonal iteration: multiply both axes by the matrix, take from y its part along x, and bring each to length 1.
  procedure turn_axes(p_step in pls_integer) is
  begin
    insert into jp_work_axes (step, point_id, x, y)
    with moved as (
      select /*+ use_hash(b a) */ b.point_id, sum(b.product * a.x) as x, sum(b.product * a.y) as y
      from jp_work_products b
      join jp_work_axes a on a.point_id = b.other_id
      where a.step = p_step - 1
      group by b.point_id
    ),
    first_axis as (
      select m.point_id, coalesce(m.x / nullif(sqrt(sum(m.x * m.x) over ()), 0d), 0d) as x, m.y from moved m
    ),
    upright as (
      select f.point_id, f.x, f.y - f.x * sum(f.x * f.y) over () as y, sum(f.y * f.y) over () as square_before
      from first_axis f
    )
    -- Of points on a line, only rounding error is left for y.
    select p_step, u.point_id, u.x,
      case when sum(u.y * u.y) over () > u.square_before * 1e-24d then u.y / sqrt(sum(u.y * u.y) over ()) else 0d end
    from upright u;
  end turn_axes;

  function by_landmarks(p_dataset in jp_dataset_data%rowtype, p_seed in number) return jp_axis_data%rowtype is
    l_points pls_integer;
    l_landmarks pls_integer;
    l_squares clob;
    l_x_scatter binary_double;
    l_y_scatter binary_double;
    l_scatter binary_double;
    l_axes jp_axis_data%rowtype;

    function factor(p_scatter in binary_double) return binary_double is
    begin
      if p_scatter > l_scatter * 1e-12d then
        return -0.5d / sqrt(p_scatter);
      end if;
      return 0d;
    end factor;
  begin
    select count(*) into l_points from jp_work_drawn;
    l_landmarks := least(
      c_most_landmarks, greatest(c_least_landmarks, floor(jp_members.affordable_pairs(p_dataset) / l_points))
    );
    l_squares := squares_sql(p_dataset, l_landmarks, l_landmarks);
    jp_work.refill('jp_work_products', 'select point_id, other_id,
        -0.5d * (squared - avg(squared) over (partition by point_id) - avg(squared) over (partition by other_id)
          + avg(squared) over ())
      from (' || l_squares || ')');
    jp_work.refill('jp_work_axes', 'select 1, point_id, ' || jp_random.fraction_sql('point_id', p_seed, 2) || ', '
      || jp_random.fraction_sql('point_id', p_seed, 3) || ' from jp_work_drawn where draw <= ' || l_landmarks);
    for l_step in 2 .. c_steps loop
      turn_axes(l_step);
    end loop;
    select /*+ use_hash(b a o) */ sum(b.product * a.x * o.x), sum(b.product * a.y * o.y),
      sum(case when b.point_id = b.other_id then b.product end)
    into l_x_scatter, l_y_scatter, l_scatter
    from jp_work_products b
    join jp_work_axes a on a.point_id = b.point_id and a.step = c_steps
    join jp_work_axes o on o.point_id = b.other_id and o.step = c_steps;

    l_squares := squares_sql(p_dataset, l_points, l_landmarks);
    execute immediate
      'insert into jp_work_axes (step, point_id, x, y)
      select 0, point_id, (x - avg(x) over ()) * :x_factor, (y - avg(y) over ()) * :y_factor
      from (
        select /*+ use_hash(s a) */ s.point_id, sum(s.squared * a.x) as x, sum(s.squared * a.y) as y
        from (' || l_squares || ') s
        join jp_work_axes a on a.point_id = s.other_id
        where a.step = ' || to_char(c_steps) || '
        group by s.point_id
      )'
      using factor(l_x_scatter), factor(l_y_scatter);
    commit;
    l_axes.layout := 'linear';
    l_axes.x_title := 'Component 1';
    l_axes.y_title := 'Component 2';
    l_axes.kept_share := least((l_x_scatter + greatest(l_y_scatter, 0d)) / nullif(l_scatter, 0d), 1d);
    return l_axes;
  end by_landmarks;

  function placed(p_dataset in jp_dataset_data%rowtype, p_seed in number) return jp_axis_data%rowtype is
  begin
    if p_dataset.kind = 'places' or (p_dataset.kind = 'numeric' and p_dataset.dimensions <= 2) then
      return as_they_are(p_dataset, p_seed);
    end if;
    return by_landmarks(p_dataset, p_seed);
  end placed;

end jp_projection;
/
