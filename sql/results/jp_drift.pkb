create or replace package body jp_drift as

  c_least_shift constant binary_double := 0.25d;

  -- The aggregates of one GROUP BY must fit in a block (ORA-01467).
  c_slice_columns constant pls_integer := 32;

  function have_same_axes(p_earlier in jp_dataset_data%rowtype, p_later in jp_dataset_data%rowtype) return boolean is
    l_moved_columns pls_integer;
  begin
    select count(*) into l_moved_columns
    from jp_feature_data e
    join jp_feature_data l on l.dataset_id = p_later.dataset_id and l.feature_number = e.feature_number
    where e.dataset_id = p_earlier.dataset_id and e.column_name <> l.column_name;
    return p_earlier.kind in ('numeric', 'places') and p_later.kind = p_earlier.kind
      and p_later.dimensions = p_earlier.dimensions and l_moved_columns = 0;
  end have_same_axes;

  -- Fills jp_work_shifts with a row for each cluster that carries on and each slice of the columns.
  procedure measure(
    p_earlier_run_id in pls_integer,
    p_earlier in jp_dataset_data%rowtype,
    p_later in jp_dataset_data%rowtype
  ) is
    -- Directions are stored at length 1, so a change of scaling cannot be undone.
    l_is_scaled constant boolean := p_later.kind = 'numeric' and p_later.metric <> 'cosine';
    l_before jp_scaling.t_features;
    l_after jp_scaling.t_features;
    l_centres varchar2(32767);
    l_variances varchar2(32767);
    l_moves varchar2(32767);
    l_later varchar2(1000);
  begin
    if l_is_scaled then
      l_before := jp_scaling.stored(p_earlier.dataset_id);
      l_after := jp_scaling.stored(p_later.dataset_id);
    end if;
    jp_work.clear('jp_work_shifts');
    for i in 1 .. p_later.dimensions loop
      l_later := 'b.x' || i;
      if l_is_scaled then
        l_later := l_later || ' * ' || jp_format.literal(l_after(i).spread / l_before(i).spread)
          || ' + ' || jp_format.literal((l_after(i).centre - l_before(i).centre) / l_before(i).spread);
      end if;
      l_centres := l_centres || replace(', sum(p.weight * p.x#) / sum(p.weight) as x#', '#', to_char(i));
      l_variances := l_variances || ' + var_pop(p.x' || i || ')';
      -- Rounding alone must not move a cluster whose rows are all alike.
      l_moves := l_moves || ' + power(greatest(abs(' || l_later || ' - a.x' || i || ') - 1e-12d * (abs(a.x' || i || ')'
        || case when p_earlier.scaling <> 'none' then ' + 1d' end || '), 0d), 2)';
      if mod(i, c_slice_columns) = 0 or i = p_later.dimensions then
        execute immediate '
          insert into jp_work_shifts (cluster_id, squared_move, squared_radius)
          select /*+ use_hash(a c b) */ a.cluster_id, 0d' || l_moves || ', a.squared_radius
          from (
            select /*+ use_hash(p l) */ l.cluster_id, 0d' || l_variances || ' as squared_radius' || l_centres || '
            from ' || p_earlier.points_table || ' p
            join jp_label_data l on l.run_id = :run_id and l.point_id = p.point_id
            group by l.cluster_id
          ) a
          join jp_work_clusters c on c.cluster_id = a.cluster_id
          join (
            select /*+ use_hash(p g) */ g.group_id' || l_centres || '
            from ' || p_later.points_table || ' p
            join jp_work_groups g on g.point_id = p.point_id
            group by g.group_id
          ) b on b.group_id = c.group_id'
          using p_earlier_run_id;
        l_centres := null;
        l_variances := null;
        l_moves := null;
      end if;
    end loop;
    jp_work.filled('jp_work_shifts');
  end measure;

  procedure store(
    p_earlier in jp_run_data%rowtype,
    p_dataset in jp_dataset_data%rowtype,
    p_refresh_number in pls_integer,
    p_has_keys in boolean
  ) is
    l_run_id constant pls_integer := jp_run.run_id;
    l_earlier constant jp_dataset_data%rowtype := jp_source.stored(p_earlier.dataset_id);
  begin
    if have_same_axes(l_earlier, p_dataset) then
      measure(p_earlier.run_id, l_earlier, p_dataset);
      insert into jp_change_data (run_id, refresh_number, cluster_id, event, rows_before, rows_after, shift)
      select /*+ use_hash(s c e) */
        l_run_id, p_refresh_number, c.cluster_id, 'drifted', e.row_count, c.row_count,
        case when s.radius > s.moved * 1e-30d then round(cast(s.moved / s.radius as number), 2) end
      from (
        select w.cluster_id, sqrt(sum(w.squared_move)) as moved, sqrt(abs(sum(w.squared_radius))) as radius
        from jp_work_shifts w
        group by w.cluster_id
      ) s
      join jp_work_clusters c on c.cluster_id = s.cluster_id
      join jp_cluster_data e on e.run_id = p_earlier.run_id and e.cluster_id = s.cluster_id
      where s.moved > c_least_shift * s.radius;
    elsif p_has_keys then
      insert into jp_change_data (run_id, refresh_number, cluster_id, event, rows_before, rows_after)
      select /*+ use_hash(f c e) */ l_run_id, p_refresh_number, c.cluster_id, 'drifted', e.row_count, c.row_count
      from jp_work_flows f
      join jp_work_clusters c on c.group_id = f.group_id and c.cluster_id = f.earlier_id
      join jp_cluster_data e on e.run_id = p_earlier.run_id and e.cluster_id = f.earlier_id
      where 2 * f.row_count < e.row_count;
    end if;
    commit;
  end store;

end jp_drift;
/
