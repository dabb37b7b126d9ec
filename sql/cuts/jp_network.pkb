create or replace package body jp_network as

  c_most_points constant pls_integer := 20000;
  c_most_edges constant pls_integer := 3000000;

  function line(p_slope in binary_double) return t_curve is
    l_curve t_curve;
  begin
    l_curve.base := 1d;
    l_curve.slope := p_slope;
    l_curve.bend := 0d;
    l_curve.flat_until := 0d;
    return l_curve;
  end line;

  function at_distance(p_curve in t_curve, p_distance in binary_double) return binary_double is
  begin
    return p_curve.base + (p_curve.slope + p_curve.bend * p_distance) * p_distance;
  end at_distance;

  procedure build(
    p_dataset in jp_dataset_data%rowtype,
    p_radius in binary_double,
    p_curve in t_curve,
    p_graph out nocopy t_graph
  ) is
    l_degrees jp_heap.t_wholes;
  begin
    jp_error.check_limit('distinct rows for this method', p_dataset.point_count, c_most_points);
    jp_run.resolved_number('radius', p_radius);
    jp_run.stage('pairs');
    jp_search.within_radius(p_dataset, p_radius, p_most_pairs => c_most_edges);
    jp_work.clear('jp_work_arcs0');
    insert into jp_work_arcs0 (from_id, to_id, strength)
    with edges as (
      select e.point_id, e.neighbour_id, p_curve.base + (p_curve.slope + p_curve.bend * e.x) * e.x as strength
      from (select w.point_id, w.neighbour_id, greatest(w.distance, p_curve.flat_until) as x from jp_work_pairs w) e
    )
    select e.point_id, e.neighbour_id, e.strength from edges e where e.strength > 0d
    union all
    select e.neighbour_id, e.point_id, e.strength from edges e where e.strength > 0d;
    jp_run.figure('edges', sql%rowcount / 2);
    jp_work.filled('jp_work_arcs0');

    execute immediate
      'select p.weight, coalesce(d.degree, 0)
      from ' || p_dataset.points_table || ' p
      left join (select from_id, count(*) as degree from jp_work_arcs0 group by from_id) d on d.from_id = p.point_id
      order by p.point_id'
      bulk collect into p_graph.row_counts, l_degrees;
    execute immediate
      'select a.to_id, a.strength * (f.weight * t.weight)
      from jp_work_arcs0 a
      join ' || p_dataset.points_table || ' f on f.point_id = a.from_id
      join ' || p_dataset.points_table || ' t on t.point_id = a.to_id
      order by a.from_id, a.to_id'
      bulk collect into p_graph.targets, p_graph.weights;
    p_graph.first_arcs(1) := 1;
    for v in 1 .. l_degrees.count loop
      p_graph.first_arcs(v + 1) := p_graph.first_arcs(v) + l_degrees(v);
    end loop;
    p_graph.twin_weight := at_distance(p_curve, p_curve.flat_until);
  end build;

  procedure store_groups(p_groups in jp_heap.t_wholes) is
    l_points jp_heap.t_wholes;
  begin
    for v in 1 .. p_groups.count loop
      l_points(v) := v;
    end loop;
    jp_work.clear('jp_work_groups');
    forall v in 1 .. p_groups.count
      insert into jp_work_groups (point_id, group_id) values (l_points(v), nullif(p_groups(v), 0));
    jp_work.filled('jp_work_groups');
  end store_groups;

end jp_network;
/
