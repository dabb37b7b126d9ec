-- Each name's result, any attempt in progress, and the attempts that have failed since that result.
-- An attempt that was cut off is stored as running until the next call closes it, but is shown as failed at once.
create or replace view jp_runs as
select
  r.run_name,
  r.method,
  case when r.is_dead = 'Y' then 'failed' else r.status end as status,
  r.stage,
  r.progress,
  d.source_owner,
  d.source_name,
  d.key_column,
  d.key_type,
  d.kind,
  d.metric,
  d.scaling,
  r.k,
  s.min_shared,
  s.min_size,
  s.parameters,
  d.dimensions as feature_count,
  d.row_count,
  d.point_count,
  r.link_count,
  r.cluster_count,
  r.noise_count,
  r.started_at,
  r.finished_at,
  t.seconds,
  cast(case when r.is_dead = 'Y' then -28 else r.error_code end as number(9)) as error_code,
  case
    when r.is_dead = 'Y' then 'its call or its database session ended before the run did'
    else r.error_message
  end as error_message,
  r.run_id
from (
  select
    a.*,
    case
      when a.status <> 'running' then 'N'
      when instr(jp_recovery.dead_runs(), ' ' || to_char(a.run_id) || ' ') > 0 then 'Y'
    end as is_dead
  from jp_run_data a
) r
left join jp_dataset_data d on d.dataset_id = r.dataset_id
left join (
  select
    v.run_id,
    max(case when v.setting_name = 'min_shared' then v.number_value end) as min_shared,
    max(case when v.setting_name = 'min_size' then v.number_value end) as min_size,
    listagg(v.setting_name || '=' || v.shown, ', ') within group (order by v.setting_name) as parameters
  from (
    select
      e.run_id,
      e.setting_name,
      e.number_value,
      coalesce(substr(e.text_value, 1, 40), replace(to_char(e.number_value), ',', '.')) as shown
    from jp_setting_data e
    where e.kind = 'resolved' and e.piece = 1
  ) v
  group by v.run_id
) s on s.run_id = r.run_id
left join (
  select l.run_id, round(sum(l.seconds), 2) as seconds from jp_log_data l group by l.run_id
) t on t.run_id = r.run_id
left join jp_run_data c on c.current_name = r.run_name
where r.status in ('running', 'done') or (r.status = 'failed' and r.run_id > coalesce(c.run_id, 0));

-- The log of every attempt, past ones included.
create or replace view jp_run_log as
select r.run_name, r.run_id, r.status, l.line_number, l.logged_at, l.kind, l.stage, l.seconds, l.amount, l.message
from jp_run_data r
join jp_log_data l on l.run_id = r.run_id;

create or replace view jp_run_settings as
select r.current_name as run_name, s.kind, s.setting_name, s.piece, s.text_value, s.number_value
from jp_run_data r
join jp_setting_data s on s.run_id = r.run_id
where r.current_name is not null;

create or replace view jp_features as
select r.current_name as run_name, f.feature_number, f.column_name, f.treatment, f.centre, f.spread, f.weight
from jp_run_data r
join jp_feature_data f on f.dataset_id = r.dataset_id
where r.current_name is not null;
