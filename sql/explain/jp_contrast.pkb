create or replace package body jp_contrast as

  c_least_references constant pls_integer := 10;

  -- The mean of longitudes on both sides of the date line is the far side of the Earth.
  procedure centre_places(p_dataset in jp_dataset_data%rowtype) is
    l_centroids varchar2(128) := jp_validity.centroids(p_dataset);
  begin
    execute immediate
      'merge into jp_work_traits t
      using (
        select p.cluster_id, ' || jp_terms.number_sql(p_dataset, 1) || ' as x1, ' || jp_terms.number_sql(p_dataset, 2)
          || ' as x2 from ' || l_centroids || ' p
      ) c on (c.cluster_id = t.cluster_id)
      when matched then update set t.inside = case t.feature_number when 1 then c.x1 else c.x2 end, t.deviation = null';
    commit;
  end centre_places;

  procedure find_traits(p_dataset in jp_dataset_data%rowtype) is
    l_cells clob;
  begin
    jp_work.clear('jp_work_traits');
    if not jp_terms.has_terms(p_dataset) then
      return;
    end if;
    l_cells := jp_terms.cells_sql(p_dataset, 'jp_work_members');
    -- Numbers are measured from their column's least value, or their squares would lose the spread of large values.
    -- A gap in a column of numbers is left out of its means; a row without an item counts as 0.
    execute immediate
      'insert into jp_work_traits (
        cluster_id, term_id, feature_number, column_name, form, item, centre, spread,
        inside, outside, deviation, strength, trait_rank, is_central
      )
      with origins as (
        select term_id, min(cell_value) as origin from (' || l_cells || ') where term_id < 0 group by term_id
      ),
      sums as (
        select cluster_id, term_id, origin, sum(weight) as n, sum(weight * x) as s, sum(weight * x * x) as q
        from (
          select c.cluster_id, c.term_id, c.weight, coalesce(o.origin, 0d) as origin,
            c.cell_value - coalesce(o.origin, 0d) as x
          from (' || l_cells || ') c
          left join origins o on o.term_id = c.term_id
        )
        group by cluster_id, term_id, origin
      ),
      sizes as (
        select cluster_id, sum(weight) as n, sum(sum(weight)) over () as all_n from jp_work_members group by cluster_id
      ),
      sides as (
        select u.cluster_id, u.term_id, u.origin, u.s, u.q,
          case when u.term_id < 0 then u.n else z.n end as n,
          nullif(case when u.term_id < 0 then sum(u.n) over (partition by u.term_id) - u.n else z.all_n - z.n end, 0)
            as other_n,
          sum(u.s) over (partition by u.term_id) - u.s as other_s,
          sum(u.q) over (partition by u.term_id) - u.q as other_q
        from sums u
        join sizes z on z.cluster_id = u.cluster_id
      ),
      moments as (
        select cluster_id, term_id, origin, s / n as inside, other_s / other_n as outside,
          s / n - other_s / other_n as gap,
          greatest(q / n - (s / n) * (s / n), 0d) as inner_variance,
          greatest(other_q / other_n - (other_s / other_n) * (other_s / other_n), 0d) as outer_variance
        from sides
        where cluster_id > 0
      ),
      contrasts as (
        select m.cluster_id, t.*,
          (m.inside + m.origin) * t.spread + t.centre as inside,
          (m.outside + m.origin) * t.spread + t.centre as outside,
          case when m.term_id < 0 then sqrt(m.inner_variance) * t.spread end as deviation,
          m.gap / nullif(sqrt(2d * (m.inner_variance + m.outer_variance) + m.gap * m.gap), 0d) as strength
        from moments m
        join (' || jp_terms.terms_sql(p_dataset) || ') t on t.term_id = m.term_id
      ),
      ranked as (
        select c.*,
          case when c.strength > 0d or (c.term_id < 0 and c.strength is not null) then row_number() over (
            partition by c.cluster_id
            order by
              case when c.term_id < 0 or c.strength > 0d then floor(abs(c.strength) * 1e9d + 0.5d) end desc nulls last,
              c.feature_number, c.term_id
          ) end as trait_rank,
          row_number() over (partition by c.cluster_id, c.feature_number order by c.inside desc, c.term_id)
            - case when c.form in (''item'', ''word'') then ' || to_char(c_most_traits) || ' else 1 end as past_central
        from contrasts c
      )
      select cluster_id, term_id, feature_number, column_name, form, item, centre, spread,
        inside, outside, deviation, strength,
        case when trait_rank <= ' || to_char(c_most_traits) || ' then trait_rank end,
        case when past_central <= 0 then 1 else 0 end
      from ranked
      where trait_rank <= ' || to_char(c_most_traits) || ' or past_central <= 0';
    jp_work.filled('jp_work_traits');
    if p_dataset.kind = 'places' then
      centre_places(p_dataset);
    end if;
  end find_traits;

  procedure find_depths(p_dataset in jp_dataset_data%rowtype, p_seed in number) is
    l_centroids varchar2(128);
    l_references pls_integer;
    l_query clob;
  begin
    if jp_members.has_coordinates(p_dataset) then
      l_centroids := jp_validity.centroids(p_dataset);
      l_query := 'select m.point_id, m.cluster_id, ' || jp_metric.distance_sql(p_dataset, 'p', 'c') || '
        from jp_work_members m
        join ' || p_dataset.points_table || ' p on p.point_id = m.point_id
        join ' || l_centroids || ' c on c.cluster_id = m.cluster_id';
    else
      l_references :=
        greatest(c_least_references, floor(jp_members.affordable_pairs(p_dataset) / p_dataset.point_count));
      jp_members.draw(1, l_references, false, p_seed);
      l_query := 'select point_id, cluster_id, sum(distance * other_rows) / sum(other_rows)
        from (' || jp_members.distances_sql(
          p_dataset,
          'select point_id, cluster_id from jp_work_members',
          'select point_id, cluster_id, stands_for from jp_work_drawn',
          p_own_cluster => true
        ) || ')
        group by point_id, cluster_id';
    end if;
    jp_work.refill('jp_work_figures', l_query);
  end find_depths;

end jp_contrast;
/
