create or replace package body jp_density as

  procedure count_rows(p_dataset in jp_dataset_data%rowtype, p_pairs in varchar2) is
    l_ends constant varchar2(4000) := '(
      select point_id, neighbour_id from (' || p_pairs || ')
      union all
      select neighbour_id, point_id from (' || p_pairs || ')
      union all
      select point_id, point_id from ' || p_dataset.points_table || '
    ) s';
  begin
    if p_dataset.point_count = p_dataset.row_count then
      jp_work.refill('jp_work_link_rows', 'select s.point_id, count(*) from ' || l_ends || ' group by s.point_id');
    else
      jp_work.refill('jp_work_link_rows', '
        select /*+ ' || jp_work.streaming('s', 'p') || ' */ s.point_id, sum(p.weight)
        from ' || l_ends || '
        join ' || p_dataset.points_table || ' p on p.point_id = s.neighbour_id
        group by s.point_id');
    end if;
    jp_work.filled('jp_work_link_rows');
  end count_rows;

  -- A border row gets a single edge, so it cannot join two clusters to each other.
  procedure group_points(p_dataset in jp_dataset_data%rowtype, p_pairs in varchar2, p_min_points in number) is
    l_least constant varchar2(100) := jp_format.number_text(p_min_points);
    l_cores constant varchar2(200) := '(select point_id from jp_work_link_rows where row_count >= ' || l_least || ')';
    l_others constant varchar2(200) := '(select point_id from jp_work_link_rows where row_count < ' || l_least || ')';

    function between_sql(p_one in varchar2, p_other in varchar2, p_columns in varchar2) return varchar2 is
    begin
      return '
        select /*+ ' || jp_work.streaming('e', 'a b') || ' */ ' || p_columns || '
        from (' || p_pairs || ') e
        join ' || p_one || ' a on a.point_id = e.point_id
        join ' || p_other || ' b on b.point_id = e.neighbour_id';
    end between_sql;
  begin
    jp_work.refill('jp_work_edges', between_sql(l_cores, l_cores, 'e.point_id, e.neighbour_id'));
    jp_work.add_rows('jp_work_edges', '
      select point_id, core_id
      from (
        select point_id, core_id, row_number() over (partition by point_id order by distance, core_id) as place
        from (' || between_sql(l_others, l_cores, 'e.point_id, e.neighbour_id as core_id, e.distance') || '
          union all' || between_sql(l_cores, l_others, 'e.neighbour_id, e.point_id, e.distance') || ')
      )
      where place = 1');
    jp_work.filled('jp_work_edges');
    jp_components.find(p_dataset.point_count);

    delete from jp_work_groups g
    where g.group_id not in (
      select /*+ use_hash(c r) */ c.group_id
      from jp_work_groups c
      join jp_work_link_rows r on r.point_id = c.point_id
      where r.row_count >= p_min_points and c.group_id is not null
    );
    jp_work.filled('jp_work_groups');
  end group_points;

  -- Rounding up keeps distances that tie on paper on one side, and gives a number that a user can type again.
  function usual_reach(p_spreads in number) return number is
    l_lower binary_double;
    l_upper binary_double;
    l_reach number;
    l_digits pls_integer;
  begin
    select
      percentile_disc(0.25) within group (order by r.distance), percentile_disc(0.75) within group (order by r.distance)
    into l_lower, l_upper
    from (select max(n.distance) as distance from jp_work_neighbours n group by n.point_id) r;
    l_reach := least((l_upper + p_spreads * (l_upper - l_lower)) * 1.000001d, jp_format.c_largest);
    if nvl(l_reach, 0) = 0 then
      return 0;
    end if;
    l_digits := 2 - floor(ln(l_reach) / ln(10));
    return round(l_reach + power(10, -l_digits) / 2, l_digits);
  end usual_reach;

end jp_density;
/
