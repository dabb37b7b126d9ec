-- Labels a run's stored graph with another threshold, under a new name and with no new search, and compares the two.
--
--   @worksheets/try_threshold.sql <run name> <min_shared> <new run name>
set verify off
set linesize 150
column run_name format a30

exec jp.build_labels(p_name => '&1', p_min_shared => &2, p_save_as => '&3')

select run_name, k, min_shared, min_size, cluster_count, noise_count
from jp_runs
where run_name in ('&1', '&3') and status = 'done'
order by min_shared;

undefine 1 2 3
