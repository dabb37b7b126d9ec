-- Clusters a table or view on all its other columns, and shows what was chosen.
--
--   @worksheets/cluster_table.sql <run name> <table> <key column> <k> <min_shared>
--
-- Give null for k and min_shared to have them chosen from the data.
set verify off
set linesize 150
column scaling format a10

exec jp.run(p_name => '&1', p_source => '&2', p_id => '&3', p_k => &4, p_min_shared => &5)

select row_count, feature_count, scaling, k, min_shared, min_size, cluster_count, noise_count, seconds
from jp_runs
where run_name = '&1' and status = 'done';

undefine 1 2 3 4 5
