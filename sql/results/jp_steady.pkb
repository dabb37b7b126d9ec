create or replace package body jp_steady as

  g_earlier jp_run_data%rowtype;
  g_matched_by jp_refresh_data.matched_by%type;

  -- This session's newest run when follow was called. A cancelled call may skip its handlers, so none resets it.
  g_newest_run_id pls_integer;

  procedure follow(p_run in jp_run_data%rowtype, p_matched_by in varchar2) is
    l_session_id constant jp_run_data.session_id%type := sys.dbms_session.unique_session_id;
  begin
    g_newest_run_id := null;
    if p_matched_by is not null then
      g_earlier := p_run;
      g_matched_by := p_matched_by;
      select coalesce(max(r.run_id), 0) into g_newest_run_id from jp_run_data r where r.session_id = l_session_id;
    end if;
  end follow;

  function is_following return boolean is
    l_run_id constant pls_integer := jp_run.run_id;
    l_session_id constant jp_run_data.session_id%type := sys.dbms_session.unique_session_id;
    l_first_run_id pls_integer;
    l_name jp_run_data.run_name%type;
  begin
    if g_newest_run_id is null then
      return false;
    end if;
    select min(r.run_id), min(r.run_name) into l_first_run_id, l_name
    from jp_run_data r
    where r.session_id = l_session_id and r.run_id > g_newest_run_id;
    g_newest_run_id := null;
    return l_first_run_id = l_run_id and l_name = g_earlier.run_name;
  end is_following;

  procedure find_overlaps(p_dataset in jp_dataset_data%rowtype) is
  begin
    jp_work.clear('jp_work_overlaps');
    execute immediate '
      insert into jp_work_overlaps (earlier_id, group_id, row_count)
      select /*+ use_hash(e r g) */ e.cluster_id, g.group_id, count(*)
      from ' || case g_matched_by
        when 'prediction' then 'jp_work_earlier_labels'
        else '(
          select /*+ use_hash(w l) */ w.row_key, coalesce(l.cluster_id, 0) as cluster_id
          from jp_row_data w
          left join jp_label_data l on l.run_id = ' || g_earlier.run_id || ' and l.point_id = w.point_id
          where w.dataset_id = ' || g_earlier.dataset_id || '
        )'
      end || ' e
      join jp_row_data r on r.dataset_id = ' || p_dataset.dataset_id || ' and r.row_key = e.row_key
      left join jp_work_groups g on g.point_id = r.point_id
      group by e.cluster_id, g.group_id';
    jp_work.filled('jp_work_overlaps');
  end find_overlaps;

  -- The clusters of jp_work_clusters are still numbered by size here, which settles ties.
  procedure find_flows is
  begin
    jp_work.clear('jp_work_flows');
    insert into jp_work_flows (earlier_id, group_id, row_count, outflow_rank, inflow_rank)
    select /*+ use_hash(o c) */
      o.earlier_id,
      o.group_id,
      o.row_count,
      row_number() over (partition by o.earlier_id order by o.row_count desc, c.cluster_id),
      row_number() over (partition by o.group_id order by o.row_count desc, o.earlier_id)
    from (
      select v.earlier_id, v.group_id, v.row_count, sum(v.row_count) over (partition by v.earlier_id) as remaining
      from jp_work_overlaps v
      where v.earlier_id > 0
    ) o
    join jp_work_clusters c on c.group_id = o.group_id
    where 2 * o.row_count >= least(o.remaining, c.row_count);
    jp_work.filled('jp_work_flows');
  end find_flows;

  procedure renumber(p_last_cluster_id in pls_integer) is
  begin
    merge into jp_work_clusters t
    using (
      select /*+ use_hash(c f) */
        c.group_id,
        coalesce(f.earlier_id, p_last_cluster_id + row_number() over (partition by f.earlier_id order by c.cluster_id))
          as cluster_id
      from jp_work_clusters c
      left join jp_work_flows f on f.group_id = c.group_id and f.outflow_rank = 1 and f.inflow_rank = 1
    ) s
    on (t.group_id = s.group_id)
    when matched then update set t.cluster_id = s.cluster_id;
    commit;
  end renumber;

  procedure store_refresh(p_dataset in jp_dataset_data%rowtype, p_previous in jp_refresh_data%rowtype) is
    l_run_id constant pls_integer := jp_run.run_id;
    l_earlier constant jp_dataset_data%rowtype := jp_source.stored(g_earlier.dataset_id);
    l_now constant timestamp := cast(systimestamp as timestamp);
    l_oldest_kept constant pls_integer := p_previous.refresh_number + 2 - c_refreshes_kept;
    l_common_rows number(18);
  begin
    insert into jp_refresh_data (
      run_id, refresh_number, refreshed_at, matched_by, rows_added, rows_removed, last_cluster_id
    )
    select l_run_id, f.refresh_number, f.refreshed_at, f.matched_by, f.rows_added, f.rows_removed, f.last_cluster_id
    from jp_refresh_data f
    where f.run_id = g_earlier.run_id and f.refresh_number >= l_oldest_kept;

    insert into jp_change_data (
      run_id, refresh_number, cluster_id, event, other_cluster_id, rows_before, rows_after, shift
    )
    select l_run_id, c.refresh_number, c.cluster_id, c.event, c.other_cluster_id, c.rows_before, c.rows_after, c.shift
    from jp_change_data c
    where c.run_id = g_earlier.run_id and c.refresh_number >= l_oldest_kept;

    if g_matched_by = 'key' then
      select coalesce(sum(o.row_count), 0) into l_common_rows from jp_work_overlaps o;
    end if;
    insert into jp_refresh_data (
      run_id, refresh_number, refreshed_at, matched_by, rows_added, rows_removed, last_cluster_id
    )
    select
      l_run_id,
      p_previous.refresh_number + 1,
      l_now,
      g_matched_by,
      p_dataset.row_count - l_common_rows,
      l_earlier.row_count - l_common_rows,
      greatest(p_previous.last_cluster_id, coalesce(max(c.cluster_id), 0))
    from jp_work_clusters c;
  end store_refresh;

  procedure store_changes(p_refresh_number in pls_integer, p_last_cluster_id in pls_integer) is
    l_run_id constant pls_integer := jp_run.run_id;
  begin
    insert into jp_change_data (run_id, refresh_number, cluster_id, event, other_cluster_id, rows_before, rows_after)
    select /*+ use_hash(c f) */
      l_run_id, p_refresh_number, c.cluster_id, case when f.earlier_id is null then 'born' else 'split' end,
      f.earlier_id, 0, c.row_count
    from jp_work_clusters c
    left join jp_work_flows f on f.group_id = c.group_id and f.inflow_rank = 1
    where c.cluster_id > p_last_cluster_id;

    insert into jp_change_data (run_id, refresh_number, cluster_id, event, other_cluster_id, rows_before, rows_after)
    select /*+ use_hash(e f c) */
      l_run_id, p_refresh_number, e.cluster_id, case when f.earlier_id is null then 'vanished' else 'merged' end,
      c.cluster_id, e.row_count, 0
    from jp_cluster_data e
    left join jp_work_flows f on f.earlier_id = e.cluster_id and f.outflow_rank = 1
    left join jp_work_clusters c on c.group_id = f.group_id
    where e.run_id = g_earlier.run_id and (f.inflow_rank is null or f.inflow_rank > 1);
  end store_changes;

  -- For a run that has never been refreshed, refresh number 0.
  function previous_refresh return jp_refresh_data%rowtype is
    l_previous jp_refresh_data%rowtype;
  begin
    select coalesce(max(f.refresh_number), 0), coalesce(max(f.last_cluster_id), g_earlier.cluster_count)
    into l_previous.refresh_number, l_previous.last_cluster_id
    from jp_refresh_data f
    where f.run_id = g_earlier.run_id;
    return l_previous;
  end previous_refresh;

  procedure carry_ids(p_dataset in jp_dataset_data%rowtype) is
    l_previous jp_refresh_data%rowtype;
  begin
    if not is_following then
      return;
    end if;
    -- The run in progress holds the name, so from here on the earlier result cannot go.
    jp_run.check_published(g_earlier);
    jp_run.stage('matching');
    l_previous := previous_refresh;
    find_overlaps(p_dataset);
    find_flows;
    renumber(l_previous.last_cluster_id);
    store_refresh(p_dataset, l_previous);
    store_changes(l_previous.refresh_number + 1, l_previous.last_cluster_id);
    jp_drift.store(g_earlier, p_dataset, l_previous.refresh_number + 1, g_matched_by = 'key');
  end carry_ids;

end jp_steady;
/
