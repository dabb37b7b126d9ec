-- The first of several identical rows stands for all. For the hints, see scores.sql.
create or replace view jp_examples as
select /*+ ordered */ r.current_name as run_name, e.cluster_id, e.example_kind, e.example_rank, p.row_key,
  case when e.distance < 1e125d then cast(e.distance as number) end as distance
from jp_run_data r
join jp_example_data e on e.run_id = r.run_id
join jp_point_data p on p.dataset_id = r.dataset_id and p.point_id = e.point_id
where r.current_name is not null;

create or replace view jp_profiles as
select
  r.current_name as run_name,
  c.cluster_id,
  c.row_count,
  e.typical_key,
  e.outermost_key,
  p.rule_text,
  cast(p.rule_precision as number) as rule_precision,
  cast(p.rule_coverage as number) as rule_coverage
from jp_run_data r
join jp_profile_data p on p.run_id = r.run_id
join jp_cluster_data c on c.run_id = p.run_id and c.cluster_id = p.cluster_id
join (
  select x.run_name, x.cluster_id,
    max(case when x.example_kind = 'typical' then x.row_key end) as typical_key,
    max(case when x.example_kind = 'outermost' then x.row_key end) as outermost_key
  from jp_examples x
  where x.example_rank = 1
  group by x.run_name, x.cluster_id
) e on e.run_name = r.current_name and e.cluster_id = p.cluster_id;

-- A number has a mean and a standard deviation. A date's are in days since 1970, and item spells its mean.
-- A category's mode, and each of the commonest items or words, has the share of the cluster's rows that hold it.
create or replace view jp_centroids as
select
  r.current_name as run_name,
  t.cluster_id,
  t.feature_number,
  t.column_name,
  t.form,
  case when t.item is null then cast(t.inside as number) end as mean_value,
  cast(t.deviation as number) as deviation,
  case
    when t.form = 'date' then to_char(date '1970-01-01' + cast(t.inside as number), 'YYYY-MM-DD HH24:MI:SS')
    else t.item
  end as item,
  case when t.item is not null then cast(t.inside as number) end as item_share
from jp_run_data r
join jp_trait_data t on t.run_id = r.run_id
where r.current_name is not null and t.is_central = 1;

-- inside and outside are means for a number or date, and shares of rows for a category, item or word.
create or replace view jp_traits as
select
  r.current_name as run_name,
  t.cluster_id,
  t.trait_rank,
  t.column_name,
  t.form,
  t.item,
  cast(t.inside as number) as inside,
  cast(t.outside as number) as outside,
  cast(t.strength as number) as strength
from jp_run_data r
join jp_trait_data t on t.run_id = r.run_id
where r.current_name is not null and t.trait_rank is not null;

create or replace view jp_outlier_scores as
select /*+ ordered */
  r.current_name as run_name, w.row_key, l.cluster_id, cast(s.outlier_score as number) as outlier_score, s.k,
  w.row_order
from jp_run_data r
join jp_row_data w on w.dataset_id = r.dataset_id
join jp_outlier_score_data s on s.run_id = r.run_id and s.point_id = w.point_id
join jp_label_data l on l.run_id = s.run_id and l.point_id = s.point_id
where r.current_name is not null;

-- row_count is the number of identical rows at the point.
create or replace view jp_plot_points as
select /*+ ordered */ r.current_name as run_name, p.row_key, l.cluster_id, p.weight as row_count, d.x, d.y
from jp_run_data r
join jp_plot_data d on d.run_id = r.run_id
join jp_label_data l on l.run_id = d.run_id and l.point_id = d.point_id
join jp_point_data p on p.dataset_id = r.dataset_id and p.point_id = d.point_id
where r.current_name is not null;

-- layout is columns, linear or neighbours. kept_share is how much of the scatter the linear projection shows.
create or replace view jp_plot_axes as
select r.current_name as run_name, a.x_title, a.y_title, a.layout, cast(a.kept_share as number) as kept_share
from jp_run_data r
join jp_axis_data a on a.run_id = r.run_id
where r.current_name is not null;
