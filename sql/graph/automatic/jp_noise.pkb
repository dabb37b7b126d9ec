create or replace package body jp_noise as

  -- A point with no list has no density, and one in a small group starts with no group.
  procedure place_points(p_dimension in binary_double, p_min_size in number) is
  begin
    jp_work.clear('jp_work_densities');
    insert into jp_work_densities (point_id, group_id, density)
    select /*+ use_hash(g r) */
      g.point_id,
      case when sum(r.weight) over (partition by g.group_id) >= p_min_size then g.group_id end,
      floor(jp_strength.c_unit * (r.crowding - p_dimension * ln(r.radius)) + 0.5d)
    from jp_work_groups g
    join jp_work_radii r on r.point_id = g.point_id;
    jp_work.filled('jp_work_densities');
  end place_points;

  -- Between clusters that have equal votes, the nearer neighbour decides.
  procedure adopt_stragglers is
  begin
    jp_work.clear('jp_work_groups');
    insert into jp_work_groups (point_id, group_id)
    select v.point_id, v.group_id
    from (
      select /*+ leading(n m) use_hash(m) */
        n.point_id,
        m.group_id,
        row_number() over (partition by n.point_id order by count(*) desc, min(n.neighbour_rank)) as place
      from (
        select /*+ no_merge */ w.point_id, w.neighbour_id, w.neighbour_rank
        from jp_work_neighbours w
        where w.point_id in (select s.point_id from jp_work_densities s where s.group_id is null)
      ) n
      join jp_work_densities m on m.point_id = n.neighbour_id
      where m.group_id is not null
      group by n.point_id, m.group_id
    ) v
    where v.place = 1;
    jp_work.filled('jp_work_groups');
    merge into jp_work_densities d
    using jp_work_groups a on (a.point_id = d.point_id)
    when matched then update set d.group_id = a.group_id;
    commit;
  end adopt_stragglers;

  -- Tukey's outer fence. Evenly spaced points have next to no spread, so an outlier's list must also be twice as
  -- wide as the median one.
  procedure set_fences(p_dimension in binary_double) is
    l_doubling constant pls_integer := floor(jp_strength.c_unit * p_dimension * ln(2d));
  begin
    jp_work.clear('jp_work_fences');
    insert into jp_work_fences (group_id, point_count, median_density, least_density)
    select q.group_id, q.point_count, q.middle, least(q.low - 3 * (q.high - q.low), q.middle - l_doubling)
    from (
      select
        d.group_id,
        count(*) as point_count,
        percentile_disc(0.25) within group (order by d.density) as low,
        percentile_disc(0.5) within group (order by d.density) as middle,
        percentile_disc(0.75) within group (order by d.density) as high
      from jp_work_densities d
      where d.group_id is not null
      group by d.group_id
    ) q;
    jp_work.filled('jp_work_fences');
  end set_fences;

  -- Scattered rows link to each other, as the rows of a dense cluster do not list them back. They differ from a
  -- sparse cluster in that many of their lists end in far denser clusters, and in more than one.
  -- The log density inside a normal cluster has a standard deviation of sqrt(dimension / 2); far is four of those.
  procedure drop_background(p_dimension in binary_double) is
    l_far constant pls_integer := floor(jp_strength.c_unit * 4d * sqrt(p_dimension / 2d));
    l_last_rank pls_integer;
  begin
    select max(n.neighbour_rank) into l_last_rank from jp_work_neighbours n;
    delete from jp_work_fences f
    where f.group_id in (
      select /*+ leading(n a b own far) use_hash(a b own far) */ own.group_id
      from jp_work_neighbours n
      join jp_work_densities a on a.point_id = n.point_id
      join jp_work_densities b on b.point_id = n.neighbour_id
      join jp_work_fences own on own.group_id = a.group_id
      join jp_work_fences far on far.group_id = b.group_id
      where n.neighbour_rank = l_last_rank and far.median_density > own.median_density + l_far
      group by own.group_id, own.point_count
      having count(*) * 8 > own.point_count and min(far.group_id) < max(far.group_id)
    );
    commit;
  end drop_background;

  procedure sort_out(p_dimension in number, p_min_size in number, p_drop_background in boolean) is
  begin
    place_points(p_dimension, p_min_size);
    adopt_stragglers;
    set_fences(p_dimension);
    if p_drop_background then
      drop_background(p_dimension);
    end if;
    jp_work.clear('jp_work_groups');
    insert into jp_work_groups (point_id, group_id)
    select /*+ use_hash(d f) */ d.point_id, d.group_id
    from jp_work_densities d
    join jp_work_fences f on f.group_id = d.group_id
    where d.density is null or d.density >= f.least_density;
    jp_work.filled('jp_work_groups');
  end sort_out;

end jp_noise;
/
