create or replace package body jp_distance as

  function is_inline(p_dataset in jp_dataset_data%rowtype) return boolean is
  begin
    return p_dataset.kind in ('numeric', 'places', 'mixed', 'categories');
  end is_inline;

  procedure of_pairs(
    p_dataset in jp_dataset_data%rowtype,
    p_pairs in varchar2,
    p_left in varchar2 default null,
    p_right in varchar2 default null
  ) is
    l_left varchar2(128) := nvl(p_left, p_dataset.points_table);
    l_right varchar2(128) := nvl(p_right, p_dataset.points_table);
    l_joined varchar2(4000) := '
      from ' || p_pairs || ' p
      join ' || l_left || ' a on a.point_id = p.point_id
      join ' || l_right || ' b on b.point_id = p.neighbour_id';
    l_farthest binary_double;
    l_query clob;
  begin
    if is_inline(p_dataset) then
      l_query := 'select /*+ use_hash(p a b) */ p.point_id, p.neighbour_id, '
        || jp_metric.distance_sql(p_dataset, 'a', 'b') || l_joined;
    elsif p_dataset.kind = 'sequences' then
      l_query := jp_lcs.distances_sql(p_dataset, p_pairs, l_left, l_right);
    elsif p_dataset.kind = 'pairs' then
      select coalesce(max(g.distance), 1d)
      into l_farthest
      from jp_pair_data g
      where g.dataset_id = p_dataset.dataset_id;
      l_query := 'select /*+ use_hash(p a b g) */ p.point_id, p.neighbour_id,
        case when a.x1 = b.x1 then 0d else coalesce(g.distance, ' || jp_format.literal(l_farthest) || ') end'
        || l_joined || '
      left join jp_pair_data g on g.dataset_id = ' || p_dataset.dataset_id || '
        and g.content_id = cast(a.x1 as number(9)) and g.other_id = cast(b.x1 as number(9))';
    else
      l_query := jp_overlap.distances_sql(p_dataset, p_pairs, l_left, l_right);
    end if;
    jp_work.refill('jp_work_pairs', l_query);
    jp_work.filled('jp_work_pairs');
  end of_pairs;

  procedure of_all_pairs(p_dataset in jp_dataset_data%rowtype, p_points in varchar2) is
  begin
    jp_work.clear('jp_work_edges');
    execute immediate
      'insert into jp_work_edges (point_id, neighbour_id)
      select a.point_id, b.point_id from ' || p_points || ' a join ' || p_points || ' b on a.point_id < b.point_id';
    jp_work.filled('jp_work_edges');
    of_pairs(p_dataset, 'jp_work_edges');
    jp_work.clear('jp_work_edges');
  end of_all_pairs;

end jp_distance;
/
