-- Why two rows are linked, or are not: each one's place in the other's list, then the neighbours that they share.
--
--   @worksheets/why_linked.sql <run name> <key> <other key>
set verify off
set linesize 150
column neighbour_key format a30

-- In a list, the first of several identical rows stands for all, so this looks each key's point up.
with pair as (
  select r.graph_id, r.k, v.min_shared, a.point_id as first_point, b.point_id as second_point
  from jp_run_data r
  join jp_runs v on v.run_id = r.run_id
  join jp_row_data a on a.dataset_id = r.dataset_id and a.row_key = '&2'
  join jp_row_data b on b.dataset_id = r.dataset_id and b.row_key = '&3'
  where r.current_name = '&1'
), facts as (
  select
    p.min_shared,
    case when p.first_point = p.second_point then 1 else 0 end as is_identical,
    max(case when n.neighbour_id = p.second_point then n.neighbour_rank end) as rank_in_first,
    max(case when n.neighbour_id = p.first_point then n.neighbour_rank end) as rank_in_second,
    count(*) - count(distinct n.neighbour_id) as shared
  from pair p
  join jp_point_neighbours n on n.graph_id = p.graph_id and n.point_id in (p.first_point, p.second_point)
  where n.neighbour_rank <= p.k
  group by p.min_shared, p.first_point, p.second_point
)
select
  rank_in_first,
  rank_in_second,
  shared,
  min_shared,
  case
    when is_identical = 1 then 'identical rows'
    when rank_in_first is null or rank_in_second is null then 'not in each other''s lists'
    when shared < min_shared then 'too few shared neighbours'
    else 'linked'
  end as verdict
from facts;

select a.neighbour_key, a.neighbour_rank as rank_in_first, b.neighbour_rank as rank_in_second
from jp_neighbours a
join jp_neighbours b on b.run_name = a.run_name and b.neighbour_key = a.neighbour_key
where a.run_name = '&1' and a.row_key = '&2' and b.row_key = '&3'
order by a.neighbour_rank;

undefine 1 2 3
