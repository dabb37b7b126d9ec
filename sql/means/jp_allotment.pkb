create or replace package body jp_allotment as

  -- How many gaps one statement may read, and how many typical rows it may be given.
  c_gaps_at_once constant number := 4000000;
  c_typicals_at_once constant number := 60000;

  c_most_exchanges constant pls_integer := 50;

  type t_score is record (allotment_id pls_integer, surplus number, merit binary_double, reach binary_double);

  -- Gaps are rounded, so that two which differ only by rounding are one level.
  procedure fill_tolerances(p_dataset in jp_dataset_data%rowtype, p_widest in binary_double) is
  begin
    jp_work.refill('jp_work_tolerances', '
      with
        pairs as (
          select a.point_id as typical_id, b.point_id, b.weight, floor(' || jp_metric.distance_sql(p_dataset, 'a', 'b')
            || ' / ' || jp_format.literal(p_widest) || ' * 1e12d + 0.5d) / 1e12d as gap
          from ' || p_dataset.points_table || ' a
          cross join ' || p_dataset.points_table || ' b
        ),
        steps as (
          select gap, lag(gap) over (order by gap) as gap_before from (select distinct gap from pairs)
        )
      select /*+ use_hash(p s) */ p.typical_id, p.point_id, p.weight, p.gap, s.gap_before
      from pairs p
      join steps s on s.gap = p.gap');
    jp_work.filled('jp_work_tolerances');
  end fill_tolerances;

  -- An allotment first covers all rows at the gap called cover. Its members stay the same, and its merit rises,
  -- until the last level before another row would enter, so that level is its reach.
  function keep_best return t_score is
    l_score t_score;
  begin
    jp_work.filled('jp_work_allotments');
    with
      covers as (
        select n.allotment_id, max(n.gap) as cover
        from (
          select /*+ leading(t a) use_hash(a) swap_join_inputs(a) */ a.allotment_id, min(t.gap) as gap
          from jp_work_tolerances t
          join jp_work_allotments a on a.typical_id = t.typical_id
          group by a.allotment_id, t.point_id
        ) n
        group by n.allotment_id
      ),
      candidates as (
        select /*+ leading(t a c) use_hash(a c) swap_join_inputs(a) swap_join_inputs(c) */
          a.allotment_id,
          sum(case when t.gap <= c.cover then t.weight end) as row_count,
          sum(case when t.gap <= c.cover then t.weight * t.gap end) as gap_sum,
          min(case when t.gap > c.cover then t.gap_before end) as last_level,
          max(c.cover) as cover
        from jp_work_tolerances t
        join jp_work_allotments a on a.typical_id = t.typical_id
        join covers c on c.allotment_id = a.allotment_id
        group by a.allotment_id, a.typical_id
      ),
      scores as (
        select
          k.allotment_id,
          sum(k.row_count) as surplus,
          floor((count(*) * coalesce(min(k.last_level), max(k.cover)) - sum(k.gap_sum / k.row_count)) * 1e9d + 0.5d)
            as merit,
          coalesce(min(k.last_level), max(k.cover)) as reach
        from candidates k
        group by k.allotment_id
      )
    select s.allotment_id, s.surplus, s.merit, s.reach
    into l_score
    from scores s
    order by s.surplus, s.merit desc, s.allotment_id
    fetch first 1 rows only;
    delete from jp_work_allotments a where a.allotment_id <> l_score.allotment_id;
    update jp_work_allotments a set a.allotment_id = 0;
    commit;
    return l_score;
  end keep_best;

  function affordable_allotments(p_point_count in pls_integer, p_clusters in pls_integer) return number is
  begin
    return least(c_gaps_at_once / p_point_count, c_typicals_at_once) / p_clusters;
  end affordable_allotments;

  function are_few(p_point_count in pls_integer, p_clusters in pls_integer) return boolean is
    l_count binary_double := 1d;
  begin
    for i in 1 .. p_clusters loop
      l_count := l_count * (p_point_count - i + 1) / i;
    end loop;
    return l_count <= affordable_allotments(p_point_count, p_clusters);
  end are_few;

  procedure list_all(p_point_count in pls_integer, p_clusters in pls_integer) is
    l_chosen jp_heap.t_wholes;
    l_allotment_ids jp_heap.t_wholes;
    l_typical_ids jp_heap.t_wholes;
    l_count pls_integer := 0;

    procedure choose(p_place in pls_integer, p_first in pls_integer) is
    begin
      if p_place > p_clusters then
        for i in 1 .. p_clusters loop
          l_allotment_ids(l_count * p_clusters + i) := l_count;
          l_typical_ids(l_count * p_clusters + i) := l_chosen(i);
        end loop;
        l_count := l_count + 1;
      else
        for l_point in p_first .. p_point_count - p_clusters + p_place loop
          l_chosen(p_place) := l_point;
          choose(p_place + 1, l_point + 1);
        end loop;
      end if;
    end choose;
  begin
    choose(1, 1);
    forall i in 1 .. l_typical_ids.count
      insert into jp_work_allotments (allotment_id, typical_id) values (l_allotment_ids(i), l_typical_ids(i));
  end list_all;

  procedure list_start(p_dataset in jp_dataset_data%rowtype, p_clusters in pls_integer, p_seed in number) is
    l_plan jp_means.t_plan;
    l_fit jp_lloyd.t_fit;
  begin
    l_plan.start_count := 10;
    l_plan.is_filtered := false;
    l_plan.seed := p_seed;
    l_fit := jp_means.fitted(p_dataset, l_plan, p_clusters);
    -- These belong to k-means, and are no arguments of afc.
    jp_run.resolved_number('starts', null);
    jp_run.resolved_number('seed', nvl(p_seed, 0));
    jp_work.add_rows('jp_work_allotments', 'select 0, point_id from (' || jp_centres.typical_sql || ')');
  end list_start;

  -- Adds the allotments that differ from allotment 0 in one typical row, which gives way to one of its p_nearest.
  procedure list_exchanges(p_nearest in pls_integer) is
  begin
    insert into jp_work_allotments (allotment_id, typical_id)
    with exchanges as (
      select n.leaving_id, n.point_id, row_number() over (order by n.leaving_id, n.point_id) as allotment_id
      from (
        select /*+ use_hash(t a) */ t.typical_id as leaving_id, t.point_id,
          row_number() over (partition by t.typical_id order by t.gap, t.point_id) as place
        from jp_work_tolerances t
        join jp_work_allotments a on a.typical_id = t.typical_id
        where t.point_id not in (select k.typical_id from jp_work_allotments k)
      ) n
      where n.place <= p_nearest
    )
    select e.allotment_id, case when a.typical_id = e.leaving_id then e.point_id else a.typical_id end
    from exchanges e
    cross join jp_work_allotments a;
  end list_exchanges;

  function best(
    p_dataset in jp_dataset_data%rowtype,
    p_widest in binary_double,
    p_clusters in pls_integer,
    p_seed in number
  ) return binary_double is
    l_is_exact boolean := are_few(p_dataset.point_count, p_clusters);
    l_score t_score;
  begin
    jp_work.clear('jp_work_allotments');
    if l_is_exact then
      list_all(p_dataset.point_count, p_clusters);
    else
      list_start(p_dataset, p_clusters, p_seed);
    end if;
    jp_run.stage('allotments');
    fill_tolerances(p_dataset, p_widest);
    for l_round in 1 .. c_most_exchanges loop
      if not l_is_exact then
        list_exchanges(ceil(affordable_allotments(p_dataset.point_count, p_clusters) / p_clusters));
      end if;
      l_score := keep_best;
      exit when l_is_exact or l_score.allotment_id = 0;
      jp_run.progress(l_round, c_most_exchanges);
    end loop;
    if not l_is_exact then
      jp_run.notice('There are too many allotments to try them all; this is the best that exchanges of rows found');
    end if;
    return l_score.reach;
  end best;

end jp_allotment;
/
