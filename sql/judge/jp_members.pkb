create or replace package body jp_members as

  -- The run that is being judged. Nothing keeps it from being replaced, and its parts from being freed, meanwhile.
  g_run jp_run_data%rowtype;

  function labelled_run(p_name in varchar2) return jp_run_data%rowtype is
    l_run jp_run_data%rowtype;
  begin
    jp_work.begin_call;
    l_run := jp_run.published(p_name);
    if l_run.cluster_count is null then
      jp_error.fail(jp_error.c_missing_stage, 'run ' || jp_format.shown(p_name)
        || ' has no labels yet; make them with jp.build_labels');
    end if;
    g_run := l_run;
    return l_run;
  end labelled_run;

  procedure hold(p_run in jp_run_data%rowtype) is
  begin
    update jp_run_data r set r.progress = null where r.run_id = p_run.run_id and r.status = 'done';
    if sql%rowcount = 0 then
      jp_error.fail(jp_error.c_run_busy, 'run ' || jp_format.shown(p_run.run_name) || ' has just changed; try again');
    end if;
  end hold;

  procedure finish is
  begin
    commit;
    jp_work.release_all;
  end finish;

  procedure give_up is
  begin
    rollback;
    jp_work.release_all;
    jp_run.check_published(g_run);
  end give_up;

  procedure from_run(p_run in jp_run_data%rowtype, p_largest in pls_integer default null) is
    l_largest pls_integer := nvl(p_largest, p_run.cluster_count);
  begin
    jp_work.clear('jp_work_members');
    insert into jp_work_members (point_id, cluster_id, weight)
    select /*+ use_hash(l p c) */ l.point_id, case when c.place <= l_largest then l.cluster_id else 0 end, p.weight
    from jp_label_data l
    join jp_point_data p on p.point_id = l.point_id
    left join (
      select d.cluster_id, row_number() over (order by d.row_count desc, d.cluster_id) as place
      from jp_cluster_data d
      where d.run_id = p_run.run_id
    ) c on c.cluster_id = l.cluster_id
    where l.run_id = p_run.run_id and p.dataset_id = p_run.dataset_id;
    jp_work.filled('jp_work_members');
  end from_run;

  procedure from_groups(p_dataset in jp_dataset_data%rowtype) is
    l_shift pls_integer;
  begin
    select 1 - min(g.group_id) into l_shift from jp_work_groups g;
    jp_work.clear('jp_work_members');
    insert into jp_work_members (point_id, cluster_id, weight)
    select /*+ use_hash(p g) */ p.point_id, coalesce(g.group_id + l_shift, 0), p.weight
    from jp_point_data p
    left join jp_work_groups g on g.point_id = p.point_id
    where p.dataset_id = p_dataset.dataset_id;
    jp_work.filled('jp_work_members');
  end from_groups;

  -- Priority sampling (Duffield, Lund and Thorup, Journal of the ACM 54(6), 2007): a point that stands for many
  -- rows is not missed, and the first priority to be left out gives the others their weight.
  procedure draw(p_size in pls_integer, p_least in pls_integer, p_with_noise in boolean, p_seed in number) is
    l_first_cluster pls_integer := case when p_with_noise then 0 else 1 end;
  begin
    jp_work.clear('jp_work_drawn');
    execute immediate
      'insert into jp_work_drawn (point_id, cluster_id, weight, stands_for, draw, place)
      with quotas as (
        select
          cluster_id,
          sum(weight) as row_count,
          greatest(ceil(:sample_size * count(*) / sum(count(*)) over ()), :least_size) as wanted
        from jp_work_members
        where cluster_id >= :first_cluster
        group by cluster_id
      ),
      bids as (
        select m.point_id, m.cluster_id, m.weight, q.row_count, q.wanted,
          m.weight / ' || jp_random.fraction_sql('m.point_id', p_seed) || ' as bid
        from jp_work_members m
        join quotas q on q.cluster_id = m.cluster_id
      ),
      ranked as (
        select b.*, row_number() over (partition by b.cluster_id order by b.bid desc, b.point_id) as place from bids b
      ),
      weighed as (
        select r.point_id, r.cluster_id, r.weight, r.row_count, r.wanted, r.place,
          greatest(max(case when r.place > r.wanted then r.bid else 0d end) over (partition by r.cluster_id), r.weight)
            as estimate
        from ranked r
        where r.place <= r.wanted + 1
      )
      select
        point_id,
        cluster_id,
        weight,
        estimate * row_count / sum(estimate) over (partition by cluster_id),
        row_number() over (order by ' || jp_random.hash_sql('point_id', p_seed, 1) || '),
        place
      from weighed
      where place <= wanted'
      using p_size, p_least, l_first_cluster;
    jp_work.filled('jp_work_drawn');
  end draw;

  function has_coordinates(p_dataset in jp_dataset_data%rowtype) return boolean is
  begin
    return p_dataset.kind = 'numeric';
  end has_coordinates;

  function affordable_pairs(p_dataset in jp_dataset_data%rowtype) return number is
  begin
    if jp_distance.is_inline(p_dataset) then
      return least(25e6, case when p_dataset.kind = 'numeric' then 4e8 else 1e8 end / p_dataset.dimensions);
    end if;
    return case when p_dataset.kind = 'sequences' then 25e4 else 225e4 end;
  end affordable_pairs;

  function distances_sql(
    p_dataset in jp_dataset_data%rowtype,
    p_points in varchar2,
    p_others in varchar2,
    p_own_cluster in boolean default false
  ) return clob is
    l_join varchar2(100) := case when p_own_cluster then 'join' else 'cross join' end;
    l_on varchar2(100) := case when p_own_cluster then ' on b.cluster_id = a.cluster_id' end;

    function placed_sql(p_columns in varchar2, p_rows in varchar2) return varchar2 is
    begin
      return '(select /*+ no_merge */ ' || p_columns || ', p.* from (' || p_rows || ') m join '
        || p_dataset.points_table || ' p on p.point_id = m.point_id)';
    end placed_sql;
  begin
    if not jp_distance.is_inline(p_dataset) then
      jp_work.refill('jp_work_asked', 'select a.point_id, b.point_id
        from (' || p_points || ') a ' || l_join || ' (' || p_others || ') b' || l_on);
      jp_distance.of_pairs(p_dataset, 'jp_work_asked');
      return 'select a.point_id, a.cluster_id, b.point_id as other_id, b.cluster_id as other_cluster_id,
          b.stands_for as other_rows, case when a.point_id = b.point_id then 0d else p.distance end as distance
        from jp_work_pairs p
        join (' || p_points || ') a on a.point_id = p.point_id
        join (' || p_others || ') b on b.point_id = p.neighbour_id';
    end if;
    return 'select a.point_id, a.cluster_id, b.point_id as other_id, b.cluster_id as other_cluster_id,
        b.stands_for as other_rows, ' || jp_metric.distance_sql(p_dataset, 'a', 'b') || ' as distance
      from ' || placed_sql('m.cluster_id', p_points) || ' a
      ' || l_join || ' ' || placed_sql('m.cluster_id, m.stands_for', p_others) || ' b' || l_on;
  end distances_sql;

end jp_members;
/
