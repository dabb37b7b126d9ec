-- Repeats a run every night, tries the job once now, and shows the schedule and its history.
--
--   @worksheets/schedule_nightly.sql <run name> <hour>
set verify off
set linesize 150
column state format a12
column status format a12
column next_run_at format a36
column started_at format a36
column run_name format a30
column repeat_interval format a45

begin
  jp_schedule.create_job(p_name => '&1', p_repeat => 'FREQ=DAILY;BYHOUR=&2;BYMINUTE=0;BYSECOND=0');
  jp_schedule.run_job(p_name => '&1');
end;
/

select run_name, repeat_interval, state, next_run_at from jp_schedules where run_name = '&1';

select started_at, status, error_code from jp_schedule_history where run_name = '&1' order by started_at;

undefine 1 2
