-- A comparison with another run shows only while that run stands. NUMBER holds no more than 1e125.
create or replace view jp_scores as
select
  r.current_name as run_name,
  s.basis,
  s.against,
  s.score_name,
  case when s.score_value < 1e125d then cast(s.score_value as number) end as score_value,
  s.note,
  s.score_order
from jp_run_data r
join jp_score_data s on s.run_id = r.run_id
join jp_run_data o on o.run_id = coalesce(s.against_run_id, s.run_id)
where r.current_name is not null and o.current_name is not null;

-- mean_distance is from a cluster's rows to its centroid.
-- In the order that the hint fixes, here and below, an index finds each table's row by all that it is joined on.
-- In another, a plan made for a small run could read a whole run's rows once for each row.
create or replace view jp_cluster_scores as
select /*+ ordered */
  r.current_name as run_name,
  c.cluster_id,
  c.row_count,
  cast(s.silhouette as number) as silhouette,
  case when s.sse < 1e125d then cast(s.sse as number) end as sse,
  cast(s.mean_distance as number) as mean_distance
from jp_run_data r
join jp_cluster_score_data s on s.run_id = r.run_id
join jp_cluster_data c on c.run_id = s.run_id and c.cluster_id = s.cluster_id
where r.current_name is not null;

-- The rows that were scored: all but noise, or the sample.
create or replace view jp_silhouettes as
select /*+ ordered */
  r.current_name as run_name, w.row_key, l.cluster_id, cast(s.silhouette as number) as silhouette, w.row_order
from jp_run_data r
join jp_row_data w on w.dataset_id = r.dataset_id
join jp_silhouette_data s on s.run_id = r.run_id and s.point_id = w.point_id
join jp_label_data l on l.run_id = s.run_id and l.point_id = s.point_id
where r.current_name is not null;

-- Rows by cluster and class. Against a run, class_value is that run's cluster_id.
create or replace view jp_matches as
select r.current_name as run_name, m.basis, m.against, m.cluster_id, m.class_value, m.row_count
from jp_run_data r
join jp_match_data m on m.run_id = r.run_id
join jp_run_data o on o.run_id = coalesce(m.against_run_id, m.run_id)
where r.current_name is not null and o.current_name is not null;

-- The significance test. Trial 0 is the run itself.
create or replace view jp_trials as
select
  r.current_name as run_name,
  t.trial,
  t.cluster_count,
  case when t.sse < 1e125d then cast(t.sse as number) end as sse,
  case when t.calinski_harabasz < 1e125d then cast(t.calinski_harabasz as number) end as calinski_harabasz
from jp_run_data r
join jp_trial_data t on t.run_id = r.run_id
where r.current_name is not null;
